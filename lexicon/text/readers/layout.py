"""From lines to paragraphs, and from a paragraph to passages of bounded length.

A line break is white space in hard-wrapped text, and an end where each line is a paragraph or a title. Each
break is judged by the few lines around it, and never by what lies beyond a blank line.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

from lexicon.resources.languages import Language, language
from lexicon.text.readers.hyphenation import HYPHENS

Line = tuple[int, str]

LONGEST_PASSAGE = 20_000

_NEAR = 4  # lines on each side that tell the width of the wrapping
_NARROWEST, _WIDEST = 25, 160
_STOPS = tuple(".!?…:;")
_OPENERS, _CLOSERS = "\"'«“‘([\ufeff", "\"'»”’)] "
_ITEM = re.compile(r"(?:[•▪◦*]|#+|\w\)|\d{1,2}[.)])\s|[-=_*]{3}")
_CUTS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (r".*[.!?…][\"»”’)]*\s+(?=[\"«“(]?[A-ZÀ-Þ])", r".*[.!?…;:]\s", r".*,\s", r".*\s")
]


def paragraphs(lines: Iterable[Line], lang: str | None, *, wrapped: bool = False) -> Iterator[Line]:
    """Join the lines that belong together. Each paragraph has the number of its first line.

    `lang` tells which words cannot end one. With `wrapped`, the text is known to be hard-wrapped.
    """
    held: list[Line] = []
    size = 0
    for line, goes_on in _judged(lines, _unfinished(language(lang)) if lang else frozenset(), wrapped):
        held.append(line)
        size += len(line[1]) + 1
        if goes_on and size <= 2 * LONGEST_PASSAGE:
            continue
        text = "\n".join([text for _, text in held])
        if len(text) <= LONGEST_PASSAGE:
            yield held[0][0], text.strip()
            held, size = [], 0
            continue
        numbers = [number for number, text in held for _ in range(text.count("\n") + 1)]
        whole = [(numbers[place], piece) for place, piece in pieces(0, text)]
        held, size = [], 0
        if goes_on and whole:
            rest = whole.pop()[1]
            held = list(zip(numbers[-rest.count("\n") - 1 :], rest.split("\n"), strict=True))
            size = len(rest)
        yield from whole


def paragraph_spans(text: str, lang: str) -> Iterator[tuple[int, int]]:
    """Where each of a text's `paragraphs` starts and ends in it.

    >>> list(paragraph_spans("Un titolo\\n\\n  La casa di\\npietra.", "it"))
    [(0, 9), (13, 31)]
    """
    end = 0
    for _, paragraph in paragraphs(enumerate(text.split("\n")), lang):
        start = text.index(paragraph, end)
        yield start, (end := start + len(paragraph))


def pieces(line: int, text: str) -> Iterator[Line]:
    """A paragraph without its outer white space, cut at sentence ends if it is too long."""
    start = 0
    while start < len(text):
        end = cut(text, start)
        piece = text[start:end]
        if trimmed := piece.strip():
            yield line + piece.count("\n", 0, piece.index(trimmed[0])), trimmed
        line += piece.count("\n")
        start = end


def cut(text: str, start: int = 0) -> int:
    """Where the passage that starts here must end."""
    limit = start + LONGEST_PASSAGE
    if len(text) <= limit:
        return len(text)
    matches = (pattern.match(text, start + LONGEST_PASSAGE // 2, limit) for pattern in _CUTS)
    return next((match.end() for match in matches if match), limit)


def _judged(lines: Iterable[Line], unfinished: frozenset[str], wrapped: bool) -> Iterator[tuple[Line, bool]]:
    """Each line that has text, and whether its paragraph goes on."""
    block: list[Line] = []
    texts: list[str] = []
    done = size = 0

    def judge(end: int) -> Iterator[tuple[Line, bool]]:
        return ((block[place], _goes_on(texts, place, unfinished, wrapped)) for place in range(done, end))

    for line in lines:
        if text := line[1].strip():
            block.append(line)
            texts.append(text)
            size += len(text)
            if size > LONGEST_PASSAGE and len(block) > 4 * _NEAR:
                yield from judge(len(block) - _NEAR)
                block, texts, done, size = block[-2 * _NEAR :], texts[-2 * _NEAR :], _NEAR, 0
        elif block:
            yield from judge(len(block))
            block, texts, done, size = [], [], 0, 0
    yield from judge(len(block))


def _goes_on(texts: list[str], place: int, unfinished: frozenset[str], wrapped: bool) -> bool:
    if place + 1 == len(texts):
        return False
    line, following = texts[place], texts[place + 1]
    if _breaks_sentence(line, following, unfinished):
        return True
    if len(line) > _WIDEST or _ITEM.match(following):
        return False
    # The line was wrapped if the next word would not have fitted, and a line as long nearby clearly was.
    near = texts[max(place - _NEAR, 0) : place + _NEAR + 1]
    width = max(map(len, near))
    needed = len(line) + 1 + len(following.split(maxsplit=1)[0])
    if not _NARROWEST <= width <= _WIDEST or needed <= width * (1 if _stops(line) else 0.9):
        return False
    return wrapped or any(
        len(a) > 0.7 * width and _breaks_sentence(a, b, unfinished) for a, b in pairwise(near)
    )


def _stops(line: str) -> bool:
    return line.rstrip(_CLOSERS).endswith(_STOPS)


def _breaks_sentence(line: str, following: str, unfinished: frozenset[str]) -> bool:
    if _stops(line) or _ITEM.match(following):
        return False
    if line[-1] in HYPHENS and line[-2:-1].isalpha() and following[0].isalnum():  # a broken word
        return True
    continues = following.lstrip(_OPENERS)[:1].islower()
    is_open = line[-20:].rsplit(maxsplit=1)[-1].replace("’", "'") in unfinished
    # A line too long to have been wrapped needs both signs.
    return (continues or is_open) if len(line) <= _WIDEST else (continues and is_open)


@cache
def _unfinished(lang: Language) -> frozenset[str]:
    return frozenset(lang.rules("tokenizer.toml")["unfinished"].split())
