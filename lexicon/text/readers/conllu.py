"""CoNLL-U: https://universaldependencies.org/format.html"""

from collections.abc import Iterator
from itertools import chain

from lexicon.errors import InputError
from lexicon.text.passages import Passage, Word
from lexicon.text.readers.documents import Reading
from lexicon.text.readers.tagsets import universal

_COLUMNS = 10


def read_conllu(reading: Reading) -> Iterator[Passage]:
    """One passage for each sentence, with the words, tags, lemmas and tree that it gives."""
    document = reading.document
    rows: list[tuple[int, str]] = []
    text = None
    for number, line in chain(reading.lines(), [(0, "")]):
        if "0" <= line[:1] <= "9":
            rows.append((number, line))
        elif not (line := line.lstrip("\ufeff").strip()):
            if rows:
                written, words = (text and _sentence(rows, text, reading.file)) or _rebuilt(
                    rows, reading.file
                )
                yield from document.sentence(rows[0][0], written, words)
                rows, text = [], None
        elif line.startswith("#"):
            key, _, value = (part.strip() for part in line[1:].partition("="))
            key = key.lower().removeprefix("meta::")
            if key == "text":
                text = value
            elif key in ("newdoc", "newdoc id", "newdoc_id"):
                document = reading.document.part({"id": value}, number)
            elif key in ("year", "date", "subcorpus"):
                document = document.described({key: value})
        else:
            rows.append((number, line))


def _sentence(rows: list[tuple[int, str]], text: str, file: str) -> tuple[str, list[Word]] | None:
    """The words with their places in `text`, or None if they do not spell it."""
    words: list[Word] = []
    start = end = shared = count = highest = highest_line = 0
    # A treebank has millions of rows: this loop makes no call that it can do without.
    for number, line in rows:
        cells = line.split("\t")
        if len(cells) != _COLUMNS:
            cells = _cells(line, file, number)
        id_, form, lemma, tag, _, features, head, _, _, _ = cells
        is_word = id_.isdecimal()
        if is_word:
            count += 1
            if int(id_) != count:
                raise InputError(f"expected word {count}, found {id_}. Is a line missing?", file, number)
        elif (last := _range_end(id_, file, number)) is None:
            continue
        else:
            shared = last
        if not is_word or count > shared:
            start = text.find(form, end)
            if start != end and (start < 0 or not text[end:start].isspace()):
                return None
            end = start + len(form)
        if not is_word:
            continue
        parent = None
        if head.isdecimal():
            parent = int(head) - 1
            if parent > highest:
                highest, highest_line = parent, number
        elif head not in ("_", ""):
            raise InputError(f"a head must be a word's number, not {head!r}", file, number)
        given = None if lemma == "_" and form != "_" else lemma or None
        fields = (
            form,
            start,
            end,
            given,
            universal(tag)[0],
            None if features == "_" else features or None,
            parent,
        )
        words.append(tuple.__new__(Word, fields))
    if highest >= max(count, 1):
        raise InputError(f"the head is word {highest + 1}, but the sentence has {count}", file, highest_line)
    return text, words


def _rebuilt(rows: list[tuple[int, str]], file: str) -> tuple[str, list[Word]]:
    """The sentence as its tokens and `SpaceAfter` spell it."""
    parts, shared = [], 0
    for number, line in rows:
        id_, form, *_, misc = _cells(line, file, number)
        if id_.isdecimal():
            if int(id_) <= shared:
                continue
        elif (last := _range_end(id_, file, number)) is None:
            continue
        else:
            shared = last
        parts += [form, "" if "SpaceAfter=No" in misc else " "]
    sentence = _sentence(rows, "".join(parts[:-1]), file)
    if not sentence or not sentence[1]:
        raise InputError("this sentence's words are missing or out of order", file, rows[0][0])
    return sentence


def _cells(line: str, file: str, number: int) -> list[str]:
    cells = line.split("\t")
    if len(cells) < _COLUMNS or "".join(cells[_COLUMNS:]).strip():
        raise InputError(f"expected {_COLUMNS} columns parted by tabs, found {len(cells)}", file, number)
    return cells[:_COLUMNS]


def _range_end(id_: str, file: str, number: int) -> int | None:
    """The last word of a multiword token such as `3-4`, and None for an empty node such as `3.1`."""
    first, _, last = id_.replace(".", "-").partition("-")
    if not (first.isdecimal() and last.isdecimal()):
        raise InputError(f"a row must start with a word's number, not {id_[:40]!r}", file, number)
    return None if "." in id_ else int(last)
