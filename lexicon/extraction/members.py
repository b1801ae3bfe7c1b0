"""The members of nominals: their nouns, adjectives, names and codes, each with the link that precedes it.

*Raccolta dei rifiuti urbani* has three: raccolta, dei rifiuti, urbani. A nominal of any shape is a run of
members, and so is each of its parts.
"""

import numpy as np
import polars as pl

from lexicon.extraction.adjectives import OF_A_NAME, adjectives
from lexicon.extraction.modifiers import ADJECTIVE, CODE, NAME, NOUN, declared_modifiers
from lexicon.extraction.nouns import noun_reader
from lexicon.extraction.patterns import preposition_slots, with_links
from lexicon.extraction.shapes import CLASSES
from lexicon.extraction.whole_words import beside, joined
from lexicon.extraction.word_classes import determiners
from lexicon.resources.languages import Language
from lexicon.text.distinct import expand

# `link` is as it is written, and `symbols` as a pattern names it. `noun` is the lemma, or the noun that an
# adjective stands for. `token`, `start` and `end` are null in a typed phrase.
MEMBER = pl.Schema(
    {
        **dict.fromkeys(["kind", "word", "lemma", "noun", "number"], pl.String()),
        **dict.fromkeys(["link", "symbols", "prep", "determiner"], pl.String()),
        "leans": pl.Boolean(),
        **dict.fromkeys(["token", "start", "end"], pl.Int32()),
    }
)
MEMBERS = pl.List(pl.Struct(MEMBER))
_READING = dict.fromkeys(["lemma", "noun", "number"], pl.String)


def read_members(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The words that have a `kind` and are joined to another, with the columns of `MEMBER`.

    Each also has its `first` and `last` row of `words`, and whether it is `joined` to the member before it.
    `words` has `sentence`, `form`, `word`, `kind` and `leans`. It may have a `given` lemma and a `tagged`
    number, the word `before` each, and the columns of a text's tokens.
    """
    absent = {"given": pl.String, "tagged": pl.String, **dict.fromkeys(["token", "start", "end"], pl.Int32)}
    words = words.with_columns(
        pl.lit(None, kind).alias(name) for name, kind in absent.items() if name not in words.columns
    )
    if "before" not in words.columns:
        has_previous = beside(pl.col("word") != "", 1)
        words = words.with_columns(before=pl.when(has_previous).then(pl.col("word").shift()))
    members = _linked(_with_whole_names(words), words, lang)
    members = members.filter(pl.col("joined") | pl.col("joined").shift(-1, fill_value=False))
    members = members.with_columns(_readings(members, lang))
    return members.with_columns(word=_printed(members, lang)).select(*MEMBER, "first", "last", "joined")


def _with_whole_names(words: pl.DataFrame) -> pl.DataFrame:
    """The members, where the words of a name are one: Monte Carlo."""
    rows = pl.int_range(pl.len(), dtype=pl.Int64)
    is_name = (pl.col("kind") == NAME).fill_null(False)
    found = words.with_columns(first=rows, last=rows, continues=is_name & beside(is_name, 1))
    found = found.drop_nulls("kind")
    return joined(found, found["continues"], " ")


def _linked(members: pl.DataFrame, words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The members, each with what stands between it and the one before, if that is a link."""
    first, last, sentence = (members[name].to_numpy() for name in ("first", "last", "sentence"))
    opening = np.roll(last, 1) + 1
    gap = np.where(np.diff(sentence, prepend=-1) == 0, first - opening, -1)
    symbols = pl.Series("symbols", [None] * len(members), pl.String)
    for link in declared_modifiers(lang).links:
        rows = np.flatnonzero(gap == len(link))
        for step, symbol in enumerate(link):
            between = words.select("word")[opening[rows] + step]
            slots = preposition_slots(between, lang) | {"D": between["word"].is_in(list(determiners(lang)))}
            rows = rows[np.asarray(slots[symbol] if symbol in CLASSES else between["word"] == symbol)]
        symbols.scatter(rows, "+".join(link))
    has_link, gaps = symbols.is_not_null(), pl.Series(gap)
    places = pl.select(
        at_prep=pl.when(has_link).then(pl.Series(opening)),
        at_determiner=pl.when(has_link & (gaps > 1)).then(pl.Series(opening + 1)),
    )
    written = (pl.lit(words["word"].gather(column)) for column in places)
    return members.hstack(with_links(places, words, lang)).with_columns(
        symbols,
        link=pl.when(has_link).then(pl.concat_str(written, separator=" ", ignore_nulls=True)),
        joined=has_link | (gaps == 0),
    )


def _readings(members: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The columns of `_READING`, by the rules that a nominal of two nouns is read by."""
    reader, read = noun_reader(lang), adjectives(lang).read

    def reading(kind: str, word: str, cue: str, tagged: str, given: str, capitals: bool) -> list[tuple]:
        if kind == NOUN:
            found = reader.readings(word, reader.cues.get(cue), tagged, given, capitals)
            return [(found[0][0], found[0][0], found[0][1], len(found) > 1)]
        if kind == ADJECTIVE and (adjective := read(word)):
            return [(adjective.lemma, adjective.noun or adjective.lemma, "Sing", False)]
        return [(word, word, "Sing", False)]

    cue = pl.when(pl.col("before").is_in([word for word in reader.cues if word])).then("before")
    asked = members.select("kind", "word", cue, "tagged", "given", capitals=_is_acronym(pl.col("form")))
    found = expand(asked, asked.columns, reading, _READING | {"in_doubt": pl.Boolean})
    return _settled(found, asked, members, lang)


def _settled(found: pl.DataFrame, asked: pl.DataFrame, members: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The readings, where the noun across a link chooses among rivals: sale da pranzo, sale da cucina."""
    reader = noun_reader(lang)
    in_doubt, nouns = found["in_doubt"].to_numpy(), (members["kind"] == NOUN).to_numpy()
    across = members["prep"].is_not_null().to_numpy() & nouns & np.roll(nouns, 1)
    seconds = np.flatnonzero(across & (in_doubt | np.roll(in_doubt, 1)))
    settled: dict[int, tuple[str, str, str]] = {}
    links = members.select("prep", pl.col("determiner") == "none")[seconds].rows()
    pairs = zip(asked[seconds - 1].rows(), asked[seconds].rows(), strict=True)
    for row, pair, (prep, bare) in zip(seconds.tolist(), pairs, links, strict=True):
        one, two = (reader.readings(word, reader.cues.get(cue), *rest) for _, word, cue, *rest in pair)
        n1, number1, n2, number2 = reader.settled(one, prep, two, bare)
        settled |= {row - 1: (n1, n1, number1), row: (n2, n2, number2)}
    rows = sorted(settled)
    return pl.DataFrame(
        found[name].scatter(rows, pl.Series([settled[row][place] for row in rows], dtype=pl.String))
        for place, name in enumerate(_READING)
    )


def _is_acronym(form: pl.Expr) -> pl.Expr:
    """In capitals, beside a member that is not."""
    small = form.str.contains(r"\p{Ll}")
    among_small = (small.shift() & pl.col("joined")) | (small & pl.col("joined")).shift(-1)
    return form.str.contains(r"^\p{Lu}{2,5}$") & among_small.fill_null(False)


def _printed(members: pl.DataFrame, lang: Language) -> pl.Expr:
    """A word in lower case, unless its capitals belong to it: Crohn, DNA, and in English Gaussian."""
    form, kind, known = pl.col("form"), pl.col("kind"), adjectives(lang)
    words = members.filter(kind == ADJECTIVE, form != pl.col("word"))["word"].unique()
    of_names = [word for word in words if (found := known.read(word)) and found.use == OF_A_NAME]
    is_proper = (kind == ADJECTIVE) & pl.col("word").is_in([] if known.agree else of_names)
    keeps = kind.is_in([NAME, CODE]) | _is_acronym(form) | (is_proper & form.str.contains(r"\p{Ll}"))
    return pl.when(keeps).then(form).otherwise("word")
