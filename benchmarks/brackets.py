"""Each bracketing method's accuracy and speed on three-noun compounds, beside spaCy's parser.

    python benchmarks/brackets.py TABLE [--lexicon DIR]

TABLE has the columns `phrase` and `bracketing`. Our rates include naming the relations.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import polars as pl
import spacy

import lexicon
from lexicon.bracketing.models import METHODS
from lexicon.resources.languages import language
from lexicon.resources.packages import spacy_model


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("table", type=Path)
    parser.add_argument("--lexicon", type=Path, help="an English lexicon, for its corpus's counts")
    args = parser.parse_args()
    gold = pl.read_csv(args.table, separator="\t", infer_schema=False)
    pipeline = spacy.load(spacy_model(language("en").spacy_model), exclude=["ner", "lemmatizer"])

    def parsed(phrases: list[str]) -> list[str]:
        # In a sentence's frame, the parser knows that the three words are one noun phrase.
        words = (["We", "saw", "the", *phrase.split(), "."] for phrase in phrases)
        documents = pipeline.pipe(spacy.tokens.Doc(pipeline.vocab, each) for each in words)
        return ["left" if document[3].head.i == 4 else "right" for document in documents]

    def ours(method: str, phrases: list[str]) -> list[str]:
        return lexicon.bracket(phrases, lang="en", method=method, lexicon=args.lexicon)[
            "bracketing"
        ].to_list()

    systems: dict[str, Callable[[list[str]], list[str]]] = {"spaCy's parser": parsed}
    systems |= {method: partial(ours, method) for method in METHODS}
    phrases, rates = gold["phrase"].to_list(), []
    print(f"{'always left':16} accuracy {(gold['bracketing'] == 'left').mean():.3f} on {len(gold)}")
    for name, system in systems.items():
        system(phrases[:2])
        start = time.process_time()
        right = gold["bracketing"].eq_missing(pl.Series(system(phrases))).mean()
        rates.append(len(phrases) / (time.process_time() - start))
        print(
            f"{name:16} accuracy {right:.3f}, {rates[-1]:,.0f} a second, {rates[-1] / rates[0]:.1f} × spaCy"
        )


if __name__ == "__main__":
    main()
