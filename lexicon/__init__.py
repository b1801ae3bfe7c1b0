"""Find the complex nominals of a corpus, interpret them, and build an RDF lexicon.

>>> import lexicon
>>> lexicon.classify(["statua di pietra"]).select("relation", "order").row(0)
('OP', 'TL')

Each name is imported on first use, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lexicon.errors import InputError, LexiconError, QueryError, ResourceError

if TYPE_CHECKING:
    from lexicon.api.agreement import agreement
    from lexicon.api.analogy import relational_similarity
    from lexicon.api.bracket import bracket
    from lexicon.api.build import build
    from lexicon.api.celli_nissim import celli_nissim
    from lexicon.api.classify import classify
    from lexicon.api.evaluate import evaluate
    from lexicon.api.extract import extract, extract_batches
    from lexicon.api.graph import Networks
    from lexicon.api.kim_baldwin import kim_baldwin
    from lexicon.api.lexicon import Lexicon
    from lexicon.api.neighbours import neighbours, word_similarity
    from lexicon.api.paraphrase import paraphrase
    from lexicon.api.preposition import preposition
    from lexicon.api.query import query
    from lexicon.api.rules import rules
    from lexicon.api.sheet import label_sheet
    from lexicon.api.tag import tag
    from lexicon.api.train import train
    from lexicon.rdf.stock import stock_queries
    from lexicon.similarity.classifier import NeighboursClassifier
    from lexicon.web.pool import Limits
    from lexicon.web.server import serve, serving

__all__ = [
    "InputError",
    "Lexicon",
    "LexiconError",
    "Limits",
    "NeighboursClassifier",
    "Networks",
    "QueryError",
    "ResourceError",
    "agreement",
    "bracket",
    "build",
    "celli_nissim",
    "classify",
    "evaluate",
    "extract",
    "extract_batches",
    "kim_baldwin",
    "label_sheet",
    "neighbours",
    "paraphrase",
    "preposition",
    "query",
    "relational_similarity",
    "rules",
    "serve",
    "serving",
    "stock_queries",
    "tag",
    "train",
    "word_similarity",
]

_MODULES = {
    "api.agreement": ("agreement",),
    "api.analogy": ("relational_similarity",),
    "api.bracket": ("bracket",),
    "api.build": ("build",),
    "api.celli_nissim": ("celli_nissim",),
    "api.classify": ("classify",),
    "api.evaluate": ("evaluate",),
    "api.extract": ("extract", "extract_batches"),
    "api.graph": ("Networks",),
    "api.kim_baldwin": ("kim_baldwin",),
    "api.lexicon": ("Lexicon",),
    "api.neighbours": ("neighbours", "word_similarity"),
    "api.paraphrase": ("paraphrase",),
    "api.preposition": ("preposition",),
    "api.query": ("query",),
    "api.rules": ("rules",),
    "api.sheet": ("label_sheet",),
    "api.tag": ("tag",),
    "api.train": ("train",),
    "rdf.stock": ("stock_queries",),
    "similarity.classifier": ("NeighboursClassifier",),
    "web.pool": ("Limits",),
    "web.server": ("serve", "serving"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"lexicon.{module}"), name)
    raise AttributeError(f"module 'lexicon' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
