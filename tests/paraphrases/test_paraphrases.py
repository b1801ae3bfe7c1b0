import shutil

import httpx2
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import Store

import lexicon
from lexicon.errors import InputError
from lexicon.paraphrases.patterns import PATTERNS, VERB, of_reading
from lexicon.relations.model import shipped_model
from lexicon.resources.languages import Language, language
from lexicon.views import stores

TEXT = """
The olive oil was sold at the market. They buy oil pressed from olives.
Our oil is pressed from ripe olives. This oil was pressed from the olives of Crete.
Oil made from olives is dear. The oil is not extracted from olives.
She ate with a plastic fork. We burn oil from olive trees.
"""


def said(phrase, **options):
    return lexicon.paraphrase(phrase, **options)["paraphrase"].to_list()


@pytest.fixture
def unsure_too(monkeypatch):
    """For tests of the wording, which must be right also where the judge would not show it."""
    monkeypatch.setattr(Language, "least_confidence", lambda language, layer: 0)


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    folder = tmp_path_factory.mktemp("english")
    (folder / "text.txt").write_text(TEXT, encoding="utf-8")
    return lexicon.build(folder / "text.txt", folder / "lexicon", lang="en", jobs=1)


@pytest.mark.parametrize(
    ("phrase", "paraphrase"),
    [
        pytest.param(
            "olive oil",
            "oil made from olives",
            marks=pytest.mark.xfail(reason="the network picks another number or article", strict=True),
        ),
        ("olive oil", "oil that comes from olives"),
        ("plastic forks", "forks made of plastic"),
        ("shoe factory", "factory that produces shoes"),
        ("shoe factories", "factories that produce shoes"),
        ("kitchen floor", "floor of the kitchen"),
        ("olive oil bottle", "bottle for olive oil"),
    ],
)
def test_an_english_paraphrase_has_agreement_number_and_article(phrase, paraphrase):
    assert paraphrase in said(phrase, lang="en", k=10)


@pytest.mark.parametrize(
    ("phrase", "paraphrase"),
    [
        ("statua di pietra", "statua fatta di pietra"),
        ("tavoli di legno", "tavoli fatti di legno"),
        ("chiave di ferro", "chiave fatta di ferro"),
        ("cane da caccia", "cane destinato alla caccia"),
        ("case in montagna", "case che si trovano in montagna"),
        ("casa dello zio", "casa che appartiene allo zio"),
        ("colore dell'acqua", "colore che caratterizza l'acqua"),
        ("aiuti agli anziani", "aiuti destinati agli anziani"),
        ("decisione del governo", "decisione espressa dal governo"),
    ],
)
def test_an_italian_paraphrase_has_agreement_and_articles(unsure_too, phrase, paraphrase):
    assert paraphrase in said(phrase)


def test_a_nominal_is_no_paraphrase_of_itself():
    assert "statua di pietra" not in said("statua di pietra", k=50)


@pytest.mark.parametrize("code", ["it", "en"])
def test_each_reading_of_the_model_has_a_listed_verb(code):
    lang = language(code)
    readings = shipped_model(lang).layers.reading_table
    assert all(of_reading(reading, lang, VERB) for reading in readings.iter_rows(named=True))
    assert set(lang.table(PATTERNS)["relation"]) == set(readings["relation"])


@settings(derandomize=True, max_examples=12, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(["steel", "winter", "tax", "dog", "report", "bridges"]), min_size=2, max_size=3)
)
def test_paraphrases_are_sure_and_each_kind_holds_at_most_all_the_chance(nouns):
    found = lexicon.paraphrase(" ".join(nouns), lang="en", k=500)
    if found["paraphrase"][0] is not None:
        assert found["confidence"].min() >= language("en").least_confidence("paraphrase")
        assert found.group_by("kind").agg(pl.sum("score"))["score"].max() <= 1.03
        assert found["paraphrase"].str.contains(nouns[-1]).all()


def test_the_corpus_counts_its_joining_words_and_is_quoted_for_new_ones(english):
    found = english.paraphrase("olive oil", k=40)
    counts = dict(found.filter(pl.col("occurrences") > 0).select("pattern", "occurrences").iter_rows())
    pressed = next(pattern for pattern in counts if "press" in pattern)
    assert counts == {pressed: 3, "be made from": 1}
    assert found.filter(kind=VERB)["paraphrase"][-1] == "oil pressed from olives"


def test_a_correction_changes_the_paraphrase_and_the_poles(english, tmp_path):
    own = lexicon.Lexicon(shutil.copytree(english.path, tmp_path / "own"))
    own.correct("plastic fork", relation="PURPOSE")
    assert own.paraphrase("plastic fork", kind=VERB)["paraphrase"][0] == "fork used for plastic"
    assert list(own.query("nominals-of-paraphrase", paraphrase="be made of").rows) == []
    own.correct("plastic fork", relation="CAUSE")
    assert own.lookup("plastic fork").select("order", "relation2").row(0) == ("TL", None)
    own.export(turtle := tmp_path / "corrected.ttl")
    (whole := Store()).load(path=turtle)
    assert set(stores.store_of(own.snapshot())) == set(whole)


def test_a_sense_links_to_its_pattern_in_the_rdf(english):
    assert [row[0] for row in english.query("nominals-of-paraphrase", paraphrase="be made of").rows] == [
        "plastic fork"
    ]


def test_like_relations_have_like_patterns():
    found = lexicon.relational_similarity(
        "stone wall", ["stone wall", "glass door", "wall repair"], lang="en"
    )
    same, like, unlike = found["similarity"]
    assert same == pytest.approx(1) and like > unlike + 0.2
    assert "be made of" in found["shared"][1]


def test_a_table_keeps_the_row_that_is_no_nominal():
    found = lexicon.paraphrase(["mangiare", "tavolo di legno"], k=2)
    assert found["error"].is_not_null().to_list() == [True, False]
    assert lexicon.paraphrase([]).is_empty()


@pytest.mark.parametrize("options", [{"k": 0}, {"kind": "noun"}])
def test_a_bad_option_is_refused(options):
    with pytest.raises(InputError):
        lexicon.paraphrase("tavolo di legno", **options)


def test_the_commands_print_paraphrases(command, english):
    assert (
        command("paraphrase", "tavolo di legno", "--format", "tsv").rows()[0]["paraphrase"]
        == "tavolo fatto di legno"
    )
    assert "not a nominal" in command("analogy", "tavolo di legno", "mangiare").stderr
    assert "fork made of plastic" in command("show", english.path, "plastic fork").stdout


def test_the_explorer_shows_paraphrases(english):
    with lexicon.serving(english.path, port=0) as url:
        assert (
            "/paraphrases?phrase=plastic"
            in httpx2.get(f"{url.rstrip('/')}/entry/plastic-fork", headers={"accept": "text/html"}).text
        )
        page = f"{url.rstrip('/')}/paraphrases"
        assert "fork made of plastic" in httpx2.get(page, params={"phrase": "plastic fork"}, timeout=60).text
        assert httpx2.get(page, params={"phrase": "<b>"}, timeout=60).status_code == 400


def test_an_italian_corpus_counts_too(write, tmp_path):
    text = "Vidi una statua di pietra. La statua è fatta di pietra. Ammirò una statua scolpita nella pietra."
    built = lexicon.build(write("testo.txt", text), tmp_path / "lexicon", jobs=1)
    found = built.paraphrase("statua di pietra").filter(pl.col("occurrences") > 0)
    assert found["paraphrase"].to_list() == ["statua fatta di pietra", "statua scolpita nella pietra"]


@pytest.mark.parametrize(
    ("phrase", "paraphrase"),
    [
        ("child actor", "actor that is a child"),
        ("child actors", "actors that are children"),
        ("woman driver", "driver that is a woman"),
        ("infant king", "king that is an infant"),
        ("stone wall", "wall made of stone"),
        ("wool coat", "coat made of wool"),
        ("night flight", "flight at night"),
        ("children's book", "book for children"),
    ],
)
def test_a_predicate_a_material_and_a_possessor_have_their_own_forms(unsure_too, phrase, paraphrase):
    assert paraphrase in said(phrase, lang="en", k=50)


def test_another_language_than_the_lexicons_is_refused(command, english):
    calls = [["paraphrase"], ["neighbours"], ["bracket"], ["analogy", "tavolo di legno"]]
    for call in calls:
        done = command(*call, "statua di pietra", "--lang", "it", "--lexicon", english.path)
        assert "this lexicon is English, not Italian" in done.stderr
    assert "made of" in command("paraphrase", "stone wall", "--lexicon", english.path).stdout


@pytest.mark.parametrize(
    ("lang", "phrase", "expected"),
    [
        ("it", "insufficienza renale", "insufficienza del rene"),
        ("it", "statua marmorea", "statua di marmo"),
        ("it", "treno merci", "treno per le merci"),
        ("it", "centro comunale di raccolta", "centro comunale per la raccolta"),
        ("it", "consumo dell'acqua potabile", "consumo che riguarda l'acqua potabile"),
        ("en", "renal failure", "failure of the kidneys"),
        pytest.param(
            "en",
            "left ventricular ejection fraction",
            "ejection fraction of the left ventricle",
            marks=pytest.mark.xfail(reason="the network picks another number or article", strict=True),
        ),
        ("en", "vitamin D deficiency", "deficiency of vitamin D"),
        ("en", "QT interval", "interval of QT"),
        ("en", "angle of attack", "angle that measures attack"),
    ],
)
def test_each_side_of_any_shape_is_worded_whole(unsure_too, lang, phrase, expected):
    assert expected in lexicon.paraphrase(phrase, lang=lang, k=50)["paraphrase"]


@pytest.mark.parametrize(
    ("lang", "phrase"), [("it", "principio attivo"), ("it", "alta tensione"), ("en", "vitamin D")]
)
def test_a_classifier_or_a_code_has_no_paraphrase(lang, phrase):
    assert lexicon.paraphrase(phrase, lang=lang).select("paraphrase", "error").rows() == [(None, None)]
    with pytest.raises(InputError, match="stands for no noun"):
        lexicon.relational_similarity(phrase, phrase, lang=lang)


def test_a_name_takes_no_article(unsure_too):
    said = lexicon.paraphrase("malattia di Crohn", k=50)["paraphrase"]
    assert len(said) > 2 and not said.str.contains(r"(\bil|al|el|ul) Crohn").any()


def test_a_relational_pair_is_analogous_to_a_pair_of_nouns():
    found = lexicon.relational_similarity("renal failure", ["heart failure", "stone wall"], lang="en")
    assert found["similarity"].arg_max() == 0
