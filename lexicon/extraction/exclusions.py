"""Decides which candidates are not nominals, and why: by the input's annotation, lists and the classifier."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.extraction.classifier import VERDICTS, classifier
from lexicon.extraction.evidence import gather_evidence
from lexicon.extraction.fixed_phrases import adjective_complements, fixed_phrases, overlaps
from lexicon.extraction.fragments import fragments
from lexicon.extraction.leanings import odds_against
from lexicon.extraction.patterns import RULES
from lexicon.extraction.surroundings import surroundings
from lexicon.extraction.words import Mask, Rows, Words
from lexicon.resources.languages import Language

KEPT, FIXED, UNATTACHED, PROPER, NOT_NOUN = range(len(VERDICTS))
# The least chance of being two attached nouns, and then the least chance of being a fixed phrase.
# These and the next were chosen on held-out treebanks.
_ATTACHED, _FIXED = 0.6, 0.35
# An adjective often takes the phrase itself (strade sporche di fango), so the odds against N1 rise.
_ADJECTIVE_ODDS = 1.5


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
    evidence = gather_evidence(rest, around, fixed, words, lang)
    chances = classifier(lang).predict_proba(evidence)
    # Headlines drop the article, so that the tagger takes a noun for a verb: CALCIO, RISSA ALLO STADIO.
    mistagged = _in_headline(rest, words) & classifier(lang).opens_with_noun(evidence)
    chances[mistagged, KEPT] += chances[mistagged, NOT_NOUN]
    chances[mistagged, NOT_NOUN] = 0
    chances[given[undecided], PROPER:] = 0
    chances[_institutions(rest, words, lang), PROPER] = 0
    chances[rest["at_adjective"].is_not_null().to_numpy(), UNATTACHED] *= _ADJECTIVE_ODDS
    chances[:, UNATTACHED] *= odds_against(around, fixed, words, lang)
    chances[adjective_complements(rest, words, lang), :UNATTACHED] = 0
    _obey_trees(chances, rest, words)
    found[undecided] = verdicts(chances, overlaps(fixed) | fragments(around, words, lang))
    return pl.Series(VERDICTS).gather(found)


def names(matches: pl.DataFrame, words: Words) -> Mask:
    """Which matches hold a sure name: a word tagged as one, which is not a common noun in the dictionary."""
    ends = matches.select("first", "last").to_numpy()
    return (words.tagged("PROPN")[ends] & ~matches.select("listed1", "listed2").to_numpy()).any(axis=1)


def verdicts(chances: NDArray[np.float64], listed: Mask) -> Rows:
    """Each candidate's place in `VERDICTS`. Only what depends on N1 is called a fixed phrase."""
    attached = chances[:, KEPT] + chances[:, FIXED]
    fixed = listed | (chances[:, FIXED] > _FIXED * attached)
    fault = UNATTACHED + chances[:, UNATTACHED:].argmax(axis=1)
    return np.where(attached >= _ATTACHED * chances.sum(axis=1), np.where(fixed, FIXED, KEPT), fault)


def _in_headline(matches: pl.DataFrame, words: Words) -> Mask:
    """Which matches are in capitals, and have a dictionary's noun tagged as a verb before a sure noun."""
    first, last = matches["first"].to_numpy(), matches["last"].to_numpy()
    capitals = words.each(pl.col("form").str.contains(r"^\p{Lu}{2,}$"))[first]
    return capitals & words.tagged("VERB")[first] & words.tagged("NOUN")[last]


def _institutions(matches: pl.DataFrame, words: Words, lang: Language) -> Mask:
    """A name made of common nouns is transparent, and so a nominal: Corte dei Conti, not Corte di Potenza."""
    first, last = matches["first"].to_numpy(), matches["last"].to_numpy()
    heads = words.each(pl.col("word").is_in(lang.rules(RULES).get("institutions", "").split()))
    common = words.tagged("NOUN")[last] | ((matches["pattern"] == "N+Pdet+N") & matches["listed2"]).to_numpy()
    return heads[first] & common


def _obey_trees(chances: NDArray[np.float64], matches: pl.DataFrame, words: Words) -> None:
    """Where the input has a tree, strike out the verdicts that contradict it."""
    head, token = words.table["head"].fill_null(-2).to_numpy(), words.table["token"].to_numpy()
    first, last = matches["first"].to_numpy(), matches["last"].to_numpy()
    prep = matches["at_prep"].fill_null(matches["last"]).to_numpy()
    # Outside Universal Dependencies, N2 hangs from the preposition and that from N1.
    attached = (head[last] == token[first]) | ((head[last] == token[prep]) & (head[prep] == token[first]))
    chances[attached, UNATTACHED] = 0
    chances[~attached & (head[last] >= -1), :UNATTACHED] = 0
