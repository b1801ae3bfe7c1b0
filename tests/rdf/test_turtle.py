from urllib.parse import unquote

import polars as pl
import pytest
import rdflib
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pyoxigraph import BlankNode, RdfFormat, parse
from rdf.rdf_samples import about, entries, in_memory, turtle

from lexicon.errors import InputError
from lexicon.extraction.keys import entry_key
from lexicon.rdf.nominals import nominals, prepared
from lexicon.rdf.sparql import run_query
from lexicon.rdf.syntax import name
from lexicon.rdf.vocabulary import DEFAULT_BASE_IRI, check_base_iri, local_name, term

TEXT = st.text(st.characters(codec="utf-8") | st.sampled_from("\"\\'.-%~:#<>\n\r u"), min_size=1, max_size=12)


def rows(store, query):
    return list(run_query(store, query).rows)


def test_the_components_are_in_text_order(sample_store):
    def words(key):
        pattern = f"entry:{key} ?place ?c FILTER (?place != decomp:constituent)"
        query = f"SELECT ?word {{ {pattern} ?c decomp:correspondsTo/nl:lemma ?word }} ORDER BY ?place"
        return " ".join(word for (word,) in rows(sample_store, query))

    assert words("distruzione-di-def-città") == "distruzione di il città"
    assert words("casa-editore-di-provincia") == "casa editore di provincia"


def test_the_order_and_the_head_pick_their_nouns(sample_store):
    query = "SELECT ?noun {{ sense:{}-1 nl:{}/decomp:correspondsTo/nl:lemma ?noun }}"
    assert rows(sample_store, query.format("morte-per-stento-pl", "trajector")) == [("stento",)]
    assert rows(sample_store, query.format("morte-per-stento-pl", "landmark")) == [("morte",)]
    assert rows(sample_store, query.format("migliaio-di-uomo-pl", "head")) == [("uomo",)]


def test_a_noun_leads_to_its_ili_and_to_the_root(sample_store):
    synset = "sense:statua-di-pietra-1 nl:n2Sense/ontolex:isLexicalizedSenseOf ?s"
    assert rows(
        sample_store, f"ASK {{ {synset} . ?s wn:ili ili:i114224 ; wn:hypernym+ synset:00001740-n }}"
    ) == [(True,)]


def test_an_entry_with_one_attestation_has_at_most_37_triples_before_its_frame():
    one = entries().filter(phrase="distruzione della città")
    text = turtle().partition(b"\n\n")[0] + nominals(prepared(one, about()), about())
    assert len(in_memory(text)) <= 37


def test_the_bytes_do_not_depend_on_the_batches():
    table = entries()
    assert turtle(table) == turtle(table[:3], table[:0], table[3:])


def test_no_triple_is_written_twice_and_none_has_a_blank_node():
    quads = list(parse(turtle(entries()), RdfFormat.TURTLE))
    assert len(quads) == len(set(quads))
    assert not any(isinstance(node, BlankNode) for quad in quads for node in quad)


def test_the_lexicon_counts_its_entries_and_names_the_licences(sample_store):
    assert rows(sample_store, "SELECT ?n { :lexicon lime:lexicalEntries ?n }") == rows(
        sample_store, "SELECT (COUNT(*) AS ?n) { :lexicon lime:entry ?entry }"
    )
    licences = rows(sample_store, "SELECT ?licence { :lexicon prov:wasDerivedFrom/dct:license ?licence }")
    assert ("https://creativecommons.org/licenses/by/3.0/",) in licences


@settings(derandomize=True, max_examples=20, deadline=None, database=None)
@given(st.lists(TEXT, min_size=1, max_size=12, unique=True))
@example(
    ['"""', "\\u0022", "a.", ".", "..", "-", "%41", "\n\n", "\x00", "\x85\u2028", "a\\", "😀", "×", "a..b"]
)
def test_any_text_comes_back_from_both_parsers(texts):
    text = pl.col("text")
    table = entries()[:1].join(pl.DataFrame({"text": texts}), how="cross")
    attestations = pl.concat_list(pl.struct("text", document=text, line=1))
    table = table.with_columns(
        phrase=text, n1=text, relation=text, supersense1=text, attestations=attestations
    )
    written = turtle(table.with_columns(entry_key()), inventory=None, sources=texts)
    store, graph = in_memory(written), rdflib.Graph().parse(data=written, format="turtle")
    assert len(store) == len(graph)
    for predicate in map(term, ("ontolex:writtenRep", "rdf:value", "skos:notation", "dct:source")):
        ours = {(q.subject.value, q.object.value) for q in store.quads_for_pattern(None, predicate, None)}
        assert ours == {(str(s), str(o)) for s, o in graph.subject_objects(rdflib.URIRef(predicate.value))}
        assert set(texts) <= {value for _, value in ours}


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(TEXT, min_size=1))
def test_a_name_is_the_same_for_a_column_and_for_one_text_and_can_be_undone(texts):
    found = pl.DataFrame({"text": texts}).select(name(pl.col("text"))).to_series().to_list()
    assert found == [local_name(text) for text in texts]
    assert [unquote(local) for local in found] == texts


def test_a_base_iri_replaces_the_default_everywhere():
    written = turtle(entries(), base_iri="https://lessico.example/nomi")
    assert DEFAULT_BASE_IRI.encode() not in written
    found = rows(in_memory(written), "SELECT ?entry { ?entry ontolex:sense sense:statua-di-pietra-1 }")
    assert found == [("https://lessico.example/nomi/entry/statua-di-pietra",)]


@pytest.mark.parametrize("iri", ["", "lessico", "https://a.example/due parole", "https://a.example/> . <x"])
def test_a_bad_base_iri_is_refused(iri):
    with pytest.raises(InputError, match="not a base IRI"):
        check_base_iri(iri)
