"""The spaCy component `nominals`. spaCy finds it by an entry point, so `add_pipe` needs no import of ours.

spaCy loads every such module whenever it makes a pipeline, so the rest of the package is imported late.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from lexicon.text.passages import Passage, Word

if TYPE_CHECKING:
    from lexicon.building.in_memory import Stretch


@Language.factory("nominals", default_config={"spans_key": "nominals", "model": None, "wordnet": None})
def nominals_pipe(
    nlp: Language, name: str, spans_key: str, model: str | None, wordnet: str | None
) -> NominalsPipe:
    """Make the component, for the pipeline's language."""
    from lexicon.api.annotate import interpreter_of

    if not Span.has_extension("nominal"):
        Span.set_extension("nominal", default=None)
    model_file, wordnet_file = (Path(file).resolve() if file else None for file in (model, wordnet))
    lang = interpreter_of(str(nlp.lang), model_file, wordnet_file).lang.code
    return NominalsPipe(lang, spans_key, model_file, wordnet_file)


@dataclass(frozen=True)
class NominalsPipe:
    """Fills `doc.spans[spans_key]`. A span's label is its relation, and `span._.nominal` is its whole row."""

    lang: str
    spans_key: str
    model: Path | None
    wordnet: Path | None

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        """The documents, annotated in batches."""
        from lexicon.api.annotate import annotated

        for batch in minibatch(docs, batch_size):
            for doc in batch:
                doc.spans[self.spans_key] = []
            stretches = [each for number, doc in enumerate(batch) for each in self._stretches(number, doc)]
            rows = (
                annotated(self.lang, self.model, self.wordnet, stretches)[0].to_dicts() if stretches else []
            )
            for row in rows:
                doc = batch[row.pop("document")]
                span = doc.char_span(row["start"], row["end"], row["relation"], alignment_mode="expand")
                span._.nominal = row
                doc.spans[self.spans_key].append(span)
            yield from batch

    def _stretches(self, number: int, doc: Doc) -> Iterator[Stretch]:
        """An untagged document is read as plain text, and a tagged one sentence by sentence."""
        from lexicon.api.annotate import encodable
        from lexicon.building.in_memory import Stretch
        from lexicon.text.readers.layout import paragraph_spans

        text, has_tags, has_tree = encodable(doc.text), doc.has_annotation("POS"), doc.has_annotation("DEP")
        for start, end in paragraph_spans(text, self.lang):
            if not has_tags:
                yield Stretch(number, start, Passage(str(number), "", None, 1, text[start:end]))
                continue
            for tokens in _sentences(doc.char_span(start, end, alignment_mode="contract") or ()):
                opening, closing = tokens[0].idx, tokens[-1].idx + len(tokens[-1])
                words = tuple(_words(tokens, has_tree))
                passage = Passage(str(number), "", None, 1, text[opening:closing], words)
                yield Stretch(number, opening, passage)


def _sentences(paragraph: Iterable[Token]) -> list[list[Token]]:
    """Its words by sentence. White space is not a word."""
    found: list[list[Token]] = [[]]
    for token in paragraph:
        if token.is_sent_start:
            found.append([])
        if not token.is_space:
            found[-1].append(token)
    return list(filter(None, found))


def _words(tokens: Sequence[Token], has_tree: bool) -> Iterator[Word]:
    """The lemmas are left to our lemmatizer, which is more often right, and which keys are made of."""
    places = {token.i: place for place, token in enumerate(tokens)}
    for token in tokens:
        start = token.idx - tokens[0].idx
        head = -1 if token.head == token else places.get(token.head.i, -1)
        tags = token.pos_ or "X", str(token.morph) or None
        yield Word(token.text, start, start + len(token), None, *tags, head if has_tree else None)
