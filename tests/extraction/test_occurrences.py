import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.extraction.nominals import NOMINAL
from lexicon.extraction.occurrences import OCCURRENCE, find_occurrences
from lexicon.extraction.phrases import parse_phrases
from lexicon.resources.languages import language
from lexicon.text.passages import Passage, Word
from lexicon.text.tagging import tag_passages

IT = language("it")


def found(*texts, **options):
    passages = [text if isinstance(text, Passage) else Passage("", "", None, 1, text) for text in texts]
    return find_occurrences(tag_passages(passages, IT), passages, IT, **options)


def verdicts(*texts, **options):
    return dict(found(*texts, **options).select("phrase", "excluded").rows())


def annotated(text, tags, heads=None):
    words, start = [], 0
    for place, (form, pos) in enumerate(zip(text.split(), tags.split(), strict=True)):
        words.append(Word(form, start, start + len(form), pos=pos, head=heads and heads[place]))
        start += len(form) + 1
    return Passage("", "", None, 1, text, tuple(words))


def test_the_three_patterns_come_in_text_order():
    rows = found("La chiave della cantina è persa. Vendo tazze da tè.", "L'accordo fra i partiti regge.")
    assert rows.select("n1", "prep", "n2", "pattern", "determiner", "passage", "excluded").rows() == [
        ("chiave", "di", "cantina", "N+Pdet+N", "definite", 0, None),
        ("tazza", "da", "tè", "N+P+N", "none", 0, None),
        ("accordo", "tra", "partito", "N+P+D+N", "definite", 1, None),
    ]


@pytest.mark.parametrize(
    ("text", "phrase", "reason"),
    [
        ("Sono in luna di miele.", "luna di miele", None),
        ("Ha risposto la Corte dei Conti.", "Corte dei Conti", None),
        ("Il corso del fiume è lento.", "corso del fiume", None),
        ("Ho letto un libro sulla caccia.", "libro sulla caccia", None),
        ("Versate in una teglia foderata di carta da forno.", "carta da forno", None),
        ("Preparate gli spaghetti alle vongole.", "spaghetti alle vongole", None),
        ("CALCIO, RISSA ALLO STADIO: FERITO UN AGENTE", "RISSA ALLO STADIO", None),
        ("Ha perso 8milioni di euro.", "milioni di euro", None),
        ("È stato un fulmine a ciel sereno.", "fulmine a ciel", "fixed-phrase"),
        ("Ricorda l'incontro con suor Maria.", "incontro con suor", "fixed-phrase"),
        ("Cresce la produzione del chewing gum.", "produzione del chewing", "fixed-phrase"),
        ("Il regolamento ad personam anti-paparazzi", "regolamento ad personam", "fixed-phrase"),
        ("Ha messo le chiavi nel cassetto.", "chiavi nel cassetto", "attachment"),
        ("Aggiungete lo zucchero al latte.", "zucchero al latte", "attachment"),
        ("Piove molto nel corso dell'anno.", "corso dell'anno", "fixed-phrase"),
        ("Serve un intervento da parte del governo.", "parte del governo", "fixed-phrase"),
        ("Si rese subito conto del pericolo.", "conto del pericolo", "fixed-phrase"),
        ("Ha lasciato le chiavi sul tavolo.", "chiavi sul tavolo", "attachment"),
        ("Diede le chiavi al portiere.", "chiavi al portiere", "attachment"),
        ("Il sindaco di Genova tace.", "sindaco di Genova", "proper-noun"),
        ("La sorella di Rosa dorme.", "sorella di Rosa", "proper-noun"),
        ("È un paese ricco di storia.", "ricco di storia", "not-noun"),
    ],
)
def test_each_candidate_has_its_verdict(text, phrase, reason):
    assert verdicts(text)[phrase] == reason


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Vive giorno per giorno.", "giorno per giorno"),
        ("Non ha problemi in realtà.", "problemi in realtà"),
        ("Basta una volta al giorno.", "volta al giorno"),
        ("Serve una sorta di par condicio.", "sorta di par"),
    ],
)
def test_an_adverbial_or_half_a_loan_is_excluded(text, phrase):
    assert verdicts(text)[phrase] is not None


@pytest.mark.parametrize(
    "texts", [(), ("",), ("Vide la casa", "Di notte piove."), ("Serve un po' di sale.",)]
)
def test_some_texts_have_no_candidate(texts):
    rows = found(*texts)
    assert (len(rows), tuple(rows.columns)) == (0, OCCURRENCE)


def test_a_chain_gives_each_of_its_links():
    kept = found("Il prezzo del biglietto del treno sale.").filter(pl.col("excluded").is_null())
    assert kept["phrase"].to_list() == ["prezzo del biglietto", "biglietto del treno"]
    assert kept["token2"][0] == kept["token1"][1]


def test_adjectives_are_an_option_with_their_own_attachment():
    text = "La crescita economica del paese rallenta. Ha messo la tovaglia bianca sul tavolo."
    assert "crescita economica del paese" not in verdicts(text)
    rows = found(text, adjectives=True).filter(pattern="N+A+Pdet+N")
    assert rows.select("adjective", "excluded").rows() == [("economico", None), ("bianco", "attachment")]


def test_an_adjective_may_take_the_phrase_itself():
    assert verdicts("È un paese ricco di storia.", adjectives=True)["paese ricco di storia"] == "attachment"


def test_context_is_ten_words_and_the_quotation_is_the_sentence_as_written():
    left, right = "due, tre quattro cinque sei sette otto nove dieci  un", ": a b c d e f g h i l"
    row = found("Prima.", f"Uno {left} bicchiere\nd’acqua{right} m. Poi.", "Dopo.").row(0, named=True)
    assert row["quotation"] == f"Uno {left} bicchiere\nd’acqua{right} m."
    assert (row["left"], row["phrase"], row["right"]) == (left.replace("  ", " "), "bicchiere d’acqua", right)


def test_a_text_and_a_typed_phrase_give_the_same_nominal():
    rows = found("LA FINE DELL'ANNO", "Il prezzo delle città e l'analisi del DNA.").select(NOMINAL)
    assert len(rows) == 3
    assert parse_phrases(rows, IT).select(NOMINAL).equals(rows)


def test_a_given_tree_decides_attachment():
    text, tags = "Mette libri su tavoli", "VERB NOUN ADP NOUN"
    assert verdicts(annotated(text, tags, [-1, 0, 3, 1])) == {"libri su tavoli": None}
    assert verdicts(annotated("Vende case di pietra", tags, [-1, 0, 3, 0])) == {
        "case di pietra": "attachment"
    }


def test_given_tags_are_obeyed():
    assert verdicts(annotated("casa di pietra", "NOUN ADP PROPN")) == {"casa di pietra": "proper-noun"}
    assert verdicts(annotated("porta di legno", "VERB ADP NOUN")) == {"porta di legno": "not-noun"}


WORDS = [
    "casa",
    "Roma",
    "porta",
    "mette",
    "di",
    "sul",
    "dell’",
    "in",
    "base",
    "la",
    "rossa",
    ".",
    ",",
    "\n",
    "darlo",
]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join), min_size=1, max_size=3))
def test_a_passage_gives_the_same_in_any_shard(texts):
    places = ["passage", "sentence", "token1", "token2"]
    together = found(*texts, adjectives=True)
    apart = pl.concat(found(text, adjectives=True) for text in texts)
    assert together.drop(places).equals(apart.drop(places))
    for row in together.iter_rows(named=True):
        assert texts[row["passage"]][row["start"] : row["end"]].split() == row["phrase"].split()
