"""The review queue, and the lists of what has been decided. They work only with `--edit`."""

import re
import secrets
from collections.abc import Mapping
from typing import Any

import polars as pl
from starlette.exceptions import HTTPException
from starlette.responses import Response

from lexicon.building.folder import digest
from lexicon.views.decisions import latest_decisions
from lexicon.web.access import cookie, set_cookie
from lexicon.web.rendering import PAGE, Visit, editors_page

_CARDS = 20
_MARK_LENGTH = 8


def queue(visit: Visit) -> Response:
    catalogue, facets, skipped = visit.catalogue, visit.facets(), _skipped(visit)
    reservations = visit.site.reservations
    reviewer = cookie(visit.request, "reviewer") or secrets.token_hex(8)
    with reservations.lock:
        held = reservations.held_by_others(reviewer)
        rows = catalogue.review_queue(_CARDS + len(skipped), 0, held, **facets).rows
        is_new = [_mark(row) not in skipped for row in rows.select("key", "relation").to_dicts()]
        rows = rows.filter(pl.Series(is_new, dtype=pl.Boolean)).head(_CARDS)
        # A change can merge an entry's senses, so the page ends before a second card of one entry.
        rows = rows.filter(rows["key"].is_first_distinct().cum_min())
        reservations.reserve(reviewer, rows["key"])
    cards = [_card(visit, row["key"], row["relation"]) for row in rows.select("key", "relation").to_dicts()]
    name = visit.site.access.name(visit.request)
    values = {"skipped": "".join(skipped), "facets": facets, "held": len(held), "name": name}
    response = visit.show("review.html", cards=cards, **values, **_progress(visit))
    set_cookie(visit.request, response, "reviewer", reviewer)
    return response


def card(visit: Visit) -> Response:
    """One card as it is now, to draw again after a decision."""
    return visit.show(
        "card.html", card=_card(visit, visit.field("key"), visit.field("sense")), **_progress(visit)
    )


def _card(visit: Visit, key: str, relation: str) -> dict[str, Any]:
    """A card has no `sense` if the entry no longer has that one. It then shows what became of the entry."""
    catalogue = visit.catalogue
    is_rejected = (senses := catalogue.entry(key)).is_empty()
    senses = catalogue.rejected_entry(key) if is_rejected else senses
    if senses.is_empty():
        raise HTTPException(404, f"this lexicon has no entry {key!r}")
    meant = senses.filter(relation=relation) if len(senses) > 1 else senses
    return {
        "row": (meant if len(meant) else senses).row(0, named=True),
        "sense": catalogue.articles(meant)[0].senses[0] if len(meant) else None,
        "several": len(senses) > 1,
        "is_rejected": is_rejected or meant.is_empty(),
        "history": catalogue.history(senses),
        "mark": _mark({"key": key, "relation": relation}),
    }


def _progress(visit: Visit) -> dict[str, int]:
    catalogue = visit.catalogue
    counts = {"reviewed": catalogue.reviewed(0).total, "rejected": catalogue.rejected(limit=0).total}
    return counts | {"left": catalogue.count_unreviewed(**visit.facets())}


def _mark(sense: Mapping[str, Any]) -> str:
    """A short name for a card. Each decision reorders the queue, so no offset can say what was skipped."""
    return digest(f"{sense['key']} {sense['relation']}".encode())[:_MARK_LENGTH]


def _skipped(visit: Visit) -> dict[str, None]:
    """The marks of the cards that the user has passed over, in order."""
    marks = re.findall(f"[0-9a-f]{{{_MARK_LENGTH}}}", visit.field("skipped"))
    if "".join(marks) != visit.field("skipped"):
        raise HTTPException(400, "`skipped` is not as the link Next wrote it: start again from /review")
    return dict.fromkeys(marks)


def reviewed(visit: Visit) -> Response:
    offset = visit.number("offset")
    return visit.show("reviewed.html", found=visit.catalogue.reviewed(PAGE, offset), offset=offset, size=PAGE)


def rejected(visit: Visit) -> Response:
    text, offset = visit.text("q"), visit.number("offset")
    found = visit.catalogue.rejected(text, PAGE, offset)
    histories = [visit.catalogue.history(visit.catalogue.rejected_entry(key)) for key in found.rows["key"]]
    paging = {"offset": offset, "size": PAGE}
    return visit.show("rejections.html", found=found, histories=histories, text=text, **paging)


def decisions(visit: Visit) -> Response:
    snapshot, offset = visit.catalogue.snapshot, visit.number("offset")
    found = latest_decisions(snapshot, PAGE, offset)
    return visit.show("decisions.html", decisions=found, total=snapshot.mark.number, offset=offset, size=PAGE)


def history(visit: Visit) -> Response:
    """The decisions on an entry or on a noun."""
    return visit.show("history.html", decisions=visit.catalogue.decisions_on(visit.text("of")))


ROUTES = [
    editors_page("/review", queue),
    editors_page("/card", card),
    editors_page("/reviewed", reviewed),
    editors_page("/rejected", rejected),
    editors_page("/decisions", decisions),
    editors_page("/history", history),
]
