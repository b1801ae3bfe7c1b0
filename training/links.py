"""Remakes the weights that judge two nouns side by side: python -m training.links LABELLED

LABELLED is a table of candidates with `phrase`, `left`, `right` and `relation`, which is X for no compound.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from lexicon.extraction.links import WEIGHTS, find_links, link_evidence
from lexicon.extraction.words import written_words
from lexicon.resources.languages import Language, language
from lexicon.text.passages import Passage
from lexicon.text.tagging import tag_passages
from training.linear import vectorized, write_weights


def examples(table: pl.DataFrame, lang: Language) -> tuple[pl.DataFrame, pl.Series]:
    """The evidence on each candidate that the tagger takes for two nouns, and whether it is a compound."""
    table = table.fill_null("")
    texts = table.select(pl.concat_str("left", "phrase", "right", separator=" ")).to_series()
    passages = [Passage("", "", None, 1, text) for text in texts]
    words = written_words(tag_passages(passages, lang), lang)
    links = find_links(words, passages)
    rows = table[words.table["passage"].gather(links)]
    meant = words.table["start"].gather(links) == rows["left"].str.len_chars() + 1
    compounds = (table["relation"] != "X").sum()
    labels = rows.filter(meant)["relation"] != "X"
    print(f"the tagger keeps {labels.sum()} of {compounds} compounds")
    print(f"and {(~labels).sum()} of {len(table) - compounds} others")
    return link_evidence(links[meant.to_numpy()], words, lang), labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("--lang", default="en")
    args = parser.parse_args()
    lang = language(args.lang)
    table = pl.read_csv(args.labelled, separator="\t", quote_char=None, infer_schema=False)
    evidence, labels = examples(table, lang)
    (inputs, names), right = vectorized(evidence), labels.to_numpy()
    model = LogisticRegression(C=0.6, max_iter=500)
    odds = cross_val_predict(model, inputs, right, cv=5, method="decision_function")
    for least in (-np.inf, 0, 0.4, 0.8):
        kept = odds > least
        print(f"five-fold, over {least}: precision {right[kept].mean():.3f}, recall {kept[right].mean():.3f}")
    write_weights(model.fit(inputs, right), names, lang.file(WEIGHTS), least=0.04)


if __name__ == "__main__":
    main()
