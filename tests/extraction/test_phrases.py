import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.extraction.keys import entry_key
from lexicon.extraction.occurrences import find_occurrences
from lexicon.extraction.phrases import parse_phrases
from lexicon.resources.languages import language
from lexicon.text.passages import Passage
from lexicon.text.tagging import tag_passages

IT = language("it")


def parsed(phrase, **context):
    table = pl.DataFrame({"phrase": [phrase], **context}, schema_overrides={"phrase": pl.String})
    return parse_phrases(table, IT).row(0, named=True)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("giochi di parole", ("gioco", "di", "parola", "none", "N+P+N")),
        ("fine dello spettacolo", ("fine", "di", "spettacolo", "definite", "N+Pdet+N")),
        ("casa per le vacanze", ("casa", "per", "vacanza", "definite", "N+P+D+N")),
        ("nascita di un'idea", ("nascita", "di", "idea", "other", "N+P+D+N")),
        ("colore dei suoi occhi", ("colore", "di", "occhio", "other", "N+P+D+N")),
        ("lite fra alcuni vicini", ("lite", "tra", "vicino", "other", "N+P+D+N")),
        ("casa bianca", ("casa", None, "bianco", "none", "N+A")),
        ("colla di pesce", ("colla", "di", "pesce", "none", "N+P+N")),
        ("crescita economica del paese", ("crescita", "di", "paese", "definite", "N+A+Pdet+N")),
    ],
)
def test_the_closed_classes_give_the_shape(phrase, expected):
    row = parsed(phrase)
    assert tuple(row[name] for name in ("n1", "prep", "n2", "determiner", "pattern")) == expected


@pytest.mark.parametrize(
    "phrase", ["CENTRO DELL'UNIVERSITÀ", " centro  dell’ università\n", "«Centro dell'universita'»."]
)
def test_case_spacing_and_apostrophes_leave_one_form(phrase):
    assert parsed(phrase)["form"] == "centro dell'università"


def test_an_acronym_keeps_its_capitals():
    assert parsed("Analisi del DNA")["form"] == "analisi del DNA"


def test_an_adjective_is_lemmatized():
    assert parsed("riserve auree")["adjective"] == "aureo"
    assert parsed("riserve auree della banca")["nouns"] == "riserva aureo di def banca"


def test_a_determiner_settles_an_ambiguous_or_invariable_noun():
    assert parsed("le sale da ballo")["n1"] == parsed("sale da ballo", left=["aprono le"])["n1"] == "sala"
    assert parsed("mura delle città")["number2"] == "Plur"


@pytest.mark.parametrize(
    ("phrase", "key"),
    [
        ("pagine del giornale", "pagina-di-def-giornale"),
        ("teste di serie", "testa-di-serie"),
        ("sale da pranzo", "sala-da-pranzo"),
        ("sale d'attesa", "sala-di-attesa"),
        ("sale da cucina", "sale-da-cucina"),
        ("vite dei santi", "vita-di-def-santo-pl"),
        ("foglie di vite", "foglia-di-vite"),
        ("milioni di vite", "milione-di-vita-pl"),
        ("pene d'amore", "pena-di-amore"),
        ("parti del corpo", "parte-di-def-corpo"),
        ("sottrazione di minore", "sottrazione-di-minore"),
        ("muscoli degli arti", "muscolo-di-def-arto-pl"),
        ("storia delle arti", "storia-di-def-arte-pl"),
        ("nomi di domini", "nome-di-dominio-pl"),
        ("princìpi del diritto", "principio-di-def-diritto"),
        ("àncore di salvezza", "ancora-di-salvezza"),
        ("ancore di salvezza", "ancora-di-salvezza"),
        ("frammenti di ossa", "frammento-di-osso-pl"),
        ("cartone di uova", "cartone-di-uovo-pl"),
        ("centinaia di migliaia", "centinaio-di-migliaio-pl"),
        ("gruppo di uomini", "gruppo-di-uomo-pl"),
        ("viaggio di nozze", "viaggio-di-nozze-pl"),
        ("bombole di gas", "bombola-di-gas"),
        ("carte di identità", "carta-di-identità"),
        ("emissioni dei gas", "emissione-di-def-gas-pl"),
        ("vescovo dell'arcidiocesi", "vescovo-di-def-arcidiocesi"),
        ("costruzione di una tendopoli", "costruzione-di-det-tendopoli"),
        ("miasmi della cordite", "miasma-di-def-cordite"),
    ],
)
def test_a_phrase_is_one_entry_whether_typed_or_met_in_a_text(phrase, key):
    assert parse_phrases(pl.DataFrame({"phrase": [phrase]}), IT).select(entry_key()).item() == key
    passages = [Passage("", "", None, 1, f"Si parla di {phrase}.")]
    found = find_occurrences(tag_passages(passages, IT), passages, IT)
    assert found.filter(phrase=phrase).select(entry_key()).item() == key


def test_an_unknown_noun_is_not_made_a_plural():
    assert parsed("mestiere di tatuatore")["n2"] == "tatuatore"


@pytest.mark.parametrize(
    ("phrase", "error"),
    [
        (None, "no words"),
        ("  ", "no words"),
        ("casa", "one word only"),
        ("casa e chiesa", "a verb or a function word among the nouns"),
        ("caffè senza zucchero", "a preposition other than a, con, da, di, in, per, su, tra"),
        ("di pietra", "no noun before the preposition"),
        ("casa di questa", "no noun after the preposition"),
        ("legge del 1990", "a number or a sign among the words"),
        ("casa di " * 8 + "pietra", "more than 8 words besides its prepositions"),
        ("casa di pietra dura e fredda", "it has a word, or an order of words, that no pattern allows"),
        ("casa di pietra " * 1000, "too many words"),
    ],
)
def test_a_phrase_that_is_no_nominal_says_why(phrase, error):
    row = parsed(phrase)
    assert (row["error"], row["n1"]) == (f"{error}; expected a phrase like noun + preposition + noun", None)


def test_other_columns_are_kept_and_ours_are_replaced():
    row = parsed("cane da caccia", note=["mine"], n1=["wrong"])
    assert (row["note"], row["n1"], row["error"]) == ("mine", "cane", None)


def test_every_labelled_nominal_is_read():
    nominals = parse_phrases(IT.table("nominals.tsv").filter(pl.col("relation") != "X"), IT)
    assert nominals.filter(pl.col("error").is_not_null())["phrase"].to_list() == []


PIECES = st.sampled_from(
    ["casa", "Città", "di", "dell'", "la", "sua", "-", "'", "3", "\n", "rossa"]
) | st.text(max_size=3)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.lists(PIECES, max_size=5).map(" ".join), max_size=4))
def test_each_row_is_a_nominal_or_an_error_whatever_its_neighbours(phrases):
    rows = parse_phrases(pl.DataFrame({"phrase": phrases}, schema={"phrase": pl.String}), IT).to_dicts()
    assert rows == [parsed(phrase) for phrase in phrases]
    assert all((row["error"] is None) != (row["n1"] is None) for row in rows)


@pytest.mark.parametrize(
    ("lang", "sentence", "verb"),
    [
        ("it", "Maria parla con Luca", "parla"),
        ("it", "il cane corre in giardino", "corre"),
        ("it", "la casa è bella", "è"),
        ("en", "the price is high", "is"),
        ("en", "the dog runs", "runs"),
    ],
)
def test_a_sentence_is_not_a_nominal(lang, sentence, verb):
    found = parse_phrases(pl.DataFrame({"phrase": [sentence]}), language(lang))
    assert found["error"].item().startswith(f"a sentence, with the verb '{verb}'")


@pytest.mark.parametrize(
    ("lang", "phrase"),
    [("it", "i dati raccolti"), ("it", "tariffa TARI"), ("en", "the tax cuts"), ("en", "Grace notes")],
)
def test_a_word_that_could_be_a_verb_makes_no_sentence(lang, phrase):
    assert parse_phrases(pl.DataFrame({"phrase": [phrase]}), language(lang))["error"].item() is None


@pytest.mark.parametrize(
    ("phrase", "form"),
    [
        ("liberta di stampa", "libertà di stampa"),
        ("LIBERTA DI STAMPA", "libertà di stampa"),
        ("tazza da te", "tazza da tè"),
        ("unita di misura", "unità di misura"),
        ("distribuzione gratuita", "distribuzione gratuita"),
        ("famiglia unita", "famiglia unita"),
        ("meta del viaggio", "meta del viaggio"),
    ],
)
def test_a_missing_accent_is_forgiven_where_a_noun_must_stand(phrase, form):
    assert parse_phrases(pl.DataFrame({"phrase": [phrase]}), language("it"))["form"].item() == form
