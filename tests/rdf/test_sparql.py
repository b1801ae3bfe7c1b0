import signal
import subprocess
import sys
import time

import polars as pl
import pytest
import rdflib
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rdf.rdf_samples import every_shape, in_memory, turtle
from rdf.rdf_servers import OXIGRAPH

from lexicon.errors import InputError, QueryError
from lexicon.rdf.guards import MAX_BRACKETS, MAX_MARKS, refuse_service
from lexicon.rdf.sparql import run_query
from lexicon.rdf.stock import query_text, stock_queries
from lexicon.resources.cache import shipped

PORTABLE = [stock for stock in stock_queries() if stock.is_portable]
STOCK = pytest.mark.parametrize("stock", PORTABLE, ids=lambda stock: stock.name)
MOUNTAINS = ["casa in montagna", "casa di montagna", "abitazione in montagna"]


def column(store, query, name="phrase", **bindings):
    return run_query(store, query, bindings=bindings).to_polars()[name].to_list()


@pytest.fixture(scope="module")
def graph(sample_folder):
    return rdflib.Graph().parse(sample_folder / "lexicon.ttl")


@STOCK
def test_a_stock_query_has_rows_and_gives_the_same_in_rdflib(sample_store, graph, stock):
    plain = lambda node: node if node is None else float(node) if node.datatype else str(node)  # noqa: E731
    rows = list(run_query(sample_store, stock.name).rows)
    assert rows or stock.name == "translations"  # those join two lexicons
    assert rows == [tuple(map(plain, row)) for row in graph.query(stock.text)]
    examples = {variable.name: variable.example for variable in stock.variables}
    assert rows == list(run_query(sample_store, stock.name, bindings=examples).rows)


@STOCK
def test_oxigraph_answers_by_look_ups_unless_a_query_is_about_most_entries(sample_folder, tmp_path, stock):
    # The plan does not depend on the data, and a hash join on a key reads a whole predicate.
    plan = tmp_path / "plan.json"
    options = ["--results-format", "tsv", "--explain-file", plan, "--query", stock.text]
    subprocess.run(
        [OXIGRAPH, "query", "-l", sample_folder / "store", *options], check=True, capture_output=True
    )
    assert "QuadPattern" in plan.read_text()
    is_about_all = {"least-sure", "nominals-of-relation", "several-prepositions", "synonymous-nominals"}
    assert ("keys = ?" in plan.read_text()) == (stock.name in is_about_all)


@STOCK
def test_a_stock_query_is_documented(stock):
    page = (shipped("queries").parent / "docs/reference/queries.md").read_text(encoding="utf-8")
    line = next(line for line in page.splitlines() if line.startswith(f"| `{stock.name}`"))
    assert all(f"`{variable.name}=" in line for variable in stock.variables)


@pytest.mark.parametrize(
    ("query", "bindings", "phrases"),
    [
        ("nominals-of-noun", {"noun": "Montagna"}, MOUNTAINS),
        ("nominals-of-noun", {"?noun": " citta\u0300 "}, ["distruzione della città", "rifiuti urbani"]),
        ("nominals-of-noun", {"noun": "montagna", "limit": "1"}, MOUNTAINS[:1]),
        (
            "nominals-of-relation",
            {"relation": "Is"},
            ["migliaia di uomini", "diabete di tipo 2", "malattia di Crohn"],
        ),
        ("nominals-of-relation", {"relation": "op", "min_frequency": "10,5"}, ["punto di vista"]),
        ("nominals-of-supersenses", {"supersense1": "Artifact", "supersense2": "object"}, MOUNTAINS),
        ("made-of", {"synset": "14696793-n"}, ["tavolo di marmo", "statua di pietra"]),
        ("noun-as-trajector", {"noun": "stento"}, ["morte per stenti"]),
        ("noun-as-landmark", {"noun": "stento"}, []),
        ("synonymous-nominals", {"limit": "1"}, MOUNTAINS),
        ("several-prepositions", {}, MOUNTAINS[:2]),
        ("least-sure", {"limit": "2"}, ["casa editrice di provincia", "punto di vista"]),
        ("attestations", {"phrase": "Statua di  pietra"}, ["statua di pietra"]),
    ],
)
def test_bindings_are_read_as_users_type_them(sample_store, query, bindings, phrases):
    assert column(sample_store, query, **bindings) == phrases


def test_table_5_counts_senses(sample_store):
    expected = every_shape().group_by("prep", "relation").len().sort("prep", "relation")
    assert list(run_query(sample_store, "relations-by-preposition").rows) == expected.rows()


def test_terms_that_no_text_attests_are_listed_too():
    terms = every_shape().drop("log_dice", "termhood", "attestations").with_columns(frequency=0, documents=0)
    store = in_memory(turtle(terms, words=0))
    empty = [stock.name for stock in PORTABLE if not list(run_query(store, stock.name).rows)]
    assert empty == ["induced-senses", "strongest-nominals", "terms", "translations"]


@pytest.mark.parametrize(
    ("pattern", "value"),
    [
        ("?entry rdfs:label ?x", "statua di pietra"),
        ("?x ontolex:sense ?sense", "entry:statua-di-pietra"),
        ("?sense prov:wasAttributedTo ?x", "source:model-labelled"),
        ("?sense nl:confidence ?c FILTER (?c > ?x)", "0.92"),
        ("{ SELECT ?x { ?entry nl:logDice ?x } }", "12.5"),
        ("?form ?p ?x ; a ontolex:Form", "statua di pietra@it"),
    ],
)
def test_a_binding_fills_a_typed_query(sample_store, pattern, value):
    assert column(sample_store, f"# {{\nSELECT (COUNT(*) AS ?n) {{ {pattern} }}", "n", x=value) == [1]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.text("a\"'\\{}#\n u02?.", max_size=12))
@example('" } ?s ?p ?o #')
def test_a_binding_stays_data(sample_store, text):
    assert column(sample_store, "SELECT ?x ?y {}", "x", x=f'"{text}"', y="1") == [text]
    assert column(sample_store, "nominals-of-noun", noun=text) == []


@pytest.mark.parametrize(
    ("bindings", "message"),
    [
        ({"nome": "casa"}, "takes .*limit"),
        ({"limit": "1 }"}, "whole"),
        ({"min_frequency": "x"}, "number"),
    ],
)
def test_a_bad_binding_is_explained(sample_store, bindings, message):
    with pytest.raises(QueryError, match=message):
        run_query(sample_store, "strongest-nominals", bindings=bindings)


def test_each_form_of_query_gives_rows(sample_store):
    assert column(sample_store, "ASK { ?word nl:lemma 'casa' }", "answer") == [True]
    assert "statua di pietra" in column(sample_store, "DESCRIBE entry:statua-di-pietra", "object")
    for query in ("CONSTRUCT { ?w nl:lemma ?x } { ?w nl:lemma ?x }", "CONSTRUCT WHERE { ?w nl:lemma ?x }"):
        assert column(sample_store, query, "object", x="casa") == ["casa"]
    mixed = run_query(sample_store, "SELECT ?x { VALUES ?x { 1 'a' UNDEF } }").to_polars()
    assert mixed.equals(pl.DataFrame({"x": ["1", "a", None]}))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_query_is_read_from_a_file(tmp_path, encoding):
    (tmp_path / "mia domanda.rq").write_text("ASK { ?w nl:lemma 'città' }", encoding=encoding)
    assert query_text(str(tmp_path / "mia domanda.rq")) == "ASK { ?w nl:lemma 'città' }"


def test_a_missing_file_is_named():
    with pytest.raises(InputError, match=r"assente\.rq"):
        query_text("assente.rq")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT *\n{ ?s ?p }", "line 2, column"),
        ("SELECT * { ?s foo:p ?o }", "prefix foo: is not declared"),
        ("SELEKT * WHERE", "line 1"),
        ("least-shure", "did you mean least-sure"),
        ("PREFIX a: <a:b#> # no\nINSERT DATA { a:a a:a a:a }", "read-only"),
        ("DROP ALL", "read-only"),
        ("ASK { FILTER " + "(" * 5000 + "1" + ")" * 5000 + " }", "limit"),
        ("ASK { FILTER " + '(")"+' * 300 + "1" + ")" * 300 + " }", "brackets"),
        ("ASK { FILTER (" + "1+" * 20_000 + "1) }", "too long"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_query_gets_one_line(sample_store, query, message):
    with pytest.raises(QueryError, match=message) as raised:
        run_query(sample_store, query)
    assert "\n" not in str(raised.value)


def test_the_largest_queries_allowed_do_not_kill_a_process_that_imports_no_tables(sample_folder):
    deep, long = MAX_BRACKETS - 2, MAX_MARKS // 2 - 10
    queries = [
        "ASK {" + "FILTER EXISTS {" * deep + "}" * deep + "}",
        "ASK { FILTER (" + "STR(" * deep + "1" + ")" * deep + ") }",
        "ASK { FILTER (" + "1+" * long + "1) }",
        "ASK { FILTER (" + "!" * 2 * long + "1) }",
        "ASK { ?s " + "a|" * long + "a ?o }",
        "least-sure",
    ]
    script = (
        "import sys; from lexicon.rdf.sparql import run_query\n"
        "for query in sys.argv[2:]: list(run_query(sys.argv[1], query).rows)\n"
        "assert not {'polars', 'rdflib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, sample_folder / "store", *queries], check=True)


@pytest.mark.parametrize(
    "query",
    [
        "ASK { SERVICE <urn:x> {} }",
        "ASK { sErViCeSILENT<urn:x>{} }",
        "ASK { ?s ?p 1SERVICE<urn:x>{} }",
        "ASK { FILTER EXISTS { SERVICE?x{} } }",
        "PREFIX : <urn:> ASK { FILTER(1<2)SERVICE:x#>\n{} }",
        "PREFIX : <urn:> PREFIX trueSERVz0zICE: <urn:> ASK { ?s ?p trueSERVICE:x {} }",
    ],
)
def test_service_is_refused_however_it_is_spelt(query):
    with pytest.raises(QueryError, match="SERVICE is not allowed"):
        refuse_service(query)


def test_the_word_service_is_no_call(sample_store):
    query = "PREFIX service: <urn:service> SELECT ?service { # SERVICE <urn:x> {}\n"
    query += "VALUES ?service { 'self-service' service:a } }"
    refuse_service(query)
    assert column(sample_store, query, "service") == ["self-service", "urn:servicea"]


def test_ctrl_c_stops_a_query_that_gives_no_row(built):
    endless = "SELECT (COUNT(*) AS ?n) FROM : FROM <urn:other> { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
    words = [sys.executable, "-m", "lexicon", "query", built.path, endless]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as command:
        try:
            assert "urn:other" in command.stderr.readline()  # the warning comes just before the query runs
            time.sleep(0.2)
            command.send_signal(signal.SIGINT)
            assert command.wait(60) == -signal.SIGINT and command.stderr.read() == ""
        finally:
            command.kill()


@pytest.mark.parametrize("limit", [3, 50, 250])
def test_neighbours_gives_as_many_as_are_asked_for(built, limit):
    found = built.query("neighbours", phrase="statua di pietra", limit=str(limit)).to_polars()
    assert found["rank"].to_list() == list(range(1, limit + 1))
    voters = built.neighbours("statua di pietra", k=limit).voters
    assert found["neighbour"].to_list() == voters["phrase"].to_list()


def test_neighbours_says_where_it_stops(built):
    with pytest.warns(UserWarning, match="1,000 at most"):
        assert len(built.query("neighbours", phrase="statua di pietra", limit="5000").to_polars()) == 1000
