import io
import itertools
import re
import zipfile

import polars as pl
import pytest
import rdflib
from lxml import etree
from translate.storage.tbx import tbxfile

import lexicon
from lexicon.errors import InputError
from lexicon.text.tables import read_table

TBX = {"t": "urn:iso:std:iso:30042:ed-2"}
TERMS = ["isola ecologica", "centro di raccolta", "sacchetto di carta", "principio attivo"]
WASTE = """\
Orari dei centri di raccolta

Il centro di raccolta è aperto ogni mattina per tutti i cittadini del comune.

Ogni famiglia porta il vetro all'isola ecologica quando il contenitore è pieno.

Il pane secco va messo in un sacchetto di carta prima di essere buttato.

Il principio attivo resta a lungo nel terreno e inquina anche i pozzi.

Il cane da caccia dorme davanti al cancello per tutto il giorno.
"""


def decide(built, header, *rows):
    (built.path / "corrections.tsv").write_text("\n".join([header, *rows, ""]), encoding="utf-8")


def exported(built, format, **options):
    built.export(file := io.BytesIO(), format, **options)
    return file.getvalue()


def table(built, **options):
    return pl.read_csv(exported(built, "tsv", **options), separator="\t")


def row(built, term, **options):
    return table(built, top=100, **options).row(by_predicate=pl.col("term") == term, named=True)


def concept(built, term, **options):
    root = etree.fromstring(exported(built, "tbx", **options))
    (found,) = root.xpath("//t:conceptEntry[t:langSec/t:termSec[1]/t:term = $t]", namespaces=TBX, t=term)
    return lambda path: [node.text for node in found.xpath(path, namespaces=TBX)]


def confirmed(text, folder, terms):
    """A confirmed entry is a term, whatever the ranker says."""
    (corpus := folder / "rifiuti.txt").write_text(text, encoding="utf-8")
    built = lexicon.build(corpus, folder / "lexicon", store=False, jobs=1)
    decide(built, "phrase\taction", *(f"{term}\tconfirm" for term in terms))
    return built


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return confirmed(WASTE, tmp_path_factory.mktemp("waste"), TERMS)


def test_a_glossary_has_the_best_terms_in_order(built):
    glossary = table(built, top=3)
    assert glossary["term"].to_list() == built.terms(top=3)["phrase"].to_list()
    assert glossary.columns == [
        *("term", "forms", "variants", "example", "source", "frequency", "termhood", "relation"),
        *("definition", "english", "status", "note"),
    ]


def test_a_term_has_its_forms_and_a_whole_sentence_with_its_source(built):
    found = row(built, "centro di raccolta")
    assert set(found["forms"].split(" | ")) == {"centro di raccolta", "centri di raccolta"}
    assert found["example"].startswith("Il centro di raccolta è aperto")
    assert (found["source"], found["frequency"], found["status"]) == ("rifiuti.txt, line 3", 2, "reviewed")
    assert re.fullmatch("[a-z]+-[a-z]+", found["relation"])


def test_the_top_is_taken_from_the_terms_that_pass_the_filters(own):
    decide(own, "phrase\taction", "isola ecologica\tconfirm", "centro di raccolta\treject")
    assert table(own, top=5, reviewed=True)["term"].to_list() == ["isola ecologica"]
    assert table(own, top=1, min_frequency=2).is_empty()


def test_the_full_table_stays_available(built):
    whole, best = table(built), table(built, top=4, all_columns=True)
    assert whole.columns == best.columns
    assert {"forms", "termhood", "synset1", "attestation"} <= set(whole.columns)
    assert best["phrase"].to_list() == built.terms(top=4)["phrase"].to_list()
    assert whole.filter(phrase="principio attivo").select("n1", "n2").row(0) == ("principio", None)


@pytest.mark.parametrize("format", ["turtle", "ntriples", "jsonld", "rdfxml", "wn-lmf", "graphml", "tbx"])
def test_every_format_takes_the_top(built, format):
    written = exported(built, format, top=1, quote="none").decode()
    assert "raccolta" in written
    assert "sacchetto" not in written
    assert exported(built, format, top=1, min_frequency=99)


def test_turtle_lists_the_top_terms_best_first(built):
    turtle, keys = exported(built, "turtle", top=4).decode(), built.terms(top=4)["key"]
    assert len(rdflib.Graph().parse(data=turtle)) > 0
    places = [turtle.index(f"\nentry:{key} ") for key in keys]
    assert places == sorted(places)


def test_a_concept_has_its_preferred_term_its_forms_and_its_context(built):
    texts = concept(built, "centro di raccolta")
    assert texts(".//t:term") == ["centro di raccolta", "centri di raccolta"]
    assert texts(".//t:termSec[1]/t:termNote") == ["noun", "preferredTerm-admn-sts"]
    assert texts(".//t:termSec[1]/t:descripGrp/t:descrip[@type='context']")[0].endswith("del comune.")
    assert texts(".//t:termSec[1]/t:descripGrp/t:admin[@type='source']") == ["rifiuti.txt, line 3"]
    assert {"frequency: 2", "termhood: 1.0"} <= set(texts("t:note"))


def test_a_term_that_the_wordnet_lists_has_its_definition(built):
    definition, source = concept(built, "sacchetto di carta")("t:descripGrp/*")
    assert definition.startswith("a bag made of paper")
    assert source.startswith("WordNet 3.0")
    assert "paper bag" in row(built, "sacchetto di carta")["english"]


def test_a_tbx_file_with_no_top_has_all_the_terms(built, tmp_path):
    built.export(tmp_path / "all.tbx")
    root = etree.parse(tmp_path / "all.tbx").getroot()
    assert (root.get("type"), root.get("style")) == ("TBX-Basic", "dca")
    preferred = root.xpath("t:text/t:body/t:conceptEntry/t:langSec/t:termSec[1]/t:term", namespaces=TBX)
    assert [term.text for term in preferred] == built.terms()["phrase"].to_list()


def test_translate_toolkit_reads_the_2008_edition(own):
    decide(
        own, "phrase\taction\ttranslation_en\tdefinition", "isola ecologica\tconfirm\trecycling centre\tArea"
    )
    (unit,) = tbxfile.parsestring(exported(own, "tbx-2008", reviewed=True), "it", "en").units
    assert (unit.source, unit.target) == ("isola ecologica", "recycling centre")
    assert "Area" in unit.getnotes("definition")


def test_xml_stays_well_formed_whatever_the_text(own):
    decide(own, "phrase\taction\tnote", "isola ecologica\tconfirm\ta<b> & ]]> \x07\uffff z")
    assert "a<b> & ]]> \ufffd\ufffd z" in concept(own, "isola ecologica")("t:note")


def test_the_latest_value_of_each_own_column_wins_and_a_row_needs_no_action(own):
    decide(
        own,
        "phrase\taction\ttranslation\tnote\tstatus",
        "centro di raccolta\tconfirm\tdump\task the client\t",
        "centri di raccolta\t\tcollection centre\t\tdraft",
    )
    found = row(own, "centro di raccolta")
    assert [found[name] for name in ("translation", "note", "your_status")] == [
        *("collection centre", "ask the client", "draft")
    ]
    assert "translation: collection centre" in concept(own, "centro di raccolta")("t:note")


def test_own_columns_follow_a_term_through_new_lemmas_and_forms(own):
    decide(
        own,
        "phrase\taction\tn1\tcanonical\ttranslation\tdefinition\tnote",
        "sacchetto di carta\t\t\t\tpaper bag\t\t",
        "sacchetto di carta\tconfirm\tsacco\tsacco (di carta)\t\t\t",
        "sacco (di carta)\t\t\t\t\tUn involucro\t",
        "sacco (di carta)\t\t\tsacco di carta kraft\t\t\tkraft",
    )
    found = row(own, "sacco di carta kraft")
    assert (found["translation"], found["definition"], found["note"]) == (
        "paper bag",
        "Un involucro",
        "kraft",
    )
    assert found["example"].startswith("Il pane secco")


def test_a_note_that_matches_no_entry_is_reported(own):
    decide(own, "phrase\tnote", "tazza da tè\tcheck")
    with pytest.warns(UserWarning, match="line 2: no entry matches 'tazza da tè'"):
        table(own, top=1)


def test_the_workbook_wraps_its_text_and_runs_no_formula(own, tmp_path):
    decide(own, "phrase\taction\tnote", "isola ecologica\tconfirm\t=1+1")
    own.export(file := tmp_path / "glossary.xlsx", top=1)
    assert read_table(file, required=["term"]).select("term", "note").row(0) == ("isola ecologica", "=1+1")
    with zipfile.ZipFile(file) as book:
        sheet, styles = book.read("xl/worksheets/sheet1.xml"), book.read("xl/styles.xml")
    assert b'state="frozen"' in sheet
    assert b"<f>" not in sheet
    assert b'wrapText="1"' in styles


def test_with_no_quotations_a_term_keeps_its_source(built):
    found = row(built, "centro di raccolta", quote="none")
    assert (found["example"], found["source"]) == (None, "rifiuti.txt, line 3")


def test_an_example_is_sought_among_all_the_occurrences(tmp_path):
    lines = [f"orario {number} del centro di raccolta" for number in range(40)]
    lines[20] = sentence = "Il centro di raccolta è aperto ogni mattina per tutti i cittadini."
    built = confirmed("\n\n".join(lines), tmp_path, ["centro di raccolta"])
    assert built.terms(top=1)["example"].to_list() == [sentence]


def test_a_term_with_no_whole_sentence_gets_an_excerpt(tmp_path):
    clause = (
        "visto che da molti anni ormai il centro di raccolta è aperto ogni mattina per tutti i cittadini;"
    )
    built = confirmed(clause, tmp_path, ["centro di raccolta"])
    excerpt = "… da molti anni ormai il centro di raccolta è aperto ogni mattina per …"
    assert row(built, "centro di raccolta")["example"] == excerpt


def test_the_best_terms_get_the_tenth_first(tmp_path):
    things = ["scatola", "statua", "tazza", "sedia", "porta", "bottiglia", "lampada", "cornice"]
    materials = ["legno", "vetro", "pietra", "ferro", "plastica", "marmo", "bronzo", "rame"]
    terms = [f"{thing} di {material}" for thing, material in itertools.product(things, materials)]
    lines = [f"La {term} è arrivata ieri sera, ma nessuno ha ancora voluto pagarla." for term in terms]
    lines += [f"Ieri abbiamo camminato per {number} ore e poi siamo tornati." for number in range(450)]
    built = confirmed("\n\n".join(lines), tmp_path, terms)
    with pytest.warns(UserWarning, match="at most a tenth"):
        examples = table(built, top=60)["example"]
    quoted = examples.drop_nulls()
    assert 20 < len(quoted) < 60
    assert examples.head(len(quoted)).null_count() == 0
    assert quoted.str.count_matches(r"\w+").sum() <= built.manifest.words / 10
    assert table(built, top=60, quote="all")["example"].null_count() == 0


def test_a_list_of_terms_has_no_top_but_makes_a_termbase(write, tmp_path):
    built = lexicon.build(write("terms.txt", "tazza da tè\n"), tmp_path / "listed", terms=True, store=False)
    assert concept(built, "tazza da tè")(".//t:term") == ["tazza da tè"]
    with pytest.raises(InputError, match="built from terms"):
        table(built, top=5)


def test_the_command_writes_a_glossary(built, command):
    rows = command("export", built.path, "--top", 1, "--format", "tsv").rows()
    assert [found["term"] for found in rows] == ["centro di raccolta"]
    assert (
        "synset1" in command("export", built.path, "--top", 1, "--format", "tsv", "--all-columns").rows()[0]
    )
