import polars as pl
import pytest

from lexicon.resources.languages import language
from lexicon.resources.wordnet import SUPERSENSES, synsets, wordnet
from lexicon.senses.priors import sense_priors
from lexicon.senses.tagger import SenseTagger
from lexicon.text.passages import Passage
from lexicon.text.tagging import tag_passages

IT = language("it")
TINY_WORDNET = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
  <Lexicon id="armi" label="Armi" language="it" email="" license="MIT" version="1">
    <LexicalEntry id="armi-cane"><Lemma writtenForm="cane" partOfSpeech="n"/>
      <Sense id="armi-cane-1" synset="armi-1"/></LexicalEntry>
    <Synset id="armi-1" ili="{ili}" partOfSpeech="n"/>
  </Lexicon>
</LexicalResource>
"""


def tagged(*texts, nouns=None):
    tokens = tag_passages([Passage("", "", None, 1, text) for text in texts], IT)
    return SenseTagger(nouns or wordnet(IT)).tag(tokens)


def sense(text, lemma, nouns=None):
    return tagged(text, nouns=nouns).filter(lemma=lemma).select("supersense", "synset").row(0)


def test_only_nouns_get_a_sense():
    tokens = tagged("Il cane dorme nella cucina.")
    assert tokens.drop_nulls("supersense")["lemma"].to_list() == ["cane", "cucina"]
    assert sense("Il cane dorme.", "cane") == ("animal", "02084071-n")


@pytest.mark.parametrize(
    ("text", "lemma", "supersense"),
    [
        pytest.param(
            "Ho mangiato una pesca matura e dolce, con lo zucchero.",
            "pesca",
            "food",
            marks=pytest.mark.xfail(reason="sense-shares.tsv gives the fruit one use in twenty", strict=True),
        ),
        ("La pesca del tonno è vietata in questo mare.", "pesca", "act"),
        ("Aveva le labbra secche e la lingua gonfia tra i denti.", "lingua", "body"),
        ("Parla e scrive tre lingue straniere.", "lingua", "communication"),
    ],
)
def test_the_context_chooses_the_sense(text, lemma, supersense):
    assert sense(text, lemma)[0] == supersense


def test_a_noun_that_no_wordnet_has_gets_a_supersense_from_its_ending_and_no_synset():
    assert sense("Comincia la sbrindellazione.", "sbrindellazione") == ("act", None)
    assert sense("Arriva il rottamista.", "rottamista") == ("person", None)


def test_the_paragraphs_around_a_sentence_count():
    text = "Poi si parla del calcio."
    sport = ["La squadra vince la partita del campionato con un gol del centravanti allo stadio."] * 9
    diet = ["Il latte contiene vitamine, fosforo, magnesio e altri minerali per le ossa."] * 9
    found = [tagged(*around, text).filter(lemma="calcio")["supersense"].item() for around in (sport, diet)]
    assert found == ["act", "substance"]


def test_text_without_nouns_keeps_its_rows():
    assert tagged("Corri!")["synset"].to_list() == [None, None]
    assert tagged().schema["supersense"] == pl.String


def test_a_given_supersense_decides_the_synset():
    nominals = pl.DataFrame(
        {"n1": "succo", "prep": "di", "n2": "pesca", "supersense2": ["food", "act", "time"]}
    )
    found = SenseTagger(wordnet(IT)).tag_nominals(nominals)
    classes = dict(synsets().select("id", "supersense").rows())
    assert found["supersense2"].to_list() == ["food", "act", "time"]
    assert [classes[synset] for synset in found["synset2"]][:2] == ["food", "act"]
    assert found["synset2"].null_count() == 0


def test_a_users_wordnet_says_which_senses_there_are(write):
    hammer = synsets().filter(id="03481824-n")["ili"].item()
    nouns = wordnet(IT, write("armi.xml", TINY_WORDNET.format(ili=hammer)))
    assert sense("Il cane dorme.", "cane", nouns) == ("artifact", "03481824-n")
    supersense, synset = sense("Il gatto dorme.", "gatto", nouns)
    assert supersense in SUPERSENSES
    assert synset is None


def test_english_nouns_follow_semcor():
    tokens = pl.DataFrame({"sentence": 0, "lemma": ["the", "dog", "bark"], "pos": ["DET", "NOUN", "VERB"]})
    assert SenseTagger(wordnet(language("en"))).tag(tokens)["synset"].to_list() == [None, "02084071-n", None]


def test_a_nouns_priors_add_up_to_one():
    priors = sense_priors(wordnet(IT), pl.Series(["Banca", "zzzz", "fetta"]))
    assert dict(priors.group_by("noun").agg(pl.sum("prior")).rows()) == pytest.approx({0: 1, 2: 1}, abs=1e-5)
