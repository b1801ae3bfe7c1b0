import io
import subprocess
import sys

import polars as pl
import pytest
import rdflib
import wn
from pyoxigraph import RdfFormat
from rdf.rdf_samples import about, entries, every_shape, in_memory, induced
from wn_database import wn_folder

import lexicon
from lexicon.errors import InputError
from lexicon.rdf.exports import export
from lexicon.resources.languages import language

ODD = 'l\'<a> & "b"\x01'


def exported(format, table, **changes):
    file = io.BytesIO()
    export([([table[:4], table[4:]], about(**changes))], file, format)
    return file.getvalue()


def odd_entries():
    attestations = pl.concat_list(pl.struct(text=pl.lit(ODD), document=pl.lit(ODD), line=1))
    odd = entries()[:1].with_columns(
        key=pl.lit("l'a.b"), phrase=pl.lit(ODD), n1=pl.lit(ODD), attestations=attestations
    )
    return pl.concat([entries(), odd], how="vertical_relaxed")


@pytest.mark.parametrize(
    ("format", "syntax", "in_rdflib"),
    [
        ("turtle", RdfFormat.TURTLE, "turtle"),
        ("ntriples", RdfFormat.N_TRIPLES, "nt"),
        ("jsonld", RdfFormat.JSON_LD, "json-ld"),
        ("rdfxml", RdfFormat.RDF_XML, "xml"),
    ],
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_each_syntax_has_the_same_triples(sample_store, format, syntax, in_rdflib):
    assert set(in_memory(exported(format, every_shape(), induced=induced()), syntax)) == set(sample_store)
    odd = exported(format, odd_entries())
    assert len(rdflib.Graph().parse(data=odd, format=in_rdflib)) == len(in_memory(odd, syntax))


def test_wn_loads_the_lexicon_as_a_wordnet(tmp_path):
    (tmp_path / "lexicon.xml").write_bytes(exported("wn-lmf", odd_entries()))
    with wn_folder(tmp_path):
        wn.add(tmp_path / "lexicon.xml", progress_handler=None)
        nominals = wn.Wordnet("nominals-it", expand="")
        (sense,) = nominals.senses("migliaia di uomini")
        assert sense.synset().hypernyms() == []  # a measure of something is a kind of neither noun
        assert [noun.word().lemma() for noun in sense.get_related("other")] == ["migliaio", "uomo"]
        assert (sense.metadata()["type"], sense.examples()) == ("IS", ["Ecco: «migliaia di uomini»."])
        (kind,) = nominals.synsets("distruzione della città")
        assert kind in nominals.synsets("distruzione")[0].hyponyms()
        assert nominals.synsets("marmo")[0].hypernyms()[0] == nominals.synsets("pietra")[0]
        assert nominals.synsets("pietra")[0].ili == "i114224"
        assert nominals.synsets("punto di vista")[0].id.endswith("06210363-n")
        assert len(nominals.senses("ritratto di un pittore")) == 2
        assert nominals.words(ODD.replace("\x01", "\ufffd"))


def test_a_relational_adjective_pertains_to_its_noun_and_a_classifier_is_no_noun(tmp_path):
    (path := tmp_path / "lexicon.xml").write_bytes(exported("wn-lmf", every_shape()))
    assert validation(path) == ["passed"]
    with wn_folder(tmp_path):
        wn.add(path, progress_handler=None)
        nominals = wn.Wordnet("nominals-it", expand="")
        (renal,), (failure,) = nominals.senses("renale", pos="a"), nominals.senses("insufficienza renale")
        assert renal.get_related("pertainym") == nominals.senses("rene") == failure.get_related("other")[1:]
        assert nominals.synsets("alta tensione")[0].hypernyms()[0].lemmas() == ["tensione"]
        assert not any(nominals.words(lemma) for lemma in ("attivo", "alto", "c", "2"))


def validation(path):
    words = [sys.executable, "-m", "wn", "--dir", path.parent, "validate", path]
    return subprocess.run(words, capture_output=True, text=True).stdout.split()[1:]


def test_wn_validates_the_wordnet_of_entries_that_share_a_term_or_a_gloss(tmp_path):
    again = entries().filter(phrase="punto di vista").with_columns(key=pl.lit("punto-di-vista-pl"))
    asters = entries()[:2].with_columns(pl.col("key") + "-x", synset2=pl.Series(["11935627-n", "11935715-n"]))
    table = pl.concat([again, odd_entries(), asters], how="vertical_relaxed")
    (path := tmp_path / "lexicon.xml").write_bytes(exported("wn-lmf", table))
    assert path.read_text("utf-8").count("a variety of aster") == 2
    assert validation(path) == ["passed"]


@pytest.mark.parametrize("lang", ["it", "en"])
def test_wn_validates_the_wordnet_of_a_corpus(tmp_path, lang):
    built = lexicon.build(language(lang).file("sample.txt"), tmp_path / "out", lang=lang, store=False)
    for filters in {}, {"min_confidence": 0.8}, {"min_frequency": 1000}:
        built.export(tmp_path / "lexicon.xml", **filters)
        assert validation(tmp_path / "lexicon.xml") == ["passed"]


def test_an_unknown_format_names_the_known_ones(built):
    with pytest.raises(InputError, match="wn-lmf"):
        built.export(io.BytesIO(), "pdf")
