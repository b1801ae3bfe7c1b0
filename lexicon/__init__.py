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
    from lexicon.analogies import neighbours, word_similarity
    from lexicon.annotation import agreement, label_sheet
    from lexicon.classification import classify, train
    from lexicon.corpus import extract, extract_batches, tag
    from lexicon.evaluation import evaluate
    from lexicon.generation import preposition
    from lexicon.lexicons import Lexicon, query
    from lexicon.networks import Networks
    from lexicon.paraphrasing import paraphrase, relational_similarity
    from lexicon.pipeline import build
    from lexicon.rdf.stock import stock_queries
    from lexicon.replication import celli_nissim
    from lexicon.similarity.classifier import NeighboursClassifier
    from lexicon.structures import bracket
    from lexicon.studies import kim_baldwin, rules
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
    "analogies": ("neighbours", "word_similarity"),
    "annotation": ("agreement", "label_sheet"),
    "classification": ("classify", "train"),
    "corpus": ("extract", "extract_batches", "tag"),
    "evaluation": ("evaluate",),
    "generation": ("preposition",),
    "lexicons": ("Lexicon", "query"),
    "networks": ("Networks",),
    "paraphrasing": ("paraphrase", "relational_similarity"),
    "pipeline": ("build",),
    "rdf.stock": ("stock_queries",),
    "replication": ("celli_nissim",),
    "web.pool": ("Limits",),
    "web.server": ("serve", "serving"),
    "similarity.classifier": ("NeighboursClassifier",),
    "structures": ("bracket",),
    "studies": ("kim_baldwin", "rules"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"lexicon.{module}"), name)
    raise AttributeError(f"module 'lexicon' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
