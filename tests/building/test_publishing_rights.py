"""What leaves the folder gives no corpus away, and states its licences."""

import io
import itertools
import random
import shutil

import polars as pl
import pytest
from pyoxigraph import RdfFormat, Store

import lexicon
from lexicon.resources.languages import language
from lexicon.views import stores

COMMON = "cane da caccia"
QUOTED = """PREFIX frac: <http://www.w3.org/ns/lemon/frac#> PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#>
SELECT ?text { ?attestation a frac:Attestation OPTIONAL { ?attestation rdf:value ?text } }"""


@pytest.fixture(scope="module")
def sentences():
    things = "tavolo muro ponte anello vaso letto piatto tetto carro banco bastone cancello".split()  # noqa: SIM905
    stuffs = "pietra legno ferro marmo vetro argento rame bronzo cemento acciaio plastica".split()  # noqa: SIM905
    phrases = [f"{thing} di {stuff}" for thing in things for stuff in stuffs] + [COMMON] * 5
    whens = itertools.product(["ieri", "oggi", "allora", "poi"], ["Mia sorella", "Il nonno", "La zia"])
    starts = [f"{who} {when}" for when, who in whens]
    draw = random.Random(1)
    return [
        f"{start} ha visto un {phrase} e non ha detto nulla."
        for phrase in phrases
        for start in draw.sample(starts, 4)
    ]


@pytest.fixture(scope="module")
def large(sentences, tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    (folder / "a.txt").write_text("\n\n".join(sentences), encoding="utf-8")
    built = lexicon.build(folder / "a.txt", folder / "out")
    assert built.manifest.words > 5000
    return built


def exported(built, format="turtle", **options):
    built.export(file := io.BytesIO(), format, **options)
    return file.getvalue()


def store_of(turtle):
    store = Store()
    store.load(turtle, RdfFormat.TURTLE)
    return store


def quotations(turtle):
    return [row["text"] and row["text"].value for row in store_of(turtle).query(QUOTED)]


def test_a_tenth_is_quoted_in_whole_sentences_and_the_rest_keep_their_place(large, sentences):
    found = quotations((large.path / "lexicon.ttl").read_bytes())
    texts = list(filter(None, found))
    assert 0.05 < sum(len(text.split()) for text in texts) / large.manifest.words <= 0.1
    assert set(texts) < set(sentences)
    assert any(COMMON in text for text in texts)
    assert len(found) == large.entries()["attestations"].list.len().sum()


@pytest.mark.parametrize(
    "format", ["turtle", "ntriples", "jsonld", "rdfxml", "wn-lmf", "graphml", "tsv", "csv"]
)
def test_no_export_quotes_more(large, sentences, format):
    text = exported(large, format).decode()
    assert sum(sentence in text for sentence in set(sentences)) <= len(sentences) / 10


def test_all_or_none_may_be_quoted(large):
    assert all(quotations(exported(large, quote="all")))
    assert not any(quotations(exported(large, quote="none")))
    assert pl.read_csv(exported(large, "csv", quote="none")).select("attestation", "document").row(0) == (
        None,
        "a.txt",
    )


def test_a_selection_gets_the_whole_tenth(large, tmp_path):
    own = lexicon.Lexicon(shutil.copytree(large.path, tmp_path / "own"))
    own.correct(own.entries()["phrase"][-1], "confirm")
    assert all(quotations(exported(own, reviewed=True)))


def test_the_lexicon_itself_still_gives_context(large):
    assert large.entries()["attestations"].explode().struct["text"].null_count() == 0
    assert (
        large.query("attestations", phrase=large.entries()["phrase"][-1]).to_polars()["document"][0]
        == "a.txt"
    )


def test_after_corrections_the_store_and_the_export_agree(large, tmp_path):
    own = lexicon.Lexicon(shutil.copytree(large.path, tmp_path / "own"))
    own.correct("vaso di rame", "reject")
    own.correct(COMMON, n1="cagna")
    assert b"vaso-di-rame" not in exported(own)
    assert set(stores.store_of(own.snapshot())) == set(store_of(exported(own)))


def stated(built):
    query = "SELECT ?t ?l { :lexicon prov:wasDerivedFrom [ dct:title ?t ; dct:license|dct:rights ?l ] }"
    return dict(built.query(query).rows)


def rights(built):
    return [row[0] for row in built.query("SELECT ?rights { :lexicon dct:rights ?rights }").rows]


def test_an_english_lexicon_states_its_own_licences(tmp_path):
    built = lexicon.build(language("en").file("sample.txt"), tmp_path / "out", lang="en")
    assert any("SemEval-2010" in title for title in stated(built))
    assert rights(built) == []


def test_a_lexicon_is_free_for_any_use_unless_spacys_italian_model_tagged_it(sample, tmp_path):
    free = lexicon.build(sample, tmp_path / "out")
    assert not any("-nc" in terms for terms in stated(free).values())
    assert rights(free) == []
    tagged = lexicon.build(sample, tmp_path / "out", tagger="spacy")
    assert "by-nc-sa" in stated(tagged)["spaCy's Italian model, as the tagger"]
    assert "non-commercial" in rights(tagged)[0]
    assert b"non-commercial use only" in exported(tagged, "wn-lmf")


@pytest.mark.parametrize("licence", ["https://creativecommons.org/licenses/by/4.0/", "Ask me first"])
def test_your_wordnet_keeps_its_title_and_licence(write, sample, tmp_path, licence):
    wordnet = write(
        "mine.xml",
        f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="mio" label="Il mio &quot;wordnet&quot;" language="it" email="" license="{licence}" version="2">
<LexicalEntry id="w"><Lemma writtenForm="pietra" partOfSpeech="n"/><Sense id="s" synset="y"/></LexicalEntry>
<Synset id="y" ili="i114224" partOfSpeech="n"/>
</Lexicon></LexicalResource>""",
    )
    assert stated(lexicon.build(sample, tmp_path / "out", wordnet=wordnet))['Il mio "wordnet"'] == licence
    wordnet.write_bytes(wordnet.read_bytes()[:400])
    with pytest.raises(lexicon.InputError, match=r"mine\.xml: this is not a whole WN-LMF wordnet"):
        lexicon.build(sample, tmp_path / "out", wordnet=wordnet)
