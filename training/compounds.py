"""Remakes the English relation and paraphrase models: python -m training.compounds ../shared/english

Relations are learned from the package's table and from `compounds-en.tsv`, beside this file. Paraphrases are
learned from the package's table, and from what people said in DATA's `semeval/2010-task9-train.tsv`.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from lexicon.extraction.labelled import TABLE
from lexicon.extraction.nominals import NOMINAL
from lexicon.extraction.phrases import parse_phrases
from lexicon.models.arithmetic import Matrix
from lexicon.paraphrases import suggestions
from lexicon.paraphrases.patterns import PREPOSITION, VERB, labelled
from lexicon.relations.estimator import RelationClassifier
from lexicon.relations.labels import read_labelled
from lexicon.relations.layers import Layers
from lexicon.relations.learning import Lesson, inherit, learn
from lexicon.relations.model import WEIGHTS, Model
from lexicon.resources.languages import Language, language

MORE_LABELS = Path(__file__).with_name("compounds-en.tsv")
# A second, blind reading of 575 rows by the labelling model agreed this often: a table label's confidence.
AGREEMENT = 0.88
MEMBERS, EPOCHS, PARAPHRASE_EPOCHS = 4, 10, 10
# A pattern is learned if this many nominals have it. People's few compounds are each shown several times.
LEAST_NOMINALS, PEOPLE_REPEATS = 6, 4
PAIR = ["n1", "n2"]


def labelled_rows(lang: Language) -> pl.DataFrame:
    """All the compounds that have a relation."""
    tables = [
        read_labelled(table, lang).select(*NOMINAL, "relation", "error")
        for table in (lang.table(TABLE), MORE_LABELS)
    ]
    return pl.concat(tables).filter(pl.col("error").is_null())


def relation_model(rows: pl.DataFrame, lang: Language) -> Model:
    model = RelationClassifier(lang.code, members=MEMBERS, epochs=EPOCHS).fit(rows, rows["relation"]).model_
    return replace(model, agreement=AGREEMENT)


def peoples_verbs(data: Path, lang: Language) -> pl.DataFrame:
    """SemEval-2010's nominals, with each `pattern` that two people gave, and its `share`."""
    table = pl.read_csv(data / "semeval" / "2010-task9-train.tsv", separator="\t", quote_char=None)
    table = parse_phrases(table.filter(pl.col("count") > 1), lang).filter(pl.col("error").is_null())
    return table.select(*NOMINAL, share=pl.col("count") / pl.col("count").sum().over(PAIR), said="paraphrase")


def _targets(nominals: pl.DataFrame, shares: pl.DataFrame) -> tuple[list[str], Matrix]:
    """The patterns that are common enough to learn, and each nominal's share of each."""
    shares = shares.filter(pl.len().over("pattern") >= LEAST_NOMINALS)
    patterns = shares["pattern"].unique().sort()
    found = nominals.select(PAIR).with_row_index("row").join(shares, on=PAIR).sort("row", "pattern")
    targets = np.zeros((len(nominals), len(patterns)), np.float32)
    np.add.at(
        targets,
        (found["row"].to_numpy(), patterns.search_sorted(found["pattern"]).to_numpy()),
        found["share"].to_numpy(),
    )
    return patterns.to_list(), targets


def paraphrase_model(parent: Model, rows: pl.DataFrame, people: pl.DataFrame) -> Model:
    """One of the parent's networks, taught the prepositions and verbs. The relations stay as a side task."""
    own, asked = labelled(parent.lang), people.select(NOMINAL).unique(PAIR, keep="first", maintain_order=True)
    known = rows.join(own, on=PAIR, how="semi", maintain_order="left").select(NOMINAL)
    nominals = pl.concat([known, *[asked] * PEOPLE_REPEATS])
    shares = {kind: own.filter(kind=kind) for kind in (PREPOSITION, VERB)}
    shares[suggestions.PEOPLE] = people.select(*PAIR, "share", pattern="said")
    found = {"relation": (parent.layers.relations, parent.probabilities(nominals))}
    found |= {layer: _targets(nominals, table) for layer, table in shares.items()}
    layers = Layers({layer: names for layer, (names, _) in found.items()}, parent.layers.readings)
    lesson = Lesson.of(
        nominals, parent.features, layers, np.hstack([targets for _, targets in found.values()])
    )
    sources = [place if layer == "relation" else -1 for place, (layer, _) in enumerate(layers.outputs)]
    network, random = inherit(parent.networks[0], sources), np.random.default_rng(0)
    learn(network, lesson, np.arange(len(nominals)), epochs=PARAPHRASE_EPOCHS, random=random)
    return replace(parent, layers=layers, networks=[network], temperature=1.0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    lang, data = language("en"), parser.parse_args().data
    rows = labelled_rows(lang)
    model = relation_model(rows, lang)
    model.save(lang.file(WEIGHTS))
    paraphrase_model(model, rows, peoples_verbs(data, lang)).save(lang.file(suggestions.WEIGHTS))
    print(f"learned from {len(rows):,} rows")


if __name__ == "__main__":
    main()
