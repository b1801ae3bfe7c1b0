"""gettext catalogues: https://www.gnu.org/software/gettext/manual/html_node/PO-Files.html"""

import hashlib
import re
from collections.abc import Iterator

import polib

from lexicon.errors import InputError
from lexicon.text.passages import Passage
from lexicon.text.readers.documents import Reading
from lexicon.text.readers.flow import declared_text
from lexicon.text.readers.segments import is_language, no_side, segment_passages

_CHARSET = re.compile(rb'.*?"Content-Type:[^"]*charset=([\w-]+)', re.DOTALL)
# polib ends a line at each of these, and gettext does not.
_NO_LINE_END = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")
_ACCESS_KEY = re.compile(r"[_&~](?=[^\W\d_])")
_LONGEST_LABEL = 80


def read_po(reading: Reading) -> Iterator[Passage]:
    """One passage for each message in the lexicon's language. Obsolete and fuzzy ones are left out."""
    catalogue = _parsed(reading)
    target = catalogue.metadata.get("Language") or catalogue.metadata.get("X-Poedit-Language")
    source = catalogue.metadata.get("X-Source-Language") or "en"  # as gettext assumes
    if is_language(target, reading.lang):
        translated = True
    elif is_language(source, reading.lang):
        translated = False
    elif target or not catalogue.translated_entries():
        raise no_side(reading, [source, target])
    else:
        translated = True

    for entry in catalogue:
        if entry.obsolete or entry.msgid == "translator-credits" or (translated and entry.fuzzy):
            continue
        texts = [entry.msgid, entry.msgid_plural]
        if translated:
            texts = [entry.msgstr or entry.msgstr_plural.get(0, ""), entry.msgstr_plural.get(1, "")]
        # gettext knows a message by its context and source text, so the id holds across catalogues too.
        key = hashlib.sha256(f"{entry.msgctxt or ''}\4{entry.msgid}".encode()).hexdigest()[:16]
        line = entry.linenum or 1
        for segment, text in zip((key, f"{key}/plural"), texts, strict=True):
            yield from segment_passages(reading.document, line, segment, _without_access_key(text))


def _parsed(reading: Reading) -> polib.POFile:
    text = "".join(declared_text(reading.whole("a gettext catalogue"), _CHARSET))
    try:
        # Without a line's end, a text that spells a file's name would be taken for that file.
        return polib.pofile(_NO_LINE_END.sub(" ", text) + "\n", encoding="utf-8")
    except (OSError, ValueError) as error:
        line = re.search(r"line (\d+)", str(error))
        reason = "this is not a gettext entry: expected msgid, msgstr, a comment or a string in quotes"
        raise InputError(reason, reading.file, int(line[1]) if line else None) from error


def _without_access_key(text: str) -> str:
    """A menu's label marks one letter as its key: Barra di s_tato."""
    is_label = len(text) <= _LONGEST_LABEL and ";" not in text and len(_ACCESS_KEY.findall(text)) == 1
    return _ACCESS_KEY.sub("", text) if is_label else text
