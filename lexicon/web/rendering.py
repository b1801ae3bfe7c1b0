"""Pages: the templates with their filters, and `page`, which makes a route of a function."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from lexicon.errors import counted
from lexicon.rdf.about import About
from lexicon.rdf.vocabulary import OURS, concepts, local_name
from lexicon.relations.inventories import inventory
from lexicon.views.catalogue import FACETS, Catalogue
from lexicon.web.roots import ROOT
from lexicon.web.site import Site, site_of

PAGE = 50  # rows of a listing
_COLOURS = 20  # as in style.css
_PAGES_KEPT = 1000
_LONGEST_TEXT = 200


@dataclass(frozen=True)
class Relation:
    """How pages name and colour a relation. `roles` says what each of its poles is."""

    code: str
    label: str
    definition: str
    roles: dict[str, str | None]
    colour: str

    @property
    def name(self) -> str:
        return f"{self.code}, {self.label}" if self.label else self.code


def link(path: str, name: str | None = None, /, **fields: object) -> str:
    """A URL of the site that the request came to.

    >>> link("/noun", "città", page=2, prep=None)
    '/noun/citt%C3%A0?page=2'
    """
    return ROOT.get() + address(path, name, **fields)


def address(path: str, name: str | None = None, /, **fields: object) -> str:
    """A URL from the server's root."""
    query = urlencode({field: value for field, value in fields.items() if value not in (None, "")})
    return path + (f"/{quote(local_name(name), safe='%')}" if name else "") + (f"?{query}" if query else "")


def marked(text: str, row: Mapping[str, Any]) -> tuple[str, str, str]:
    """An attestation before, in and after its nominal, which may be inflected or lack its accents."""
    text, words = " ".join(text.split()), re.findall(r"\w+", row["phrase"])
    stems = [re.escape(word[: max(len(word) - 2, 3)]) + r"\w*" for word in words or [row["phrase"]]]
    exact = r"\W+".join(map(re.escape, words)) + r"\b"
    for pattern in exact, rf"{stems[0]}(?:\W+\w+){{0,{max(len(words), 3)}}}?\W+{stems[-1]}":
        if found := re.search(rf"\b{pattern}", text, re.IGNORECASE):
            return text[: found.start()], found[0], text[found.end() :]
    return text, "", ""


@dataclass(frozen=True)
class Served:
    """One of the server's lexicons, and the path that its pages start with."""

    root: str
    about: About

    @cached_property
    def prefixes(self) -> dict[str, str]:
        return self.about.prefixes


def shortened(value: str, served: Sequence[Served]) -> tuple[str, str | None]:
    """An IRI as a prefixed name, and its page here if it has one. Other text stays as it is."""
    homes = [each for each in served if value.startswith(each.about.base_iri)]
    if not homes and not value.startswith("http"):
        return value, None
    known = [(len(iri), prefix) for prefix, iri in served[0].prefixes.items() if value.startswith(iri)]
    length, prefix = max(known, default=(0, None))
    name = value if prefix is None or length == len(value) else f"{prefix}:{value[length:]}"
    if not homes:
        return name, f"/{value.removeprefix(OURS)}" if value.startswith(OURS) else None
    path = quote(value.removeprefix(homes[0].about.base_iri), safe="/%:").lstrip("/")
    return name, f"{homes[0].root}/{path}"


def _phrase_type(notation: str) -> str:
    return found.label if (found := concepts("phrase").get(notation)) else notation


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=StrictUndefined,
)
_TEMPLATES.globals.update(link=link, address=address, marked=marked, shortened=shortened, zip=zip)
_TEMPLATES.filters.update(
    counted=counted, phrase_type=_phrase_type, number="{:,}".format, percent="{:.0%}".format
)


class _Relations(dict[str, Relation]):
    """The lexicon's relations in order. A neighbour may bring a code from another inventory."""

    def __init__(self, catalogue: Catalogue) -> None:
        name = catalogue.manifest.inventory
        known = inventory(name) if name else None
        texts = (known.labels, known.definitions, known.trajectors, known.landmarks) if known else ({},) * 4
        for place, code in enumerate(catalogue.manifest.relations):
            label, definition, trajector, landmark = (text.get(code) for text in texts)
            roles = {"trajector": trajector, "landmark": landmark}
            self[code] = Relation(code, label or "", definition or "", roles, f"r{place % _COLOURS}")

    def __missing__(self, code: str) -> Relation:
        return Relation(code, "", "", {}, "")


@dataclass(frozen=True)
class Visit:
    """A request for a page, with the lexicon as it is now."""

    request: Request
    catalogue: Catalogue

    @property
    def site(self) -> Site:
        return site_of(self.request)

    def field(self, name: str) -> str:
        """A part of the path or a field of the query string; empty if there is none."""
        return self.request.path_params.get(name) or self.request.query_params.get(name, "").strip()

    def text(self, name: str) -> str:
        """A field that a person has typed."""
        if len(text := self.field(name)) > _LONGEST_TEXT:
            raise HTTPException(400, f"the text is too long: the limit is {_LONGEST_TEXT} characters")
        return text

    def number(self, name: str) -> int:
        """A field that counts from 0."""
        if not re.fullmatch("[0-9]{0,9}", self.field(name)):
            raise HTTPException(400, f"`{name}` takes a whole number")
        return int(self.field(name) or 0)

    def facets(self) -> dict[str, str]:
        """The fields that narrow a listing."""
        return {name: self.field(name) for name in ("noun", "place", *FACETS) if self.field(name)}

    def show(self, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
        """The template as a page. With `?bare` it is only the `part` block, for another page to load."""
        sites = self.site.sites
        members = sites.collection().members
        served = [Served(site.root, member.about) for site, member in zip(sites.all, members, strict=True)]
        common = {
            "catalogue": self.catalogue,
            "about": members[sites.all.index(self.site)].about,
            "served": served,
            "lang": self.catalogue.lang,
            "relations": _Relations(self.catalogue),
            "edit": self.site.access.edit,
            "slip": self.catalogue.snapshot.slip,
            "bare": "bare" in self.request.query_params,
        }
        return rendered(self.request, template, status, **common, **values)


def rendered(request: Request, template: str, status: int, /, **values: Any) -> HTMLResponse:
    """A template as a response. It needs no lexicon, so it can report one that is damaged."""
    target = b"?".join(filter(None, [request.scope["raw_path"], request.scope["query_string"]]))
    defaults = {"served": (), "edit": False, "bare": False, "slip": None}
    common = {"request": request, "here": link(target.decode("latin-1")), **defaults}
    text = _TEMPLATES.get_template(template).render(common | values)
    return HTMLResponse(text, status, {"Vary": "Accept"})


View = Callable[[Visit], Response]


def page(path: str, view: View, *, slow: bool = False) -> Route:
    """A route for a view. One that is `slow`, past a few milliseconds, runs in a thread and is remembered."""

    async def endpoint(request: Request) -> Response:
        site = site_of(request)
        if not slow:
            return await site.read(lambda catalogue: view(Visit(request, catalogue)))
        url = request.scope["path"], request.scope["query_string"]
        kept = await site.read(lambda _: site.pages)
        if (response := kept.get(url)) is None:
            response = await site.read(lambda catalogue: view(Visit(request, catalogue)), slow=True)
            if len(kept) >= _PAGES_KEPT:
                del kept[next(iter(kept))]
            kept[url] = response
        return Response(response.body, response.status_code, response.headers)

    return Route(path, endpoint)


def editors_page(path: str, view: View) -> Route:
    """A route for a view that only those who may decide can see. It is made anew for each of them."""

    async def endpoint(request: Request) -> Response:
        (site := site_of(request)).access.require(request)
        return await site.read(lambda catalogue: view(Visit(request, catalogue)), slow=True)

    return Route(path, endpoint)
