import pytest
from wn_database import opened

from lexicon import InputError
from lexicon.resources.languages import language
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import Wordnet, synsets, wordnet

ITALIAN = language("it")
LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="mine" label="Mine" language="it" email="" license="CC0" version="1">
<LexicalEntry id="w"><Lemma writtenForm="botolo" partOfSpeech="n"/><Sense id="s" synset="y"/></LexicalEntry>
<Synset id="y" ili="i46360" partOfSpeech="n"/>
</Lexicon></LexicalResource>"""


def test_cane_reaches_dog_with_its_ili_supersense_and_hypernyms():
    dog = synsets().filter(id="02084071-n").row(0, named=True)
    assert dog["synset"] in wordnet(ITALIAN).synsets_of("Cane")
    assert (dog["ili"], dog["supersense"], dog["depth"]) == ("i46360", "animal", 13)
    assert {synsets()["lemmas"][row][0] for row in dog["hypernyms"]} == {"canine", "domestic animal"}
    assert dict(zip(dog["ancestors"], dog["distances"], strict=True))[0] == 8


def test_lexical_gaps_are_no_words():
    assert not wordnet(ITALIAN).senses["written"].str.contains("GAP!").any()


def test_the_tables_say_what_wn_says():
    english = wordnet(language("en"))
    with opened() as theirs:
        for word in ("dog", "bank", "swimming pool"):
            ours = synsets()[english.synsets_of(word)].select("ili", "lemmas", "gloss").rows()
            found = [sense.synset() for entry in theirs.words(word) for sense in entry.senses()]
            assert sorted(ours) == sorted((each.ili, each.lemmas(), each.definition()) for each in found)


def test_another_wordnet_is_linked_by_ili(write):
    mine = Wordnet(ITALIAN, write("mine.xml", LMF))
    assert [synsets()["id"][row] for row in mine.synsets_of("botolo")] == ["02084071-n"]
    assert mine.synsets_of("cane") == []


def test_a_file_that_is_no_wordnet_is_named(write):
    with pytest.raises(InputError, match=r"notes\.xml: this is not a whole WN-LMF"):
        Wordnet(ITALIAN, write("notes.xml", "<notes/>")).synsets_of("cane")


def test_vectors_place_like_words_together_and_unknown_ones_nowhere():
    dog, cat, law, unknown = vectors(ITALIAN)(["cane", "gatto", "decreto", "zzqxw"])
    assert dog @ cat > dog @ law
    assert not unknown.any()
