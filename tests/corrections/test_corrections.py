import shutil

import polars as pl
import pyoxigraph
import pytest

import lexicon
from lexicon import InputError
from lexicon.text.tables import read_table
from lexicon.views import stores

RELATION = 'SELECT ?r { ?e rdfs:label "%s"@it ; ontolex:sense/nl:relation/skos:notation ?r }'


def reading(built, phrase, *columns):
    return built.lookup(phrase).select(columns).rows()


def assert_the_store_holds_what_is_exported(built, tmp_path):
    built.export(tmp_path / "now.nt")
    exported = pyoxigraph.Store()
    exported.load(path=tmp_path / "now.nt")
    assert set(exported) == set(stores.store_of(built.snapshot()))


def test_a_change_shows_at_once_everywhere_and_survives_a_rebuild(own, sample, tmp_path):
    before = (own.path / "lexicon.ttl").read_bytes()
    own.correct("statue di pietra", relation="ce", order="lt")
    for built in (own, lexicon.Lexicon(own.path)):
        assert list(built.query(RELATION % "statua di pietra").rows) == [("CE",)]
    assert_the_store_holds_what_is_exported(own, tmp_path)
    assert (own.path / "lexicon.ttl").read_bytes() == before

    own.export(tmp_path / "before.ttl")
    lexicon.build(sample, own.path)
    assert own.entries(reviewed=True).select("relation", "order", "confidence").rows() == [("CE", "LT", 1)]
    assert (own.path / "lexicon.ttl").read_bytes() == (tmp_path / "before.ttl").read_bytes()


def test_a_new_relation_brings_an_order_that_suits_it(own):
    own.correct("fumo degli incendi", relation="OP")
    [(relation, order, head)] = reading(own, "fumo degli incendi", "relation", "order", "head")
    assert (relation, head) == ("OP", "HM")
    assert order in ("TL", "LT")


def test_a_rejected_entry_goes_with_the_chain_that_led_to_it_and_can_come_back(own, tmp_path):
    own.correct("olio d'oliva", "reject")
    assert own.lookup("olio-di-oliva").is_empty()
    assert reading(own, "bottiglia d'olio", "continues") == [([],)]
    assert_the_store_holds_what_is_exported(own, tmp_path)
    own.correct("olio d'oliva", "confirm")
    assert reading(own, "olio d'oliva", "source") == [("corrected",)]


def test_an_added_entry_is_interpreted(own):
    own.correct("distruzione della foresta", "add")
    assert list(own.query(RELATION % "distruzione della foresta").rows) == [("RR",)]


def test_a_corrected_lemma_moves_the_occurrences_into_the_entry_that_has_it(own, tmp_path):
    own.correct("bicchieri di cristallo", n2="latte")
    assert reading(own, "bicchiere di latte", "frequency") == [(2,)] * len(own.lookup("bicchiere di latte"))
    assert "bicchiere-di-cristallo" not in own.entries()["key"]
    assert len(own.occurrences("bicchiere di latte")) == 2
    assert_the_store_holds_what_is_exported(own, tmp_path)


def test_a_synset_brings_its_supersense_and_a_canonical_form_is_kept(own):
    own.correct("tazze da tè", canonical="tazza da tè", synset1="2084071")
    found = reading(own, "tazza da tè", "phrase", "synset1", "supersense1")
    assert found == [("tazza da tè", "02084071-n", "animal")]


def test_a_file_as_a_spreadsheet_saves_it_is_read_and_kept(own):
    saved = "Le mie correzioni;;\r\nPhrase;Relation;Chi\r\n\r\nTazze da tè;ll;Ada\r\n"
    (own.path / "corrections.tsv").write_bytes(saved.encode("cp1252"))
    own.correct("cane da caccia", "reject")
    assert reading(own, "tazze da tè", "relation") == [("LL",)]
    assert (own.path / "corrections.tsv").read_bytes() == saved.encode("cp1252")


def test_a_row_that_no_longer_matches_is_reported_and_kept(own, write):
    corrections(own, ("cane da caccia", {"relation": "RR"}))
    with pytest.warns(UserWarning, match="line 2: no entry matches 'cane da caccia'"):
        lexicon.build(write("other.txt", "La statua di pietra è alta."), own.path, replace=True)
    assert own.unmatched_corrections() == [(2, "cane da caccia")]
    lexicon.build(write("more.txt", "Il cane da caccia dorme."), own.path, add=True)
    assert reading(own, "cane da caccia", "relation") == [("RR",)]


def test_what_was_confirmed_stays_when_a_rebuild_would_read_it_otherwise(own, sample, monkeypatch):
    from lexicon.relations.interpreter import Interpreter

    own.correct("distruzione del ponte", "confirm")
    interpret = Interpreter.interpret

    def otherwise(self, nominals, **options):
        given = (
            nominals if "given_relation" in nominals else nominals.with_columns(given_relation=pl.lit("LL"))
        )
        return interpret(self, given, **options)

    monkeypatch.setattr(Interpreter, "interpret", otherwise)
    lexicon.build(sample, own.path)
    assert reading(own, "paura del buio", "relation") == [("LL",)]
    assert reading(own, "distruzione del ponte", "relation") == [("RR",)]


def test_a_sense_that_the_entry_lacks_is_refused(own):
    with pytest.raises(InputError, match="has no sense IS"):
        own.correct("cane da caccia", "reject", sense="is")


def corrections(built, *rows):
    """Write the file as a user would. Each row is a phrase and the other columns' values."""
    table = pl.DataFrame([{"phrase": phrase, **values} for phrase, values in rows])
    table.write_csv(built.path / "corrections.tsv", separator="\t")


def test_a_confirmation_never_undoes_a_change(own, sample):
    own.correct("paura del buio", "confirm")
    lexicon.build(sample, own.path, store=False)
    own.correct("paura del buio", relation="OP")
    own.correct("paura del buio", "confirm")
    assert reading(own, "paura del buio", "relation") == [("OP",)]


def test_senses_are_added_rejected_and_brought_back_one_by_one(own):
    phrase, rows = "cane da caccia", []
    for values, relations in [
        ({"action": "add", "relation": "RR"}, ["OP", "RR"]),
        ({"action": "reject", "sense": "OP"}, ["RR"]),
        ({"action": "confirm", "sense": "OP"}, ["OP", "RR"]),
        ({"action": "reject"}, []),
        ({"action": "confirm", "sense": "RR"}, ["RR"]),
    ]:
        corrections(own, *(rows := [*rows, (phrase, values)]))
        assert own.entries().filter(phrase=phrase)["relation"].to_list() == relations
        assert own.unmatched_corrections() == []


@pytest.mark.parametrize(
    "rows", [[{"action": "reject", "n2": "latte"}], [{"n2": "latte"}, {"action": "reject"}]]
)
def test_rejecting_an_entry_spares_the_one_that_it_was_merged_into(own, rows):
    corrections(own, *(("bicchieri di cristallo", values) for values in rows))
    glasses = own.entries().filter(n1="bicchiere").select("key", "frequency")
    assert glasses.rows() == [("bicchiere-di-latte", 1)]


def test_a_row_can_name_an_entry_as_earlier_rows_left_it(own):
    corrections(
        own,
        ("tazze da tè", {"n1": "tazzina"}),
        ("tazzina da tè", {"n1": "chicchera", "canonical": "la chicchera"}),
        ("La chicchera", {"relation": "LL"}),
        ("cane da caccia", {"note": "da rivedere"}),
    )
    assert reading(own, "tazze da tè", "key", "relation", "frequency") == [("chicchera-da-tè", "LL", 1)]
    assert own.unmatched_corrections() == []


def test_a_slip_in_the_file_is_named_with_its_line(own):
    (own.path / "corrections.tsv").write_text("phrase\trelation\ncane da caccia\tOPP\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"own/corrections\.tsv, line 2: 'OPP' is not a valid relation"):
        own.entries()


@pytest.mark.parametrize(
    ("phrase", "action", "message"),
    [
        ("gatto di marmo", "confirm", "no entry"),
        ("buongiorno", "add", "not a nominal"),
        ("cane da caccia", "change", "no decision"),
    ],
)
def test_a_correction_that_cannot_apply_is_not_written(own, phrase, action, message):
    with pytest.raises(InputError, match=message):
        own.correct(phrase, action)
    assert own.decisions().is_empty()


@pytest.mark.parametrize("values", [{"canonical": " "}, {"n1": "\u00a0\t"}, {"canonical": "cane\0da caccia"}])
def test_no_row_is_written_that_would_not_read_back(own, values):
    with pytest.raises(InputError):
        own.correct("cane da caccia", **values)
    own.correct(" cane da caccia", relation=" rr ", note="da\r\nrivedere")
    assert reading(own, "cane da caccia", "phrase", "relation") == [("cane da caccia", "RR")]


def test_a_slip_in_the_sheet_costs_no_decision(own):
    corrections(own, ("cane da caccia", {"relation": "OPP"}))
    own.correct("giacca di lana", "add")
    corrections(own, ("cane da caccia", {"relation": "LL"}))
    assert set(own.entries(reviewed=True)["phrase"]) == {"giacca di lana", "cane da caccia"}


def test_a_rejected_sense_can_be_taken_back_but_not_one_that_was_changed(own):
    own.correct("cane da caccia", "add", relation="RR")
    for sense in "OP", "RR":
        own.correct("cane da caccia", "reject", sense=sense)
        own.correct("cane da caccia", "confirm", sense=sense)
        assert reading(own, "cane da caccia", "relation") == [("OP",), ("RR",)]
    own.correct("cane da caccia", sense="OP", relation="LL")
    with pytest.raises(InputError, match="has no sense OP"):
        own.correct("cane da caccia", "reject", sense="OP")


def test_a_confirmed_sense_stays_though_the_build_lacks_it(own):
    corrections(own, ("cane da caccia", {"action": "confirm", "sense": "RR", "relation": "RR"}))
    assert reading(own, "cane da caccia", "relation") == [("OP",), ("RR",)]


def test_rows_of_a_former_inventory_are_kept_and_reported_at_each_build(own, write, tmp_path):
    corrections(own, ("fumo degli incendi", {"relation": "CE"}))
    own.correct("cane da caccia", "confirm")
    table = write("labels.tsv", "phrase\trelation\ntazza da tè\tscopo\nstatua di pietra\tmateria\n")
    model = lexicon.train(table, tmp_path / "mine.model").model
    for noun in "lana", "seta":
        with pytest.warns(UserWarning, match="an inventory that the lexicon had earlier") as warned:
            text = write(f"{noun}.txt", f"Ha una giacca di {noun}.")
            lexicon.build(text, own.path, add=True, model=model, store=False)
        assert not any("no entry" in str(warning.message) for warning in warned)
        assert own.unmatched_corrections() == [(0, "cane da caccia"), (2, "fumo degli incendi")]
    corrections(own, ("cane da caccia", {"relation": "scpo"}))
    with pytest.raises(InputError, match="'scpo' is not a valid relation"):
        own.entries()


def test_reviewed_keeps_whatever_a_correction_acted_on(own, tmp_path):
    assert own.entries(reviewed=True).is_empty()
    own.correct("statua di pietra", frame="Clothing", role="Style")
    own.correct("cane da caccia", synset1="2084071")
    own.correct("tazze da tè", canonical="tazza da tè")
    own.correct("bicchieri di cristallo", n2="vetro")
    own.correct("distruzione della foresta", "add")
    own.correct("olio d'oliva", "reject")  # bottiglia d'olio only led to it
    found = own.entries(reviewed=True)
    assert set(found["n1"]) == {"statua", "cane", "tazza", "bicchiere", "distruzione"}
    for name in ("reviewed.ttl", "reviewed.tsv", "reviewed.graphml"):
        own.export(tmp_path / name, reviewed=True)
        text = (tmp_path / name).read_text(encoding="utf-8")
        assert "foresta" in text and "bottiglia-di-olio" not in text


def test_reviewed_leaves_out_the_senses_that_a_row_left_alone(own):
    own.correct("statua di pietra", "add", relation="LL")
    assert len(own.lookup("statua di pietra")) == 2
    assert own.entries(reviewed=True)["relation"].to_list() == ["LL"]
    own.correct("statua di pietra", "reject", sense="LL")
    assert own.entries(reviewed=True).is_empty()


def test_a_corrected_relation_shows_in_the_tree_of_a_chain(own):
    own.correct("olio d'oliva", relation="LL")
    assert "[LL olio " in lexicon.bracket("bottiglia d'olio d'oliva", lexicon=own)["tree"].item()


def test_your_own_columns_and_notes_decide_nothing_and_reach_the_glossary(built_leaflet, tmp_path):
    own = lexicon.Lexicon(shutil.copytree(built_leaflet.path, tmp_path / "own"))
    own.correct("insufficienze renali", translation="=renal failure")
    own.correct("insufficienza renale", note="chiedere al cliente")
    assert own.entries().equals(built_leaflet.entries())
    assert own.entries(reviewed=True).is_empty()
    own.correct("principio attivo", "confirm", Translation="active ingredient")
    own.export(tmp_path / "glossary.tsv", top=50)
    glossary = read_table(tmp_path / "glossary.tsv", required=["term"]).drop_nulls("translation")
    assert glossary.select("term", "translation", "note", "status").sort("term").rows() == [
        ("insufficienza renale", "=renal failure", "chiedere al cliente", "candidate"),
        ("principio attivo", "active ingredient", None, "reviewed"),
    ]


@pytest.mark.parametrize(
    ("phrase", "values", "message"),
    [
        ("cane da caccia", {"relaton": "CE"}, "write 'relation'"),
        ("cane da caccia", {"synset": "2084071"}, "write 'synset"),
        ("cane da caccia", {"Phrase": "cane"}, "cannot name"),
        ("cane da caccia", {"translation": " "}, "no decision"),
        ("gatto di marmo", {"translation": "marble cat"}, "no entry"),
    ],
)
def test_a_misspelt_column_or_a_note_on_nothing_is_not_written(own, phrase, values, message):
    with pytest.raises(InputError, match=message):
        own.correct(phrase, **values)
    assert own.decisions().is_empty()


def test_a_column_that_the_file_has_is_yours_whatever_its_name(own):
    corrections(own, ("cane da caccia", {"notes": "da rivedere"}))
    own.correct("statua di pietra", notes="rara")
    assert own.decisions()["decision"].to_list() == ["wrote notes “rara”", "wrote notes “da rivedere”"]


SHAPES = {
    "it": (
        "La statua di pietra è alta.",
        [
            *("insufficienza renale", "principio attivo", "treno merci", "malattia di Crohn"),
            *("diabete di tipo 2", "alta tensione", "centro comunale di raccolta"),
            "raccolta dei rifiuti urbani",
        ],
    ),
    "en": (
        "They sell olive oil.",
        [
            *("renal failure", "solid waste", "QT interval", "vitamin D", "angle of attack"),
            "left ventricular ejection fraction",
        ],
    ),
}


@pytest.mark.parametrize("lang", SHAPES)
def test_every_shape_can_be_added_confirmed_changed_and_rejected(lang, write, tmp_path):
    sentence, phrases = SHAPES[lang]
    built = lexicon.build(text := write("text.txt", sentence), tmp_path / "out", lang=lang)
    relation = built.manifest.relations[0]

    def decide(*actions):
        rows = [f"{phrase}\t{action}" for action in actions for phrase in phrases]
        write("out/corrections.tsv", "\n".join(["phrase\taction\trelation", *rows]))
        lexicon.build(text, built.path)
        assert built.unmatched_corrections() == []
        return dict(built.entries(reviewed=True).select("phrase", "relation").rows())

    assert decide("add\t", "confirm\t", f"change\t{relation}") == dict.fromkeys(phrases, relation)
    assert decide("add\t", "reject\t") == {}


def test_an_adjective_gets_another_noun_and_a_head_another_key(write, tmp_path):
    text = write("text.txt", "L'insufficienza renale è grave. Studiamo la raccolta dei rifiuti urbani.")
    built = lexicon.build(text, tmp_path / "out")
    built.correct("insufficienza renale", n2="fegato")
    assert reading(built, "insufficienza renale", "key", "n2") == [("insufficienza-renale", "fegato")]
    assert "insufficienza del fegato" in built.paraphrase("insufficienza renale")["paraphrase"]
    built.correct("insufficienza renale", n1="carenza")
    built.correct("alta tensione", "add", n2="pressione")
    lexicon.build(text, built.path)
    assert reading(built, "insufficienza renale", "key", "nouns", "n2") == [
        ("carenza-renale", "carenza renale", "fegato")
    ]
    assert reading(built, "alta tensione", "key", "nouns") == [("alto-pressione", "alto pressione")]
    with pytest.raises(InputError, match="cannot be changed"):
        built.correct("raccolta dei rifiuti urbani", n1="raccolto")


def test_an_english_adjective_is_the_first_side(write, tmp_path):
    built = lexicon.build(write("text.txt", "They sell olive oil."), tmp_path / "out", lang="en")
    built.correct("renal failure", "add", n1="liver")
    built.correct("renal failure", n2="disease")
    assert reading(built, "renal failure", "key", "n1") == [("renal-disease", "liver")]
