"""Tags from the language's spaCy model, which is slower than the fast tagger."""

from functools import cache
from typing import Any

import polars as pl

from lexicon.errors import ResourceError
from lexicon.resources.languages import Language
from lexicon.resources.packages import spacy_model


@cache
def _pipeline(lang: Language) -> Any:
    try:
        import spacy
    except ImportError as error:
        cure = "install the extra, as in `pip install '.[spacy]'` in the checkout, or use the tagger `fast`"
        raise ResourceError(f"the tagger `spacy` needs spaCy: {cure}") from error
    return spacy.load(spacy_model(lang.spacy_model), exclude=["parser", "ner", "lemmatizer", "senter"])


def spacy_tags(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The `pos` and `number` of each `form`, in its `sentence`."""
    pipeline = _pipeline(lang)
    from spacy.tokens import Doc

    sentences = words.group_by("sentence", maintain_order=True).agg("form")["form"]
    documents = pipeline.pipe(Doc(pipeline.vocab, forms.to_list()) for forms in sentences)
    tags = [
        (token.pos_, next(iter(token.morph.get("Number")), None))
        for document in documents
        for token in document
    ]
    return pl.DataFrame(tags, schema={"pos": pl.String, "number": pl.String}, orient="row")
