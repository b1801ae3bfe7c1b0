"""An entry as a dictionary's article: its codes spelt out, and its synsets glossed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import polars as pl

from lexicon.bracketing.trees import Tree, tree_of
from lexicon.corrections.decision import LINKS
from lexicon.extraction.keys import PARTS
from lexicon.extraction.nominals import has_no_noun, head_is_first, of_head
from lexicon.relations.inventories import inventory
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import Wordnet, synsets
from lexicon.terms.kinds import is_kind

Row = Mapping[str, Any]
NOUN, CLASSIFIER, CODE = "noun", "classifier", "code"
_POLES = {"TL": ("trajector", "landmark"), "LT": ("landmark", "trajector")}


@dataclass(frozen=True)
class Noun:
    """One of a sense's two sides. `pole` is trajector or landmark, and `english` names the synset.

    `gloss` is the wordnet's own where it has one, and `english_gloss` is then Princeton's.

    `adjective` is the one that stands for this noun. Where `kind` is `classifier` or `code`, the side has
    no noun: `lemma` is the word itself, and it has no pole or synset.
    """

    lemma: str
    pole: str | None
    is_head: bool
    supersense: str | None
    type: str | None
    synset: str | None
    english: str | None
    gloss: str | None
    kind: str = NOUN
    adjective: str | None = None
    english_gloss: str | None = None
    confidence: float | None = None

    @property
    def is_noun(self) -> bool:
        return self.kind == NOUN


@dataclass(frozen=True)
class Sense:
    """`row` is the sense's row of the entries table."""

    row: Row
    label: str | None
    definition: str | None
    nouns: tuple[Noun, Noun]

    @property
    def has_nouns(self) -> bool:
        """Whether both sides have a noun, so that each can take a role."""
        return all(noun.is_noun for noun in self.nouns)


@dataclass(frozen=True)
class Article:
    """`row` is the first sense's, which has all that is said of the entry as a whole.

    A long nominal has a `tree`, with the first sense's relation at each node. `links` has the phrases that it
    is a `kind of` and a `variant of`, its own `variants` and its `acronym`, where it has them.
    """

    row: Row
    senses: list[Sense]
    tree: Tree | None = None
    links: Mapping[str, str] = field(default_factory=dict)

    def _repr_html_(self) -> str:
        from lexicon.views.notebook import notebook_html

        return notebook_html("entry", self)


def articles(
    entries: pl.DataFrame, wordnet: Wordnet, inventory_name: str | None, lexicon: pl.LazyFrame
) -> list[Article]:
    """An article for each entry of the table, in its order. Their parts are looked up in `lexicon`."""
    parts = _parts(entries, lexicon)
    wanted = glossed(pl.concat([entries["synset1"], entries["synset2"]]), wordnet)
    glosses = {key: texts for key, *texts in wanted.drop("supersense").iter_rows()}
    relations = inventory(inventory_name) if inventory_name else None

    def sense(row: Row, first: Row, second: Row) -> Sense:
        code = row["relation"]
        texts = (relations.labels.get(code), relations.definitions.get(code)) if relations else (None, None)
        return Sense(row, *texts, (_noun(row, 1, first, glosses), _noun(row, 2, second, glosses)))

    sides = (_side(entries, slot, wordnet.lang).iter_rows(named=True) for slot in (1, 2))
    found = map(sense, entries.iter_rows(named=True), *sides)
    grouped = (list(senses) for _, senses in groupby(found, lambda sense: sense.row["key"]))

    def tree(row: Row) -> Tree | None:
        return tree_of(row, row["phrase"], parts) if any(row[name] for name in PARTS) else None

    linked = zip(entries["key"], _links(entries, lexicon, wordnet.lang), strict=True)
    links = dict(reversed(list(linked)))
    return [Article(own[0].row, own, tree(own[0].row), links[own[0].row["key"]]) for own in grouped]


def _noun(row: Row, slot: int, side: Row, glosses: Mapping[str, list[str]]) -> Noun:
    """One side of a sense. `side` is its row of `_side`."""
    if side["kind"] != NOUN:
        lemma = row[f"n{slot}"]
        # A code is cited as it is written, and its lemma has lost its capitals.
        words = [word for word in row["phrase"].split() if word.lower() == lemma]
        lemma = words[0] if words and side["kind"] == CODE else lemma
        return Noun(lemma, None, False, None, None, None, None, None, side["kind"])
    is_head = (row["head"] or "MM")[slot - 1] == "H"
    synset = row[f"synset{slot}"]
    pole = _POLES.get(row["order"], (None, None))[slot - 1]
    classes = row[f"supersense{slot}"], row[f"type{slot}"]
    english, gloss, english_gloss = glosses.get(synset, (None, None, None))
    return Noun(
        row[f"n{slot}"],
        pole,
        is_head,
        *classes,
        synset,
        english,
        gloss,
        adjective=side["adjective"],
        english_gloss=english_gloss,
        confidence=row[f"synset_confidence{slot}"],
    )


def _links(entries: pl.DataFrame, lexicon: pl.LazyFrame, lang: Language) -> list[dict[str, str]]:
    phrases: dict[str, str] = {}
    if len(keys := pl.concat(entries[name] for name in LINKS).drop_nulls()):
        phrases = dict(
            lexicon.filter(pl.col("key").is_in(keys.implode())).select("key", "phrase").collect().rows()
        )
    shorter, preferred = (
        pl.col(name).replace_strict(phrases, default=None, return_dtype=pl.String) for name in LINKS
    )
    kind = pl.when(is_kind(lang)).then(pl.coalesce(shorter, of_head("n{}", lang)))
    variants = (
        lexicon.filter(pl.col("variant_of").is_in(entries["key"].implode()), sense=1)
        .sort("frequency", "phrase", descending=[True, False])
        .group_by(key="variant_of")
        .agg(variants=pl.col("phrase").str.join(", "))
    )
    found = entries.join(variants.collect(), on="key", how="left", maintain_order="left").select(
        kind.alias("kind of"), preferred.alias("variant of"), "variants", "acronym"
    )
    return [{name: text for name, text in row.items() if text} for row in found.iter_rows(named=True)]


def glossed(ids: pl.Series, wordnet: Wordnet) -> pl.DataFrame:
    """Each synset's `id`, `english` words, `gloss`, `english_gloss` and `supersense`, as `Noun` has them."""
    english_gloss = without_examples(pl.col("gloss"))
    return with_own_glosses(ids, wordnet).select(
        "id",
        "english",
        gloss=pl.coalesce("own", english_gloss),
        english_gloss=pl.when(pl.col("own").is_not_null()).then(english_gloss),
        supersense="supersense",
    )


def with_own_glosses(ids: pl.Series, wordnet: Wordnet) -> pl.DataFrame:
    """These rows of `synsets()`, with a few `english` words, and any `own` gloss and its `wordnet`."""
    own = wordnet.senses.drop_nulls("gloss").unique("synset", keep="first")
    found = synsets().filter(pl.col("id").is_in(ids.implode()))
    found = found.join(own.select("synset", "wordnet", own="gloss"), on="synset", how="left")
    return found.with_columns(english=pl.col("lemmas").list.head(3).list.join(", "))


def without_examples(gloss: pl.Expr) -> pl.Expr:
    """A gloss without the quoted examples that follow its definition."""
    return gloss.str.replace(r'; ".*', "")


def _side(entries: pl.DataFrame, slot: int, lang: Language) -> pl.DataFrame:
    """The `kind` of this side in each row, and the `adjective` that stands there."""
    is_modifier = head_is_first(lang) == (slot == 2)
    adjective = pl.when(is_modifier, pl.col("prep").is_null()).then("adjective")
    is_classifier = pl.col(f"n{slot}") == pl.col("adjective")
    kind = pl.when(~has_no_noun(slot)).then(pl.lit(NOUN)).when(is_classifier).then(pl.lit(CLASSIFIER))
    return entries.select(kind=kind.otherwise(pl.lit(CODE)), adjective=adjective)


def _parts(entries: pl.DataFrame, lexicon: pl.LazyFrame) -> dict[str, Row]:
    """The first sense of each part of the entries, and of each part of those."""
    keys = pl.concat(entries[name] for name in PARTS).drop_nulls()
    if keys.is_empty():
        return {}
    found = lexicon.filter(pl.col("key").is_in(keys.implode()), sense=1)
    rows = found.select("key", "n1", "n2", "relation", "pattern", "prep", "determiner", *PARTS).collect()
    return {row["key"]: row for row in rows.iter_rows(named=True)} | _parts(rows, lexicon)
