"""What the bilingual formats share: the side to read, and a segment's passages."""

import re
from collections.abc import Iterable, Iterator

from lexicon.resources.languages import language
from lexicon.text.passages import Passage
from lexicon.text.readers.documents import Document, NoText, Reading
from lexicon.text.readers.flow import GAP
from lexicon.text.readers.leftovers import without_html

# What a program fills in: %s, %1$d, %(name)s, %1, {0}, {name}, {{name}}, ${name}.
_PLACEHOLDER = re.compile(
    r"(?<!\d)%(?:\d+\$|\(\w+\))?[-+#0]?\d*(?:\.\d+)?l{0,2}[sdiufgx@]|(?<!\d)%\d|\$?\{\{? ?[\w.:!]* ?\}\}?"
)


def is_language(tag: str | None, lang: str) -> bool:
    """Whether a file's name for a language means `lang`, as it-CH, it_IT, ita and Italian all mean `it`."""
    name = language(lang).name.lower()
    return re.split(r"[-_@. ]", (tag or "").strip().lower())[0] in (lang.lower(), name, name[:3])


def segment_passages(document: Document, line: int, segment: str, text: str) -> Iterator[Passage]:
    """The passages of one side of a translation unit, without its markup and placeholders."""
    passages = document.record(line, _PLACEHOLDER.sub(GAP, without_html(text, document.lang)))
    return (passage._replace(segment=segment) for passage in passages)


def no_side(reading: Reading, found: Iterable[str | None]) -> NoText:
    """The error for a file that has only the languages `found`."""
    others = ", ".join(sorted({tag for tag in found if tag})[:10]) or "segments that name no language"
    reason = f"it has no {language(reading.lang).name} side, only {others}. Choose the side with --lang"
    return NoText(reason, reading.file)
