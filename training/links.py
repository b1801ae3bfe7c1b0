"""Makes the model that judges two nouns side by side.

It learns from the English table, whose `X` rows are candidates that are no compounds. The table has no
contexts, for they are other people's text. Each row names its document, and is read where its phrase first
stands there.
"""

import re

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from lexicon.extraction.links import find_links, link_evidence
from lexicon.extraction.words import written_words
from lexicon.resources.languages import Language
from lexicon.resources.packages import nltk_corpus
from lexicon.text.passages import Passage
from lexicon.text.tagging import tag_passages
from training.corpora import brown_text, reuters_text
from training.job import Job
from training.linear import as_weights, vectorized

READERS = {"reuters": reuters_text, "brown": brown_text}
# The words that are read on each side. The tagger sees three, and takes a text with no small letter for a
# headline.
CONTEXT_WORDS = 10


def with_contexts(table: pl.DataFrame) -> pl.DataFrame:
    """The `phrase` and `relation` of the rows that are found in their documents, with `left` and `right`."""
    rows = []
    for (source, document), part in table.group_by("source", "document", maintain_order=True):
        text = " ".join(READERS[source](nltk_corpus(source) / document).split())
        for phrase, relation in part.select("phrase", "relation").iter_rows():
            if found := re.search(rf"(?<![\w-]){re.escape(phrase)}(?![\w-])", text):
                left = text[: found.start()].rsplit(" ", CONTEXT_WORDS + 1)[-CONTEXT_WORDS - 1 :]
                right = text[found.end() :].split(" ", CONTEXT_WORDS + 1)[: CONTEXT_WORDS + 1]
                rows.append((phrase, relation, " ".join(left), " ".join(right)))
    print(f"found {len(rows):,} of {len(table):,} rows in their documents")
    return pl.DataFrame(rows, ["phrase", "relation", "left", "right"], orient="row")


def examples(table: pl.DataFrame, lang: Language) -> tuple[pl.DataFrame, pl.Series]:
    """The features of each candidate that the tagger takes for two nouns, and whether it is a compound."""
    texts = table.select(pl.concat_str("left", "phrase", "right")).to_series()
    passages = [Passage("", "", None, 1, text) for text in texts]
    words = written_words(tag_passages(passages, lang), lang)
    links = find_links(words, passages)
    rows = table[words.table["passage"].gather(links)]
    meant = words.table["start"].gather(links) == rows["left"].str.len_chars()
    compounds = (table["relation"] != "X").sum()
    labels = rows.filter(meant)["relation"] != "X"
    print(f"the tagger keeps {labels.sum()} of {compounds} compounds")
    print(f"and {(~labels).sum()} of {len(table) - compounds} others")
    return link_evidence(links[meant.to_numpy()], words, lang), labels


def make(job: Job) -> None:
    features, labels = examples(with_contexts(job.table("en-nominals")), job.lang)
    (inputs, names), right = vectorized(features), labels.to_numpy()
    model = LogisticRegression(C=0.6, max_iter=500)
    odds = cross_val_predict(model, inputs, right, cv=5, method="decision_function")
    for least in (-np.inf, 0, 0.4, 0.8):
        kept = odds > least
        print(f"five-fold, over {least}: precision {right[kept].mean():.3f}, recall {kept[right].mean():.3f}")
    job.save(as_weights(model.fit(inputs, right), names, least=0.04))
