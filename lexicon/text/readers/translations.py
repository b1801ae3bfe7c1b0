"""Translation memories (TMX) and translation jobs (XLIFF 1.2 and 2), read on one side."""

import re
from collections import Counter
from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element as Element

from lexicon.errors import InputError
from lexicon.text.passages import Passage
from lexicon.text.readers.documents import Reading
from lexicon.text.readers.flow import GAP, xml_text
from lexicon.text.readers.segments import is_language, no_side, segment_passages

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# These hold the formatting codes of the original file, and no text.
_CODES = {"bpt", "ept", "it", "ut"}
_PLACEHOLDERS = {"ph", "x"}
_LINE_BREAK = re.compile(r"^lb$|^xlf:lb$|^<br\b", re.IGNORECASE)
_FORMATTING = re.compile(
    r"^fmt$|^(?:x-)?(?:bold|italic|underlined?|fnote|enote|index)$|^</?(?:[biu]|cf|em)\b"
)
_UNTRANSLATED = ("new", "needs-translation")


def read_tmx(reading: Reading) -> Iterator[Passage]:
    """One passage for each unit that has the lexicon's language. Its segment is its `tuid`, or its number."""
    languages: set[str | None] = set()
    ids: Counter[str] = Counter()
    for number, unit in enumerate(_elements(reading, "tu"), 1):
        segment = _unique(tuid, ids) if (tuid := unit.get("tuid")) else f"#{number}"
        sides = [(side.get(_XML_LANG) or side.get("lang"), side) for side in unit.iterfind("{*}tuv")]
        languages.update(tag for tag, _ in sides)
        ours = next((side.find("{*}seg") for tag, side in sides if is_language(tag, reading.lang)), None)
        if ours is not None:
            yield from segment_passages(reading.document, ours.sourceline or 1, segment, _text(ours))
    if languages and not any(is_language(tag, reading.lang) for tag in languages):
        raise no_side(reading, languages)


def read_xliff(reading: Reading) -> Iterator[Passage]:
    """One passage for each segment's source or target. Each `<file>` is a document."""
    languages: set[str | None] = set()
    ids: Counter[str] = Counter()
    document, current, files, found = reading.document, None, 0, False
    for number, unit in enumerate(_elements(reading, "trans-unit", "unit"), 1):
        file = next(unit.iterancestors("{*}file"), unit)
        if file is not current:
            current, files = file, files + 1
            document = reading.document.part({"id": file.get("original") or file.get("id")}, files)
        source, target = _languages(file, unit)
        languages |= {source, target}
        if is_language(source, reading.lang):
            side = "source"
        elif is_language(target, reading.lang) or not target:
            side = "target"
        else:
            continue
        found = found or side == "source" or bool(target) or unit.find(".//{*}target") is not None
        name = _unique(f"{document.name}\0{unit.get('id') or f'#{number}'}", ids).partition("\0")[2]
        for part, element in _segments(unit, side) if _is_translatable(unit) else ():
            segment = f"{name}/{part}" if part else name
            yield from segment_passages(document, element.sourceline or 1, segment, _text(element))
    if languages and not found:
        raise no_side(reading, languages)


def _languages(file: Element, unit: Element) -> tuple[str | None, str | None]:
    """The languages of the source and the target. Version 2 names them on the root, and 1.2 on each file."""
    root, target = file.getroottree().getroot(), unit.find("{*}target")
    own = None if target is None else target.get(_XML_LANG)
    return (
        file.get("source-language") or root.get("srcLang"),
        own or file.get("target-language") or root.get("trgLang"),
    )


def _is_translatable(unit: Element) -> bool:
    answers = (element.get("translate") for element in (unit, *unit.iterancestors()))
    return next(filter(None, answers), "yes") != "no"


def _segments(unit: Element, side: str) -> Iterator[tuple[str, Element]]:
    """One side of each of a unit's segments, with the segment's id if the unit is cut into several."""
    if segments := unit.findall("{*}segment"):
        for number, segment in enumerate(segments, 1):
            if (element := segment.find(f"{{*}}{side}")) is not None:
                yield (segment.get("id", str(number)) if len(segments) > 1 else ""), element
        return
    whole, target = unit.find(f"{{*}}{side}"), unit.find("{*}target")
    if whole is None or (side == "target" and whole.get("state") in _UNTRANSLATED):
        return
    # Version 1.2 marks segments in a copy of the source. They count if the target has them too.
    sources, targets = (_marked(element) for element in (unit.find("{*}seg-source"), target))
    if sources and (targets or target is None):
        yield from ((mark.get("mid", ""), mark) for mark in (sources if side == "source" else targets))
    else:
        yield "", whole


def _marked(side: Element | None) -> list[Element]:
    return [] if side is None else side.findall(".//{*}mrk[@mtype='seg']")


def _text(element: Element) -> str:
    """A segment's text, with a gap for each placeholder."""
    pieces = [element.text or ""]
    for inline in element:
        name = etree.QName(inline).localname if isinstance(inline.tag, str) else None
        if name in _PLACEHOLDERS:
            signs = [inline.text or "", *(inline.get(key, "") for key in ("ctype", "type", "subType"))]
            if any(map(_LINE_BREAK.search, signs)):
                pieces.append("\n")
            elif not any(map(_FORMATTING.search, signs)):
                pieces.append(GAP)
        elif inline.tag is etree.Entity:
            pieces.append(inline.text or "")
        elif name and name not in _CODES and "deleted" not in inline.get("mtype", ""):
            pieces.append(_text(inline))
        pieces.append(inline.tail or "")
    return "".join(pieces)


def _unique(name: str, seen: Counter[str]) -> str:
    """The name, numbered if it has occurred before: files that were merged repeat their ids."""
    seen[name] += 1
    return name if seen[name] == 1 else f"{name}~{seen[name]}"


def _elements(reading: Reading, *names: str) -> Iterator[Element]:
    """The elements of these names, each freed before the next is read. No DTD or entity is loaded."""
    tags = [f"{{*}}{name}" for name in names]
    parser = etree.XMLPullParser(tag=tags, encoding="utf-8", resolve_entities=False, no_network=True)
    try:
        for block in xml_text(reading):
            parser.feed(block.encode())
            for _, element in parser.read_events():
                yield element
                element.clear()
                while element.getprevious() is not None and element.getparent() is not None:
                    del element.getparent()[0]
        parser.close()
    except etree.XMLSyntaxError as error:
        reason = f"this is not well-formed XML: {error.msg.partition(', line')[0]}"
        raise InputError(reason, reading.file, error.lineno) from error
