"""The resources that a lexicon is made with, and their licences, as `ontology/resources.toml` lists them."""

import tomllib
from dataclasses import dataclass

from lexicon.resources.cache import shipped
from lexicon.resources.languages import Language


@dataclass(frozen=True)
class Resource:
    """`licence` is an address, and `rights` gives in words the terms that have none."""

    title: str
    version: str | None = None
    licence: str | None = None
    rights: str | None = None
    commercial: bool = True


def credited(lang: Language) -> dict[str, Resource]:
    """The resources of every lexicon in this language, by name."""
    listed = tomllib.loads((shipped("ontology") / "resources.toml").read_text(encoding="utf-8"))
    return {
        name: Resource(**fields)
        for name, fields in (listed | lang.rules("resources.toml")).items()
        if lang.code in fields.pop("languages", [lang.code])
    }
