"""Decides which candidates are not nominals, and why: by the input's annotation, lists and the classifier."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.extraction.classifier import MODEL, VERDICTS, opens_with_noun, verdict_probabilities
from lexicon.extraction.evidence import gather_evidence
from lexicon.extraction.fixed_phrases import adjective_complements, fixed_phrases, overlaps
from lexicon.extraction.fragments import fragments
from lexicon.extraction.leanings import odds_against
from lexicon.extraction.nominals import head_is_first
from lexicon.extraction.surroundings import surroundings
from lexicon.extraction.word_classes import RULES, contractions
from lexicon.extraction.words import Mask, Rows, Words
from lexicon.resources.languages import Language

KEPT, FIXED, UNATTACHED, PROPER, NOT_NOUN = range(len(VERDICTS))
# The least probability of being two attached nouns, and then the least probability of being a fixed phrase.
# These and the next were chosen on held-out treebanks.
_ATTACHED, _FIXED = 0.6, 0.35
# An adjective often takes the phrase itself (strade sporche di fango), so the odds against N1 rise.
_ADJECTIVE_ODDS = 1.5
# With no classifier, a candidate is a nominal unless something speaks against it.
_UNJUDGED = (0.9, 0.0, 0.1, 0.0, 0.0)


def exclusions(
    matches: pl.DataFrame, words: Words, given: Mask, modifiers: Rows, lang: Language
) -> pl.Series:
    """The reason to exclude each match, or null. Where tags are `given` they are obeyed, as any tree is.

    `modifiers` are the rows of nouns that modify another: price of oil (exports) is not a nominal.
    """
    given = given | (not lang.has_model(MODEL))
    ends = matches.select("first", "last").to_numpy().T
    proper, noun = words.tagged("PROPN")[ends], words.tagged("NOUN")[ends]
    found = np.full(len(matches), KEPT)
    found[given & ~noun.all(axis=0)] = NOT_NOUN
    found[(given & proper.any(axis=0)) | names(matches, words)] = PROPER
    found[(found == KEPT) & np.isin(ends, modifiers).any(axis=0)] = UNATTACHED
    undecided = np.flatnonzero(found == KEPT)

    rest = matches[undecided]
    around = surroundings(rest, words)
    fixed = fixed_phrases(around, words, lang)
    probabilities = np.tile(_UNJUDGED, (len(rest), 1))
    if lang.has_model(MODEL):
        evidence = gather_evidence(rest, around, fixed, words, lang)
        probabilities = verdict_probabilities(evidence, lang)
        # Headlines drop the article, so the tagger takes a noun for a verb: CALCIO, RISSA ALLO STADIO.
        mistagged = _in_headline(rest, words) & opens_with_noun(evidence, lang)
        probabilities[mistagged, KEPT] += probabilities[mistagged, NOT_NOUN]
        probabilities[mistagged, NOT_NOUN] = 0
    probabilities[given[undecided], PROPER:] = 0
    probabilities[_institutions(rest, words, lang), PROPER] = 0
    probabilities[rest["at_adjective"].is_not_null().to_numpy(), UNATTACHED] *= _ADJECTIVE_ODDS
    probabilities[:, UNATTACHED] *= odds_against(around, fixed, words, lang)
    probabilities[adjective_complements(rest, words, lang), :UNATTACHED] = 0
    _obey_trees(probabilities, rest, words, lang)
    found[undecided] = verdicts(probabilities, overlaps(fixed) | fragments(around, words, lang))
    return pl.Series(VERDICTS).gather(found)


def names(matches: pl.DataFrame, words: Words) -> Mask:
    """Which matches hold a sure name: a word tagged as one, which is not a common noun in the dictionary."""
    ends = matches.select("first", "last").to_numpy()
    return (words.tagged("PROPN")[ends] & ~matches.select("listed1", "listed2").to_numpy()).any(axis=1)


def verdicts(probabilities: NDArray[np.float64], listed: Mask) -> Rows:
    """Each candidate's place in `VERDICTS`. Only what depends on N1 is called a fixed phrase."""
    attached = probabilities[:, KEPT] + probabilities[:, FIXED]
    fixed = listed | (probabilities[:, FIXED] > _FIXED * attached)
    fault = UNATTACHED + probabilities[:, UNATTACHED:].argmax(axis=1)
    return np.where(attached >= _ATTACHED * probabilities.sum(axis=1), np.where(fixed, FIXED, KEPT), fault)


def _in_headline(matches: pl.DataFrame, words: Words) -> Mask:
    """Which matches are in capitals, and have a dictionary's noun tagged as a verb before a sure noun."""
    first, last = matches["first"].to_numpy(), matches["last"].to_numpy()
    capitals = words.each(pl.col("form").str.contains(r"^\p{Lu}{2,}$"))[first]
    return capitals & words.tagged("VERB")[first] & words.tagged("NOUN")[last]


def _institutions(matches: pl.DataFrame, words: Words, lang: Language) -> Mask:
    """A name made of common nouns is transparent, and so a nominal: Corte dei Conti, not Corte di Potenza."""
    first, last = matches["first"].to_numpy(), matches["last"].to_numpy()
    heads = words.each(pl.col("word").is_in(lang.rules(RULES)["institutions"].split()))
    fused = words.each(pl.col("word").is_in(list(contractions(lang))))[first + 1] & (last == first + 2)
    common = words.tagged("NOUN")[last] | (fused & matches["listed2"].to_numpy())
    return heads[first] & common


def _obey_trees(
    probabilities: NDArray[np.float64], matches: pl.DataFrame, words: Words, lang: Language
) -> None:
    """Where the input has a tree, strike out the verdicts that contradict it."""
    head, token = words.table["head"].fill_null(-2).to_numpy(), words.table["token"].to_numpy()
    ends, prep = matches.select("first", "last").to_numpy().T, matches["at_prep"].to_numpy()
    noun, modifier = np.where(matches.select(head_is_first(lang)).to_series().to_numpy(), ends, ends[::-1])
    # Outside Universal Dependencies, the modifier hangs from the preposition and that from the head.
    by_link = (head[modifier] == token[prep]) & (head[prep] == token[noun])
    attached = (head[modifier] == token[noun]) | by_link
    probabilities[attached, UNATTACHED] = 0
    probabilities[~attached & (head[modifier] >= -1), :UNATTACHED] = 0
