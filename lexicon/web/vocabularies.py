"""Our ontology, shapes, inventories and schemes, at the paths that their IRIs have: as pages, and as RDF."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from pyoxigraph import Literal, NamedNode, RdfFormat, parse, serialize
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from lexicon.rdf.vocabulary import OURS, SCHEMES
from lexicon.relations.inventories import inventory_files
from lexicon.resources.cache import shipped
from lexicon.web.negotiation import GRAPHS, HTML, page_or_graph
from lexicon.web.rendering import Visit, page
from lexicon.web.site import site_of

_NAMES, _TEXTS = ("label", "prefLabel"), ("comment", "definition")


@dataclass
class Term:
    """A term of a vocabulary, as a page shows it. `facts` has each other property with its value."""

    iri: str
    label: str = ""
    text: str = ""
    facts: list[tuple[str, str]] = field(default_factory=list)


@cache
def _files() -> dict[str, Path]:
    """Each vocabulary's file, by the end of its IRI."""
    folder = shipped("ontology")
    return {
        **{name: folder / f"{name}.ttl" for name in ("ontology", "shapes", "readings")},
        **{name: folder / "schemes" / f"{name}.ttl" for name in SCHEMES.values()},
        **{f"inventories/{name}": file for name, file in inventory_files().items()},
    }


@cache
def _terms(name: str) -> list[Term]:
    terms: dict[str, Term] = {}
    for subject, predicate, value, _ in parse(path=_files()[name]):
        if isinstance(subject, NamedNode) and isinstance(value, NamedNode | Literal):
            term = terms.setdefault(subject.value, Term(subject.value))
            local, is_english = predicate.value.rpartition("#")[2], getattr(value, "language", "") == "en"
            if is_english and local in _NAMES:
                term.label = value.value
            elif is_english and local in _TEXTS:
                term.text = value.value
            else:
                term.facts.append((predicate.value, value.value))
    return list(terms.values())


async def vocabulary(request: Request) -> Response:
    """The vocabulary that the path names."""
    if (name := request.scope["path"][1:]) not in _files():
        raise HTTPException(404, "there is no such inventory: /inventories lists them")
    if (kind := page_or_graph(request)) == HTML:
        values = {"name": name, "iri": OURS + name, "terms": _terms(name)}
        return await site_of(request).read(
            lambda found: Visit(request, found).show("vocabulary.html", **values)
        )
    file = _files()[name]
    body = (
        file.read_bytes()
        if kind == GRAPHS["ttl"]
        else serialize(parse(path=file), format=RdfFormat.from_media_type(kind))
    )
    return Response(body, media_type=kind, headers={"Vary": "Accept"})


def index(visit: Visit) -> Response:
    return visit.show("vocabularies.html", firsts={name: _terms(name)[0] for name in _files()})


ROUTES = [
    page("/inventories", index),
    Route("/inventories/{name}", vocabulary),
    *(Route(f"/{name}", vocabulary) for name in _files() if "/" not in name),
]
