"""WordNet's lists of lemmas and of irregular forms, spelt out as a full-form lexicon."""

import re
from collections.abc import Iterator, Sequence

from lexicon.resources.princeton import lines, synset_records

# The rules for one inflected form: regular expressions and their replacements. The first match is used.
Inflection = Sequence[Sequence[str]]


def inflected(name: str, pos: str, inflections: Sequence[Inflection]) -> Iterator[tuple[str, str, str]]:
    """The form, UPOS and lemma of each single word in WordNet's files for `name`, such as `noun`."""
    # An adjective may carry a mark of its position: galore(ip).
    words = (word.partition("(")[0] for synset in synset_records(name) for word in synset.words)
    written = sorted({word for word in words if "_" not in word})
    lemmas = [word for word in written if word.islower() or pos != "NOUN"]
    regular = {
        form: lemma
        for lemma in map(str.lower, lemmas)
        for rules in inflections
        for form in _form(lemma, rules)
    }
    irregular = {form: lemma for form, lemma, *_ in map(str.split, lines(f"{name}.exc")) if "_" not in form}
    own = {lemma.lower(): lemma.lower() for lemma in lemmas}
    # WordNet lists years and sales as nouns, but they are plurals first. Seed and need are verbs first.
    forms = (own | regular if pos == "NOUN" else regular | own) | irregular
    for form, lemma in forms.items():
        if pos != "NOUN" or forms.get(lemma) == lemma:
            yield form, pos, lemma
    if pos == "NOUN":
        yield from ((word.lower(), "PROPN", word) for word in written if not word.islower())


def _form(lemma: str, rules: Inflection) -> list[str]:
    fitting = ((old, new) for old, new in rules if len(lemma) > 1 and re.search(old, lemma))
    return [re.sub(old, new, lemma, count=1) for old, new in fitting][:1]
