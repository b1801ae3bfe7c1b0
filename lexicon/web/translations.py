"""Where lexicons of several languages are served: an entry's translations, and the page that reviews them."""

from typing import Any, Literal

import polars as pl
from starlette.exceptions import HTTPException
from starlette.responses import Response

from lexicon.views.translations import column_for
from lexicon.web.rendering import PAGE, Visit, page
from lexicon.web.site import Site


def foreign_sites(site: Site) -> list[Site]:
    """The sites of other languages. It is an error if there are none."""
    if not (found := _foreign_sites(site)):
        raise HTTPException(404, "translations need a lexicon of another language: `lexicon serve DIR DIR2`")
    return found


def _foreign_sites(site: Site) -> list[Site]:
    collection = site.sites.collection()
    return [site.sites.all[collection.members.index(other)] for other in site.member.foreign]


def translations_of(visit: Visit, key: str) -> list[dict[str, Any]]:
    """A row for each other language, whether or not the entry has a translation in it."""
    entry = pl.DataFrame({"key": [key]})
    return [
        _paired(entry, visit.site, other, "left").row(0, named=True) for other in _foreign_sites(visit.site)
    ]


def _paired(entries: pl.DataFrame, site: Site, other: Site, how: Literal["left", "inner"]) -> pl.DataFrame:
    """The entries with their `translations` in another site, and that site's `root`, `lang` and `column`."""
    ours, theirs = site.member, other.member
    found = entries.join(ours.translations(theirs), on="key", how=how, maintain_order="left")
    facts = {"root": other.root, "lang": theirs.about.lang, "column": column_for(theirs.snapshot)}
    return found.with_columns(pl.lit(text).alias(name) for name, text in facts.items())


def review(visit: Visit) -> Response:
    """The entries that have a translation, the likeliest terms first."""
    catalogue, offset = visit.catalogue, visit.number("offset")
    entries = catalogue.rows(pl.col("sense") == 1).select("key", "phrase", "frequency").with_row_index()
    pairs = pl.concat(_paired(entries, visit.site, other, "inner") for other in foreign_sites(visit.site))
    rows = pairs.sort("index", maintain_order=True).slice(offset, PAGE).to_dicts()
    return visit.show("translations.html", rows=rows, total=len(pairs), offset=offset, size=PAGE)


ROUTES = [page("/translations", review, slow=True)]
