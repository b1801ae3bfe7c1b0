"""Our SPARQL function, `nl:neighbour`. It loads nothing until a query calls it, so no build pays for it."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode

from lexicon.errors import LexiconError
from lexicon.rdf import vocabulary

if TYPE_CHECKING:
    from lexicon.views.snapshot import Snapshot

Term = NamedNode | Literal

# A rank is found by the first of these searches that reaches it.
_SEARCHES = (20, 200, 1000)


def sparql_functions(snapshot: Callable[[], Snapshot]) -> dict[NamedNode, Callable[..., Term | None]]:
    """The `custom_functions` for one query on a lexicon's store. `snapshot` is called at most once."""
    opened = cache(snapshot)

    @cache
    def prefix() -> str:
        base_iri = opened().manifest.settings.base_iri or vocabulary.DEFAULT_BASE_IRI
        return vocabulary.prefixes(base_iri)["entry"]

    @lru_cache(maxsize=4096)
    def labelled(nominal: Term, k: int) -> list[dict[str, Any]]:
        from lexicon.similarity.search import MEASURE
        from lexicon.views.neighbours import headed_nominal, neighbourhood

        around, lang = neighbourhood(opened(), MEASURE), opened().manifest.settings.lang
        if isinstance(nominal, Literal):
            found: dict[str, Any] | None = around.entry(nominal.value) or headed_nominal(nominal.value, lang)
        else:
            found = around.entry(unquote(nominal.value.removeprefix(prefix())))
        return around.around(found, k).voters.to_dicts() if found else []

    def neighbour(nominal: Any, rank: Any, column: Any = None) -> Term | None:
        if not (isinstance(nominal, Term) and rank.value.isdecimal() and (place := int(rank.value))):
            return None
        if place > _SEARCHES[-1]:
            warnings.warn(f"nl:neighbour gives the nearest {_SEARCHES[-1]:,} at most", stacklevel=1)
            return None
        try:
            rows = labelled(nominal, next(k for k in _SEARCHES if k >= place))[place - 1 : place]
        except LexiconError as error:  # Oxigraph would drop it in silence
            warnings.warn(f"nl:neighbour: {error}", stacklevel=1)
            return None
        if not rows or (column is not None and column.value not in rows[0].keys() - {"weight"}):
            return None
        if column is None:
            return NamedNode(prefix() + vocabulary.local_name(rows[0]["key"]))
        language = opened().manifest.settings.lang if column.value == "phrase" else None
        return Literal(rows[0][column.value], language=language)

    return {vocabulary.term("nl:neighbour"): neighbour}
