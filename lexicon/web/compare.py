"""The page that compares subcorpora or years."""

from collections.abc import Sequence

from starlette.responses import Response

from lexicon.errors import InputError
from lexicon.views.catalogue import Catalogue
from lexicon.views.comparison.cells import MEASURES
from lexicon.views.comparison.comparison import Comparison, Question, comparison
from lexicon.views.comparison.tokens import LABELS, PARTITIONS
from lexicon.web.rendering import Visit, page

_CHOICES = {"by": PARTITIONS, "label": LABELS, "measure": tuple(MEASURES)}


def comparison_of(
    catalogue: Catalogue, by: str, label: str, where: Sequence[str], measure: str
) -> Comparison:
    """A comparison, whose filters may be joined by semicolons."""
    filters = [each for text in where for each in text.split(";") if each.strip()]
    return comparison(catalogue.snapshot, Question(by, label, filters, measure))


def compare(visit: Visit) -> Response:
    asked = {name: visit.field(name) or choices[0] for name, choices in _CHOICES.items()}
    where = visit.text("where")
    try:
        found, error = comparison_of(visit.catalogue, where=[where], **asked), None
    except InputError as refusal:
        found, error = None, str(refusal)
    return visit.show("compare.html", choices=_CHOICES, asked=asked, where=where, found=found, error=error)


ROUTES = [page("/compare", compare, slow=True)]
