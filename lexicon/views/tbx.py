"""Writes a glossary in TermBase eXchange (ISO 30042), as TBX-Basic of 2019 or of 2008.

TBX-Basic has a closed list of data categories, so what it has none for is a `note` that opens with its name.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, BinaryIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from lexicon.rdf.about import About
from lexicon.rdf.details import DETAILS
from lexicon.rdf.syntax import NOT_XML
from lexicon.views.glossary import Glossary


@dataclass(frozen=True)
class Edition:
    """The names that an edition gives its elements, and the attributes of its root."""

    root: str
    attributes: Mapping[str, str]
    header: str
    concept: str
    language: str
    term: str
    constraints: str | None = None


EDITIONS = {
    "tbx": Edition(
        "tbx",
        {"xmlns": "urn:iso:std:iso:30042:ed-2", "type": "TBX-Basic", "style": "dca"},
        *("tbxHeader", "conceptEntry", "langSec", "termSec"),
    ),
    "tbx-2008": Edition(
        "martif", {"type": "TBX-Basic"}, "martifHeader", "termEntry", "langSet", "tig", "TBXBasicXCSV02.xcs"
    ),
}
_LANG = "xml:lang"
# Python writes a code point as \uFFFE, where Polars has \x{FFFE}.
_NOT_XML = re.compile(re.sub(r"\\x\{(\w{4})\}", r"\\u\1", NOT_XML))
_TRANSLATION = re.compile(r"translation[ _-]([a-z]{2})(?:[_-]([a-z]{2}))?")
_NOTED = ("english", "relation", "frequency", "termhood", "status")


def write_tbx(file: BinaryIO, glossary: Glossary, about: About, edition: Edition) -> None:
    """Write a concept for each term, in the glossary's order."""
    root = Element(edition.root, {**edition.attributes, _LANG: "en"})
    header = SubElement(root, edition.header)
    described = SubElement(header, "fileDesc")
    title, creator, licence = map(about.details.get, DETAILS)
    _add(SubElement(described, "titleStmt"), "title", title or f"{about.wordnet.lang.name} terms")
    origin = SubElement(described, "sourceDesc")
    source = f"a corpus of {about.words:,} words" if about.words else "a list of terms"
    _add(origin, "p", f"Made by nominal-lexicon from {source}.")
    _add(origin, "p", creator and f"Creator: {creator}")
    _add(origin, "p", licence and f"Licence: {licence}")
    for found in about.credits.values():
        _add(origin, "p", f"{found.title} ({found.terms})")
    _add(origin, "p", about.rights)
    if edition.constraints:
        _add(SubElement(header, "encodingDesc"), "p", edition.constraints, "XCSURI")
    text = SubElement(root, "text")
    if len(glossary.terms):  # a body must have a concept
        body = SubElement(text, "body")
        for place, term in enumerate(glossary.terms.iter_rows(named=True)):
            own = {column.name: cell for column in glossary.own if (cell := column[place])}
            body.append(_concept(term, own, about.lang, edition))
    indent(root)
    written = _NOT_XML.sub("\ufffd", tostring(root, encoding="unicode"))
    file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{written}\n'.encode())


def _concept(term: Mapping[str, Any], own: Mapping[str, str], lang: str, edition: Edition) -> Element:
    concept = Element(edition.concept, id=_identifier(term["key"]))
    if term["definition"]:
        definition = _description(concept, "definition", term["definition"], term["definition_source"])
        if term["definition_lang"]:
            definition.set(_LANG, term["definition_lang"])
    translations = {name: code for name in own if (code := _language_of(name)) and code != lang}
    notes = [(name, term[name]) for name in _NOTED if term.get(name)]
    for name, value in [*notes, *(pair for pair in own.items() if pair[0] not in translations)]:
        _add(concept, "note", value if name == "note" else f"{name}: {value}")

    section = SubElement(concept, edition.language, {_LANG: lang})
    preferred = _term(section, edition, term["term"], administrativeStatus="preferredTerm-admn-sts")
    if term["example"]:
        _description(preferred, "context", term["example"], term["source"])
    else:
        _add(preferred, "admin", term["source"], "source")
    others = dict.fromkeys([*(term["forms"] or ()), *term["variants"]], "variant")
    for text, kind in (others | dict.fromkeys(term["acronyms"], "acronym")).items():
        if text.lower() != term["term"].lower():
            _term(section, edition, text, termType=kind, administrativeStatus="admittedTerm-admn-sts")
    for code in dict.fromkeys(translations.values()):
        section = SubElement(concept, edition.language, {_LANG: code})
        for name in (name for name, its_code in translations.items() if its_code == code):
            _term(section, edition, own[name])
    return concept


def _term(section: Element, edition: Edition, text: str, **categories: str) -> Element:
    term = SubElement(section, edition.term)
    _add(term, "term", text)
    for category, value in {"partOfSpeech": "noun", **categories}.items():
        _add(term, "termNote", value, category)
    return term


def _description(parent: Element, category: str, text: str, source: str | None) -> Element:
    """Add a description with its source. Gives the description."""
    group = SubElement(parent, "descripGrp")
    _add(group, "descrip", text, category)
    _add(group, "admin", source, "source")
    return group[0]


def _add(parent: Element, tag: str, text: str | None, category: str | None = None) -> None:
    if text:
        SubElement(parent, tag, {"type": category} if category else {}).text = text


def _language_of(column: str) -> str | None:
    """The language that a column of translations names.

    >>> _language_of("translation_pt-br")
    'pt-BR'
    """
    found = _TRANSLATION.fullmatch(column)
    return "-".join(filter(None, [found[1], (found[2] or "").upper()])) if found else None


def _identifier(key: str) -> str:
    """An XML name that is the same in every export, so that a termbase can update its concept.

    >>> _identifier("tazza-da-tè")
    'c-tazza-da-t.C3.A8'
    """
    return "c-" + re.sub(r"[^A-Za-z0-9_-]+", lambda found: "." + found[0].encode().hex(".").upper(), key)
