import re
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexicon
from lexicon.bracketing.trees import shapes


def brackets(phrases, **options):
    """The trees without their relations."""
    return [re.sub(r"\[[A-Z]+ ", "[", tree) for tree in lexicon.bracket(phrases, **options)["tree"]]


@pytest.mark.parametrize("size", range(2, 9))
def test_every_binary_tree_is_weighed_on_as_many_choices(size):
    found = shapes(size)
    assert len(set(found)) == len(found) == comb(2 * size - 2, size - 1) // size
    assert {len(choices) for _, choices in found} == {size - 2}


@pytest.mark.parametrize("method", ["hybrid", "adjacency", "dependency"])
def test_each_method_finds_a_strong_pair(method):
    found = brackets(["credit card thief", "plastic water bottle"], lang="en", method=method)
    assert found[0] == "[[credit card] thief]"
    # Lauer's dependency model never looks at the last two nouns together.
    assert method == "dependency" or found[1] == "[plastic [water bottle]]"


def test_five_nouns_have_a_relation_at_each_of_four_nodes():
    tree = lexicon.bracket("colon cancer tumor suppressor protein", lang="en")["tree"].item()
    assert len(re.findall(r"\[[A-Z]+ ", tree)) == 4
    assert re.search(r"\[[A-Z]+ colon cancer]", tree) and re.search(r"\[[A-Z]+ tumor suppressor]", tree)


def test_italian_chains_get_trees():
    chains = ["la riforma del mercato del lavoro", "tazza da tè di porcellana"]
    assert brackets(chains) == ["[riforma del [mercato del lavoro]]", "[[tazza da tè] di porcellana]"]
    assert lexicon.bracket(chains)["bracketing"].to_list() == ["right", "left"]


@pytest.mark.parametrize(
    ("lang", "tree"),
    [
        ("it", "[[sistema nervoso] centrale]"),
        ("it", "[velocità di [filtrazione glomerulare]]"),
        ("it", "[[centro comunale] di raccolta]"),
        ("it", "[diabete di [tipo 2]]"),
        ("it", "[ipersensibilità al [principio attivo]]"),
        ("it", "[linea ad [alta tensione]]"),
        ("it", "[consumo dell' [acqua potabile]]"),
        ("it", "[servizio di [gestione dei [rifiuti urbani]]]"),
        ("en", "[[long term] debt]"),
        ("en", "[[left ventricular] [ejection fraction]]"),
        ("en", "[[type 2] diabetes]"),
        ("en", "[[critical angle] of attack]"),
        ("en", "[price of [oil exports]]"),
    ],
)
def test_every_shape_has_a_tree_with_a_relation_at_each_node(lang, tree):
    found = lexicon.bracket(re.sub(r"[][]", "", tree).replace("' ", "'"), lang=lang)["tree"].item()
    assert re.subn(r"\[[A-Z]+ ", "[", found) == (tree, tree.count("["))


def test_a_preposition_that_the_modifiers_lack_gives_no_tree():
    assert lexicon.bracket("cure for lung cancer", lang="en")["tree"].item() is None


def test_an_adjective_goes_with_the_noun_that_it_agrees_with():
    found = brackets(["raccolta dei rifiuti differenziata", "raccolta dei rifiuti urbani"])
    assert found == ["[[raccolta dei rifiuti] differenziata]", "[raccolta dei [rifiuti urbani]]"]


def test_classify_gives_the_top_relation_and_the_heads_of_the_parts():
    phrases = ["credit card thief", "plastic water bottle"]
    found = lexicon.classify(phrases, lang="en")
    assert found.select("n1", "n2").rows() == [("card", "thief"), ("plastic", "bottle")]
    assert found["relation"].equals(lexicon.bracket(phrases, lang="en")["relation"])


def test_a_table_gets_a_row_for_each_row(command, write):
    write("terms.csv", "phrase\ncredit card thief\noil\nolive oil\nsalt and pepper\n" + "oil " * 9 + "\n")
    rows = command("bracket", "--input", "terms.csv", "--lang", "en", "--format", "tsv").rows()
    assert [row["bracketing"] for row in rows] == ["left", "", "", "", ""]
    assert [bool(row["tree"]) for row in rows] == [True, False, True, False, False]
    assert [bool(row["error"]) for row in rows] == [False, True, False, True, True]


def test_no_phrases_give_no_rows():
    assert lexicon.bracket([], lang="en").is_empty()


def test_an_unknown_method_and_another_languages_lexicon_are_refused(built):
    with pytest.raises(lexicon.InputError, match="choose hybrid"):
        lexicon.bracket("credit card thief", lang="en", method="best")
    with pytest.raises(lexicon.InputError, match="Italian, not English"):
        lexicon.bracket("credit card thief", lang="en", lexicon=built)


def test_an_italian_lexicon_lends_its_counts(built):
    chain = ["statua di cane da caccia"]
    assert brackets(chain, lexicon=built, method="adjacency") == ["[statua di [cane da caccia]]"]


NOUNS = st.sampled_from(["oil", "prices", "bank", "interest", "rate", "cash-flow", "zorblax", "tax"])


@settings(derandomize=True, max_examples=8, deadline=None)
@given(st.lists(st.lists(NOUNS, min_size=2, max_size=8).map(" ".join), min_size=1, max_size=3))
def test_a_tree_keeps_its_words_and_ignores_the_other_phrases(phrases):
    trees = brackets(phrases, lang="en")
    assert [re.sub(r"[][]", "", tree) for tree in trees] == phrases
    assert [tree.count("[") for tree in trees] == [phrase.count(" ") for phrase in phrases]
    assert brackets(phrases[-1:], lang="en") == trees[-1:]


def test_an_inner_a_is_no_article_and_stays_with_its_noun(write, tmp_path):
    found = brackets(["vitamin A deficiency", "a vitamin A deficiency"], lang="en")
    assert found == ["[[vitamin A] deficiency]"] * 2
    terms = write("terms.txt", "vitamin A deficiency\n")
    built = lexicon.build(terms, tmp_path / "lexicon", terms=True, lang="en", jobs=1)
    assert set(built.snapshot().entries().collect()["key"]) == {"vitamin-a-deficiency", "vitamin-a"}


def test_an_acronym_keeps_its_capitals_in_a_tree():
    assert brackets("AIDS vaccine trial", lang="en") == ["[[AIDS vaccine] trial]"]
