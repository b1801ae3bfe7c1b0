"""Nominals of every shape, in texts and typed."""

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexicon
from lexicon.extraction.keys import entry_key
from lexicon.extraction.occurrences import find_occurrences
from lexicon.extraction.phrases import parse_phrases
from lexicon.extraction.recurrence import NeighbourCounts
from lexicon.extraction.wholeness import judged
from lexicon.resources.languages import language
from lexicon.text.passages import Passage
from lexicon.text.tagging import tag_passages

LANGUAGES = pytest.mark.parametrize("lang", ["it", "en"])
# Each is a language, a sentence with the nominal in brackets, its pattern and its key.
SHAPES = [
    ("it", "Il paziente soffre di [insufficienza renale].", "N+A", "insufficienza-renale"),
    ("it", "Il farmaco agisce sul [sistema nervoso centrale].", "N+A+A", "sistema-nervoso-centrale"),
    ("it", "Il [treno merci] passa di notte.", "N+N", "treno-merce"),
    (
        "it",
        "Il medico misura la [velocità di filtrazione glomerulare].",
        "N+P+N+A",
        "velocità-di-filtrazione-glomerulare",
    ),
    ("it", "Il [centro comunale di raccolta] apre alle otto.", "N+A+P+N", "centro-comunale-di-raccolta"),
    (
        "it",
        "Il comune affida il [servizio di gestione dei rifiuti urbani].",
        "N+P+N+Pdet+N+A",
        "servizio-di-gestione-di-def-rifiuto-pl-urbano",
    ),
    ("it", "La [malattia di Crohn] colpisce l'intestino.", "N+P+Name", "malattia-di-crohn"),
    ("it", "La [malattia di von Willebrand] è ereditaria.", "N+P+Name", "malattia-di-von-willebrand"),
    ("it", "Ogni [reazione avversa] va segnalata.", "N+A", "reazione-avverso"),
    ("it", "L'[infezione da HIV] si cura.", "N+P+N", "infezione-da-hiv"),
    ("it", "Il [diabete di tipo 2] è frequente.", "N+P+N+Code", "diabete-di-tipo-2"),
    ("it", "La [vitamina C] fa bene.", "N+Code", "vitamina-c"),
    ("it", "Le arance contengono [vitamina C]. Le mele no.", "N+Code", "vitamina-c"),
    ("it", "I cavi portano l'[alta tensione].", "A+N", "alto-tensione"),
    ("en", "The patient died of [renal failure].", "A+N", "renal-failure"),
    ("en", "The firm has repaid its [long term debt].", "A+N+N", "long-term-debt"),
    (
        "en",
        "We measured the [left ventricular ejection fraction].",
        "A+A+N+N",
        "left-ventricular-ejection-fraction",
    ),
    ("en", "The pilot raised the [angle of attack].", "N+of+N", "angle-of-attack"),
    ("en", "The drug prolongs the [QT interval].", "Name+N", "qt-interval"),
    ("en", "The flow depends on the [Reynolds number].", "Name+N", "reynolds-number"),
    ("en", "A [vitamin D deficiency] weakens bones.", "N+Code+N", "vitamin-d-deficiency"),
    ("en", "Patients with [type 2 diabetes] were excluded.", "N+Code+N", "type-2-diabetes"),
]
# Each is a language, a sentence with a candidate in brackets, and the reason to exclude that.
VERDICTS = [
    ("it", "Il [glaucoma ad angolo] chiuso è raro.", "fragment"),
    ("it", "Il [diabete di tipo] 2 si cura.", "fragment"),
    ("it", "Il servizio è sospeso per [cause di forza] maggiore.", "fragment"),
    ("it", "Ha scolpito una [statua di pietra] bianca.", None),
    ("it", "Ha scolpito una [statua di pietra bellissima].", "not-classifying"),
    ("it", "Questo è un [problema grave].", "not-classifying"),
    ("it", "Il [sindaco di Genova] tace.", "proper-noun"),
    ("it", "[Porta a casa] il pane.", "not-noun"),
    ("it", "[Corse dal maestro] e gli disse tutto.", "not-noun"),
    ("en", "The bank sold its long [term debt].", "fragment"),
    ("en", "This is a [serious problem].", "not-classifying"),
]


def plain(sentence):
    return sentence.replace("[", "").replace("]", "")


def typed(phrases, lang):
    table = pl.DataFrame({"phrase": phrases}, {"phrase": pl.String})
    return parse_phrases(table, language(lang)).with_columns(entry_key())


def candidates(texts, lang):
    passages, loaded = [Passage("", "", None, 1, text) for text in texts], language(lang)
    tokens = tag_passages(passages, loaded)
    return find_occurrences(tokens, passages, loaded, modifiers=True, adjectives=True)


@pytest.fixture(scope="module")
def candidate(tmp_path_factory):
    """Gives the row that `extract` has for the words in brackets, in a text of all the sentences."""
    found, lines = {}, {}
    for lang in ("it", "en"):
        sentences = list(dict.fromkeys(plain(case[1]) for case in SHAPES + VERDICTS if case[0] == lang))
        text = tmp_path_factory.mktemp(lang) / "text.txt"
        text.write_text("\n\n".join(sentences), "utf-8")
        found[lang] = lexicon.extract(text, lang=lang, keep_excluded=True, jobs=1)
        lines |= {sentence: 2 * place + 1 for place, sentence in enumerate(sentences)}

    def candidate(lang, sentence):
        place = {"line": lines[plain(sentence)], "start": sentence.index("["), "end": sentence.index("]") - 1}
        (row,) = found[lang].filter(**place).rows(named=True)
        assert f"[{row['phrase']}]" in sentence
        return row

    return candidate


@pytest.fixture
def extract(write):
    def extract(text, name="text.txt", **options):
        return lexicon.extract(write(name, text), jobs=1, **options)

    return extract


@pytest.mark.parametrize(("lang", "sentence", "pattern", "key"), SHAPES)
def test_each_shape_is_one_entry_whether_found_or_typed(candidate, lang, sentence, pattern, key):
    row = candidate(lang, sentence)
    assert (row["excluded"], row["pattern"], row["key"]) == (None, pattern, key)
    assert typed([row["phrase"]], lang).select("error", "key").row(0) == (None, key)


@pytest.mark.parametrize(("lang", "sentence", "reason"), VERDICTS)
def test_fragments_descriptions_and_names_stay_out(candidate, lang, sentence, reason):
    assert candidate(lang, sentence)["excluded"] == reason


@pytest.mark.xfail(reason="the judge gives the second phrase to the verb", strict=True)
def test_a_term_after_a_verbs_own_preposition_is_whole(extract):
    assert "glaucoma ad angolo chiuso" in extract("Soffre di glaucoma ad angolo chiuso.")["phrase"]


def test_a_word_that_always_follows_counts_against_a_candidate():
    def wholeness(*sentences):
        found = candidates(sentences, "it").with_columns(entry_key())
        found = judged(found, NeighbourCounts([found]), language("it"))
        return found.filter(phrase="acqua per preparazioni")["wholeness"][0]

    followed, alone = "Contiene acqua per preparazioni iniettabili.", "Contiene acqua per preparazioni."
    assert wholeness(*[followed] * 22) < wholeness(followed) < wholeness(followed, *[alone] * 21)


def test_what_is_mostly_a_fragment_makes_no_entry_where_it_stands_alone(extract):
    cut = [f"Il glaucoma ad angolo chiuso è raro nel gruppo {number}." for number in range(4)]
    alone = "Il glaucoma ad angolo è raro."
    assert "glaucoma ad angolo" in extract(alone)["phrase"]
    assert "glaucoma ad angolo" not in extract("\n\n".join([*cut, alone]))["phrase"]


def test_an_eponym_only_says_which_kind():
    assert set(lexicon.classify(["malattia di Crohn", "sindrome di Down"])["relation"]) == {"OP"}


def test_a_part_has_its_own_place_and_its_wholes_key(extract):
    text = "Oggi  apre il centro comunale di raccolta."
    found = extract(f"Piove.\n\n{text}")
    assert found.select("phrase", "part_of").rows() == [
        ("centro comunale", "centro-comunale-di-raccolta"),
        ("centro comunale di raccolta", None),
    ]
    assert found["right"][0].startswith("di raccolta")
    assert [text[start:end] for start, end in found.select("start", "end").rows()] == list(found["phrase"])


def test_adjectives_and_the_other_shapes_can_be_left_out(extract, command):
    text = "L'insufficienza renale è grave. Il treno merci porta una statua di pietra."
    assert list(extract(text)["phrase"]) == ["insufficienza renale", "treno merci", "statua di pietra"]
    assert list(extract(text, patterns="paper")["phrase"]) == ["statua di pietra"]
    rows = command("extract", "text.txt", "--no-adjectives", "--format", "tsv").rows()
    assert [row["phrase"] for row in rows] == ["treno merci", "statua di pietra"]


def test_a_typed_conjunction_is_no_code():
    found = typed(["sale e pepe", "carta o cartone", "vitamina E naturale", "vitamina e"], "it")
    assert found["pattern"].to_list() == [None, None, "N+Code+A", "N+Code"]


def test_an_initial_before_a_name_is_no_code(extract):
    found = extract("The award went to the chemist D. Hodgkin.", lang="en", keep_excluded=True)
    assert not found["pattern"].str.contains("Code").any()


@pytest.mark.parametrize("following", ["", " This weakens bones."])
def test_a_code_leaves_the_full_stop_out_and_no_nominal_crosses_that(extract, following):
    found = extract(f"They lack vitamin D.{following}", lang="en", keep_excluded=True)
    found = found.filter(pl.col("phrase").str.contains("D")).select("phrase", "pattern", "key")
    assert found.rows() == [("vitamin D", "N+Code", "vitamin-d")]


def test_an_adjective_has_the_noun_that_it_stands_for_and_a_classifier_has_none():
    found = lexicon.classify(["insufficienza renale", "principio attivo", "vitamina C"])
    assert found.select("n1", "n2", "synset2").rows() == [
        ("insufficienza", "rene", "05332802-n"),
        ("principio", None, None),
        ("vitamina", None, None),
    ]
    assert found["relation"].to_list()[1:] == ["OP", "OP"]
    found = lexicon.classify(["renal failure", "chronic disease"], lang="en")
    assert found.select("n1", "n2").rows() == [("kidney", "failure"), (None, "disease")]


def conllu(text, tags, heads=None):
    words = zip(text.split(), tags.split(), heads or "_" * len(text.split()), strict=True)
    lines = (
        f"{place}\t{form}\t_\t{tag}\t_\t_\t{head}\t_\t_\t_\n"
        for place, (form, tag, head) in enumerate(words, 1)
    )
    return "".join(lines) + "\n"


@pytest.mark.parametrize(
    ("tags", "heads", "phrases"),
    [
        ("VERB DET NOUN ADJ", None, ["insufficienza renale"]),
        ("VERB DET NOUN ADV", None, []),
        ("VERB DET NOUN ADJ", [0, 3, 1, 3], ["insufficienza renale"]),
        ("VERB DET NOUN ADJ", [0, 3, 1, 1], []),
    ],
)
def test_given_tags_and_trees_are_obeyed(extract, tags, heads, phrases):
    found = extract(conllu("Cura una insufficienza renale", tags, heads), "text.conllu")
    assert found["phrase"].to_list() == phrases


@LANGUAGES
@pytest.mark.parametrize("text", ["Virus", "C.", "2", "…"])
def test_a_text_of_one_word_has_no_nominal(extract, lang, text):
    assert extract(text, lang=lang, keep_excluded=True).is_empty()


@LANGUAGES
@pytest.mark.parametrize("texts", [[], [""], [" ", ""]])
def test_empty_passages_have_no_candidate(lang, texts):
    assert candidates(texts, lang).is_empty()


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("The dithering of blur settings takes time.", "dithering-of-blur-setting"),
        ("They chose the brush grid/list in the menu.", "brush-grid"),
    ],
)
def test_a_rare_noun_or_a_slash_keeps_an_entry_within_reach_of_its_phrase(extract, text, key):
    found = extract(text, lang="en", keep_excluded=True).filter(key=key)
    assert typed(found["phrase"], "en")["key"].to_list() == [key]


def words(text):
    return st.sampled_from(text.split(", "))


def phrases(*slots):
    return st.tuples(*slots).map(lambda found: " ".join(filter(None, found)))


NOUNS = words("sistema, impianti, rete, rifiuti, malattia, velocità, gestione, cellule")
ADJECTIVES = words(", , renale, urbani, nervoso, elettrica, comunali")
LINKS = words("di, per, del, delle, con il")
PHRASES = {
    "it": phrases(NOUNS, ADJECTIVES, LINKS, NOUNS, ADJECTIVES | words("B, HIV")),
    "en": phrases(
        words(", renal, solar, chronic, QT, Reynolds"),
        words(", blood, vitamin D, engine"),
        words("failure, cells, pressure, systems"),
        words(", of attack, of oil prices"),
    ),
}
FRAMES = {"it": "Si parla di {} ogni tanto.", "en": "They talked about the {} again."}


@LANGUAGES
@settings(derandomize=True, max_examples=10, deadline=None)
@given(data=st.data())
def test_a_candidate_is_the_entry_that_its_typed_phrase_names(lang, data):
    drawn = data.draw(st.lists(PHRASES[lang], min_size=20, max_size=20))
    found = candidates(map(FRAMES[lang].format, drawn), lang)
    found = found.filter(pl.col("excluded").is_null()).select("phrase", entry_key())
    assert typed(found["phrase"], lang).select("phrase", "key").rows() == found.rows()


JUNK = words("rete, renale, alta, non, di, dell', la, a, A, 2, IV, HIV, Crohn, oil, of, the, 's, -, /, ., (")


@LANGUAGES
@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.lists(st.none() | st.lists(JUNK | st.text(max_size=3), max_size=10).map(" ".join), max_size=30))
def test_any_typed_text_is_a_nominal_or_an_error(lang, texts):
    found = typed(texts, lang)
    assert len(found) == len(texts)
    assert (found["error"].is_null() == found["n1"].is_not_null()).all()


def test_a_verb_between_two_nouns_makes_no_compound(write):
    text = write("text.txt", "In a crisis, fear bypasses the mind. It breaks the stone wall.")
    assert lexicon.extract(text, lang="en", jobs=1)["phrase"].to_list() == ["stone wall"]
