"""The tree of kinds: what an entry is a kind of, and the kinds of an entry or of a noun."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from lexicon.extraction.nominals import of_head
from lexicon.resources.languages import language
from lexicon.resources.wordnet import Wordnet, synsets
from lexicon.terms.kinds import is_kind
from lexicon.views.catalogue import Catalogue

# A user's links may form a cycle, so the depth is bounded.
_DEEPEST = 8
_WIDEST = 40


@dataclass(frozen=True)
class Branch:
    """An entry's first sense, with the commonest of its `total` direct kinds."""

    row: dict[str, Any]
    kinds: list["Branch"]
    total: int


@dataclass(frozen=True)
class Ancestors:
    """What an entry is a kind of, the widest first: each of the `synsets` as an id and a word, then the
    head `noun`, then the `nominals`."""

    synsets: list[tuple[str, str]]
    noun: str | None
    nominals: list[dict[str, Any]]


def ancestors(catalogue: Catalogue, entry: pl.DataFrame) -> Ancestors:
    """The path from the wordnet's root to the entry with these senses."""
    lang, nominals = language(catalogue.lang), list[dict[str, Any]]()
    head = {"noun": of_head("n{}", lang), "synset": of_head("synset{}", lang)}
    while len(entry) and len(nominals) < _DEEPEST and entry.select(is_kind(lang)).item(0, 0):
        if not entry["kind_of"][0]:
            noun, synset = entry.select(**head).row(0)
            return Ancestors(_hypernym_path(synset, catalogue.snapshot.build.wordnet), noun, nominals)
        entry = catalogue.entry(entry["kind_of"][0])
        nominals[:0] = entry.head(1).to_dicts()
    return Ancestors([], None, nominals)


def kinds_of_entry(catalogue: Catalogue, key: str) -> Branch:
    """The tree under an entry."""
    return _tree(catalogue, pl.col("kind_of") == key)


def kinds_of_noun(catalogue: Catalogue, lemma: str) -> Branch:
    """The tree under a noun, in any of its senses."""
    return _tree(catalogue, pl.col("kind_of").is_null() & (of_head("n{}", language(catalogue.lang)) == lemma))


def _tree(catalogue: Catalogue, is_first_level: pl.Expr) -> Branch:
    is_shown = is_kind(language(catalogue.lang)) & (pl.col("sense") == 1)
    below: dict[str | None, list[dict[str, Any]]] = {}
    level = catalogue.rows(is_shown & is_first_level).with_columns(kind_of=None)
    while len(level):
        level = level.sort("frequency", descending=True, maintain_order=True).drop("attestations")
        for row in level.iter_rows(named=True):
            below.setdefault(row["kind_of"], []).append(row)
        keys = set(level.group_by("kind_of").head(_WIDEST)["key"]) - below.keys()
        level = catalogue.rows(is_shown & pl.col("kind_of").is_in(list(keys))) if keys else level.clear()

    def branch(row: dict[str, Any], depth: int) -> Branch:
        kinds = below.get(row.get("key"), []) if depth < _DEEPEST else []
        return Branch(row, [branch(kind, depth + 1) for kind in kinds[:_WIDEST]], len(kinds))

    return branch({}, 0)


def _hypernym_path(synset: str | None, wordnet: Wordnet) -> list[tuple[str, str]]:
    """Each first hypernym that has a word in the wordnet's language, with that word."""
    path: list[tuple[str, str]] = []
    above = synsets().filter(pl.col("id").eq_missing(synset))["hypernyms"].explode().drop_nulls()
    while len(above):
        found = synsets()[above[0]]
        if len(words := wordnet.senses.filter(synset=above[0])["written"]):
            path.insert(0, (found["id"].item(), words[0]))
        above = found["hypernyms"].explode().drop_nulls()
    return path
