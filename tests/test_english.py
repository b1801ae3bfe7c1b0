import io
import shutil
import subprocess
import sys

import httpx2
import pytest
import rdflib
from pyoxigraph import RdfFormat, Store
from pyshacl import validate

import lexicon
from lexicon.resources.cache import shipped
from lexicon.resources.languages import language
from lexicon.views import stores

SAMPLE = language("en").file("sample.txt")
PARTS = """
SELECT ?part ?relation WHERE {
    ?entry rdfs:label "village health care system"@en ; (decomp:constituent/decomp:correspondsTo)* ?node .
    ?node rdfs:label ?part ; ontolex:sense/nl:relation ?relation .
}"""


@pytest.fixture(scope="module")
def village(tmp_path_factory):
    return lexicon.build(SAMPLE, tmp_path_factory.mktemp("english") / "lexicon", lang="en")


@pytest.fixture
def copy(village, tmp_path):
    return lexicon.Lexicon(shutil.copytree(village.path, tmp_path / "copy"))


def entry(built, phrase):
    return built.lookup(phrase).row(0, named=True)


def tree(built, phrase):
    return built.articles(built.lookup(phrase))[0].tree


def test_a_heads_number_makes_no_new_entry_and_parts_are_counted(village):
    found = entry(village, "oil prices")
    assert (found["key"], found["phrase"], found["frequency"]) == ("oil-price", "oil price", 2)
    assert entry(village, "olive oil")["set_term"] == "wordnet"
    assert "tea-cup" in village.lookup("Cups")["key"]


def test_a_long_compound_has_parts_and_their_heads(village):
    found = entry(village, "olive oil producer")
    assert [found[name] for name in ("n1", "n2", "part1", "part2")] == ["oil", "producer", "olive-oil", None]
    lines = village.occurrences("olive oil").rows(named=True)
    assert any(
        line["phrase"] == "olive oil" and line["right"].startswith("producers formed") for line in lines
    )


def test_the_rdf_nests_entries_with_a_relation_at_each_node(village):
    nodes = village.query(PARTS).to_polars()["part"].unique().to_list()
    assert len(nodes) == 3 and "health care" in nodes


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_shapes_pass(village):
    graph = rdflib.Graph().parse(village.path / "lexicon.ttl")
    conforms, _, report = validate(graph, shacl_graph=str(shipped("ontology") / "shapes.ttl"))
    assert conforms, report


def test_show_prints_the_tree(village, command):
    assert (
        str(tree(village, "oil price increase")) in command("show", village.path, "oil price increase").stdout
    )
    assert tree(village, "olive oil") is None


def test_the_explorer_draws_the_tree_with_links_to_the_parts(village):
    with lexicon.serving(village.path) as url:
        page = httpx2.get(f"{url}/entry/olive-oil-producer", trust_env=False).text
    assert page.count('class="tree"') == 2
    assert 'href="/entry/olive-oil" title="olive oil"' in page


def test_a_parts_correction_shows_in_the_tree_and_a_rejected_part_stays_as_words(copy):
    copy.correct("olive oil", relation="TIME")
    assert tree(copy, "olive oil jar").first.relation == "TIME"
    copy.correct("olive oil", "reject")
    assert tree(copy, "olive oil jar").first == "olive oil"


def test_an_added_compound_brings_its_parts_into_the_store(copy):
    copy.correct("credit card thief", "add")
    copy.correct("olive oil producers", "reject")
    assert tree(copy, "credit card thief").first.key == "credit-card"
    copy.export(written := io.BytesIO())
    (fresh := Store()).load(written.getvalue(), RdfFormat.TURTLE)
    assert set(stores.store_of(copy.snapshot())) == set(fresh)


def test_the_corpus_decides_a_bracketing(tmp_path, write):
    sentences = "We saw a {} in the shed.\n\n" * 12
    found = []
    for name, pair in (("left", "goat lamp"), ("right", "lamp bucket")):
        text = write(f"{name}.txt", sentences.format(*[pair] * 12) + "We saw a goat lamp bucket in the shed.")
        built = lexicon.build(text, tmp_path / name, lang="en", store=False)
        assert lexicon.bracket("goat lamp bucket", lexicon=built)["bracketing"].item() == name
        found.append(entry(built, "goat lamp bucket")["n1"])
    assert found == ["lamp", "goat"]


def test_adding_a_text_gives_what_a_full_build_gives(copy, tmp_path, write):
    terms = write("more.txt", "The credit card thief took the olive oil jar and the credit cards.")
    lexicon.build(terms, copy.path, add=True, store=False)
    full = lexicon.build([SAMPLE, terms], tmp_path / "full", lang="en", store=False)
    assert (copy.path / "lexicon.ttl").read_bytes() == (full.path / "lexicon.ttl").read_bytes()


def test_a_list_of_terms_is_nested_too(tmp_path, write):
    built = lexicon.build(
        write("terms.txt", "credit card thief\n"), tmp_path / "out", terms=True, lang="en", store=False
    )
    assert built.entries().select("key", "frequency").sort("key").rows() == [
        ("credit-card", 0),
        ("credit-card-thief", 0),
    ]


def test_a_long_compounds_lemma_is_not_corrected(copy):
    before = copy.entries()
    for phrase, action in (("oil price increase", "change"), ("credit card thief", "add")):
        with pytest.raises(lexicon.InputError, match="change its extent"):
            copy.correct(phrase, action, n1="cost")
    rows = "phrase\taction\tn1\noil-price-increase\t\tcost\ncredit card thief\tadd\tcost\n"
    (copy.path / "corrections.tsv").write_text(rows, encoding="utf-8")
    with pytest.warns(UserWarning, match="change its extent"):
        assert copy.entries().equals(before)
    assert copy.unmatched_corrections() == [(2, "oil price increase"), (3, "credit card thief")]


def test_made_of_finds_the_material_in_the_first_noun(copy):
    copy.correct("stone house", relation="MATERIAL", synset1="14696793-n")
    found = copy.query("made-of", synset="14696793-n").to_polars()
    assert found.select("phrase", "material").rows() == [("stone house", "stone")]


def test_bracket_gives_the_relations_that_the_lexicon_has_corrected(copy):
    copy.correct("olive oil", relation="TIME")
    copy.correct("olive oil producer", relation="CAUSE")
    found = lexicon.bracket(["olive oil producers", "olive oil jar", "of"], lexicon=copy)
    assert found["tree"][0] == "[CAUSE [TIME olive oil] producers]"
    assert "[TIME olive oil]" in found["tree"][1] and found["relation"][1] != "CAUSE"
    assert lexicon.bracket("of", lexicon=copy)["error"].item()


def test_a_stock_query_takes_any_form_of_a_phrase(village):
    rows = list(village.query("attestations", phrase="oil price").rows)
    assert rows and list(village.query("attestations", phrase="Oil prices").rows) == rows
    assert not list(village.query("attestations", phrase="goat lamp").rows)
    script = (
        "import sys, lexicon\n"
        "assert list(lexicon.query(sys.argv[1], 'attestations', {'phrase': 'oil price'}).rows)\n"
        "assert 'polars' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, village.path], check=True)


def test_a_frames_or_roles_name_may_have_spaces(copy):
    copy.correct("colon cancer", frame="Medical_conditions", role="Body_part")
    assert "colon cancer" in copy.query("nominals-of-frame", frame="Medical conditions").to_polars()["phrase"]
    assert "colon cancer" in copy.query("fillers-of-role", role="body part").to_polars()["phrase"]
