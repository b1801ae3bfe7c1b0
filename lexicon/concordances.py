"""`concordance`: a word or a nominal in its contexts, a line for each occurrence."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lexicon.errors import InputError
from lexicon.senses.induction.index import Numbers, sample
from lexicon.snapshots import Snapshot

SORTS = ("text", "left", "right", "phrase")
COLUMNS = ("left", "phrase", "right", "document", "line", "subcorpus", "year")
# How many characters of context a line has on each side, at most.
WIDTH = 60


@dataclass(frozen=True)
class Concordance:
    """`lines` has the `COLUMNS`. They are a sample if they are fewer than the corpus's `total`."""

    lines: pl.DataFrame
    total: int

    @property
    def is_sample(self) -> bool:
        return len(self.lines) < self.total


def concordance(
    snapshot: Snapshot, text: str, *, pos: str | None, sort: str, limit: int | None, seed: int
) -> Concordance:
    """The lines of a lemma, or of an entry. `Lexicon.concordance` describes the options."""
    if (limit is not None and limit < 1) or seed < 0:
        raise InputError("a concordance's limit is 1 or more, and its seed 0 or more")
    if len(text.split()) > 1 and snapshot.index.rows_of(_folded(text)).is_empty():
        from lexicon.selection import occurrences_of

        if (found := occurrences_of(snapshot, text)).is_empty():
            raise InputError(f"{text!r} is no nominal that the text of {snapshot.folder.path} has")
        lines, total = _trimmed(found[sample(len(found), limit, seed)]), len(found)
    else:
        words = words_of(snapshot, text, pos)
        positions = snapshot.index.positions(words["word"].to_list(), most=limit, seed=seed)
        lines, total = lines_at(snapshot, positions), int(words["count"].sum())
    return Concordance(sorted_lines(lines, sort), total)


def words_of(snapshot: Snapshot, text: str, pos: str | None = None) -> pl.DataFrame:
    """The index's words for a lemma as a person types it, or for an inflected noun."""
    words = snapshot.index.rows_of(_folded(text))
    if words.is_empty() and len(text.split()) == 1:
        from lexicon.selection import lemma_of  # loads the lemmatizer, which a lemma does without

        words = snapshot.index.rows_of(_folded(lemma_of(text.strip(), snapshot.manifest.settings.lang)))
    if words.is_empty():
        raise InputError(f"the text of {snapshot.folder.path} has no word with the lemma {text!r}")
    if pos and pos.upper() not in words["pos"]:
        raise InputError(f"{text!r} never stands as {pos}: choose from {', '.join(words['pos'])}")
    return words.filter(pos=pos.upper()) if pos else words


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split())).replace("\u2019", "'").lower()


def lines_at(snapshot: Snapshot, positions: Numbers, following: int = 0) -> pl.DataFrame:
    """The line of each position, in the order given. The phrase takes in `following` tokens too."""
    places = snapshot.index.origins(positions).select("shard", "token").with_row_index("order")
    start, end, text = pl.col("start"), pl.col("end"), pl.col("text")
    # One more character than a line takes shows whether a word was cut.
    opening = (start - WIDTH - 1).clip(0)
    parts = []
    for (name,), wanted in places.partition_by("shard", as_dict=True).items():
        folder = snapshot.folder.shard(name)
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
    return (
        pl.scan_parquet(file, glob=False)
        .select(columns)
        .slice(first, last - first + 1)
        .collect()[rows - first]
    )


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
    """The lines by one of `SORTS`. A context is read from the word outwards, blind to case and accents."""
    if sort not in SORTS:
        raise InputError(f"lines cannot be sorted by {sort!r}: choose from {', '.join(SORTS)}")
    if sort == "text":
        return lines
    bare = pl.col(sort).str.to_lowercase().str.normalize("NFD").str.replace_all(r"\p{M}", "")
    words = bare.str.extract_all(r"\w+")
    return lines.sort((words.list.reverse() if sort == "left" else words).list.join(" "), maintain_order=True)
