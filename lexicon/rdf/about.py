"""What a lexicon says of itself, with LIME, VoID and PROV."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl
from pyoxigraph import Literal, NamedNode

from lexicon.rdf import vocabulary
from lexicon.rdf.details import is_address
from lexicon.rdf.syntax import Text, block, literal, rendered, several
from lexicon.rdf.vocabulary import DEFAULT_BASE_IRI, PREFIXES, check_base_iri, local_name
from lexicon.resources.credits import Resource, resources_of
from lexicon.resources.wordnet import Wordnet

_VOCABULARIES = ("nl", "ontolex", "decomp", "frac", "lexinfo", "wn")
_NON_COMMERCIAL = "Some of the resources that it was made with are for research or non-commercial use only."


@dataclass(frozen=True, kw_only=True)
class About:
    """What the triples need beside the entries.

    `inventory` is None for a user's own. `words` is the size of the corpus, and `sources` names its inputs.
    `resources` has versions and `recorded` has licences, by the names of `ontology/resources.toml`.
    `induced` has a row for each induced sense, as `views.senses.induced_table` gives them.
    `details` has the user's `title`, `creator` and `licence`. In a graph of several lexicons, `alias` tells
    this one from the others, and `namespaces` has the prefixes that are not under its base as usual.
    """

    wordnet: Wordnet
    inventory: str | None
    base_iri: str = DEFAULT_BASE_IRI
    words: int = 0
    sources: Sequence[str] = ()
    resources: Mapping[str, str] = field(default_factory=dict)
    recorded: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    induced: pl.DataFrame | None = field(default=None, compare=False)
    details: Mapping[str, str] = field(default_factory=dict)
    alias: str | None = None
    namespaces: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "base_iri", check_base_iri(self.base_iri))

    @property
    def lang(self) -> str:
        """The language's code."""
        return self.wordnet.lang.code

    @property
    def title(self) -> str:
        """The user's title, or else ours, which is in English."""
        return self.details.get("title") or f"{self.wordnet.lang.name} complex nominals"

    @property
    def name(self) -> str:
        """A short name, for identifiers."""
        return self.alias or self.lang

    @property
    def credits(self) -> dict[str, Resource]:
        """Every resource that went into the lexicon, the user's own wordnet and model too, by name."""
        found = resources_of(self.recorded, self.wordnet.lang) | self.wordnet.credits
        if "model" in self.resources:
            found["model"] = Resource("The builder's own model of relations")
        return {
            name: replace(resource, version=self.resources.get(name, resource.version))
            for name, resource in sorted(found.items())
        }

    @property
    def rights(self) -> str | None:
        """What those resources ask of a user of the lexicon, beyond credit."""
        return None if all(resource.commercial for resource in self.credits.values()) else _NON_COMMERCIAL

    @property
    def prefixes(self) -> dict[str, str]:
        """The namespace of each prefix that the Turtle uses."""
        return vocabulary.prefixes(self.base_iri, self.lang) | dict(self.namespaces)


# A lexicon to write: its entries in batches, and its description.
Entries = tuple[Iterable[pl.DataFrame], About]


def header(about: About) -> bytes:
    """The prefixes, which any piece of the Turtle needs before it."""
    lines = [f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in about.prefixes.items()]
    return "".join([*lines, "\n"]).encode()


def description(about: About, entries: int) -> bytes:
    """The lexicon, its corpus and its resources. `entries` counts the nominals, acronyms and words."""
    resources = {f"resource:{local_name(name)}": resource for name, resource in about.credits.items()}
    lexicon = {
        "dct:title": str(Literal(about.title, language="en")),
        **_detail_statements(about.details),
        "lime:language": f'"{about.lang}"',
        "lime:lexicalEntries": str(entries),
        "lime:linguisticCatalog": f"<{PREFIXES['lexinfo']}>",
        "void:uriSpace": str(Literal(about.base_iri)),
        "void:vocabulary": ", ".join(f"<{PREFIXES[prefix]}>" for prefix in _VOCABULARIES),
        **({"dct:conformsTo": f"{about.inventory}:scheme"} if about.inventory else {}),
        **({"dct:rights": str(Literal(rights, language="en"))} if (rights := about.rights) else {}),
        "prov:wasDerivedFrom": ", ".join([":corpus", *resources]),
    }
    sources = several(pl.col("sources").list.eval(literal(pl.element())))
    corpus: dict[str, Text] = {
        "rdfs:label": '"the corpus"@en',
        "frac:total": str(about.words),
        "dct:source": sources,
    }
    blocks = [
        block(":lexicon", "lime:Lexicon, void:Dataset", lexicon),
        block(":corpus", "dcmitype:Collection", corpus),
        *(block(subject, "prov:Entity", _resource(resource)) for subject, resource in resources.items()),
    ]
    row = pl.DataFrame({"sources": [list(about.sources)]}, schema={"sources": pl.List(pl.String)})
    return b"".join(rendered(row, text) for text in blocks)


def dataset(lexicons: Sequence[About], details: Mapping[str, str]) -> bytes:
    """The Turtle of the dataset that has these lexicons as its subsets."""
    statements = {
        "dct:title": str(Literal(" and ".join(dict.fromkeys(about.title for about in lexicons)))),
        **_detail_statements(details),
        "void:subset": ", ".join(f"<{about.prefixes['']}lexicon>" for about in lexicons),
    }
    text = block(f"<{lexicons[0].base_iri}dataset>", "void:Dataset", statements)
    return pl.select(text).item().encode() + b"\n"


def _detail_statements(details: Mapping[str, str]) -> dict[str, str]:
    """The user's details. A creator may be a name, or an address such as an ORCID."""
    predicates = {"title": "dct:title", "creator": "dct:creator", "licence": "dct:license"}
    return {
        predicates[name]: str(NamedNode(text) if name != "title" and is_address(text) else Literal(text))
        for name, text in details.items()
        if text
    }


def _resource(resource: Resource) -> dict[str, str]:
    texts = {"dct:title": resource.title, "owl:versionInfo": resource.version, "dct:rights": resource.rights}
    texts["rdfs:comment"] = resource.obligation if resource.asks or not resource.commercial else None
    said = {predicate: str(Literal(text)) for predicate, text in texts.items() if text}
    if resource.licence and is_address(resource.licence):
        said["dct:license"] = str(NamedNode(resource.licence))
    elif resource.licence:  # a user's wordnet may name its licence in words
        said["dct:rights"] = str(Literal(resource.licence))
    return said
