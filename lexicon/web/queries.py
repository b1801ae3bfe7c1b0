"""`/query`: the SPARQL page, with the stock queries and downloads."""

import asyncio
import re
import time
from collections.abc import Sequence
from functools import partial
from typing import Any

from pyoxigraph import Literal
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from lexicon.errors import QueryError
from lexicon.rdf.bindings import bind
from lexicon.rdf.outline import Outline
from lexicon.rdf.sparql import Result
from lexicon.rdf.stock import StockQuery, parameters, stock_queries
from lexicon.text.tables import table_bytes
from lexicon.views.catalogue import Catalogue
from lexicon.views.choices import query_examples
from lexicon.web.negotiation import GRAPHS, SOLUTIONS, form
from lexicon.web.pool import Reply
from lexicon.web.rendering import Visit
from lexicon.web.results import table
from lexicon.web.site import Site, site_of
from lexicon.web.worker import ROWS

_SHOWN = 500
# The endpoint's CSV and TSV must follow the standard. These keep a leading = from becoming a formula.
_SHEETS = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": SOLUTIONS["csv"],
    "tsv": SOLUTIONS["tsv"],
}
_FIRST_QUERY = """SELECT ?phrase ?relation ?frequency WHERE {
  ?entry frac:frequency/rdf:value ?frequency ;
         rdfs:label ?phrase ;
         ontolex:sense/nl:relation/skos:notation ?relation .
}
LIMIT 25"""


async def query_page(request: Request) -> Response:
    """Run the `query`, or the `stock` query with its variables, and show the result or `download` it."""
    site = site_of(request)
    fields = form(await request.body() if request.method == "POST" else request.scope["query_string"])
    text = fields.get("query", "").replace("\r\n", "\n")
    stock = _stock(fields["stock"]) if "stock" in fields else None
    typed = {found.name: fields.get(found.name, "").strip() for found in stock.variables} if stock else {}
    # The text in the editor has the variables that the page last showed, unless the user has edited it.
    values = {name: value for name, value in typed.items() if value not in ("", fields.get(f"was_{name}"))}
    shown: dict[str, Any] = {"table": None, "error": None}
    status, started, is_fresh = 200, time.monotonic(), not text
    try:
        if stock:
            text = await site.read(partial(_bound, site, text or stock.text, values), slow=True)
        if text and "download" in fields:
            return await _download(request, text, fields["download"], stock.name if stock else "results")
        if text:
            shown["table"] = table(await site.query(request, text, (ROWS, ROWS), rows=_SHOWN))
        if stock and is_fresh and not values and not shown["table"].total:
            # The file's examples are Italian, and from everyday text.
            examples = await site.read(query_examples, slow=True)
            values = {name: examples[name] for name in typed if name in examples}
            text = await site.read(partial(_bound, site, stock.text, values), slow=True)
            shown["table"] = table(await site.query(request, text, (ROWS, ROWS), rows=_SHOWN))
    except HTTPException as error:
        status, shown["error"] = error.status_code, str(error.detail)
    except QueryError as error:
        status, shown["error"] = 400, str(error)
    shown["place"] = _place(shown["error"] or "", text)
    text = text or (stock.text if stock else _FIRST_QUERY)
    if stock and status == 200:
        values = {found.name: found.example for found in parameters(Outline(text))} | values
    shown.update(
        seconds=time.monotonic() - started, stock=stock, values=typed | values, stocks=stock_queries()
    )
    return await site.read(
        lambda catalogue: Visit(request, catalogue).show("query.html", status, text=text, **shown)
    )


def _bound(site: Site, query: str, values: dict[str, str], catalogue: Catalogue) -> str:
    """The query with its variables filled. As in the command, a `phrase` may be in any form and language."""
    langs = dict.fromkeys(member.about.lang for member in site.sites.collection().members)

    def labels(texts: Sequence[str]) -> list[Literal]:
        is_known = catalogue.has_noun(texts[-1]) or len(catalogue.senses_of(texts[0]))
        tags = [*langs] if is_known else [*langs, None]
        return [Literal(text, language=lang) for text in dict.fromkeys(texts) for lang in tags]

    if "phrase" in values:
        values = {**values, "phrase": catalogue.canonical_form(values["phrase"])}
    return bind(query, values, site.member.about.prefixes, labels)


def _stock(name: str) -> StockQuery:
    for found in stock_queries():
        if found.name == name:
            return found
    raise HTTPException(404, f"there is no stock query {name!r}")


def _place(reason: str, text: str) -> dict[str, Any] | None:
    """The line that an error names, cut at its column."""
    if not (found := re.search(r"at line (\d+), column (\d+)", reason)):
        return None
    line, column = max(int(found[1]), 1), int(found[2])
    content = [*text.split("\n"), ""][line - 1]
    return {"line": line, "before": content[: column - 1], "after": content[column - 1 :]}


async def _download(request: Request, text: str, suffix: str, name: str) -> Response:
    site = site_of(request)
    if suffix in _SHEETS:
        reply = await site.query(request, text, (ROWS, ROWS))
        body, kind = await asyncio.to_thread(_sheet, reply, suffix), _SHEETS[suffix]
    else:
        reply = await site.query(request, text, (SOLUTIONS.get(suffix), GRAPHS.get(suffix)))
        body, kind = reply.body, reply.type
    headers = {"Content-Disposition": f'attachment; filename="{name}.{suffix}"'}
    return Response(body, media_type=kind, headers=headers)


def _sheet(reply: Reply, suffix: str) -> bytes:
    found = table(reply)
    return table_bytes(Result(found.columns, iter(found.rows)).to_polars(), suffix)


ROUTES = [Route("/query", query_page, methods=["GET", "POST"])]
