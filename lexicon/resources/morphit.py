"""The full-form lexicon: Morph-it! or WordNet's lists, with the words of the wordnet and of the vectors.

Its JSON takes a second to read, so it is compiled once into a hash table that is mapped from disk.
"""

import gzip
import hashlib
import json
import mmap
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np

from lexicon import progress
from lexicon.resources.cache import cached
from lexicon.resources.languages import Language
from lexicon.resources.packages import package_data
from lexicon.resources.vectors import vector_table
from lexicon.resources.word_lists import inflected
from lexicon.resources.wordnet import wordnet

_BUCKETS = 1 << 17

# Beside its lemma under each UPOS, a form may have these marks.
WORDNET = "wordnet"  # the wordnet lists it as a noun
ATTESTED = "attested"  # it has a vector, so people write it
INFLECTS = "inflects"  # it is a noun's lemma, and the lexicon has another form of that noun

Readings = dict[str, str]


class FullForms:
    """Each lower-case form's readings: one lemma for each part of speech, and the marks above.

    >>> from lexicon.resources.languages import language
    >>> full_forms(language("it")).readings("conti")
    {'PROPN': 'Conti', 'NOUN': 'conto', 'VERB': 'contare', 'attested': ''}
    """

    def __init__(self, folder: Path, verb_ending_letters: int) -> None:
        self.verb_ending_letters = verb_ending_letters
        with (folder / "forms.txt").open("rb") as file:
            self._lines = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._bounds = memoryview(np.load(folder / "bounds.npy"))
        self.readings = lru_cache(1 << 16)(self._readings)

    def _readings(self, form: str) -> Readings:
        key = f"\n{form}\t".encode()
        bucket = crc32(key) % _BUCKETS
        start = self._lines.find(key, self._bounds[bucket], self._bounds[bucket + 1])
        if start < 0:
            return {}
        start += len(key)
        fields = iter(self._lines[start : self._lines.find(b"\n", start)].decode().split("\t"))
        return dict(zip(fields, fields, strict=True))

    def knows(self, form: str) -> bool:
        """Whether a dictionary has the form. Being attested is not enough: misspellings are too."""
        found = self.readings(form)
        return len(found) > (ATTESTED in found)

    def is_lemma(self, form: str, pos: str) -> bool:
        """Whether the form is a lemma of this part of speech."""
        found = self.readings(form)
        return found.get(pos) == form or (pos == "NOUN" and (INFLECTS in found or WORDNET in found))


@cache
def full_forms(lang: Language) -> FullForms:
    """The language's full-form lexicon."""
    rules, nouns = lang.rules("morphology.toml"), wordnet(lang)

    def make(draft: Path) -> None:
        attested = vector_table(lang).words
        written = nouns.senses["written"]
        with progress.task("Compiling the full-form lexicon"):
            forms: dict[str, Readings] = defaultdict(dict)
            for form, pos, lemma in _entries(lang):
                forms[form][pos] = lemma
                if pos == "NOUN" and form != lemma and not form.endswith("'"):
                    forms[lemma][INFLECTS] = ""
            for form in written.filter(written.str.contains(r"^[\p{Ll}-]+$")):
                forms[form][WORDNET] = ""
            for form in attested.filter(attested.str.contains(r"^\p{Ll}+$")):
                forms[form][ATTESTED] = ""
            _write(forms, draft)

    name = f"full-forms-{lang.code}-v3"
    if any(lang.is_users(file) for file in ("language.toml", "morphology.toml")):
        name += "-" + hashlib.sha256(f"{rules} {nouns.sources} {lang.spacy_model}".encode()).hexdigest()[:12]
    return FullForms(cached(name, make), rules["verb_ending_letters"])


def _entries(lang: Language) -> Iterator[tuple[str, str, str]]:
    rules = lang.rules("morphology.toml")
    verb_citations = [(re.compile(old), new) for old, new in rules["recitations"]]
    for pos, name in rules["lookups"].items():
        packed = (package_data(rules["lookups_package"]) / f"{name}.json.gz").read_bytes()
        for form, lemma in json.loads(gzip.decompress(packed)).items():
            form, lemma = (text.encode(rules["lookups_misread_as"]).decode() for text in (form, lemma))
            for old, new in verb_citations if pos == "VERB" else ():
                lemma = old.sub(new, lemma)
            yield form.lower(), "PROPN" if form[0].isupper() else pos, lemma
    for pos, words in rules["closed_classes"].items():
        yield from ((word, pos, word) for word in words.split())
    for pos, name in rules["word_lists"].items():
        yield from inflected(name, pos, rules["inflections"].get(pos, []))


def _write(forms: dict[str, Readings], folder: Path) -> None:
    buckets = [b""] * _BUCKETS
    for form, readings in forms.items():
        key = f"\n{form}\t".encode()
        buckets[crc32(key) % _BUCKETS] += key + "\t".join(map("\t".join, readings.items())).encode()
    (folder / "forms.txt").write_bytes(b"".join(buckets) + b"\n")
    np.save(folder / "bounds.npy", np.cumsum([0, *map(len, buckets)], dtype=np.int32))
