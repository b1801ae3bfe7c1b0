import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.extraction.keys import entry_key
from lexicon.extraction.occurrences import find_occurrences
from lexicon.extraction.phrases import parse_phrases
from lexicon.resources.languages import language
from lexicon.text.passages import Passage
from lexicon.text.readers import read_passages
from lexicon.text.tagging import tag_passages

EN = language("en")


def passages(*texts):
    return [Passage("", "", None, 1, text) for text in texts]


def occurrences(read):
    return find_occurrences(tag_passages(read, EN), read, EN)


def verdicts(text):
    return dict(occurrences(passages(text)).select("phrase", "excluded").rows())


def kept(text):
    return [phrase for phrase, excluded in verdicts(text).items() if excluded is None]


def typed(*phrases):
    return parse_phrases(pl.DataFrame({"phrase": phrases}), EN).with_columns(entry_key())


def test_enclitics_are_words_and_a_hyphen_binds():
    tokens = tag_passages(passages("The bank’s cash-flow problems didn't worry Mr. O'Brien."), EN)
    assert " ".join(tokens["form"]) == "The bank 's cash-flow problems did n't worry Mr. O'Brien ."
    assert tokens["sentence"].n_unique() == 1


def test_lemmas_come_from_wordnets_lists():
    tokens = tag_passages(
        passages("The women bought knives and boxes, and the mice were hoping for news."), EN
    )
    lemmas = tokens.filter(pl.col("pos").is_in(["NOUN", "VERB"]))["lemma"]
    assert lemmas.to_list() == ["woman", "buy", "knife", "box", "mouse", "hope", "news"]


@pytest.mark.parametrize(
    ("text", "compounds"),
    [
        ("She poured olive oil into a glass jar.", ["olive oil", "glass jar"]),
        ("An oil price increase would hurt them.", ["oil price increase"]),
        ("Japan is our largest trading partner.", ["trading partner"]),
        ("The hotel has a swimming pool.", ["swimming pool"]),
        ("She went to a high school.", []),
        ("The firm has cash-flow problems.", ["cash-flow problems"]),
        ("They fear higher interest\n  rates this winter.", ["interest rates"]),
        ("MILLERS FEAR FALL IN WHEAT EXPORTS", ["WHEAT EXPORTS"]),
        ("The company plans to expand.", []),
        ("It is a mineral resembling salt.", []),
        ("We sell wheat. Prices are low.", []),
        ("We count the wheat        exports and so on.", []),
    ],
)
def test_a_compound_is_a_whole_run_of_nouns(text, compounds):
    assert kept(text) == compounds


@pytest.mark.parametrize(
    ("text", "phrase", "reason"),
    [
        ("Rain fell in the Bahia cocoa zone.", "Bahia cocoa", "proper-noun"),
        ("They expect a 5 pct increase.", "pct increase", "not-noun"),
        ("It sold its real estate business.", "estate business", "attachment"),
        ("Sales fell over a six month period.", "month period", "attachment"),
        ("The soft drink industry buys sugar.", "drink industry", "attachment"),
        pytest.param(
            "It has repaid its long term debt.",
            "term debt",
            "attachment",
            marks=pytest.mark.xfail(
                reason="the free texts seldom have long term without a hyphen", strict=True
            ),
        ),
    ],
)
def test_what_is_no_compound_has_a_reason(text, phrase, reason):
    assert verdicts(text)[phrase] == reason


def test_a_run_is_cut_where_a_link_fails():
    assert kept("Rain fell in the Bahia cocoa zone.") == ["cocoa zone"]


def test_a_given_tree_is_obeyed(write):
    rows = [("gave", "VERB", 0), ("bank", "NOUN", 1), ("loan", "NOUN", 4), ("money", "NOUN", 1)]
    lines = [f"{n}\t{form}\t_\t{pos}\t_\t_\t{head}\t_\t_\t_\n" for n, (form, pos, head) in enumerate(rows, 1)]
    found = occurrences(list(read_passages([write("tree.conllu", "".join(lines) + "\n")])))
    assert found.select("phrase", "excluded").rows() == [("bank loan", "attachment"), ("loan money", None)]


@pytest.mark.parametrize("text", ["", "oil", "No.", "oil " * 40])
def test_a_text_without_compounds_gives_none(text):
    assert kept(text) == []


def test_any_two_typed_words_are_a_compound():
    found = typed("Olive oils", "the sales tax", "driver's licence", "smartphone apps", "earnings report")
    assert found["key"].to_list() == [
        "olive-oil",
        "sale-tax",
        "driver-licence",
        "smartphone-app",
        "earnings-report",
    ]
    assert found.select("prep", "determiner", "pattern").unique().rows() == [(None, "none", "N+N")]


def test_a_long_compound_is_named_by_all_its_nouns():
    assert typed("cash-flow problems", "cash flow problems")["key"].to_list() == [
        "cash_flow-problem",
        "cash-flow-problem",
    ]


@pytest.mark.parametrize(
    ("phrase", "error"),
    [
        ("oil", "one word only"),
        ("salt and pepper", "a verb or a function word among the nouns"),
        ("price of", "no noun after the preposition"),
        ("oil 1990", "a number or a sign among the words"),
        ("oil " * 9, "more than 8 words besides its prepositions"),
    ],
)
def test_a_typed_phrase_that_is_no_compound_says_why(phrase, error):
    assert typed(phrase)["error"].item() == f"{error}; expected a phrase like noun + noun"


WORDS = ["the", "a", "oil", "prices", "OIL", "Bank", "rose", "pct", "of", "long-term", "wheat", "exports"]
WORDS += ["12", ",", ".", "'s", "n't", "\n", "&", "<"]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=14))
def test_a_compound_in_a_text_is_the_entry_that_its_typed_phrase_names(words):
    found = occurrences(passages(" ".join(words))).filter(pl.col("excluded").is_null())
    assert parse_phrases(found.select("phrase"), EN).select(entry_key()).equals(found.select(entry_key()))


def test_a_typed_acronym_is_no_plural_unless_all_is_in_capitals():
    found = typed("US army", "AIDS vaccine", "child AIDS", "AIDS vaccine trials", "WHEAT EXPORTS")
    assert found["key"].to_list() == [
        "us-army",
        "aids-vaccine",
        "child-aids",
        "aids-vaccine-trial",
        "wheat-export",
    ]


@pytest.mark.parametrize(
    "phrase",
    [
        "DNA test",
        "HIV infection",
        "AIDS vaccine",
        "USB cable",
        "CD player",
        "café owner",
        pytest.param(
            "jalapeño sauce", marks=pytest.mark.xfail(reason="it is tagged as an adjective", strict=True)
        ),
    ],
)
def test_a_common_acronym_or_an_accented_word_is_a_noun(phrase):
    found = occurrences(passages(f"They talked about the {phrase} for hours.")).with_columns(entry_key())
    assert found.select("key", "excluded").rows() == [(typed(phrase)["key"].item(), None)]


@pytest.mark.parametrize("phrase", ["US army", "NATO summit", "JFK speech", "XII legion"])
def test_the_acronym_of_a_name_is_a_name(phrase):
    assert verdicts(f"They talked about the {phrase} for hours.") == {phrase: "proper-noun"}
