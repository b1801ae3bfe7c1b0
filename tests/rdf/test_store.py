from functools import partial

import polars as pl
import pytest
import rdflib
from rdf.rdf_samples import about, entries, every_shape, in_memory, induced, turtle

from lexicon.errors import InputError
from lexicon.files import made
from lexicon.rdf.pieces import pieces
from lexicon.rdf.rdflib_graph import as_graph
from lexicon.rdf.store import load_store, open_store, revise_store


def test_the_store_holds_the_turtle(sample_folder, sample_store):
    assert set(sample_store) == set(in_memory((sample_folder / "lexicon.ttl").read_bytes()))


@pytest.mark.parametrize("size", [1, 777, 20_000])
def test_pieces_of_any_size_add_up_to_the_file(sample_folder, sample_store, size):
    found = [set(in_memory(piece)) for piece in pieces(sample_folder / "lexicon.ttl", size)]
    assert len(found) > 1
    assert set().union(*found) == set(sample_store)


def test_the_graph_has_the_triples_and_our_prefixes(sample_store):
    graph = as_graph(sample_store)
    assert len(graph) == len(sample_store)
    found = graph.query("SELECT ?label { entry:statua-di-pietra rdfs:label ?label }")
    assert [row.label for row in found] == [rdflib.Literal("statua di pietra", lang="it")]


def test_damaged_turtle_leaves_no_store(tmp_path):
    (tmp_path / "cut.ttl").write_bytes(turtle(entries())[:-30])
    with pytest.raises(InputError, match="damaged"):
        made(tmp_path / "store", partial(load_store, tmp_path / "cut.ttl"))
    assert [file.name for file in tmp_path.iterdir()] == ["cut.ttl"]


def test_a_store_is_never_loaded_twice(sample_folder):
    made(sample_folder / "store", lambda draft: pytest.fail("it was loaded again"))
    assert len(open_store(sample_folder / "store")) > 0


def test_a_missing_store_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere"):
        open_store(tmp_path / "nowhere")


@pytest.mark.parametrize(
    ("phrases", "changes"),
    [
        (["statua di pietra"], {"relation": "CE", "order": "LT", "source": "corrected"}),
        (["casa in montagna"], {"synset1": "03383948-n", "relation": "mia"}),
        (["tavolo di marmo"], {"key": "banco-con-marmo", "n1": "banco", "prep": "con"}),
        (["morte per stenti", "ritratto di un pittore", "punto di vista"], None),
        (["insufficienza renale"], None),
        (["insufficienza renale", "insufficienza di rene"], None),
        (["insufficienza renale"], {"n2": "fegato"}),
        (["principio attivo", "alta tensione", "malattia di Crohn", "vitamina C"], None),
        (["malattia di Crohn", "principio attivo"], {"relation": "CE", "order": "LT"}),
        (["tipo 2"], None),
        (["tipo 2", "diabete di tipo 2", "rifiuti urbani"], None),
        (every_shape()["phrase"].to_list(), None),
        ([], None),
    ],
)
def test_a_revised_store_is_what_a_full_write_gives(sample_folder, sample_store, tmp_path, phrases, changes):
    base = sample_folder / "store"
    files = {path: path.stat().st_mtime_ns for path in base.iterdir()}
    chosen = pl.col("phrase").is_in(phrases)
    removed = every_shape().filter(chosen)
    added = removed.with_columns(**{k: pl.lit(v) for k, v in changes.items()}) if changes else removed.clear()

    revise_store(base, tmp_path / "new", removed, added, about(induced=induced()))
    written = turtle(every_shape().filter(~chosen), added, induced=induced())
    assert set(open_store(tmp_path / "new")) == set(in_memory(written))
    revise_store(tmp_path / "new", tmp_path / "back", added, removed, about(induced=induced()))
    assert set(open_store(tmp_path / "back")) == set(sample_store)
    assert files == {path: path.stat().st_mtime_ns for path in base.iterdir()}
