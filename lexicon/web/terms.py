"""The page of a lexicon's terms."""

from starlette.responses import Response

from lexicon.errors import InputError
from lexicon.views.catalogue import Catalogue, Listing
from lexicon.views.examples import best_examples
from lexicon.views.terms import require_termhood, with_variants
from lexicon.web.rendering import PAGE, Visit, page


def page_of_terms(catalogue: Catalogue, limit: int, offset: int) -> Listing:
    """Some of the terms, each with its `example`, `variants` and `acronyms`.

    Raises:
        InputError: The lexicon has no termhood.
    """
    require_termhood(catalogue)
    rows, total = catalogue.terms(limit, offset)
    examples = best_examples(catalogue.snapshot, rows["key"]).select("key", "example")
    rows = with_variants(catalogue, rows).drop("variant_forms")
    return Listing(rows.join(examples, on="key", how="left", maintain_order="left"), total)


def terms(visit: Visit) -> Response:
    offset = visit.number("offset")
    try:
        found, error = page_of_terms(visit.catalogue, PAGE, offset), None
    except InputError as unranked:
        found, error = None, str(unranked)
    catalogue, keys = visit.catalogue, found.rows["key"] if found and visit.site.access.edit else ()
    versions = {key: catalogue.version(catalogue.entry(key)) for key in keys}
    return visit.show("terms.html", found=found, versions=versions, error=error, offset=offset, size=PAGE)


ROUTES = [page("/terms", terms, slow=True)]
