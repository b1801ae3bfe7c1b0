"""The accuracy of open-class lemmas after each filter, as in Attardi, Dei Rossi & Simi (2011).

    python benchmarks/lemmatizer.py TREEBANK... [--corpus PATH...]

The lemmatizer gets each word's form and gold UPOS. The last step takes its evidence from the treebanks and
the corpus.
"""

import argparse
from itertools import islice
from pathlib import Path

import polars as pl

from lexicon.resources.languages import language
from lexicon.text.ambiguity import settle_lemmas
from lexicon.text.lemmatizer import FILTERS, Lemmatizer
from lexicon.text.passages import Word
from lexicon.text.readers import read_passages
from lexicon.text.tagging import tag_passages

OPEN_CLASSES = ["NOUN", "VERB", "ADJ", "ADV"]
STEPS = ("The form itself", "Word in lexicon", "Alterations", "Prefixes", "Guess by suffix")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path, nargs="+")
    parser.add_argument("--corpus", type=Path, nargs="+", default=[])
    parser.add_argument("--lang", default="it")
    args = parser.parse_args()
    lang, passages = language(args.lang), list(read_passages(args.treebanks))

    gold = pl.Series([word.lemma for passage in passages for word in passage.words or ()]).str.to_lowercase()
    blank = [
        passage._replace(words=tuple(Word(w.form, w.start, w.end, pos=w.pos) for w in passage.words or ()))
        for passage in passages
    ]
    tokens = tag_passages(blank, lang)
    found = {}
    for count, step in enumerate(STEPS):
        lemmatizer = Lemmatizer(lang, filters=FILTERS[:count])
        words = tokens.select("form", "pos", "number").iter_rows()
        found[step] = pl.Series([lemmatizer.lemmas(*word)[0] for word in words])

    shards, corpus = [tokens.lazy()], read_passages(args.corpus) if args.corpus else iter(())
    while shard := list(islice(corpus, 5000)):
        shards.append(tag_passages(shard, lang).lazy())
    changes = next(settle_lemmas(shards, lang))
    found["Co-occurrences"] = tokens["lemma"].clone().scatter(changes["token"], changes["lemma"])

    print(f"{'After':<18}{'Open classes':>14}{'Nouns':>8}")
    for step, lemmas in found.items():
        right = lemmas.str.to_lowercase() == gold
        every, nouns = (right.filter(tokens["pos"].is_in(tags)).mean() for tags in (OPEN_CLASSES, ["NOUN"]))
        print(f"{step:<18}{every:>14.4f}{nouns:>8.4f}")


if __name__ == "__main__":
    main()
