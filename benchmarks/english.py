"""The English figures for relations and paraphrases: python benchmarks/english.py ../shared/english [PART...]

The parts are `kept-apart`, `oseaghdha`, `paraphrases` and `speed`. Nothing here is tuned on what it scores.
"""

import argparse
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import polars as pl

import lexicon
from lexicon.extraction.labelled import labelled_nominals
from lexicon.paraphrases.patterns import PREPOSITION, VERB
from lexicon.relations.estimator import RelationClassifier
from lexicon.relations.labels import read_labelled
from lexicon.relations.scores import cross_validated, folds_of, summary
from lexicon.resources.languages import language
from lexicon.resources.morphit import full_forms

ENGLISH = language("en")
KEPT_APART = Path(__file__).with_name("data") / "english-kept-apart.tsv"
PREPOSITIONS = """
about across after against among around as at before behind between by during for from in inside into near of
on over through to under with within"""
ARTICLES = "a an the that which who"
AUXILIARIES = ("be", "is", "are", "was", "were", "been", "being")


def read(path: Path) -> pl.DataFrame:
    return pl.read_csv(path, separator="\t", quote_char=None)


def report(name: str, gold: pl.DataFrame, predicted: pl.Series) -> None:
    rows = gold.with_columns(predicted=predicted.fill_null(""))
    figures = summary(rows)
    line = f"{name:34} accuracy {figures['accuracy']:.3f}  macro-F1 {figures['macro_f1']:.3f}"
    if "relation2" in rows:  # as Kim & Baldwin count a compound that has two relations
        either = (rows["predicted"] == rows["relation"]) | rows["predicted"].eq_missing(rows["relation2"])
        line += f"  either label {either.mean():.3f}"
    print(line)


def kept_apart(data: Path) -> None:
    gold, table = read(KEPT_APART), labelled_nominals(ENGLISH)
    report("kept apart: majority class", gold, pl.Series([table["relation"].mode()[0]] * len(gold)))
    paper = lexicon.NeighboursClassifier(k=1, alpha=0.5, measure="wup", link=False, lang="en")
    for name, model in {"Wu-Palmer 1-NN": paper, "our k-NN": lexicon.NeighboursClassifier(lang="en")}.items():
        model.fit(table.select("n1", "n2"), table["relation"])
        report(f"kept apart: {name}", gold, pl.Series(model.predict(gold.select("n1", "n2")).tolist()))
    report("kept apart: classify", gold, lexicon.classify(gold, lang="en")["relation"])


def oseaghdha(data: Path) -> None:
    rows = read_labelled(data / "oseaghdha.tsv", ENGLISH)

    def predict(train: pl.DataFrame, test: pl.DataFrame) -> pl.DataFrame:
        model = RelationClassifier("en", pretrained=True).fit(train, train["relation"])
        return pl.DataFrame({"predicted": model.predict(test).tolist()})

    report("Ó Séaghdha: five-fold", rows, cross_validated(rows, folds_of(rows, 5), predict).to_series())
    mapped = lexicon.classify(rows, lang="en", inventory="o-seaghdha")
    report("Ó Séaghdha: by the mapping alone", rows, mapped["relation"])


def joining_words(words: list[str]) -> dict[str, set[str]]:
    """The verbs' lemmas and the prepositions. `be` counts as a verb only where there is no other."""
    lemmas = (full_forms(ENGLISH).readings(word).get("VERB") for word in words if word not in AUXILIARIES)
    prepositions = set(words) & set(PREPOSITIONS.split())
    verbs = set(filter(None, lemmas)) - prepositions
    return {PREPOSITION: prepositions, VERB: verbs or ({"be"} if set(words) & set(AUXILIARIES) else set())}


def given_by_two(path: Path) -> dict[str, set[str]]:
    """For each compound, the verbs and prepositions that two people or more put between its nouns."""
    counts: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for phrase, paraphrase, people in read(path).iter_rows():
        stems = tuple(noun.removesuffix("y") for noun in phrase.lower().split())
        words = [word for word in paraphrase.lower().split() if not word.startswith(stems)]
        for kind, found in joining_words([word for word in words if word not in ARTICLES.split()]).items():
            counts[phrase].update(dict.fromkeys(((kind, word) for word in found), people))
    return {
        phrase: {f"{kind} {word}" for (kind, word), people in found.items() if people > 1}
        for phrase, found in counts.items()
    }


def paraphrases(data: Path) -> None:
    gold = given_by_two(data / "semeval" / "2013-task4-train.tsv")
    verbs = Counter(word for words in gold.values() for word in words if word.startswith(VERB))
    commonest = min(verbs, key=lambda verb: (-verbs[verb], verb))
    for name, kind, baseline in (("top", None, f"{PREPOSITION} of"), ("top with a verb", VERB, commonest)):
        top = lexicon.paraphrase(list(gold), lang="en", k=1, kind=kind).select("phrase", "kind", "pattern")
        hits = [
            bool(pattern)
            and any(f"{its} {word}" in gold[phrase] for word in joining_words(pattern.split())[its])
            for phrase, its, pattern in top.iter_rows()
        ]
        ours, theirs = np.mean(hits), np.mean([baseline in words for words in gold.values()])
        cut = 1 - (1 - ours) / (1 - theirs)
        print(
            f"SemEval-2013, {name}: {ours:.3f}; always the {baseline}: {theirs:.3f}; misses cut by {cut:.0%}"
        )


def speed(data: Path) -> None:
    table = read(data / "tratz" / "fine_random-train.tsv").select("phrase")
    lexicon.classify(table, lang="en")  # embeds the words that are new to the cache
    start = time.process_time()
    lexicon.classify(table, lang="en")
    print(f"classify: {len(table) / (time.process_time() - start):,.0f} phrases a second of CPU")


def main() -> None:
    parts = {"kept-apart": kept_apart, "oseaghdha": oseaghdha, "paraphrases": paraphrases, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(parts))
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments.data)


if __name__ == "__main__":
    main()
