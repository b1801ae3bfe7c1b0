"""Makes the model that judges two nouns side by side.

It learns from the English table, whose `X` rows are candidates that are no compounds, and from the labelled
spans of two words. A row of the table names its document, and is read where its phrase first stands there, if
SemCor has that document.
"""

import re

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from lexicon.extraction.links import find_links, link_evidence
from lexicon.extraction.words import written_words
from lexicon.resources.languages import Language
from lexicon.text.passages import Passage
from lexicon.text.tagging import tag_passages
from training.fields import PLACE, labelled_texts
from training.job import Job
from training.linear import as_weights, vectorized
from training.semcor import running_text, semcor_files, tagged_words

# Whether the two nouns of a span go together, by its verdict. The other verdicts do not tell.
LINKED = {"whole": True, "fragment": True, "not-noun": False, "attachment": False}
# The words that are read on each side. The tagger sees three, and takes a text with no small letter for a
# headline.
CONTEXT_WORDS = 10


def in_context(text: str, start: int, end: int) -> tuple[str, str, str]:
    """What is left of a phrase, the phrase, and what is right of it."""
    left = text[:start].rsplit(" ", CONTEXT_WORDS + 1)[-CONTEXT_WORDS - 1 :]
    return (
        " ".join(left),
        text[start:end],
        " ".join(text[end:].split(" ", CONTEXT_WORDS + 1)[: CONTEXT_WORDS + 1]),
    )


def labelled_links(job: Job) -> pl.DataFrame:
    """Each labelled `phrase` in its text, with `left`, `right`, and whether it `is_compound`."""
    rows, samples = [], {f"c{file.stem.removeprefix('br-')}": file for file in semcor_files()}
    table = job.table("en-nominals").filter(pl.col("document").is_in(list(samples)))
    for (document,), part in table.group_by("document", maintain_order=True):
        text = running_text(tagged_words(samples[document]))
        for phrase, relation in part.select("phrase", "relation").iter_rows():
            if found := re.search(rf"(?<![\w-]){re.escape(phrase)}(?![\w-])", text):
                rows.append((*in_context(text, *found.span()), relation != "X"))
    print(f"found {len(rows):,} of {len(table):,} rows in their documents")
    for passages, spans in labelled_texts(job, "en-spans"):
        pairs = spans.filter(
            pl.col("verdict").is_in(list(LINKED)), pl.col("phrase").str.contains(r"^\S+ \S+$")
        )
        for passage, start, end, verdict in pairs.select(*PLACE, "verdict").iter_rows():
            rows.append((*in_context(passages[passage].text, start, end), LINKED[verdict]))
    return pl.DataFrame(rows, ["left", "phrase", "right", "is_compound"], orient="row")


def examples(table: pl.DataFrame, lang: Language) -> tuple[pl.DataFrame, pl.Series]:
    """The features of each candidate that the tagger takes for two nouns, and whether it is a compound."""
    texts = table.select(pl.concat_str("left", "phrase", "right")).to_series()
    passages = [Passage("", "", None, 1, text) for text in texts]
    words = written_words(tag_passages(passages, lang), lang)
    links = find_links(words, passages)
    rows = table[words.table["passage"].gather(links)]
    meant = words.table["start"].gather(links) == rows["left"].str.len_chars()
    compounds = table["is_compound"].sum()
    labels = rows.filter(meant)["is_compound"]
    print(f"the tagger keeps {labels.sum()} of {compounds} compounds")
    print(f"and {(~labels).sum()} of {len(table) - compounds} others")
    return link_evidence(links[meant.to_numpy()], words, lang), labels


def make(job: Job) -> None:
    features, labels = examples(labelled_links(job), job.lang)
    (inputs, names), right = vectorized(features), labels.to_numpy()
    model = LogisticRegression(C=0.6, max_iter=500)
    odds = cross_val_predict(model, inputs, right, cv=5, method="decision_function")
    for least in (-np.inf, 0, 0.4, 0.8):
        kept = odds > least
        print(f"five-fold, over {least}: precision {right[kept].mean():.3f}, recall {kept[right].mean():.3f}")
    job.save(as_weights(model.fit(inputs, right), names, least=0.04))
