"""CoNLL-U (https://universaldependencies.org/format.html), CoNLL-U Plus, and the older CoNLL-X."""

import re
from collections.abc import Iterator
from itertools import chain

from lexicon.errors import InputError
from lexicon.text.passages import Passage, Word
from lexicon.text.readers.dates import is_date_field
from lexicon.text.readers.documents import Reading, parse_tag
from lexicon.text.readers.tagsets import is_glued, universal
from lexicon.text.readers.vertical import Structures

Rows = list[tuple[int, str]]

_NAMES = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_COLUMNS = len(_NAMES)
_WITHOUT_LAST_TWO = _NAMES[:-2]  # as parsers write CoNLL-X
_TANL_NUMBER = re.compile(r"\bnum=([sp])\b")


def read_conllu(reading: Reading) -> Iterator[Passage]:
    """One passage for each sentence, with the words, tags, lemmas and tree that it gives.

    Lines of markup, such as `<text id="…">`, may stand around the sentences.
    """
    document, structures = reading.document, Structures(reading.document)
    rows: Rows = []
    text = sent_id = newdoc = columns = None
    for number, line in chain(reading.lines(), [(0, "")]):
        if "0" <= line[:1] <= "9":
            rows.append((number, line))
            continue
        line = line.lstrip("\ufeff")
        tag = parse_tag(line) if "<" in line else None
        if not line.strip() or tag or line.startswith(("<?", "<!")):
            if rows:
                columns = columns or (_WITHOUT_LAST_TWO if rows[0][1].count("\t") == 7 else _NAMES)
                guess_spaces = "MISC" not in columns or structures.document != reading.document
                written, words = _text_and_words(rows, columns, text, reading.file, guess_spaces=guess_spaces)
                yield from document.sentence(rows[0][0], written, words, sent_id, newdoc)
                rows, text, sent_id = [], None, None
            if tag:
                before = structures.document
                structures.take(tag, number)
                document = document if structures.document == before else structures.document
        elif line.lstrip().startswith("#") and not (columns and columns[0] == "FORM" and "\t" in line):
            key, _, value = (part.strip() for part in line.strip()[1:].partition("="))
            key = key.lower().removeprefix("meta::")
            if key == "text":
                text = value
            elif key == "sent_id":
                sent_id = value or None
            elif key in ("newdoc", "newdoc id", "newdoc_id"):
                document, newdoc = reading.document.part({"id": value}, number), value or None
            elif key == "global.columns":
                columns = value.upper().split()
                if "FORM" not in columns:
                    reason = "global.columns must name FORM, the column of the words"
                    raise InputError(reason, reading.file, number)
            elif key == "subcorpus" or is_date_field(key):
                document = document.described({key: value})
        else:
            rows.append((number, line))


def _text_and_words(
    rows: Rows, columns: list[str], text: str | None, file: str, *, guess_spaces: bool
) -> tuple[str, list[Word]]:
    """A sentence with the `text` of its comment, or with a rebuilt one if its words do not spell that."""
    rows = rows if columns == _NAMES else _in_ten_columns(rows, columns, file)
    return (text and _sentence(rows, text, file)) or _rebuilt(rows, file, guess_spaces=guess_spaces)


def _in_ten_columns(rows: Rows, columns: list[str], file: str) -> Rows:
    """Rows that have these `columns`, as rows of CoNLL-U."""
    standard = []
    for place, (number, line) in enumerate(rows, 1):
        cells = {"ID": str(place)} | dict(zip(columns, _cells(line, file, number, len(columns)), strict=True))
        standard.append((number, "\t".join(cells.get(name, "_") for name in _NAMES)))
    return standard


def _sentence(rows: Rows, text: str, file: str) -> tuple[str, list[Word]] | None:
    """The words with their places in `text`, or None if they do not spell it."""
    words: list[Word] = []
    start = end = shared = count = highest = highest_line = 0
    # A treebank has millions of rows: this loop makes no call that it can do without.
    for number, line in rows:
        cells = line.split("\t")
        if len(cells) != _COLUMNS:
            cells = _cells(line, file, number)
        id_, form, lemma, tag, xpos, features, head, deprel, _, _ = cells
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
        pos = universal(tag)[0]
        if pos != tag:  # in CoNLL-X the second tag is the finer
            pos = universal(xpos)[0] or pos
            if tanl := _TANL_NUMBER.search(features):
                features = "Number=Sing" if tanl[1] == "s" else "Number=Plur"
        fields = (
            form,
            start,
            end,
            given,
            pos,
            None if features == "_" else features or None,
            parent,
            None if xpos == "_" else xpos or None,
            None if deprel == "_" else deprel or None,
        )
        words.append(tuple.__new__(Word, fields))
    if highest >= max(count, 1):
        raise InputError(f"the head is word {highest + 1}, but the sentence has {count}", file, highest_line)
    return text, words


def _rebuilt(rows: Rows, file: str, *, guess_spaces: bool) -> tuple[str, list[Word]]:
    """The sentence as its tokens and `SpaceAfter` spell it, or else with the usual spacing."""
    parts: list[str] = []
    shared, pos = 0, None
    for number, line in rows:
        id_, form, _, tag, *_, misc = _cells(line, file, number)
        if id_.isdecimal():
            if int(id_) <= shared:
                continue
        elif (last := _range_end(id_, file, number)) is None:
            continue
        else:
            shared = last
        if guess_spaces and parts and parts[-2] and is_glued(parts[-2], pos, form):
            parts[-1] = ""
        pos = universal(tag)[0]
        parts += [form, "" if "SpaceAfter=No" in misc else " "]
    sentence = _sentence(rows, "".join(parts[:-1]), file)
    if not sentence or not sentence[1]:
        raise InputError("this sentence's words are missing or out of order", file, rows[0][0])
    return sentence


def _cells(line: str, file: str, number: int, count: int = _COLUMNS) -> list[str]:
    cells = line.split("\t")
    if len(cells) < count or "".join(cells[count:]).strip():
        raise InputError(f"expected {count} columns separated by tabs, found {len(cells)}", file, number)
    return cells[:count]


def _range_end(id_: str, file: str, number: int) -> int | None:
    """The last word of a multiword token such as `3-4`, and None for an empty node such as `3.1`."""
    first, _, last = id_.replace(".", "-").partition("-")
    if not (first.isdecimal() and last.isdecimal()):
        raise InputError(f"a row must start with a word's number, not {id_[:40]!r}", file, number)
    return None if "." in id_ else int(last)
