"""What the user says of a dataset that is to be published: its title, creator and licence."""

import re

from pyoxigraph import NamedNode

from lexicon.errors import InputError

DETAILS = ("title", "creator", "licence")
_COMMONS = "https://creativecommons.org/"
_NAMED = re.compile(r"cc[ -]?(by(?:[ -]nc)?(?:[ -](?:sa|nd))?)(?:[ -]([1-4]\.[05]))?")
_OTHERS = {
    "cc0": f"{_COMMONS}publicdomain/zero/1.0/",
    "mit": "https://opensource.org/license/mit",
    "apache-2.0": "https://www.apache.org/licenses/LICENSE-2.0",
    "odbl": "https://opendatacommons.org/licenses/odbl/1-0/",
}


def given_details(title: str | None, creator: str | None, licence: str | None) -> dict[str, str]:
    """Those that are not None, by name, each on one line. The licence becomes its IRI."""
    texts = dict(zip(DETAILS, (title, creator, licence and licence_iri(licence)), strict=True))
    return {name: " ".join(text.split()) for name, text in texts.items() if text is not None}


def licence_iri(typed: str) -> str:
    """The IRI of a licence, from its address or its usual name.

    >>> licence_iri("CC BY-SA 4.0")
    'https://creativecommons.org/licenses/by-sa/4.0/'
    """
    name = typed.strip().lower()
    if found := _NAMED.fullmatch(name):
        return f"{_COMMONS}licenses/{found[1].replace(' ', '-')}/{found[2] or '4.0'}/"
    if known := _OTHERS.get(name.replace(" ", "-").removesuffix("-1.0")):
        return known
    if not is_address(typed.strip()):
        raise InputError(f"{typed!r} names no licence that we know: give its URL, or a name like CC-BY-4.0")
    return typed.strip()


def is_address(text: str) -> bool:
    """Whether a text is a web address that can be an IRI."""
    try:
        return NamedNode(text).value.startswith(("http://", "https://"))
    except ValueError:
        return False
