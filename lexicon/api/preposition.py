"""`preposition`: the preposition that expresses a relation between two nouns."""

import polars as pl

from lexicon.errors import InputError
from lexicon.extraction.phrases import parse_phrases
from lexicon.relations.inventories import Inventory, inventory
from lexicon.relations.prepositions import MODEL, preposition_probabilities
from lexicon.resources.languages import language
from lexicon.text.results import gives_tables


@gives_tables
def preposition(n1: str, n2: str, *, relation: str, lang: str = "it") -> pl.DataFrame:
    """Pick the preposition that expresses a relation between two nouns.

    Args:
        n1: The first noun, in any form.
        n2: The second noun.
        relation: A code or a name of the language's inventory, such as `LL`.
        lang: The language's code, such as `it` or `en`.

    Returns:
        Each `preposition` with its `probability`, the likeliest first.

    Raises:
        InputError: A noun is more than one word, the relation is unknown, or the language's nominals have no
            preposition.

    >>> preposition("ricovero", "clinica", relation="LL")["preposition"][0]
    'in'
    """
    settings = language(lang)
    if not settings.has_model(MODEL):
        raise InputError(f"no model picks the preposition between two nouns in {settings.name}")
    code = _code(relation, inventory(settings.inventory))
    # Any preposition will do to find the lemmas.
    pair = parse_phrases(pl.DataFrame({"phrase": [f"{n1} {settings.prepositions[0]} {n2}"]}), settings)
    if pair["error"][0] or pair["adjective"][0] or pair["nouns"][0]:
        raise InputError(f"give two nouns, each of one word, and not {n1[:40]!r} and {n2[:40]!r}")
    probabilities = preposition_probabilities(pair.with_columns(relation=pl.lit(code)), settings)[0]
    found = pl.DataFrame({"preposition": settings.prepositions, "probability": probabilities.astype(float)})
    found = found.sort("probability", descending=True, maintain_order=True)
    return found.with_columns(pl.col("probability").round(3))


def _code(relation: str, relations: Inventory) -> str:
    for code, name in relations.labels.items():
        if relation.strip().lower() in (code.lower(), name.lower()):
            return code
    choices = ", ".join(f"{code} ({name})" for code, name in relations.labels.items())
    raise InputError(f"unknown relation {relation[:40]!r}: choose among {choices}")
