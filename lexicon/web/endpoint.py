"""`/sparql`: the query side of the SPARQL 1.1 Protocol."""

from pyoxigraph import Literal
from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from lexicon.rdf.vocabulary import graph_name
from lexicon.web.negotiation import FORM, GRAPHS, HTML, SOLUTIONS, best, content_type, decoded, form
from lexicon.web.rendering import link
from lexicon.web.site import site_of

_QUERY = "application/sparql-query"
_READ_ONLY = "a lexicon is read-only: updates are refused"
_FORMATS = (
    "SPARQL_Results_JSON SPARQL_Results_XML SPARQL_Results_CSV SPARQL_Results_TSV "
    "Turtle N-Triples JSON-LD RDF_XML"
)
_DESCRIPTION = """
PREFIX sd: <http://www.w3.org/ns/sparql-service-description#>
PREFIX formats: <http://www.w3.org/ns/formats/>
CONSTRUCT {{
  ?service a sd:Service ; sd:endpoint ?service ; sd:supportedLanguage sd:SPARQL11Query ;
    sd:resultFormat {formats} ;
    sd:defaultDataset [ a sd:Dataset ; sd:defaultGraph :lexicon ] .
  :lexicon a sd:Graph, void:Dataset ; dct:title ?title ; void:uriSpace ?base ; void:sparqlEndpoint ?service .
}} WHERE {{ :lexicon dct:title ?title ; void:uriSpace ?base BIND (IRI({service}) AS ?service) }}
"""


async def sparql(request: Request) -> Response:
    """Answer a query, or with none, describe the service."""
    fields, accept = await _fields(request), request.headers.get("accept")
    if "update" in fields:
        raise HTTPException(403, _READ_ONLY)
    queries = fields.getlist("query")
    if not fields and request.method != "POST":
        if best(accept, [*GRAPHS.values(), HTML]) == HTML:
            return RedirectResponse(link("/query"), 303)
        formats = ", ".join(f"formats:{name}" for name in _FORMATS.split())
        queries = [_DESCRIPTION.format(formats=formats, service=Literal(str(request.url)))]
    if len(queries) != 1:
        raise HTTPException(400, f"a request must have one `query`, and this has {len(queries)}")
    dataset = _graphs(fields, "default-graph-uri"), _graphs(fields, "named-graph-uri")
    types = best(accept, list(SOLUTIONS.values())), best(accept, list(GRAPHS.values()))
    site = site_of(request)
    reply = await site.query(request, queries[0], types, dataset=dataset if any(dataset) else None)
    return Response(reply.body, media_type=reply.type, headers={"Vary": "Accept"})


def _graphs(fields: ImmutableMultiDict[str, str], parameter: str) -> list[str]:
    return [graph_name(iri).value for iri in fields.getlist(parameter) if iri]


async def _fields(request: Request) -> ImmutableMultiDict[str, str]:
    fields = form(request.scope["query_string"]).multi_items()
    if request.method == "POST":
        kind = content_type(request.headers.get("content-type"))
        if kind == FORM:
            fields += form(await request.body()).multi_items()
        elif kind == _QUERY:
            fields.append(("query", decoded(await request.body())))
        elif kind == "application/sparql-update":
            raise HTTPException(403, _READ_ONLY)
        else:
            raise HTTPException(415, f"the Content-Type of a POST must be {_QUERY} or {FORM}")
    return ImmutableMultiDict(fields)


async def _other_method(request: Request) -> Response:
    reason = f"the endpoint is read-only, and takes GET or POST, not {request.method}"
    raise HTTPException(405, reason, {"Allow": "GET, HEAD, POST"})


ROUTES = [
    Route("/sparql", sparql, methods=["GET", "POST"]),
    Route("/sparql", _other_method, methods=["PUT", "PATCH", "DELETE"]),
]
