"""How a lexicon was made, for the methods section of a paper."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import polars as pl

from lexicon.errors import counted
from lexicon.views.snapshot import Snapshot

_LAYER = dict.fromkeys(
    ["layer", "learned_from", "measure", "figure", "scored_on", "scoring_labels"], pl.String
)
_RESOURCE = dict.fromkeys(["resource", "version", "licence", "asks"], pl.String)
_SETTINGS = ("lang", "patterns", "adjectives", "tagger", "min_frequency")
# The layers that a user's own model gives, so that our figures do not hold for them.
_OF_THE_MODEL = "^(relation|order|phrase type|whole entry)"
_INVENTORIES = {
    "celli-nissim": "Celli, F. & Nissim, M. (2009). Automatic identification of semantic relations in "
    "Italian complex nominals. Eighth International Conference on Computational Semantics.",
    "barker-szpakowicz": "Barker, K. & Szpakowicz, S. (1998). Semi-automatic recognition of noun modifier "
    "relationships. COLING-ACL.",
}
_MODEL_LABELLED = (
    "Model-labelled data was labelled by a language model, and not by people. A figure on such data says how "
    "well a layer agrees with that model. None was measured on this corpus."
)


@dataclass(frozen=True)
class Method:
    """How a lexicon was made. `str` gives it as Markdown.

    Attributes:
        summary: The version, the options, the sizes, and where the senses' relations come from.
        layers: What each layer learned from, its measured accuracy, and who labelled the data for that.
        resources: Each resource's version and licence, and what that `asks` of one who publishes the lexicon.
        citations: The works to cite.
    """

    summary: dict[str, Any]
    layers: pl.DataFrame
    resources: pl.DataFrame
    citations: pl.DataFrame

    def __str__(self) -> str:
        unmeasured = "This lexicon records none. Build it again, or score its layers with `lexicon evaluate`."
        layers = [_table(self.layers.columns, self.layers.rows()), _MODEL_LABELLED]
        sections = [
            "# Method",
            _table(["fact", "value"], self.summary.items()),
            "## Layers and their accuracy",
            *(layers if len(self.layers) else [unmeasured]),
            "## Resources",
            _table(self.resources.columns, self.resources.rows()),
            "## What to cite",
            "\n".join(f"- {work}" for work in self.citations["citation"]),
        ]
        return "\n\n".join(sections)

    def _repr_markdown_(self) -> str:
        return str(self)


def method_of(snapshot: Snapshot) -> Method:
    """What the build recorded, with the decisions since."""
    manifest, credits = snapshot.manifest, snapshot.about.credits
    senses = snapshot.entries().select("key", "source").collect()
    sources = senses.group_by("source").len().sort("source").rows()
    summary = {
        "version": manifest.resources.get("nominal-lexicon"),
        **{name: getattr(manifest.settings, name) for name in _SETTINGS},
        "inventory": manifest.inventory or "the builder's own",
        "inputs": len(manifest.inputs),
        "words": manifest.words,
        "entries": senses["key"].n_unique(),
        "relations": ", ".join(f"{counted(count, 'sense')} {source}" for source, count in sources),
    }
    layers = pl.DataFrame(manifest.accuracy, schema=_LAYER)
    if "model" in manifest.resources:
        own = {"layer": "relation", "learned_from": "the builder's own labels", "measure": "not measured"}
        layers = pl.concat(
            [layers.filter(~pl.col("layer").str.contains(_OF_THE_MODEL)), pl.DataFrame([own], schema=_LAYER)]
        )
    resources = [(each.title, each.version, each.terms, each.obligation) for each in credits.values()]
    works = {_INVENTORIES.get(manifest.inventory or ""), *(each.cite for each in credits.values())}
    return Method(
        summary,
        layers,
        pl.DataFrame(resources, _RESOURCE, orient="row"),
        pl.DataFrame({"citation": sorted(filter(None, works))}, {"citation": pl.String}),
    )


def _table(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    """A wordnet's title is a user's text, and must not become markup."""
    escapes = str.maketrans({sign: f"\\{sign}" for sign in "\\|<[*`"} | {"\n": " "})
    cells = ([str("" if cell is None else cell).translate(escapes) for cell in row] for row in rows)
    lines = [[name.replace("_", " ") for name in header], ["---"] * len(header), *cells]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
