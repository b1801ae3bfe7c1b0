"""The path of each IRI under the lexicon's base resolves: to a page, or by Accept to RDF."""

import re
from functools import partial
from urllib.parse import quote, unquote, urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from lexicon.rdf.vocabulary import FOLDERS, local_name
from lexicon.views.catalogue import Catalogue
from lexicon.web import pages
from lexicon.web.negotiation import HTML, page_or_graph
from lexicon.web.rendering import Visit, address, link
from lexicon.web.results import Table, table
from lexicon.web.site import Site, site_of
from lexicon.web.worker import ROWS

# A thing, with the parts that say nothing on their own: an entry's form, senses, components and counts.
_DESCRIPTION = """CONSTRUCT {{ ?s ?p ?o }} WHERE {{
  <{iri}> (ontolex:canonicalForm|ontolex:sense|decomp:constituent|frac:frequency|frac:attestation)* ?s .
  ?s ?p ?o
}}"""
_OUTWARD = "SELECT ?property ?value WHERE {{ <{iri}> ?property ?value }} ORDER BY (?property = lime:entry)"
_INWARD = "SELECT ?subject ?property WHERE {{ ?subject ?property <{iri}> }}"
_SHOWN = 100


def _name(path: str) -> str:
    """A URL's path as the end of an IRI, which spells letters as themselves and encodes most signs."""
    parts = re.split(r"((?:%[0-7][0-9A-Fa-f])+|[/.:-])", path)
    return "".join(
        part.upper() if place % 2 else local_name(unquote(part)) for place, part in enumerate(parts)
    )


def _is_ours(name: str) -> bool:
    return name in ("lexicon", "corpus", "dataset") or ("/" in name and name.partition("/")[0] in FOLDERS)


async def resolve(request: Request) -> Response:
    """The thing that the path names."""
    site, path = site_of(request), request.scope["raw_path"].decode(errors="replace")
    kind, key = page_or_graph(request), request.path_params.get("key")
    is_alone = len(site.sites.all) == 1
    if key and not is_alone and (elsewhere := await _address_elsewhere(site, key)):
        return RedirectResponse(f"{elsewhere}?{request.url.query}".removesuffix("?"), 303)
    if key and kind == HTML:
        return await site.read(lambda catalogue: pages.entry(Visit(request, catalogue)), slow=not is_alone)

    member = await site.read(lambda _: site.member)
    base = member.about.base_iri
    name = f"entry/{local_name(member.new_keys.get(key, key))}" if key else _name(path[1:])
    if not _is_ours(name):
        # The IRI with only its host changed, as behind a proxy.
        rest = path.removeprefix(quote(urlsplit(base).path, safe="/%"))
        if rest != path and (not rest or _is_ours(rest)):
            return RedirectResponse(link(f"/{rest}?{request.url.query}").removesuffix("?"), 303)
        raise HTTPException(404, "there is no such page")
    folder, _, rest = name.rpartition("/")
    iri = member.about.namespaces[folder] + rest if folder in member.about.namespaces else base + name
    if kind == HTML and name == "lexicon" and "triples" not in request.query_params:
        return await site.read(lambda catalogue: Visit(request, catalogue).show("sources.html"))
    if kind == HTML:
        return await _properties(request, iri)
    if b"true" not in (await site.query(request, f"ASK {{ <{iri}> ?p ?o }}", (ROWS, None))).body:
        raise HTTPException(404, f"this lexicon says nothing of {iri}")
    reply = await site.query(request, _DESCRIPTION.format(iri=iri), (None, kind))
    return Response(reply.body, media_type=kind, headers={"Vary": "Accept"})


async def _address_elsewhere(site: Site, key: str) -> str | None:
    """The page of an entry that this lexicon lacks, and that another with the same base has."""

    def has_entry(key: str, catalogue: Catalogue) -> bool:
        return len(catalogue.entry(key)) + len(catalogue.rejected_entry(key)) > 0

    for other in [site, *site.sites.all]:
        own = key.removesuffix(f"@{other.member.about.name}")
        has_same_base = other.member.about.base_iri == site.member.about.base_iri
        if has_same_base and await other.read(partial(has_entry, own)):
            return None if (other, own) == (site, key) else address(f"{other.root}/entry", own)
    return None


async def _properties(request: Request, iri: str) -> Response:
    """The page of any IRI: the triples about it, and those that mention it."""
    site, found = site_of(request), list[Table]()
    names = ("offset", "mentions")
    offsets = await site.read(
        lambda catalogue: {name: Visit(request, catalogue).number(name) for name in names}
    )
    for query, offset in zip((_OUTWARD, _INWARD), offsets.values(), strict=True):
        rest = f"{query.format(iri=iri)} OFFSET {offset}"
        found.append(table(await site.query(request, rest, (ROWS, None), rows=_SHOWN)))
    if not found[0].rows and not offsets["offset"]:
        raise HTTPException(404, f"this lexicon says nothing of {iri}")

    def show(catalogue: Catalogue) -> Response:
        paging = {"path": request.scope["raw_path"].decode("latin-1"), "offsets": offsets, "size": _SHOWN}
        return Visit(request, catalogue).show(
            "thing.html", iri=iri, outward=found[0], inward=found[1], **paging
        )

    return await site.read(show)


ROUTES = [Route("/entry/{key:path}", resolve), Route("/{path:path}", resolve)]
