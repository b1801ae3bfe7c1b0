"""Makes each language's paraphrase model: a network that suggests patterns, and a judge of those."""

from dataclasses import replace

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from lexicon.bracketing.models import Bracketer
from lexicon.bracketing.parts import as_pairs, tree_nodes
from lexicon.extraction.nominals import NOMINAL
from lexicon.extraction.phrases import parse_phrases
from lexicon.models.arithmetic import Matrix
from lexicon.models.network import Network
from lexicon.models.vocabulary import indices
from lexicon.models.weights import Weights
from lexicon.paraphrases.judge import gather_evidence
from lexicon.paraphrases.patterns import KINDS, PREPOSITION, labelled, listed, with_shares
from lexicon.paraphrases.suggestions import FORM_AFTER, LITERAL, PEOPLE, Suggester, form_cases
from lexicon.relations.interpreter import Interpreter
from lexicon.relations.layers import Layers
from lexicon.relations.learning import TrainingSet, learn, with_new_outputs
from lexicon.relations.model import Model, shipped_model
from training.job import Job
from training.linear import as_weights, vectorized

EPOCHS = {"it": 10, "en": 16}
# A pattern is learned if this many nominals have it. People's few compounds are each shown several times.
LEAST_NOMINALS, PEOPLE_REPEATS = 6, 4
# A pattern's forms are counted as if it had this many more uses, with the usual forms of its kind.
FORM_PRIOR = 2


def _nominals(table: pl.DataFrame, job: Job) -> pl.DataFrame:
    return parse_phrases(table, job.lang).filter(pl.col("error").is_null())


def examples(job: Job) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The nominals to learn from, and each `row`'s `share` of each class (`name`) of each `layer`."""
    nominals = _nominals(job.table(f"{job.lang.code}-paraphrases"), job).with_row_index("row")
    said = nominals.select("row", "prep", said=pl.col("patterns").str.split("; ")).explode("said")
    said = said.with_columns(
        pl.col("said").str.split_exact(": ", 1).struct.rename_fields(["pattern", "form"])
    )
    kinds = listed(job.lang).select("pattern", "kind").unique()
    said = said.unnest("said").join(kinds, on="pattern", maintain_order="left")
    said = with_shares(said, ["row", "kind"])
    none = nominals.join(said.filter(kind=PREPOSITION), on="row", how="anti", maintain_order="left")
    is_literal = pl.when(pl.col("patterns").is_null()).then(pl.lit("no")).otherwise(pl.lit("yes"))
    shares = [
        said.select("row", "share", "prep", "pattern", layer=FORM_AFTER + pl.col("kind"), name="form"),
        said.select("row", "share", layer="kind", name="pattern"),
        none.select("row", share=1.0, layer=pl.lit(PREPOSITION), name=pl.lit("")),
        nominals.select("row", share=1.0, layer=pl.lit(LITERAL), name=is_literal),
    ]
    tables = [nominals.select(NOMINAL)]
    for more, own in _english_examples(job) if job.lang.code == "en" else ():
        places = more.select("n1", "n2").with_row_index("row", sum(map(len, tables)))
        shares.append(places.join(own, on=["n1", "n2"], maintain_order="left_right").drop("n1", "n2"))
        tables.append(more.select(NOMINAL))
    return pl.concat(tables), pl.concat(shares, how="diagonal_relaxed")


def _english_examples(job: Job) -> list[tuple[pl.DataFrame, pl.DataFrame]]:
    """The package's table, and the verbs that two people gave in SemEval-2010. Neither gives forms."""
    table = _nominals(job.table("en-nominals").filter(pl.col("relation") != "X").select("phrase"), job)
    own = labelled(job.lang).select("n1", "n2", "share", layer="kind", name="pattern")
    people = _nominals(job.table("semeval-2010").cast({"count": pl.Int64}).filter(pl.col("count") > 1), job)
    share = pl.col("count") / pl.sum("count").over("n1", "n2")
    theirs = people.select("n1", "n2", share=share, layer=pl.lit(PEOPLE), name="paraphrase")
    asked = people.unique(["n1", "n2"], keep="first", maintain_order=True)
    return [(table, own), (pl.concat([asked] * PEOPLE_REPEATS), theirs)]


def _targets(shares: pl.DataFrame, size: int, least: int) -> tuple[list[str], Matrix]:
    """The classes of one layer that are common enough to learn, and each row's share of each."""
    shares = shares.filter(pl.len().over("name") >= least)
    names = shares["name"].unique().sort().to_list()
    targets = np.zeros((size, len(names)), np.float32)
    np.add.at(targets, (shares["row"].to_numpy(), indices(shares["name"], names)), shares["share"].to_numpy())
    return names, targets


def suggesting_model(job: Job, nominals: pl.DataFrame, shares: pl.DataFrame) -> Model:
    """The relation model's network, taught the patterns. It reads no context, and keeps the relations."""
    parent, least = shipped_model(job.lang), 1 if job.trial else LEAST_NOMINALS
    found = {"relation": (parent.layers.relations, parent.probabilities(nominals))}
    for (layer,), rows in shares.group_by("layer", maintain_order=True):
        found[layer] = _targets(rows, len(nominals), least)
    layers = Layers({layer: names for layer, (names, _) in found.items()}, [])
    features = replace(parent.features, encoder=Network({}))
    data = TrainingSet.of(nominals, features, layers, np.hstack([targets for _, targets in found.values()]))
    sources = [place if layer == "relation" else -1 for place, (layer, _) in enumerate(layers.outputs)]
    weights, random = with_new_outputs(parent.networks[0].weights, sources), np.random.default_rng(0)
    weights["context"] = weights["context"][:0]
    learn(weights, data, np.arange(len(nominals)), epochs=EPOCHS[job.lang.code], random=random)
    return replace(parent, features=features, layers=layers, networks=[Network(weights)], temperature=1.0)


def form_lifts(shares: pl.DataFrame, kind: str, forms: list[str]) -> dict[str, list[float]]:
    """For each of the `form_cases`, how much likelier each form is than after any pattern of the kind."""
    rows = shares.filter(pl.col("name").is_in(forms), layer=FORM_AFTER + kind)
    counts = rows.group_by(case=form_cases(rows["pattern"], rows["prep"])).agg(
        (pl.col("name") == form).sum().alias(form) for form in forms
    )
    cases, seen = counts.sort("case")["case"], counts.sort("case").drop("case").to_numpy()
    usual = seen.sum(axis=0) / seen.sum()
    lifts = (seen / usual + FORM_PRIOR) / (seen.sum(axis=1, keepdims=True) + FORM_PRIOR)
    return dict(zip(cases, lifts.round(3).tolist(), strict=True))


def judge(job: Job, suggester: Suggester) -> Weights:
    """A logistic model of the judged paraphrases that the suggester would still word as they were judged."""
    verdicts = job.table(f"{job.lang.code}-judged")
    typed = _nominals(verdicts.select("phrase").unique(maintain_order=True), job)
    wholes = tree_nodes(typed.with_row_index("place"), Bracketer(job.lang)).drop_nulls("place").sort("place")
    found = Interpreter(job.lang).interpret(as_pairs(wholes))
    suggested = suggester.suggestions(found)
    rows = suggested.with_columns(typed["phrase"].gather(suggested["row"]))
    rows = rows.join(verdicts, on=["phrase", "pattern", "form"], maintain_order="left")
    inputs, names = vectorized(gather_evidence(found, rows.select(suggested.columns), job.lang))
    model, right = LogisticRegression(C=0.3, max_iter=1000), (rows["verdict"] == "right").to_numpy()
    if not job.trial:
        held = cross_val_predict(
            model, inputs, right, groups=rows["row"], cv=GroupKFold(), method="predict_proba"
        )
        shown = held[:, 1] >= job.lang.least_confidence("paraphrase")
        print(
            f"{len(right):,} judged, {right.mean():.3f} right",
            f"{shown.mean():.2f} shown, {right[shown].mean():.3f} right",
            sep="; ",
        )
    return as_weights(model.fit(inputs, right), names, least=0.02)


def make(job: Job) -> None:
    nominals, shares = examples(job)
    model = suggesting_model(job, nominals, shares)
    weights = model.to_weights()
    forms = {kind: form_lifts(shares, kind, model.layers.classes[FORM_AFTER + kind]) for kind in KINDS}
    weights = replace(weights, settings=weights.settings | {"forms": forms})
    job.save(replace(weights, settings=weights.settings | judge(job, Suggester(job.lang, weights)).settings))
