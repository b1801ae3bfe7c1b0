"""The page where a text is pasted, and its nominals are marked."""

import polars as pl
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from lexicon.views.catalogue import Catalogue
from lexicon.views.marked_text import marked_pieces
from lexicon.web.negotiation import form
from lexicon.web.rendering import Visit
from lexicon.web.site import site_of

_LONGEST_PASTED = 100_000


async def annotate(request: Request) -> Response:
    site, text = site_of(request), form(await request.body()).get("text", "").replace("\r\n", "\n")
    if len(text) > _LONGEST_PASTED:
        raise HTTPException(400, f"the text is too long: the limit is {_LONGEST_PASTED:,} characters")

    def show(catalogue: Catalogue) -> Response:
        found = site.lexicon.annotate(text)
        known = catalogue.rows(pl.col("key").is_in(found["key"].implode()))["key"]
        return Visit(request, catalogue).show(
            "annotate.html",
            text=text,
            longest=_LONGEST_PASTED,
            pieces=marked_pieces(text, found),
            found=found,
            known=set(known),
        )

    return await site.read(show, slow=True)


ROUTES = [Route("/annotate", annotate, methods=["GET", "POST"])]
