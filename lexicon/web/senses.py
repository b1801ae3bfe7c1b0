"""The page of a word's induced senses: the graph in 3D, and each sense's lines beside it."""

import polars as pl
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from lexicon.errors import InputError
from lexicon.views.concordance import SORTS
from lexicon.views.plot_pages import plotly_script
from lexicon.views.senses import Senses, can_cluster
from lexicon.web.rendering import Visit, page

_LINES_PER_SENSE, _NOMINALS_PER_SENSE = 6, 8
_LINES_PER_PAGE = 100
_MOST_PARTS = 40  # subcorpora or years in a plot of shares


def _senses(visit: Visit) -> Senses:
    """A word that is also a verb, as potere is, is here the noun."""
    snapshot, lemma = visit.catalogue.snapshot, visit.field("lemma")
    try:
        return Senses(snapshot, lemma, pos="NOUN" if can_cluster(snapshot, lemma) else None)
    except InputError as error:
        raise HTTPException(404, str(error)) from None


def senses(visit: Visit) -> Response:
    from lexicon.views.sense_plots import figure, sense_colours

    found = _senses(visit)
    if visit.field("format") == "json":
        return JSONResponse(found.table.to_dicts())
    parts = {by: found.occurrences[by].drop_nulls().n_unique() for by in ("subcorpus", "year")}
    comparable = [by for by, count in parts.items() if 1 < count <= _MOST_PARTS]
    return visit.show(
        "senses.html",
        found=found,
        figure=figure(found.lemma, found.table, found.graph()),
        colours=sense_colours(found.table),
        lines=found.lines(each=_LINES_PER_SENSE),
        nominals=found.nominals().group_by("sense", maintain_order=True).head(_NOMINALS_PER_SENSE),
        shares={by: found.shares(by).partition_by(by) for by in comparable},
    )


def lines(visit: Visit) -> Response:
    found, number, sort = _senses(visit), visit.number("sense"), visit.field("sort") or SORTS[0]
    if not 1 <= number <= len(found.table):
        raise HTTPException(404, f"{found.lemma!r} has no sense {number}")
    return visit.show(
        "sense-lines.html",
        found=found,
        sense=found.table.row(number - 1, named=True),
        lines=found.lines(sort=sort).filter(pl.col("sense") == number),
        sort=sort,
        offset=visit.number("offset"),
        size=_LINES_PER_PAGE,
    )


def plotly(request: Request) -> Response:
    """Plotly's script."""
    return FileResponse(plotly_script(), media_type="text/javascript")


ROUTES = [
    page("/senses/{lemma:path}", senses, slow=True),
    page("/lines/{lemma:path}", lines, slow=True),
    Route("/plotly.js", plotly),
]
