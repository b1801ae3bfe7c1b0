"""Other taggers' tags and lemmas, in the terms of Universal Dependencies."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files

Meaning = tuple[str | None, str | None]

CLOSERS = frozenset(".!?…,;:)]»”")
_OPENERS = frozenset("([«“")
_MORPHOLOGY = re.compile(r"(?<=[A-Z])[1-3cdfgimnps]{1,5}$")


@lru_cache(maxsize=4096)
def universal(tag: str) -> Meaning:
    """The UPOS and the features that a tag stands for. What it does not say is None.

    >>> universal("PRE:det"), universal("NNS"), universal("_")
    (('ADP', None), ('NOUN', 'Number=Plur'), (None, None))
    """
    table = _meanings()
    tag = tag.strip()
    spellings = (tag, tag.partition(":")[0], tag.partition("|")[0], _MORPHOLOGY.sub("", tag))
    return next((table[spelling] for spelling in spellings if spelling in table), (None, None))


def is_glued(before: str, pos: str | None, form: str) -> bool:
    """Whether two tokens usually have no space between them, for input that does not say.

    `pos` is that of the token `before`.
    """
    elided = before[-1] in "'’" and len(before) > 1 and pos in ("ADP", "DET", "PRON")
    return form in CLOSERS or before in _OPENERS or elided


def given_lemma(lemma: str | None) -> str | None:
    """The lemma, unless the tagger did not know it or could not choose (conto|conte)."""
    return None if not lemma or lemma in ("<unknown>", "@card@", "@ord@", "_") or "|" in lemma else lemma


@cache
def _meanings() -> dict[str, Meaning]:
    tagsets = tomllib.loads((files("lexicon.text.readers") / "tagsets.toml").read_text("utf-8"))
    meanings: dict[str, Meaning] = {}
    for tagset in tagsets.values():
        for meaning, tags in tagset.items():
            pos, _, features = meaning.partition(" ")
            meanings.update(dict.fromkeys(tags.split(), (pos, features or None)))
    return meanings
