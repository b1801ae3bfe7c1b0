import gzip
import re
import tomllib

import numpy as np
import pytest

from lexicon.errors import InputError
from lexicon.models.weights import Weights
from lexicon.resources.credits import credited
from lexicon.resources.languages import language
from training.__main__ import refuse_overlap, remake
from training.job import Job
from training.recipes import RESOURCES, ROOT, Project

SHIPPED = Project()
MODELS = [model for recipe in SHIPPED.recipes for model in recipe.models]
RECIPES = """
[[recipes]]
models = ["it/first"]
script = "first"
purpose = "A test"
inputs = ["labels", "text", "trees"]

[[recipes]]
models = ["it/second"]
script = "second"
purpose = "A test"
inputs = ["it/first", "phrases"]

[sources]
labels = { table = "labels.tsv", phrases = "it" }
phrases = { table = "labels.tsv", phrases = "it", phrases_only = true }
text = { data = "text.txt.gz", corpus = "it" }
trees = { data = "train.conllu", sentences = "it" }

[scoring]
dev = { data = "dev.tsv", phrases = "it" }
treebank = { data = "dev.conllu", sentences = "it" }
"""
LABELS = "phrase\trelation\nstatua di pietra\tOP\n"
SCORED = "La commissione ha approvato ieri la nuova proposta di legge"


def conllu(sentence):
    return "".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(sentence.split(), 1)) + "\n"


def job(project, model):
    recipe = project.recipe(model)
    digests = {name: project.digest(name) for name in recipe.inputs}
    return Job(project, recipe, project.root / RESOURCES, digests=digests)


def train(project, model, seed=0):
    job(project, model).save(Weights({"layer": np.random.default_rng(seed).random((2, 2))}))


def changes(project):
    return [project.changes(recipe) for recipe in project.recipes]


@pytest.fixture
def project(tmp_path, write):
    """A checkout with two models, the second of which learned from the first."""
    write("training/recipes.toml", RECIPES)
    write("labels.tsv", LABELS)
    write("data/dev.tsv", "phrase\ncane da caccia\n")
    write("data/dev.conllu", conllu(SCORED))
    write("data/train.conllu", conllu("Il cane dorme"))
    (tmp_path / "data/text.txt.gz").write_bytes(gzip.compress(b"Il cane dorme."))
    project = Project(tmp_path, tmp_path / "data")
    train(project, "it/first")
    train(project, "it/second")
    return project


@pytest.mark.parametrize("recipe", SHIPPED.recipes, ids=lambda recipe: recipe.name)
def test_no_shipped_model_is_older_than_what_it_learned_from(recipe):
    assert SHIPPED.changes(recipe) == [], "these inputs have changed: run `make models DATA=...`"


def test_each_shipped_model_has_a_recipe_and_its_credits():
    assert sorted((ROOT / RESOURCES).glob("*/*.npz")) == sorted(map(SHIPPED.model_file, MODELS))
    for model in MODELS:
        assert SHIPPED.model_file(model).with_suffix(".credits.md").read_text("utf-8") == SHIPPED.credits(
            model
        )


def test_each_recipe_stands_after_the_models_that_it_learns_from():
    known = set(SHIPPED.sources)
    for recipe in SHIPPED.recipes:
        assert set(recipe.inputs) <= known, recipe.name
        assert (ROOT / "training" / f"{recipe.script}.py").exists()
        known |= set(recipe.models)


def test_the_manual_has_each_model_and_each_public_input():
    named = set(re.findall(r"`([^`\n]+)`", (ROOT / "docs/models.md").read_text("utf-8")))
    sources = [*SHIPPED.sources.values(), *SHIPPED.scoring_sets]
    assert {*MODELS, *(source.data or source.name for source in sources if not source.table)} <= named


def test_our_tables_share_nothing_with_our_scoring_sets():
    refuse_overlap(SHIPPED)


def test_nothing_is_remade_while_nothing_has_changed(project, capsys):
    remake(project, [])
    assert capsys.readouterr().out == "it/first: up to date\nit/second: up to date\n"


def test_a_comment_or_another_compression_is_no_change(project, write):
    write("labels.tsv", "# Model-labelled.\n" + LABELS)
    (project.data / "text.txt.gz").write_bytes(gzip.compress(b"Il cane dorme.", 1, mtime=1))
    assert changes(project) == [[], []]


def test_a_new_label_makes_stale_only_what_reads_labels(project, write):
    write("labels.tsv", LABELS.replace("OP", "RR"))
    assert changes(project) == [["labels"], []]
    write("labels.tsv", LABELS + "tazza da tè\tOP\n")
    assert changes(project) == [["labels"], ["phrases"]]


def test_a_model_is_stale_once_the_model_that_it_learned_from_has_other_weights(project):
    train(project, "it/first")
    assert changes(project) == [[], []]
    train(project, "it/first", seed=1)
    assert changes(project) == [[], ["it/first"]]


def test_a_changed_corpus_shows_where_the_data_is_at_hand(project):
    (project.data / "text.txt.gz").write_bytes(gzip.compress(b"Il gatto dorme."))
    assert changes(project) == [["text"], []]
    assert changes(Project(project.root)) == [[], []]


def test_a_missing_model_is_stale_and_a_missing_file_is_named(project):
    project.model_file("it/second").unlink()
    assert changes(project) == [[], ["it/first", "phrases"]]
    (project.data / "text.txt.gz").unlink()
    with pytest.raises(InputError, match=r"text\.txt\.gz: no such file"):
        changes(project)


def test_no_source_forbids_commercial_use():
    licences = {source.licence for source in SHIPPED.sources.values() if not source.held_out}
    assert all(licences)
    assert [each for each in licences if re.search(r"\bNC\b|commercial|research", each, re.I)] == []


def test_a_scored_entry_in_a_table_is_refused_in_any_form(project, write):
    write("labels.tsv", LABELS + "Cani da caccia\tOP\n")
    with pytest.raises(
        InputError, match=r"labels\.tsv shares 1 with the scoring set dev\.tsv: Cani da caccia"
    ):
        refuse_overlap(project)


def test_a_scored_sentence_in_a_treebank_is_refused(project, write):
    write("data/train.conllu", conllu(SCORED + " ."))
    with pytest.raises(InputError, match=r"train\.conllu shares 1 with the scoring set dev\.conllu"):
        refuse_overlap(project)


def test_a_line_of_a_corpus_that_holds_a_scored_sentence_is_not_read(project):
    text = f"Piove.\nEcco: «{SCORED.lower()}».\nIl cane dorme."
    (project.data / "text.txt.gz").write_bytes(gzip.compress(text.encode()))
    assert job(project, "it/first").lines("text") == ["Piove.", "", "Il cane dorme."]


def test_a_script_cannot_read_a_source_that_its_recipe_does_not_name(project):
    with pytest.raises(LookupError, match="it/second reads labels"):
        job(project, "it/second").table("labels")


@pytest.mark.parametrize("code", ["it", "en"])
def test_a_lexicon_lists_exactly_the_sources_that_its_models_learned_from(code):
    def sources_of(name):
        if name in SHIPPED.sources:
            return set() if SHIPPED.sources[name].table else {name}  # the tables are this project's
        return set().union(*map(sources_of, SHIPPED.recipe(name).inputs))

    models = [model for recipe in SHIPPED.recipes for model in recipe.models if model.startswith(code)]
    listed = tomllib.loads((SHIPPED.root / "ontology/resources.toml").read_text("utf-8"))
    stated = [listed[name] for name in credited(language(code)) if name != "nominal-lexicon"]
    assert {name for each in stated for name in each["sources"]} == set().union(*map(sources_of, models))
    assert all(each.get("commercial", True) for each in stated)
