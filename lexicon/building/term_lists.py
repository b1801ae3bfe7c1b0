"""Nominals that come from a list and not from a text: a user's terms, and the reference lexicon's."""

import warnings
from pathlib import Path
from typing import Any

import polars as pl

from lexicon.building.folder import PAPER, Settings
from lexicon.building.shards import ORIGIN
from lexicon.errors import InputError
from lexicon.extraction.adjectives import CLASSIFYING, RELATIONAL, adjectives
from lexicon.extraction.keys import entry_key
from lexicon.extraction.labelled import labelled_nominals
from lexicon.extraction.modifiers import ADJECTIVE, NOUN
from lexicon.extraction.nominals import NOMINAL
from lexicon.extraction.occurrences import find_occurrences
from lexicon.extraction.phrases import parse_phrases
from lexicon.extraction.shapes import declared_patterns
from lexicon.extraction.wholeness import UNSCORED
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import Wordnet
from lexicon.text.passages import Passage
from lexicon.text.tables import LINE, read_table, read_terms
from lexicon.text.tagging import tag_passages

_MOST_WARNINGS = 20


def as_occurrences(nominals: pl.DataFrame) -> pl.DataFrame:
    """Nominals as occurrences that no document holds."""
    nothing: dict[str, Any] = {
        **ORIGIN,
        **UNSCORED,
        **dict.fromkeys(["passage", "start", "end", "token1", "token2"], pl.Int32),
        **dict.fromkeys(["quotation", "excluded"], pl.String),
    }
    empty = (pl.lit(None, kind).alias(name) for name, kind in nothing.items() if name != "members")
    members = nominals.get_column(
        "members", default=pl.Series("members", [None] * len(nominals), UNSCORED["members"])
    )
    return nominals.select(pl.col(NOMINAL).cast(pl.String), entry_key(), members, *empty)


def read_listed(
    path: Path, lang: Language, *, encoding: str | None = None, column: str | None = None
) -> pl.DataFrame:
    """The nominals of a list or table. Each row that is none is reported, with its line."""
    if column:
        rows = read_table(path, required=[column], encoding=encoding).select(
            LINE, phrase=column.strip().lower()
        )
    else:
        rows = read_terms(path, encoding)
    if "relation" in rows.columns:
        rows = rows.filter(pl.col("relation").str.to_uppercase().ne_missing("X"))
    parsed = parse_phrases(rows, lang)
    faulty = parsed.filter(pl.col("error").is_not_null()).select("phrase", "error", LINE)
    faults = [
        InputError(f"{phrase!r} is not a nominal: {error}", path, line)
        for phrase, error, line in faulty.head(_MOST_WARNINGS).rows()
    ]
    if len(faulty) == len(parsed):
        raise faults[0] if faults else InputError("it lists no nominal: write one on each line", path)
    for fault in faults:
        warnings.warn(f"{fault}. Left out", stacklevel=2)
    if more := len(faulty) - len(faults):
        warnings.warn(
            f"{path}: {more} more rows are not nominals. `classify --input` lists them", stacklevel=2
        )
    return as_occurrences(parsed.filter(pl.col("error").is_null()))


def parsed_again(stored: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """Stored terms as today's rules read them. One that they would refuse stays as it was."""
    parsed = parse_phrases(stored.select("phrase"), lang)
    is_refused = parsed["error"].is_not_null()
    return pl.concat([as_occurrences(parsed.filter(~is_refused)), as_occurrences(stored.filter(is_refused))])


def reference_terms(wordnet: Wordnet, settings: Settings) -> pl.DataFrame:
    """The labelled table's nominals, and those that the wordnet lists as words.

    The wordnet's have the paper's patterns or, if the settings allow, a classifying adjective.
    """
    lang = wordnet.lang
    # Names have capitals. Written forms with other signs in them are glosses or mistakes.
    listed = wordnet.senses.filter(pl.col("written").str.contains(r"^\p{Ll}+( \p{Ll}+'?)*[ ']\p{Ll}+$"))
    parsed = parse_phrases(listed.select(phrase="written").unique().sort("phrase"), lang)
    nouns = wordnet.senses["lemma"].implode()
    patterns = [pattern.name for pattern in declared_patterns(lang) if not pattern.optional]
    plain = parsed.filter(pl.col("pattern").is_in(patterns), pl.col("n2").is_in(nouns))
    if len(runs := plain.filter(pl.col("prep").is_null())["phrase"]):
        is_run = pl.col("phrase").is_in(_runs_of_nouns(runs, lang).implode())
        plain = plain.filter(pl.col("prep").is_not_null() | is_run)
    tables = [labelled_nominals(lang), plain]
    if settings.patterns != PAPER and settings.adjectives:
        tables.append(_classified(parsed, lang))
    return pl.concat(map(as_occurrences, tables))


def _classified(parsed: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The terms of one noun and its adjectives, where these name a kind: principio attivo, not bel pezzo."""
    symbols = pl.col("pattern").cast(pl.String).str.split("+")
    found = parsed.filter(symbols.list.filter(pl.element() != ADJECTIVE) == [NOUN]).drop_nulls("adjective")
    readings = map(adjectives(lang).read, found["adjective"])
    names_kind = [bool(read and read.use in (RELATIONAL, CLASSIFYING)) for read in readings]
    return found.filter(pl.Series(names_kind, dtype=pl.Boolean))


def _runs_of_nouns(terms: pl.Series, lang: Language) -> pl.Series:
    """With no preposition to show it, only the tagger can tell school bus from high school."""
    passages = [Passage("", "", None, 1, term) for term in terms]
    found = find_occurrences(tag_passages(passages, lang), passages, lang)
    return found.filter(pl.col("excluded").is_null(), left="", right="")["phrase"]
