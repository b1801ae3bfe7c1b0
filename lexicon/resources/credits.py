"""The resources that a lexicon is made with, and their licences, as `ontology/resources.toml` lists them."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lexicon.resources.cache import shipped
from lexicon.resources.languages import Language

# What a user's own resource asks, which we do not know.
OWN_TERMS = "See its licence."
_NON_COMMERCIAL = "Use the lexicon for non-commercial purposes only."
_NOTHING = "Nothing: the lexicon holds none of it."


@dataclass(frozen=True)
class Resource:
    """A credited resource. `licence` is a URL, and `rights` states in words any terms that have no URL."""

    title: str
    version: str | None = None
    licence: str | None = None
    rights: str | None = None
    commercial: bool = True
    asks: str | None = None
    cite: str | None = None

    @property
    def terms(self) -> str:
        return self.licence or self.rights or "no licence stated"

    @property
    def obligation(self) -> str:
        """What it asks of one who publishes a lexicon."""
        return " ".join(filter(None, [self.asks, None if self.commercial else _NON_COMMERCIAL])) or _NOTHING


def credited(lang: Language, tagger: str | None = None, *, former: bool = False) -> dict[str, dict[str, Any]]:
    """The fields of each `Resource` of a lexicon in this language and from this tagger, by name.

    With `former`, they are those of release 0.1.0.
    """
    file = shipped("ontology") / ("resources-0.1.0.toml" if former else "resources.toml")
    listed = tomllib.loads(file.read_text(encoding="utf-8"))
    own = {name: {"asks": OWN_TERMS} | fields for name, fields in lang.rules("resources.toml").items()}
    return {
        name: {key: value for key, value in fields.items() if key not in ("languages", "tagger", "sources")}
        for name, fields in (listed | own).items()
        if lang.code in fields.get("languages", [lang.code]) and fields.get("tagger", tagger) == tagger
    }


def resources_of(recorded: Mapping[str, Mapping[str, Any]], lang: Language) -> dict[str, Resource]:
    """The resources that a build recorded. Formats 1 and 2 recorded none, and get those of release 0.1.0."""
    listed = recorded or credited(lang, former=True)
    return {name: Resource(**fields) for name, fields in listed.items()}
