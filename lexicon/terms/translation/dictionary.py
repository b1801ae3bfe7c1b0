"""Which words of two lexicons translate each other: by the wordnets, by spelling, and by the nominals.

A field has its own translations, which no wordnet lists. If *layer mask*, *layer group* and *layer mode* are
about as common as *maschera*, *gruppo* and *modalità di livello*, then *layer* is *livello* here.
"""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from lexicon.terms.translation.alignment import Incidence, best_of_each
from lexicon.terms.translation.sides import Side
from lexicon.terms.word_likeness import all_shared_senses, cosines, shared_senses, spelling_likeness

PAIR = ["word", "other"]
MEASURES = ("likeness", "shared", "cosine", "spelling", "together", "learned")
# For each measure: the value at which it begins to count, that at which it counts fully, and its weight then.
_RAMPS = {
    "shared": (0, 0.5, 0.9),
    "cosine": (0.45, 0.9, 0.7),
    "spelling": (0.6, 1, 0.8),
    "together": (0.25, 0.8, 0.8),
    "learned": (0.02, 0.5, 0.9),
}
_NEAREST, _TRANSLATIONS, _LEAST_LIKENESS = 3, 6, 0.1
_ROWS_AT_ONCE = 1000
# Of each lexicon, only this many of the commonest entries are learned from, and tried with one unknown word.
_COMMONEST = 4000
# A pair's likeness for a word that nothing is known of, and that of an entry with no translation at all.
UNKNOWN, _UNPAIRED = 0.03, 0.02
_ROUNDS = 3


@dataclass(frozen=True)
class Dictionary:
    """`known` has the likely pairs of our `word` and their `other`, by row, with their `MEASURES`."""

    ours: Side
    theirs: Side
    places: Incidence | None
    known: pl.DataFrame

    @classmethod
    def of(cls, ours: Side, theirs: Side) -> "Dictionary":
        """From the words alone."""
        found = [all_shared_senses(ours.words, theirs.words).select(PAIR), *_alike(ours, theirs)]
        empty = pl.DataFrame(schema={**dict.fromkeys(PAIR, pl.Int64), "learned": pl.Float32})
        return cls(ours, theirs, None, empty).with_pairs(*found)

    def with_pairs(self, *more: pl.DataFrame) -> "Dictionary":
        """This dictionary, measured again, with more pairs."""
        pairs = pl.concat([self.known.select(PAIR), *more], how="vertical_relaxed").unique().sort(PAIR)
        return replace(self, known=self.measured(pairs).filter(pl.col("likeness") >= _LEAST_LIKENESS))

    def aligned(self, entries: Incidence) -> "Dictionary":
        """With the words that occur in the same places."""
        places = entries.of_words(self.ours, self.theirs)
        return replace(self, places=places).with_pairs(places.closest(_NEAREST).rename({"one": "word"}))

    def measured(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """Any distinct pairs, with their `MEASURES`. The `likeness` sums up the others."""
        rows = [pairs[name].to_numpy() for name in PAIR]
        vocabularies = self.ours.words, self.theirs.words
        found = pairs.join(self.known.select(*PAIR, "learned"), on=PAIR, how="left", maintain_order="left")
        found = found.with_columns(
            pl.col("learned").fill_null(0),
            shared=shared_senses(*vocabularies, *rows),
            cosine=cosines(*vocabularies, *rows),
            spelling=spelling_likeness(*vocabularies, *rows),
            together=self.places.dice(*rows) if self.places else 0.0,
        )
        doubt = pl.lit(1.0)
        for name, (least, most, weight) in _RAMPS.items():
            doubt *= 1 - weight * ((pl.col(name) - least) / (most - least)).clip(0, 1)
        return found.with_columns(likeness=1 - doubt).cast(dict.fromkeys(MEASURES, pl.Float32))

    def likeliest(self, count: int = _TRANSLATIONS) -> pl.DataFrame:
        """The pairs in which either word is among the other's likeliest translations."""
        found = (best_of_each(self.known, side, "likeness", count) for side in PAIR)
        return pl.concat(found).unique(PAIR).sort(PAIR)

    def with_learned_pairs(self) -> "Dictionary":
        """With the translations that the nominals imply, found by expectation-maximization."""
        found = self
        for _ in range(_ROUNDS):
            votes = _votes(found.half_matched())
            known = found.known.drop("learned").join(votes, on=PAIR, how="full", coalesce=True)
            found = replace(found, known=known).with_pairs()
        return found

    def half_matched(self) -> pl.DataFrame:
        """The common entries of two words (`one`, `two`) with a like head or a like modifier.

        Each pair has its words' rows and their likenesses, in columns that end in 0 for the heads and in 1
        for the modifiers, and the `share` that it has among its rivals.
        """
        ours, theirs = _pairs_of_words(self.ours), _pairs_of_words(self.theirs)
        ours = ours.rename({"entry": "one", "head": "word0", "modifier": "word1"})
        theirs = theirs.rename({"entry": "two", "head": "other0", "modifier": "other1"})
        likely, found = self.likeliest(2).filter(pl.col("likeness") > 0.3).select(PAIR), []
        for at in "01":
            matched = ours.join(likely.select(pl.all().name.suffix(at)), on=f"word{at}")
            matched = matched.join(theirs, on=f"other{at}")
            gap = pl.col("rate") - pl.col("rate_right")
            found.append(matched.with_columns(fit=(-(gap**2)).exp()).filter(pl.col("fit") > 0.05))
        pairs = pl.concat(found, how="diagonal").unique(["one", "two", "word0", "word1", "other0", "other1"])
        for at in "01":
            known = self.known.select(pl.col(*PAIR, "likeness").name.suffix(at))
            pairs = pairs.join(known, on=[name + at for name in PAIR], how="left")
        of_heads, of_modifiers = (pl.col(f"likeness{at}").fill_null(UNKNOWN) for at in "01")
        pairs = pairs.with_columns(score=pl.col("fit") * of_heads * of_modifiers)
        pairs = pairs.sort("one", "two", "word1", "other1")
        pairs = best_of_each(pairs.with_columns(both=pl.struct("one", "two")), "both", "score", 1)
        rivals = pl.max_horizontal(pl.sum("score").over(side) for side in ("one", "two"))
        return pairs.with_columns(share=pl.col("score") / (rivals + _UNPAIRED))


def _pairs_of_words(side: Side) -> pl.DataFrame:
    is_short = pl.max("position").over("entry") == 1
    members = side.members.filter(is_short, pl.col("entry") < _COMMONEST)
    heads, modifiers = (members.filter(position=at).drop("position") for at in (0, 1))
    found = heads.rename({"word": "head"}).join(modifiers.rename({"word": "modifier"}), on="entry")
    return found.with_columns(rate=pl.lit(side.rates).gather("entry"))


def _votes(pairs: pl.DataFrame) -> pl.DataFrame:
    """How often two words stand with like partners, beside how often each is paired at all.

    The strongest vote for each is left out, so that no pair of entries is evidence for itself.
    """
    votes = pl.concat(pairs.select("share", word=f"word{at}", other=f"other{at}") for at in "01")
    counted = votes.group_by(PAIR).agg(all=pl.sum("share"), best=pl.max("share")).sort(PAIR)
    totals = pl.sum_horizontal(pl.sum("all").over(side) for side in PAIR)
    learned = (2 * (pl.col("all") - pl.col("best")) / (totals + 1)).round(4).cast(pl.Float32)
    return counted.select(*PAIR, learned=learned).filter(pl.col("learned") > _RAMPS["learned"][0])


def _alike(ours: Side, theirs: Side) -> list[pl.DataFrame]:
    """For each of our words, the nearest of theirs by vector, and by spelling."""
    from rapidfuzz.distance import Indel
    from rapidfuzz.process import cdist

    found, count = [], min(_NEAREST, len(theirs.words.lemmas))
    vectors, others = ours.words.vectors[:-1], theirs.words.vectors[:-1]
    skeletons, their_skeletons = (side.words.skeletons[:-1].to_list() for side in (ours, theirs))
    for start in range(0, len(skeletons), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        some = skeletons[rows]
        tables = [cdist(some, their_skeletons, scorer=Indel.normalized_similarity, score_cutoff=0.6)]
        if vectors.shape[1] == others.shape[1]:
            tables.append(vectors[rows] @ others.T)
        for table in tables:
            nearest = np.argpartition(-table, count - 1, axis=1)[:, :count]
            words = np.repeat(np.arange(start, start + len(table)), count)
            found.append(pl.DataFrame({"word": words, "other": nearest.ravel()}))
    return found
