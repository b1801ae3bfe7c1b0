"""What every reader yields, whatever the file's format."""

from typing import NamedTuple


class Word(NamedTuple):
    """A word that the input has already tokenized. What the input does not say is None.

    `start` and `end` are offsets into the passage's text. The words of a contraction (della: di, la) share
    its span. `pos` and `features` are Universal Dependencies'. `head` is the place in the passage of the word
    that this one depends on, or -1 for the root. `xpos` and `deprel` are only carried through to CoNLL-U.
    """

    form: str
    start: int
    end: int
    lemma: str | None = None
    pos: str | None = None
    features: str | None = None
    head: int | None = None
    xpos: str | None = None
    deprel: str | None = None


class Passage(NamedTuple):
    """A paragraph, or a sentence of annotated input. No nominal crosses its ends.

    `text` is as it was written, line breaks included, less its markup and hyphenation. `line` is where it
    starts in its file: the page in a PDF, the row in a table, the paragraph in a DOCX. `segment` is the id of
    a translation unit, which is the same on both its sides, or of a treebank's sentence. `newdoc` is the id
    that a treebank gives the document.
    """

    document: str
    subcorpus: str
    year: int | None
    line: int
    text: str
    words: tuple[Word, ...] | None = None
    segment: str | None = None
    newdoc: str | None = None
