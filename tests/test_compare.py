import random
import re
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pyshacl
import pytest
import rdflib
from scipy import stats

import lexicon
from benchmarks.errors import measured_with
from lexicon.resources.languages import language
from lexicon.views.comparison.cells import cell_table
from lexicon.views.comparison.estimates import holm, with_units
from lexicon.views.comparison.misclassification import ERROR, sampled_error

ROOT = Path(__file__).parents[1]
STATUE, CUP, DEATH = "Vedo una statua di pietra.", "Bevo da una tazza da tè.", "Temo la morte per fame."


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Novels have statues, and the news has deaths. One novel alone is full of cups."""
    draw, records = random.Random(0), []
    for number in range(24):
        is_novel = number < 12
        sentences = draw.choices([STATUE, DEATH], [4, 1] if is_novel else [1, 4], k=8) + [CUP] * 30 * (
            number == 0
        )
        text = "\n\n".join(
            f"Nel giorno {number}{place} piove. {each}" for place, each in enumerate(sentences)
        )
        records.append(
            {
                "id": number,
                "text": text,
                "subcorpus": "novels" if is_novel else "<news>",
                "year": 1900 + number % 3,
            }
        )
    pl.DataFrame(records).write_ndjson(file := tmp_path_factory.mktemp("compare") / "texts.jsonl")
    return file


@pytest.fixture(scope="module")
def study(corpus):
    return lexicon.build(corpus, corpus.with_name("out"))


def cell(found, **values):
    return found.table.filter(**values).row(0, named=True)


def test_tokens_types_and_rates_are_those_of_the_text(study, corpus):
    found, extracted = study.compare(label="prep"), lexicon.extract(corpus)
    counts = extracted.group_by("subcorpus", "prep").agg(tokens=pl.len(), types=pl.col("key").n_unique())
    assert sorted(found.table.filter(pl.col("tokens") > 0).select(counts.columns).rows()) == sorted(
        counts.rows()
    )
    assert found.parts["words"].sum() == study.manifest.words
    cups, words = (
        cell(found, subcorpus="novels", prep="da"),
        found.parts.filter(subcorpus="novels")["words"].item(),
    )
    assert cups["per_million"] == pytest.approx(30e6 / words)
    assert cups["per_million_low"] < cups["per_million"] < cups["per_million_high"]


def test_one_document_makes_no_difference_and_many_do(study):
    found = study.compare(label="entry", measure="per_million")
    assert cell(found, subcorpus="novels", entry="tazza da tè")["p"] > 0.2
    deaths = cell(found, subcorpus="<news>", entry="morte per fame")
    assert deaths["p"] < 0.01 and deaths["log_ratio"] > 1
    assert found.typical.filter(subcorpus="novels")["entry"][0] == "statua di pietra"
    assert found.examples.filter(entry="tazza da tè")["phrase"].to_list() == ["tazza da tè"]


def test_years_and_filters(study):
    found = study.compare("year", label="prep", where=["year>=1901", "PREP != Da"], top=1)
    assert found.parts["year"].to_list() == [1901, 1902]
    assert found.table["prep"].n_unique() == 2 and "(other)" in found.table["prep"]
    same = (
        study.compare(where=where).table for where in ({"prep": ["di"]}, "prep=di", pl.col("prep") == "di")
    )
    assert len({table.write_csv(float_precision=6) for table in same}) == 1


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"where": "colour=red"}, "no 'colour'"),
        ({"where": "di"}, "write a filter"),
        ({"where": "prep=su"}, "no nominal has prep=su"),
        ({"where": "subcorpus=novels"}, "only 'novels'"),
        ({"label": "colour"}, "takes relation"),
    ],
)
def test_a_faulty_question_is_refused(study, options, reason):
    with pytest.raises(lexicon.InputError, match=reason):
        study.compare(**options)


def test_no_decision_or_table_labels_a_token_but_a_rejection_counts(study, tmp_path):
    own, before = lexicon.Lexicon(shutil.copytree(study.path, tmp_path / "own")), study.compare().table
    own.correct("statua di pietra", relation="LL")
    assert own.compare().table["tokens"].equals(before["tokens"])
    assert "LL" in own.compare(entry_labels=True).table["relation"]
    own.correct("tazza da tè", "reject")
    assert own.compare().table["tokens"].sum() == before["tokens"].sum() - 30


def test_the_classifiers_error_widens_the_intervals(study):
    statues = [
        cell(study.compare(label=label), subcorpus="novels", **{label: value})
        for label, value in (("relation", "CE"), ("prep", "per"))
    ]
    assert statues[0]["share"] == statues[1]["share"]
    assert (
        statues[0]["share_low"] < statues[1]["share_low"]
        and statues[0]["share_high"] > statues[1]["share_high"]
    )


@pytest.mark.parametrize("code", ["it", "en"])
def test_the_known_errors_are_those_of_the_shipped_weights(code):
    assert measured_with(language(code)) in language(code).file("errors.tsv").read_text("utf-8")


def test_a_labelled_sample_corrects_the_estimates(study, corpus, tmp_path):
    sheet = lexicon.label_sheet(
        corpus, tmp_path / "s.tsv", sample="stratified", unit="tokens", rows=120, where="prep!=da"
    )
    assert (
        sheet.group_by("subcorpus").agg(pl.len(), pl.sum("weight").round()).select("len", "weight").rows()
        == [(60, 96)] * 2
    )
    labelled = sheet.with_columns(
        relation=pl.when(pl.col("phrase") == "morte per fame").then(pl.lit("ll")).otherwise("guess")
    )
    plain, found = (study.compare(where="prep!=da", sample=sample) for sample in (None, labelled))
    counted, corrected = (
        cell(plain, subcorpus="<news>", relation="CE"),
        cell(found, subcorpus="<news>", relation="LL"),
    )
    assert corrected["tokens"] == 0 and corrected["share_low"] < counted["share"] < corrected["share_high"]
    assert "120 labels" in found.notes[0]
    filtered = study.compare(where=["prep!=da", "order=TL,LT"], sample=labelled)
    assert "The filter takes the predicted order as right." in filtered.notes
    with pytest.raises(lexicon.InputError, match="only of tokens with prep!=da"):
        study.compare(sample=labelled)
    hardest = lexicon.label_sheet(corpus, tmp_path / "t.tsv").with_columns(relation="guess")
    with pytest.raises(lexicon.InputError, match="least-sure types"):
        study.compare(sample=hardest)


def test_a_seed_draws_the_same_sheet_again(corpus, tmp_path):
    first, again, other = (
        lexicon.label_sheet(
            corpus, tmp_path / f"{place}.csv", sample="random", unit="tokens", rows=20, seed=seed
        )
        for place, seed in enumerate([1, 1, 2])
    )
    assert first.equals(again) and not first["left"].equals(other["left"])
    types = lexicon.label_sheet(corpus, tmp_path / "types.xlsx", sample="stratified", strata="guess")
    assert types["frequency"].sum() == pytest.approx(first["weight"].sum()) and len(types) == 3


def simulated(generator, error=None, documents=15, size=60):
    """Two parts whose documents differ among themselves, but where A has a share of 0.3 in both."""
    shares = generator.beta(3, 7, 2 * documents)
    unit = np.repeat(np.arange(2 * documents), size)
    tokens = pl.DataFrame({"unit": unit, "is_a": generator.random(len(unit)) < shares[unit]}).with_columns(
        part=(pl.col("unit") // documents).cast(pl.String),
        truth=pl.when("is_a").then(pl.lit("A")).otherwise(pl.lit("B")),
        key=pl.int_range(pl.len()),
        document="unit",
    )
    return tokens, tokens.group_by("unit", "part", maintain_order=True).agg(
        tokens=pl.len(), words=10 * pl.len()
    )


def test_intervals_cover_the_truth_and_the_test_keeps_its_level_where_documents_differ():
    generator, covered, alarms, overall = np.random.default_rng(0), [], [], []
    for _ in range(60):
        tokens, units = simulated(generator)
        table, test = cell_table(tokens.with_columns(value="truth"), units, ERROR.to_frame(), "share")
        covered += (
            table.filter(value="A")
            .select((pl.col("share_low") < 0.3) & (pl.col("share_high") > 0.3))
            .to_series()
            .to_list()
        )
        alarms.append(table["p"].min() < 0.05)
        overall.append(test["p"] < 0.05)
    assert 0.9 <= np.mean(covered) < 1 and np.mean(alarms) <= 0.1 and np.mean(overall) <= 0.12


def test_a_sample_removes_the_bias_of_a_poor_classifier():
    generator, estimates = np.random.default_rng(0), []
    for seed in range(20):
        tokens, units = simulated(generator)
        tokens = tokens.with_columns(
            value=pl.when(pl.col("key") % 2 == 0).then(pl.lit("B")).otherwise("truth")
        )
        error = sampled_error(tokens.sample(300, seed=seed).with_columns(weight=1.0), tokens)
        estimates += cell_table(tokens, units, error, "share")[0].filter(value="A")["share"].to_list()
    assert np.mean(estimates) == pytest.approx(0.3, abs=0.02)


def test_two_parts_have_one_p_also_where_a_sample_excludes_tokens():
    tokens, units = simulated(np.random.default_rng(0))
    is_first = pl.col("part") == "0"
    tokens = tokens.with_columns(
        value=pl.when(is_first, pl.col("key") % 2 == 0).then(pl.lit("A")).otherwise("truth")
    )
    truth = pl.when(is_first, pl.col("key") % 3 == 0).then(pl.lit("X")).otherwise("value")
    error = sampled_error(tokens.with_columns(truth=truth, weight=1.0), tokens)
    table = cell_table(tokens, units, error, "share")[0]
    for _, pair in table.group_by("value"):
        assert pair["p"][0] == pytest.approx(pair["p"][1], rel=1e-6, abs=0)


def test_a_part_with_no_tokens_has_no_share_to_compare(study):
    assert study.compare(where="prep=da").table["log_ratio"].to_list() == [None, None]


def test_one_very_long_document_is_cut_into_twenty_blocks():
    passages = pl.DataFrame({"place": range(100)}).with_columns(
        part=pl.lit("web"), document=pl.lit("web.txt"), words=pl.lit(5_000_000, pl.UInt32)
    )
    assert with_units(passages)["unit"].to_list() == [place // 5 for place in range(100)]


def test_the_effect_size_is_cramers_and_the_adjustment_holms():
    tokens, units = simulated(np.random.default_rng(1))
    counts = stats.contingency.crosstab(tokens["part"], tokens["truth"]).count
    test = cell_table(tokens.with_columns(value="truth"), units, ERROR.to_frame(), "share")[1]
    assert test["cramers_v"] == pytest.approx(stats.contingency.association(counts))
    assert holm(pl.Series([0.04, None, 0.01, 0.03])).to_list() == pytest.approx([0.06, None, 0.03, 0.06])


def test_counts_go_by_subcorpus_too(study):
    counts = study.counts("subcorpus", "prep")
    assert counts.filter(subcorpus="novels", prep="da").select("senses", "tokens").rows() == [(1, 30)]


TOKENS = """SELECT ?part ?relation (SUM(?number) AS ?tokens) {
    ?entry nl:count ?count . ?count rdf:value ?number ; nl:classifiedAs/skos:notation ?relation .
    ?count nl:part [ a nl:Subcorpus ; rdfs:label ?part ]
} GROUP BY ?part ?relation"""


def test_sparql_reaches_the_same_counts_also_after_decisions(study, tmp_path):
    own = lexicon.Lexicon(shutil.copytree(study.path, tmp_path / "own"))
    for phrase, decision in (
        (None, {}),
        ("tazza da tè", {"action": "reject"}),
        ("statua di pietra", {"n1": "busto"}),
    ):
        if phrase:
            own.correct(phrase, **decision)
        table = own.compare().table.filter(pl.col("tokens") > 0)
        assert sorted(own.query(TOKENS).rows) == sorted(
            table.select("subcorpus", "relation", "tokens").rows()
        )
    own.export(tmp_path / "own.ttl")
    graph = rdflib.Graph().parse(tmp_path / "own.ttl")
    assert len(graph) == len(own.graph())
    assert pyshacl.validate(graph, shacl_graph=str(ROOT / "ontology/shapes.ttl"))[0]
    assert [row[:3] for row in study.query("counts-by-subcorpus", noun="tazza").rows] == [
        ("novels", "OP", 30)
    ]


def test_the_command_prints_the_table_and_draws_the_plot(study, command, tmp_path):
    done = command(
        "compare", study.path, "--by", "year", "--where", "prep=di,per", "-o", "plot.html", "--format", "tsv"
    )
    expected = study.compare("year", where="prep=di,per").table
    assert [int(row["tokens"]) for row in done.rows()] == expected["tokens"].to_list()
    assert "none was looked up" in done.stderr and "error_y" in (tmp_path / "plot.html").read_text("utf-8")


def test_the_method_names_versions_resources_accuracy_and_works(study, command):
    text = command("method", study.path).stdout
    assert text == f"{study.method()}\n"
    for said in (
        f"| words | {study.manifest.words} |",
        "| relation | model-labelled",
        "MultiWordNet | 1.4",
        "Celli, F.",
    ):
        assert said in text


@pytest.mark.parametrize("code", ["it", "en"])
def test_each_figure_of_the_method_stands_in_the_manual(code):
    figures = re.findall(r"0\.\d+", (ROOT / "docs/figures.md").read_text("utf-8"))
    assert set(language(code).table("accuracy.tsv")["figure"]) <= set(figures)


def test_the_explorer_compares_and_annotates(study):
    import httpx2

    with lexicon.serving(study) as url, httpx2.Client(base_url=url, timeout=60, trust_env=False) as client:
        page = client.get("/compare?where=prep=di,per; year>=1900").text
        assert "&lt;news&gt;" in page and "<news>" not in page and "statua di pietra" in page
        assert "no &#39;colour&#39;" in client.get("/compare?where=colour=red").text
        assert (
            client.get("/api/compare?label=prep").json()["table"][0]["tokens"]
            == study.compare(label="prep").table["tokens"][0]
        )
        for body in (STATUE, [STATUE], {"text": STATUE}, {"texts": [STATUE]}):
            assert client.post("/api/annotate", json=body).json() == study.annotate(STATUE).to_dicts()
        marked = client.post("/annotate", data={"text": f"<b>. {STATUE} Ho un cane da caccia."}).text
        assert ">statua di pietra</mark>" in marked and "<b>" not in marked and "<small>new</small>" in marked
        assert "<textarea" in client.get("/annotate").text


def test_corrected_shares_add_up_and_a_row_pasted_twice_counts_once(study, corpus, tmp_path):
    sheet = lexicon.label_sheet(corpus, tmp_path / "s.tsv", sample="random", unit="tokens", rows=50)
    labelled = sheet.with_columns(relation=pl.lit("RR"))
    found = study.compare(sample=pl.concat([labelled, labelled]))
    assert found.table.group_by("subcorpus").agg(pl.sum("share"))["share"].to_list() == pytest.approx([1, 1])
    assert "50 labels" in found.notes[0]


def test_a_filter_on_the_label_leaves_no_doubt_of_it(study):
    assert study.compare(where="relation=OP").table["share_low"].min() > 0.5
