"""What is known of some nouns: their senses and kinds. A noun that is not known borrows a similar one's."""

import hashlib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.models.arithmetic import Indices, Matrix
from lexicon.resources.cache import cached
from lexicon.resources.languages import Language
from lexicon.resources.sorted_keys import places_in
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import wordnet
from lexicon.senses.priors import described_nouns, sense_priors
from lexicon.similarity.sparse import Sparse

# An ending tells the class of a derived noun: -tore, -zione. Each one shared counts as this much cosine.
_ENDINGS, _ENDING_WEIGHT = (3, 4, 5, 6), 0.06
_AT_ONCE = 512
# This many stand-ins take so long to find that they are cached on disk.
_WORTH_KEEPING = 600


@dataclass(frozen=True)
class NounSenses:
    """Each noun has a row of `senses` (synsets and their priors, likeliest first) and one of `kinds`.

    `read_as` is the noun whose senses it has: itself, unless the wordnet lacks it. A noun that is like
    no other, in vector or ending, has no senses and no kinds.
    """

    lang: Language
    lemmas: pl.Series
    read_as: pl.Series
    senses: Sparse
    kinds: Matrix

    @classmethod
    def of(cls, lemmas: pl.Series, lang: Language) -> "NounSenses":
        """Look the lemmas up. An unranked one takes its stand-in's kinds, and its senses if it has none."""
        lemmas = lemmas.cast(pl.String).fill_null("").str.to_lowercase()
        ranked = _ranked_nouns(lang)
        places = places_in(ranked.lemmas, lemmas)
        if not len(unranked := np.flatnonzero(places < 0)):
            return NounSenses(lang, lemmas, lemmas, ranked.senses.take(places), ranked.kinds[places])

        places[unranked] = _stand_ins(lemmas.gather(unranked), lang)
        is_alone, places = places < 0, places.clip(0)
        is_listed = wordnet(lang).senses["lemma"].is_in(lemmas.gather(unranked).implode())
        if not is_listed.any() and not is_alone.any():
            return replace(ranked.take(places), lemmas=lemmas)

        own = _senses(lemmas.gather(unranked), lang)
        has_own = (np.diff(own.starts) > 0) | is_alone[unranked]
        borrowed = ranked.senses.take(places)
        joined = Sparse(
            np.concatenate([borrowed.starts, own.starts[1:] + borrowed.starts[-1]]),
            np.concatenate([borrowed.columns, own.columns]),
            np.concatenate([borrowed.values, own.values]),
        )
        rows = np.arange(len(lemmas))
        rows[unranked[has_own]] = len(lemmas) + np.flatnonzero(has_own)
        lacking = unranked[~has_own]
        read_as = lemmas.clone().scatter(lacking, ranked.lemmas.gather(places[lacking]))
        return NounSenses(lang, lemmas, read_as, joined.take(rows), ranked.kinds[places] * ~is_alone[:, None])

    def __len__(self) -> int:
        return len(self.lemmas)

    def take(self, places: Indices) -> "NounSenses":
        """The nouns at these places."""
        texts = self.lemmas.gather(places), self.read_as.gather(places)
        return NounSenses(self.lang, *texts, self.senses.take(places), self.kinds[places])


@cache
def typical_vector(lang: Language) -> Matrix:
    """What the vectors of all nouns have in common, which makes any two look alike."""
    return _ranked_traits(lang)[0].mean(axis=0)


def _senses(lemmas: pl.Series, lang: Language) -> Sparse:
    found = sense_priors(wordnet(lang), lemmas)
    noun, synset, prior = (found[name].to_numpy() for name in ("noun", "synset", "prior"))
    return Sparse.of(noun, synset, prior, len(lemmas))


@cache
def _ranked_nouns(lang: Language) -> NounSenses:
    """The nouns whose senses are ranked: by the language's list, or by the wordnet's counts."""
    senses, described = wordnet(lang).senses, described_nouns(lang)
    ranked = pl.concat([described["lemma"], senses.filter(pl.col("count") > 0)["lemma"]])
    lemmas = (ranked if len(ranked) else senses["lemma"]).unique().sort()
    kinds = lemmas.to_frame("lemma").with_row_index("noun").join(described, on="lemma")
    kinds = kinds.select("noun", "kinds", rank=pl.int_ranges(pl.col("kinds").list.len()))
    kinds = kinds.explode("kinds", "rank").drop_nulls().with_columns(pl.col("kinds").rank("dense") - 1)
    weights = np.zeros((len(lemmas), kinds["kinds"].n_unique()), np.float32)
    weights[kinds["noun"].to_numpy(), kinds["kinds"].to_numpy()] = 1 / (1 + kinds["rank"].to_numpy())
    nouns = NounSenses(lang, lemmas, lemmas, _senses(lemmas, lang), weights)
    return nouns.take(np.flatnonzero(np.diff(nouns.senses.starts)))


@cache
def _ranked_traits(lang: Language) -> tuple[Matrix, list[NDArray]]:
    return _traits(_ranked_nouns(lang).lemmas, lang)


def _traits(lemmas: pl.Series, lang: Language) -> tuple[Matrix, list[NDArray]]:
    return vectors(lang)(lemmas), [lemmas.str.tail(size).hash().to_numpy() for size in _ENDINGS]


def _stand_ins(lemmas: pl.Series, lang: Language) -> Indices:
    """The place of the ranked noun that is most like each of these, in vector and ending; -1 if none is."""
    if len(lemmas) < _WORTH_KEEPING:
        return _most_alike(lemmas, lang)

    def make(draft: Path) -> None:
        np.save(draft / "places.npy", _most_alike(lemmas, lang))

    words = pl.concat([lemmas, _ranked_nouns(lang).lemmas]).str.join("\n").item()
    digest = hashlib.sha256(words.encode()).hexdigest()[:12]
    return np.load(cached(f"stand-ins-{lang.code}-{digest}-v3", make) / "places.npy")


def _most_alike(lemmas: pl.Series, lang: Language) -> Indices:
    ranked, endings = _ranked_traits(lang)
    found = []
    for start in range(0, len(lemmas), _AT_ONCE):
        embedded, theirs = _traits(lemmas.slice(start, _AT_ONCE), lang)
        likeness = embedded @ ranked.T
        for mine, others in zip(theirs, endings, strict=True):
            likeness += (mine[:, None] == others) * np.float32(_ENDING_WEIGHT)
        # Some nouns share a vector. The first wins, however BLAS rounds in a batch of this size.
        most = likeness.max(axis=1)
        found.append(np.where(most > 0, (likeness >= most[:, None] - 1e-5).argmax(axis=1), -1))
    return np.concatenate(found)
