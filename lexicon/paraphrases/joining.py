"""The words that join two nouns in a corpus: Turney's (2006) patterns, as verbs and prepositions."""

import re
from collections import defaultdict
from functools import cache

import numpy as np

from lexicon.extraction.shapes import sought
from lexicon.extraction.word_classes import RULES as WORD_CLASSES
from lexicon.paraphrases.patterns import PREPOSITION, VERB, listed
from lexicon.paraphrases.wording import RULES
from lexicon.resources.languages import Language
from lexicon.resources.morphit import full_forms
from lexicon.senses.induction.index import Index

# The most words between the nouns, and the most places of the rarer noun that are read.
_GAP, _PLACES = 6, 50_000
# The parts of speech that may stand between head and modifier: oil (that is) (often) made from (ripe) olives.
_SHAPES = {
    PREPOSITION: re.compile(r"ADP (DET )*(ADJ )?"),
    VERB: re.compile(r"((PRON|SCONJ|DET) )?((AUX|ADV) )*VERB (ADP )?(DET )*(ADJ )?"),
}

# A kind, with the lemmas of the verb and the preposition.
Key = tuple[str, str]


def joinings(index: Index, head: str, modifier: str, lang: Language) -> dict[Key, list[tuple[int, int]]]:
    """Each way in which the corpus joins the head to the modifier, with the two nouns' positions."""
    words = [index.rows_of(lemma.lower()).filter(pos="NOUN") for lemma in (head, modifier)]
    if any(found.is_empty() for found in words):
        return {}
    first, second = (int(found["word"][0]) for found in words)
    steps = np.arange(2, _GAP + 2)
    # The search starts from the rarer noun.
    head_is_rarer = index.counts[first] <= index.counts[second]
    anchor, other, sign = (first, second, 1) if head_is_rarer else (second, first, -1)
    positions = index.positions([anchor], most=_PLACES)
    rows, columns = np.nonzero(index.window(positions, sign * steps) == other)
    starts = positions[rows] - steps[columns] * (sign < 0)
    # Where a noun may modify the next one, oil from olive trees says nothing of olives.
    if any(not run.head_first for run in sought(lang, has_link=False)):
        alone = ~index.has_pos(index.window(starts + steps[columns], np.array([1]))[:, 0], ["NOUN"])
        starts, columns = starts[alone], columns[alone]
    found, negations = defaultdict(list), lang.rules(RULES)["negations"].split()
    keys: dict[bytes, Key | None] = {}
    for start, end in zip(starts.tolist(), (starts + steps[columns]).tolist(), strict=True):
        between = index.words[start + 1 : end]
        if between.tobytes() not in keys:
            keys[between.tobytes()] = _key(index.vocabulary[between].select("lemma", "pos").rows(), negations)
        if key := keys[between.tobytes()]:
            found[key].append((start, end))
    return found


def _key(between: list[tuple[str, str]], negations: list[str]) -> Key | None:
    shape = "".join(f"{pos} " for _, pos in between)
    for kind, fitting in _SHAPES.items():
        if fitting.fullmatch(shape) and not any(lemma in negations for lemma, _ in between):
            return kind, " ".join(lemma for lemma, pos in between if pos in ("VERB", "ADP"))
    return None


@cache
def key_of(kind: str, pattern: str, lang: Language) -> Key:
    """A pattern as the corpus would have it.

    >>> from lexicon.resources.languages import language
    >>> key_of("verb", "be made from", language("en"))
    ('verb', 'make from')
    """
    skipped = lang.rules(RULES)["auxiliaries"].split()
    verb, *rest = [word for word in pattern.split() if word not in skipped] or [pattern]
    lemma = full_forms(lang).readings(verb).get("VERB", verb) if kind == VERB else verb
    return kind, " ".join([lemma, *rest])


@cache
def listed_keys(lang: Language) -> set[Key]:
    """The `key_of` each pattern that the language lists."""
    return {key_of(kind, pattern, lang) for kind, pattern in listed(lang)["kind", "pattern"].iter_rows()}


def modifies_noun(words: str, key: Key, lang: Language) -> bool:
    """Whether the words after a noun modify it, and do not make a sentence: (oil) pressed from olives."""
    opening = words.split()[0].lower()
    is_participle = re.search(lang.rules(WORD_CLASSES)["modifiers"]["participle"], opening)
    is_verb = full_forms(lang).readings(opening).get("VERB") == key[1].split()[0]
    is_relative = opening in lang.rules(RULES)["relatives"].split()
    return is_relative or bool(is_participle and is_verb and " " in key[1])
