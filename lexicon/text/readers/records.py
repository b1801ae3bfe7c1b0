"""Formats with a document in each record: JSON Lines, and a table's text column."""

import json
from collections.abc import Iterator, Mapping

from lexicon.errors import InputError
from lexicon.text.passages import Passage
from lexicon.text.readers.documents import NoText, Reading
from lexicon.text.readers.leftovers import without_html
from lexicon.text.rows import NoHeader, parse_table

_CURE = "Name the one that holds the text with --column"


def read_jsonl(reading: Reading) -> Iterator[Passage]:
    """Each line is an object with `text`, and perhaps `id`, `year` or `date`, and `subcorpus`."""
    field = _text_column(reading)
    first = True
    for number, line in reading.lines():
        if not line.strip():
            continue
        try:
            record = json.loads(line.lstrip("\ufeff"), strict=False)
        except (ValueError, RecursionError) as error:
            reason = f"each line must be one whole JSON object ({getattr(error, 'msg', error)})"
            raise InputError(reason, reading.file, number) from error
        if not isinstance(record, dict):
            raise InputError("each line must be one JSON object, in braces", reading.file, number)
        record = {key.strip().lower(): _mended(value) for key, value in record.items()}
        if field not in record:
            reason = f"no field named {field!r} among {', '.join(map(repr, list(record)[:30]))}. {_CURE}"
            raise (NoText if first else InputError)(reason, reading.file, number)
        if not isinstance(text := record[field], str | None):
            raise InputError(f"the field {field!r} must be a string", reading.file, number)
        first = False
        yield from _passages(reading, record, number, text or "")


def read_column(reading: Reading) -> Iterator[Passage]:
    """Each row has a `text` cell, and perhaps `id`, `year` or `date`, and `subcorpus`."""
    column = _text_column(reading)
    try:
        table = parse_table(reading.stream, reading.path, required=[column], encoding=reading.encoding)
    except NoHeader as error:
        raise NoText(f"{error}. {_CURE}") from error
    for number, cells in table.rows:
        record = dict(zip(table.columns, cells, strict=True))
        yield from _passages(reading, record, number, record[column])


def _passages(reading: Reading, record: Mapping[str, object], line: int, text: str) -> Iterator[Passage]:
    return reading.document.part(record, line).record(line, without_html(text, reading.lang))


def _text_column(reading: Reading) -> str:
    return (reading.column or "text").strip().lower()


def _mended(value: object) -> object:
    """JSON can spell half an emoji, as in a tweet that was cut short, and a zero. No text holds either."""
    return value.encode(errors="replace").decode().replace("\0", " ") if isinstance(value, str) else value
