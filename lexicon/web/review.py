"""The review queue, and the forms that correct an entry. They work only with `--edit`."""

import re
from collections.abc import Mapping
from typing import Any

import polars as pl
from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from lexicon.building.folder import digest
from lexicon.corrections.sheet import COLUMNS, READING
from lexicon.web.negotiation import form
from lexicon.web.rendering import Visit, link, page
from lexicon.web.site import site_of

_CARDS = 20
_MARK_LENGTH = 8


def queue(visit: Visit) -> Response:
    if not visit.site.edit:
        raise HTTPException(403, "to review entries, start `lexicon serve` with --edit")
    catalogue, facets, skipped = visit.catalogue, visit.facets(), _skipped(visit)
    found = catalogue.review_queue(_CARDS + len(skipped), 0, **facets)
    if key := visit.field("key"):  # one card, to draw again after a change
        rows = catalogue.entry(key).filter(relation=visit.field("sense"))
    else:  # a change can merge an entry's senses, so the page ends before a second card of one entry
        is_new = [_mark(row) not in skipped for row in found.rows.select("key", "relation").to_dicts()]
        rows = found.rows.filter(pl.Series(is_new, dtype=pl.Boolean)).head(_CARDS)
        rows = rows.filter(rows["key"].is_first_distinct().cum_min())
    cards = [sense for article in catalogue.articles(rows) for sense in article.senses]
    several = {key for key in rows["key"] if len(catalogue.entry(key)) > 1}
    reviewed = catalogue.listing(0, source="corrected").total
    values = {"total": found.total, "reviewed": reviewed, "skipped": "".join(skipped), "facets": facets}
    marks = [_mark(card.row) for card in cards]
    return visit.show("review.html", cards=cards, marks=marks, several=several, **values)


def _mark(sense: Mapping[str, Any]) -> str:
    """A short name for a card. Each decision reorders the queue, so no offset can say what was skipped."""
    return digest(f"{sense['key']} {sense['relation']}".encode())[:_MARK_LENGTH]


def _skipped(visit: Visit) -> dict[str, None]:
    """The marks of the cards that the user has passed over, in order."""
    marks = re.findall(f"[0-9a-f]{{{_MARK_LENGTH}}}", visit.field("skipped"))
    if "".join(marks) != visit.field("skipped"):
        raise HTTPException(400, "`skipped` is not as the link Next wrote it: start again from /review")
    return dict.fromkeys(marks)


async def correct(request: Request) -> Response:
    """Write the form's correction, and go back to the page that it was on."""
    site, fields = site_of(request), form(await request.body())
    key, action, back = fields.get("phrase", ""), fields.get("action", "change"), fields.get("back")
    values = {name: fields[name] for name in COLUMNS[2:] if name in fields}
    if action != "reject" and "relation" not in values:
        # The user vouches for what the page shows, whatever a build has made of the entry since.
        values = {name: fields.get(f"shown_{name}", "") for name in READING} | values
    await site.correct(key, action, values)
    warming = BackgroundTask(site.warm)
    if "bare" in request.query_params:
        return Response(status_code=204, background=warming)
    if action == "add":
        key = await site.read(lambda catalogue: catalogue.senses_of(key)["key"][0], slow=True)
    listing = "/terms" if fields.get("page") == "terms" else "/review"
    return RedirectResponse(
        link("/entry", key) if back is None else f"{listing}?{back}", 303, background=warming
    )


ROUTES = [page("/review", queue, slow=True), Route("/corrections", correct, methods=["POST"])]
