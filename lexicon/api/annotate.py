"""`annotate`: the nominals of texts that are in memory, each with its span and its interpretation."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from lexicon.bracketing.parts import as_pairs
from lexicon.building.in_memory import Stretch, nominals_among, stretch_batches
from lexicon.building.workers import Workers
from lexicon.errors import InputError
from lexicon.extraction.keys import PARTS
from lexicon.extraction.nominals import with_nouns_only
from lexicon.frames.labelling import FRAMING, with_frames
from lexicon.relations.interpreter import INTERPRETATION, Interpreter, kept_interpreter
from lexicon.resources.languages import language
from lexicon.resources.wordnet import wordnet as open_wordnet
from lexicon.text.dataframes import Strings, cells_of, is_frame
from lexicon.text.foreign import foreign_sentences, report_foreign
from lexicon.text.result_table import ResultTable
from lexicon.text.results import gives_tables
from lexicon.text.tagging import tag_passages

ANNOTATION = pl.Schema(
    dict.fromkeys(["document", "start", "end"], pl.Int64())
    | dict.fromkeys(["phrase", "n1", "prep", "n2"], pl.String())
    | INTERPRETATION
    | FRAMING
    | dict.fromkeys(["error", "pattern", "adjective", "key", "part_of", *PARTS], pl.String())
)
# A lone surrogate, such as half of an emoji. A Python string can hold it, and UTF-8 cannot.
_SURROGATE = re.compile("[\ud800-\udfff]")
_TEXTS_SHOWN, _CHARACTERS_SHOWN = 10, 5000


class Annotations(ResultTable):
    """The table of `annotate`. A notebook shows it as the first texts, with their nominals marked."""

    texts: Sequence[str] = ()

    def _repr_html_(self, **options: Any) -> str:
        if not self.texts:
            return super()._repr_html_(**options)
        from lexicon.views.notebook import annotations_html

        return annotations_html(self.texts, self)


def annotate(
    texts: Strings,
    *,
    lang: str = "it",
    model: str | Path | None = None,
    wordnet: str | Path | None = None,
    jobs: int | None = None,
) -> pl.DataFrame:
    """Find and interpret the nominals of texts that are in memory.

    Args:
        texts: One string, any iterable of them, or a Polars or pandas column. A missing value has no rows.
        lang: The language's code, such as `it` or `en`.
        model: A model from `train`, in place of ours.
        wordnet: A WN-LMF wordnet, linked by ILI, to take the synsets from.
        jobs: The number of processes for long input. By default, one for each core.

    Returns:
        A row for each nominal and for each part of one, in text order. `document` is the text's place among
        the texts, and `text[start:end]` is the `phrase`. The columns of `classify` follow, and then
        `pattern`, `adjective` and the entry's `key`. `part1` and `part2` are the keys of its parts, and
        `part_of` is the key of its whole.

    Raises:
        InputError: A text is not a string, or the language, model or wordnet cannot be used.

    >>> annotate("Ho comprato una statua di pietra.").select("start", "end", "relation").row(0)
    (16, 32, 'OP')
    """
    first: list[str] = []

    def keeping_the_first() -> Iterator[str]:
        for text in _strings(texts):
            if len(first) < _TEXTS_SHOWN:
                first.append(text[:_CHARACTERS_SHOWN])
            yield text

    batches = _batches(keeping_the_first(), lang, model, wordnet, jobs)
    found = Annotations(pl.concat([ANNOTATION.to_frame(), *batches]))
    found.texts = first
    return found


@gives_tables
def annotate_batches(
    texts: Strings,
    *,
    lang: str = "it",
    model: str | Path | None = None,
    wordnet: str | Path | None = None,
    jobs: int | None = None,
) -> Iterator[pl.DataFrame]:
    """Annotate texts as they come, in batches that fit in memory however many texts there are.

    Args:
        texts: One string, any iterable of them, or a Polars or pandas column. A missing value has no rows.
        lang: The language's code, such as `it` or `en`.
        model: A model from `train`, in place of ours.
        wordnet: A WN-LMF wordnet, linked by ILI, to take the synsets from.
        jobs: The number of processes for long input. By default, one for each core.

    Yields:
        Tables with the columns of `annotate`.

    Raises:
        InputError: A text is not a string, or the language, model or wordnet cannot be used.
    """
    yield from _batches(_strings(texts), lang, model, wordnet, jobs)


def _batches(
    texts: Iterable[str], lang: str, model: str | Path | None, wordnet: str | Path | None, jobs: int | None
) -> Iterator[pl.DataFrame]:
    model, wordnet = (Path(file).resolve() if file else None for file in (model, wordnet))
    interpreter_of(lang, model, wordnet)  # a bad model or wordnet is reported even if there is no text
    batches = stretch_batches(texts, language(lang))
    for found, foreign in Workers(jobs).map(partial(annotated, lang, model, wordnet), batches):
        report_foreign(foreign, None, language(lang))
        yield found


def annotated(
    lang: str, model: Path | None, wordnet: Path | None, stretches: Sequence[Stretch]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The `ANNOTATION` of some stretches of text, and their sentences in another language."""
    interpreter, passages = interpreter_of(lang, model, wordnet), [each.passage for each in stretches]
    tokens = tag_passages(passages, interpreter.lang)
    foreign = foreign_sentences(tokens, interpreter.lang)
    found = nominals_among(tokens, passages, interpreter.lang, foreign["sentence"])
    if found.is_empty():
        return ANNOTATION.to_frame(), foreign
    read = with_frames(interpreter.interpret(as_pairs(found)), interpreter.lang)
    places = [
        (stretch.document, stretch.offset + start, stretch.offset + end, stretch.passage.text[start:end])
        for number, start, end in found.select("passage", "start", "end").iter_rows()
        for stretch in [stretches[number]]
    ]
    spans = pl.DataFrame(places, schema=list(ANNOTATION.items())[:4], orient="row")
    rows = with_nouns_only(read).with_columns(*spans, error=None).select(*ANNOTATION).cast(ANNOTATION)
    return rows.sort("document", "start", -pl.col("end")), foreign


def interpreter_of(lang: str, model: Path | None, wordnet: Path | None) -> Interpreter:
    """The `kept_interpreter` that a caller's options name."""
    return kept_interpreter(open_wordnet(language(lang), wordnet), model)


def _strings(texts: Strings) -> Iterator[str]:
    if is_frame(texts):
        raise InputError('give the column that holds the texts, as in table["text"], and not the whole table')
    cells = cells_of(texts) if isinstance(texts, Iterable) and not isinstance(texts, bytes) else [texts]
    for number, text in enumerate(cells):
        if text is not None and not isinstance(text, str):
            cure = "`extract` reads files" if isinstance(text, Path) else "give strings"
            raise InputError(f"text {number} is of the type {type(text).__name__}: {cure}")
        yield encodable(text or "")


def encodable(text: str) -> str:
    """The text, of the same length, with U+FFFD for what UTF-8 cannot hold."""
    return _SURROGATE.sub("\ufffd", text)
