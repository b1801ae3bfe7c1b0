import polars as pl
import pytest

from lexicon.extraction.occurrences import find_occurrences
from lexicon.extraction.phrases import parse_phrases
from lexicon.resources.languages import language
from lexicon.text.passages import Passage
from lexicon.text.tagging import tag_passages

ITALIAN = language("it")


@pytest.mark.parametrize(
    ("text", "phrase", "nouns"),
    [
        ("Le API di ricerca sono lente.", "API di ricerca", ("api", "ricerca")),
        ("Manca la documentazione delle API.", "documentazione delle API", ("documentazione", "api")),
        ("Parla il presidente del CONI.", "presidente del CONI", ("presidente", "coni")),
        ("Salvate i DATI di prova.", "DATI di prova", ("dato", "prova")),
        ("MUORE UNO SCIAME DI API", "SCIAME DI API", ("sciame", "ape")),
        ("Le api da miele volano.", "api da miele", ("ape", "miele")),
    ],
)
def test_an_acronym_does_not_inflect_in_a_text_or_in_a_typed_phrase(text, phrase, nouns):
    passages = [Passage("", "", None, 1, text)]
    tokens = tag_passages(passages, ITALIAN)
    assert set(nouns) <= set(tokens["lemma"].str.to_lowercase())
    assert (
        find_occurrences(tokens, passages, ITALIAN).filter(phrase=phrase).select("n1", "n2").row(0) == nouns
    )
    assert parse_phrases(pl.DataFrame({"phrase": [phrase]}), ITALIAN).select("n1", "n2").row(0) == nouns
