"""Princeton WordNet 3.0, whose noun synsets all our wordnets share."""

from collections.abc import Iterator
from typing import NamedTuple

from lexicon.resources.packages import nltk_corpus

# Its name in the Open Multilingual Wordnet.
ENGLISH = "omw-en"
# The numbers of its noun synsets in the Interlingual Index, in the order of `data.noun`.
NOUN_ILIS = range(35545, 117660)


class SynsetRecord(NamedTuple):
    """A line of a data file, as the manual page wndb(5) describes it."""

    offset: str
    lexfile: str
    words: list[str]
    hypernyms: list[str]
    gloss: str
    # Each word that pertains to a noun: its place in `words`, the noun's offset, and the noun's place there.
    pertainyms: list[tuple[int, str, int]]


def lines(name: str) -> list[str]:
    """The lines of one of its files, less the licence that it indents at the top."""
    text = (nltk_corpus("wordnet") / name).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and line[0] != " "]


def synset_records(part_of_speech: str) -> Iterator[SynsetRecord]:
    """The synsets of `noun`, `verb`, `adj` or `adv`. The class of an instance counts as its hypernym."""
    for line in lines(f"data.{part_of_speech}"):
        record, _, gloss = line.partition(" | ")
        offset, lexfile, _, size, *rest = record.split()
        words, pointers = rest[: 2 * int(size, 16) : 2], rest[2 * int(size, 16) + 1 :]
        above = [pointers[place + 1] for place, symbol in enumerate(pointers) if symbol in ("@", "@i")]
        targets = (pointers[place + 1 : place + 4] for place, symbol in enumerate(pointers) if symbol == "\\")
        nouns = [(int(at[:2], 16) - 1, to, int(at[2:], 16) - 1) for to, kind, at in targets if kind == "n"]
        yield SynsetRecord(offset, lexfile, words, above, gloss.strip(), nouns)


def pertainyms() -> Iterator[tuple[str, str]]:
    """Each adjective that pertains to a noun, with that noun as it is written: renal, kidney."""
    nouns = {record.offset: record.words for record in synset_records("noun")}
    for record in synset_records("adj"):
        for word, offset, place in record.pertainyms:
            yield record.words[word].partition("(")[0].lower(), nouns[offset][place].replace("_", " ")
