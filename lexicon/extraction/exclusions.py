"""Decides which candidates are no nominals, and why: by the input's own annotation, the lists and the classifier."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.extraction.classifier import VERDICTS, classifier
from lexicon.extraction.evidence import gather_evidence
from lexicon.extraction.fixed_phrases import fixed_phrases
from lexicon.extraction.surroundings import surroundings
from lexicon.extraction.words import Mask, Rows, Words
from lexicon.resources.languages import Language

KEPT, FIXED, UNATTACHED, PROPER, NOT_NOUN = range(len(VERDICTS))
# The least chance of being two attached nouns, and then the least chance of being a fixed phrase. Both were chosen
# on held-out treebanks.
_ATTACHED, _FIXED = 0.6, 0.4


def exclusions(matches: pl.DataFrame, words: Words, given: Mask, lang: Language) -> pl.Series:
    """The reason to exclude each match, or null. Where tags are `given` they are obeyed, as any tree is."""
    ends = matches.select("first", "last").to_numpy().T
    proper, noun = words.tagged("PROPN")[ends], words.tagged("NOUN")[ends]
    found = np.full(len(matches), KEPT)
    found[given & ~noun.all(axis=0)] = NOT_NOUN
    found[(given & proper.any(axis=0)) | names(matches, words)] = PROPER
    undecided = np.flatnonzero(found == KEPT)

    rest = matches[undecided]
    around = surroundings(rest, words)
    fixed = fixed_phrases(around, words, lang)
    chances = classifier(lang).predict_proba(gather_evidence(rest, around, fixed, words, lang))
    chances[given[undecided], PROPER:] = 0
    _obey_trees(chances, rest, words)
    found[undecided] = verdicts(chances, fixed.to_numpy().any(axis=1))
    return pl.Series(VERDICTS).gather(found)


def names(matches: pl.DataFrame, words: Words) -> Mask:
    """Which matches hold a sure name: a word tagged as one, which is no common noun in the dictionary."""
    ends = matches.select("first", "last").to_numpy()
    return (words.tagged("PROPN")[ends] & ~matches.select("listed1", "listed2").to_numpy()).any(axis=1)


def verdicts(chances: NDArray[np.float64], listed: Mask) -> Rows:
    """Each candidate's place in `VERDICTS`. Only what depends on N1 is called a fixed phrase."""
    attached = chances[:, KEPT] + chances[:, FIXED]
    fixed = listed | (chances[:, FIXED] > _FIXED * attached)
    fault = UNATTACHED + chances[:, UNATTACHED:].argmax(axis=1)
    return np.where(attached >= _ATTACHED * chances.sum(axis=1), np.where(fixed, FIXED, KEPT), fault)


def _obey_trees(chances: NDArray[np.float64], matches: pl.DataFrame, words: Words) -> None:
    head, token = words.table["head"].fill_null(-2).to_numpy(), words.table["token"].to_numpy()
    first, last = matches["first"].to_numpy(), matches["last"].to_numpy()
    prep = matches["at_prep"].fill_null(matches["last"]).to_numpy()
    # Outside Universal Dependencies, N2 hangs from the preposition and that from N1.
    attached = (head[last] == token[first]) | ((head[last] == token[prep]) & (head[prep] == token[first]))
    chances[attached, UNATTACHED] = 0
    chances[~attached & (head[last] >= -1), :UNATTACHED] = 0
