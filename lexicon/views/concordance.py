"""`concordance`: a word or a nominal in its contexts, a line for each occurrence."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lexicon.errors import InputError
from lexicon.extraction.patterns import unaccented
from lexicon.resources.languages import language
from lexicon.senses.induction.index import Numbers, sample
from lexicon.views.snapshot import Snapshot

SORTS = ("text", "left", "right", "phrase")
COLUMNS = ("left", "phrase", "right", "document", "line", "subcorpus", "year")
# How many characters of context a line has on each side, at most.
WIDTH = 60
_INFLECTING = ("NOUN", "ADJ", "VERB", "AUX", "DET", "PRON")


@dataclass(frozen=True)
class Concordance:
    """`lines` has the `COLUMNS`. They are a sample if they are fewer than the corpus's `total`.

    `lemmas` are those that a word was looked up by, the commonest first.
    """

    lines: pl.DataFrame
    total: int
    lemmas: tuple[str, ...] = ()

    @property
    def is_sample(self) -> bool:
        return len(self.lines) < self.total


def concordance(
    snapshot: Snapshot, text: str, *, pos: str | None, sort: str, limit: int | None, seed: int
) -> Concordance:
    """The lines of a lemma, or of an entry. `Lexicon.concordance` describes the options."""
    if (limit is not None and limit < 1) or seed < 0:
        raise InputError("a concordance's limit must be 1 or more, and its seed 0 or more")
    if len(text.split()) > 1 and snapshot.index.rows_of(_normalized(text)).is_empty():
        from lexicon.views.catalogue import Catalogue

        if (found := Catalogue(snapshot).occurrences(text)).is_empty():
            raise InputError(f"{text!r} is not a nominal that the text of {snapshot.folder.path} has")
        return Concordance(sorted_lines(_trimmed(found[sample(len(found), limit, seed)]), sort), len(found))
    words = words_of(snapshot, text, pos)
    positions = snapshot.index.positions(words["word"].to_list(), most=limit, seed=seed)
    lemmas = tuple(words["lemma"].unique(maintain_order=True))
    return Concordance(sorted_lines(lines_at(snapshot, positions), sort), int(words["count"].sum()), lemmas)


def words_of(snapshot: Snapshot, text: str, pos: str | None = None) -> pl.DataFrame:
    """The index's words for a lemma or an inflected form, as a person types it. The commonest lemma leads."""
    words = snapshot.index.rows_of(_normalized(text))
    # A surname may be spelt as a form of a common word: Grandi, Della. A lemma needs no lemmatizer.
    names = words.filter(pl.col("pos").is_in(("PROPN", "X")))
    if 2 * names["count"].sum() >= words["count"].sum() and len(text.split()) == 1:
        words = pl.concat([words, _inflected(snapshot, _normalized(text), pos)])
    if words.is_empty():
        raise InputError(f"the text of {snapshot.folder.path} has no word with the lemma {text!r}")
    if pos and pos.upper() not in words["pos"]:
        tags = ", ".join(words["pos"].unique().sort())
        raise InputError(f"{text!r} never occurs as {pos}: choose from {tags}")
    return _commonest_first(words.filter(pos=pos.upper()) if pos else words)


def _inflected(snapshot: Snapshot, form: str, pos: str | None) -> pl.DataFrame:
    """The words of the commonest other lemma that has this form. A contraction has its preposition's."""
    from lexicon.extraction.word_classes import contractions
    from lexicon.text.lemmatizer import Lemmatizer
    from lexicon.views.typed_text import lemma_of

    lang, index = language(snapshot.manifest.settings.lang), snapshot.index
    lemmatizer, readings = Lemmatizer(lang), [(lemma_of(form, lang.code), "NOUN")]
    readings += [(lemma, tag) for tag in _INFLECTING for lemma in lemmatizer.lemmas(form, tag)]
    if parts := contractions(lang).get(form):
        readings = [(parts[0], "ADP")]
    words = pl.concat(
        index.rows_of(_normalized(lemma)).filter(pos=tag) for lemma, tag in dict.fromkeys(readings)
    )
    words = words.filter(pl.col("lemma") != form)
    if pos and pos.upper() in words["pos"]:
        words = words.filter(pos=pos.upper())
    return index.rows_of(_commonest_first(words)["lemma"][0]) if len(words) else words


def _commonest_first(words: pl.DataFrame) -> pl.DataFrame:
    return words.sort(pl.col("count").sum().over("lemma"), "word", descending=[True, False])


def _normalized(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split())).replace("\u2019", "'").lower()


def lines_at(snapshot: Snapshot, positions: Numbers, following: int = 0) -> pl.DataFrame:
    """The line of each position, in the order given. The phrase takes in `following` tokens too."""
    places = snapshot.index.origins(positions).select("shard", "token").with_row_index("order")
    start, end, text = pl.col("start"), pl.col("end"), pl.col("text")
    # One more character than a line takes shows whether a word was cut.
    opening = (start - WIDTH - 1).clip(0)
    parts = []
    for (name,), wanted in places.partition_by("shard", as_dict=True).items():
        folder = snapshot.folder.whole_shard(name)
        spans = _rows(folder / "tokens.parquet", wanted["token"], "passage", "start", "end")
        if following:
            spans = spans.with_columns(_rows(folder / "tokens.parquet", wanted["token"] + following, "end"))
        passages = _rows(folder / "passages.parquet", spans["passage"], "text", *COLUMNS[3:])
        parts.append(pl.concat([wanted, spans, passages], how="horizontal"))
    lines = pl.concat(parts).with_columns(
        left=text.str.slice(opening, start - opening),
        phrase=text.str.slice(start, end - start),
        right=text.str.slice(end, WIDTH + 1),
    )
    return _trimmed(lines.sort("order"))


def _rows(file: Path, rows: pl.Series, *columns: str) -> pl.DataFrame:
    first, last = int(rows.to_numpy().min()), int(rows.to_numpy().max())
    scan = pl.scan_parquet(file, glob=False).select(columns)
    return scan.slice(first, last - first + 1).collect()[rows - first]


def _trimmed(lines: pl.DataFrame) -> pl.DataFrame:
    """Each context on one line, within `WIDTH`, and with no word cut."""
    left, right = pl.col("left").fill_null(""), pl.col("right").fill_null("")
    lines = lines.with_columns(
        left=pl.when(left.str.len_chars() > WIDTH)
        .then(left.str.tail(WIDTH + 1).str.replace(r"^\S*", ""))
        .otherwise(left),
        right=pl.when(right.str.len_chars() > WIDTH)
        .then(right.str.head(WIDTH + 1).str.replace(r"\S*$", ""))
        .otherwise(right),
    )
    spaced = pl.col("left", "phrase", "right").str.replace_all(r"\s+", " ").str.strip_chars()
    return lines.with_columns(spaced).select(COLUMNS)


def sorted_lines(lines: pl.DataFrame, sort: str) -> pl.DataFrame:
    """The lines by one of `SORTS`. A context is read from the word outwards, ignoring case and accents."""
    if sort not in SORTS:
        raise InputError(f"lines cannot be sorted by {sort!r}: choose from {', '.join(SORTS)}")
    if sort == "text":
        return lines
    bare = unaccented(pl.col(sort).str.to_lowercase())
    words = bare.str.extract_all(r"\w+")
    return lines.sort((words.list.reverse() if sort == "left" else words).list.join(" "), maintain_order=True)
