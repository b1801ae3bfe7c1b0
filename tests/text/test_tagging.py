import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.errors import InputError
from lexicon.resources.languages import language
from lexicon.text.passages import Passage, Word
from lexicon.text.tagging import TOKENS, tag_passages

ITALIAN = language("it")


def passage(text: str, *words: Word) -> Passage:
    return Passage("a.txt", "a", None, 1, text, words or None)


def tagged(text: str, **options) -> str:
    tokens = tag_passages([passage(text)], ITALIAN, **options)
    return " ".join(f"{lemma}/{pos}" for lemma, pos in tokens.select("lemma", "pos").iter_rows())


@pytest.mark.parametrize("tagger", ["fast", "spacy"])
def test_both_taggers_tag_a_sentence(tagger):
    assert tagged("Maria ha perso le chiavi della cantina.", tagger=tagger) == (
        "Maria/PROPN avere/AUX perdere/VERB il/DET chiave/NOUN di/ADP il/DET cantina/NOUN ./PUNCT"
    )


def test_a_contraction_is_two_rows_with_one_span():
    tokens = tag_passages([passage("Nelle valli")], ITALIAN)
    assert tokens.select("start", "end", "form", "number").rows()[:2] == [
        (0, 5, "In", None),
        (0, 5, "le", "Plur"),
    ]


def test_a_noun_spelt_like_a_contraction_stays_whole():
    assert tagged("il collo della bottiglia").startswith("il/DET collo/NOUN di/ADP")
    assert "il/DET dio/NOUN" in tagged("Pregavano gli dei della città.")
    assert "dio/NOUN" in tagged("Offrivano doni agli Dei.")
    assert "dio/NOUN" not in tagged("È uno dei libri.")


def test_clitics_are_cut_from_their_verb_and_from_nothing_else():
    tokens = tag_passages([passage("Parla piano, se vuoi dirglielo.")], ITALIAN)
    assert tokens["form"].to_list() == ["Parla", "piano", ",", "se", "vuoi", "dir", "glie", "lo", "."]
    assert tokens["lemma"][5] == "dire"
    assert tagged("Li hanno invitati").endswith("invitare/VERB")


def test_context_tells_a_noun_from_a_verb():
    assert "porta/NOUN" in tagged("Chiuse la porta del garage.")
    assert "portare/VERB" in tagged("Il fornaio porta il pane.")


@pytest.mark.parametrize("recase", [str.lower, str.capitalize, str.upper, str.title])
@pytest.mark.parametrize(
    "phrase", ["camera da letto", "pesca a strascico", "presa di corrente", "cura del sonno"]
)
def test_bare_phrases_and_headlines_are_read_as_nouns(phrase, recase):
    first, *_, last = phrase.split()
    found = tagged(recase(phrase)).split()
    assert (found[0], found[-1]) == (f"{first}/NOUN", f"{last}/NOUN")


def test_a_name_in_a_headline_is_still_a_name():
    assert tagged("SCIOPERO DEI TRENI A MILANO").endswith("treno/NOUN a/ADP MILANO/PROPN")


def test_the_article_gives_the_number_and_so_the_lemma():
    tokens = tag_passages([passage("Il sale è nelle sale delle città.")], ITALIAN).filter(pos="NOUN")
    assert tokens.select("lemma", "number").rows() == [("sale", "Sing"), ("sala", "Plur"), ("città", "Plur")]


def test_what_the_input_gives_is_kept_and_the_rest_is_filled():
    words = (
        Word("i", 0, 1, head=1),
        Word("conti", 2, 7, lemma="conte", features="Gender=Masc|Number=Plur", head=-1),
        Word("della", 8, 13, head=3),
        Word("porta", 14, 19, pos="VERB", head=1),
    )
    tokens = tag_passages([passage("Ecco."), passage("i conti della porta", *words)], ITALIAN)[2:]
    assert tokens.select("sentence", "form", "lemma", "pos", "rivals", "head").rows() == [
        (1, "i", "il", "DET", None, 3),
        (1, "conti", "conte", "NOUN", None, -1),
        (1, "della", "di", "ADP", None, 5),
        (1, "porta", "portare", "VERB", None, 3),
    ]


@pytest.mark.parametrize(
    "passages", [[], [passage("")], [passage(" \n\ufeff")], [passage("x")._replace(words=())]]
)
def test_no_words_give_an_empty_table(passages):
    assert tag_passages(passages, ITALIAN).equals(pl.DataFrame(schema=TOKENS))


def test_an_unknown_tagger_is_refused():
    with pytest.raises(InputError, match="fast or spacy"):
        tag_passages([], ITALIAN, tagger="treetagger")


WORDS = "la porta PORTA Porta di dei sale letto ROMA Conti e' 'la meta' ' ? ! \" ) « darlo che A \n\n"
TEXTS = st.lists(st.sampled_from(WORDS.split(" ")), max_size=8).map(" ".join) | st.text(max_size=12)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(TEXTS, min_size=2, max_size=4))
def test_a_passage_is_tagged_the_same_in_any_shard(texts):
    passages = [passage(text) for text in texts]
    together = tag_passages(passages, ITALIAN)
    for place, each in enumerate(passages):
        part = together.filter(passage=place).with_columns(pl.col("sentence") - pl.col("sentence").min())
        assert part.drop("passage").equals(tag_passages([each], ITALIAN).drop("passage"))


@pytest.mark.parametrize(("text", "lemma"), [("Muove gli arti", "arto"), ("Studia le arti", "arte")])
def test_a_determiners_gender_settles_rival_lemmas(text, lemma):
    tokens = tag_passages([Passage("", "", None, 1, text)], language("it"))
    assert tokens.select("lemma", "rivals").row(-1) == (lemma, None)
