"""The prefixed name of each thing in a lexicon, from the columns of the entries.

A name depends only on what the thing is, so it is the same in every build. Free text comes first in a
name, and a fixed number of marks after it, so two things never share one.
"""

from collections.abc import Mapping

import polars as pl

from lexicon.rdf.about import About
from lexicon.rdf.sides import NOUN
from lexicon.rdf.syntax import joined, name
from lexicon.rdf.vocabulary import concepts

# For each kind of label: its class, and the prefix of our own scheme for it.
LABELS = {
    "relation": ("nl:Relation", None),
    "phrase_type": ("nl:PhraseType", "phrase"),
    "type": ("nl:SemanticType", "semtype"),
    "supersense": ("nl:Supersense", "supersense"),
}


def entry(key: pl.Expr) -> pl.Expr:
    """`entry:casa-di-pietra`."""
    return joined("entry:", name(key))


def first_sense(key: pl.Expr) -> pl.Expr:
    """`sense:casa-di-pietra-1`."""
    return joined("sense:", name(key), "-1")


def word(lemma: pl.Expr, pos: pl.Expr | str, *, prefix: str = "word") -> pl.Expr:
    """`word:casa-noun`."""
    return joined(f"{prefix}:", name(lemma), "-", pos)


def component(said: Mapping[str, pl.Expr]) -> pl.Expr:
    """A word or a part in one slot, which entries share, from its `lemma`, `noun`, `slot` and `number`.

    `component:casa-n1-sg`, `component:di-prep`, `component:renale:rene-adjective2`.
    """
    noun = joined(":", name(said["noun"])).fill_null("")
    mark = said["number"].replace_strict({"Sing": "-sg", "Plur": "-pl"}, default="")
    return joined("component:", name(said["lemma"]), noun, "-", said["slot"], mark)


def word_sense(lemma: pl.Expr, pos: pl.Expr, supersense: pl.Expr, synset: pl.Expr) -> pl.Expr:
    """`wordsense:casa-artifact-03544360`, with 0 for what is not known. A name's ends in `-properNoun`."""
    kind = name(supersense).str.replace_all("-", "%2D", literal=True).fill_null("0")
    offset = name(synset.str.strip_suffix("-n")).fill_null("0")
    mark = pl.when(pos != NOUN).then(joined("-", pos)).fill_null("")
    return joined("wordsense:", name(lemma), "-", kind, "-", offset, mark)


def noun_sense(side: int) -> pl.Expr:
    """The `word_sense` of one side's noun, in prepared rows."""
    return word_sense(*(pl.col(f"{column}{side}") for column in ("n", "n_pos", "supersense", "synset")))


def synset(identifier: pl.Expr) -> pl.Expr:
    """`synset:03544360-n`."""
    return joined("synset:", name(identifier))


def frequency() -> pl.Expr:
    """`frequency:12-in-3`: twelve times in three documents, which all such entries share."""
    return joined("frequency:", pl.col("frequency"), "-in-", pl.col("documents"))


def scheme(kind: str, about: About) -> str | None:
    """The prefix of the shipped scheme for a kind of label."""
    return LABELS[kind][1] or about.inventory


def concept(label: pl.Expr, kind: str, about: About) -> pl.Expr:
    """`phrase:material` for a label of ours, and `concept:relation-AGENT` for a user's own."""
    minted = joined(f"concept:{kind}-", name(label))
    if (prefix := scheme(kind, about)) is None:
        return minted
    ours = {notation: f"{prefix}:{found.name}" for notation, found in concepts(prefix).items()}
    return label.replace_strict(ours, default=minted, return_dtype=pl.String)
