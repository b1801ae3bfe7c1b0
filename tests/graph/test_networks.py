import io
import re

import networkx as nx
import polars as pl
import pytest

import lexicon
from lexicon.graph import views
from lexicon.graph.drawing import draw
from lexicon.views.plot_pages import plotly_script, write_page

STONE = [
    "statua di marmo",
    "statua di granito",
    "colonna di marmo",
    "colonna di granito",
    "busto di marmo",
    "cava di marmo",
]
FOOD = ["torta di mele", "torta di pere", "succo di mele", "succo di pere", "succo d'uva"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graph")
    (folder / "terms.txt").write_text("\n".join([*STONE, *FOOD, "statua in marmo"]), encoding="utf-8")
    return lexicon.build(folder / "terms.txt", folder / "lexicon", terms=True)


@pytest.fixture(scope="module")
def networks(built):
    return lexicon.Networks(built)


def test_the_triples_give_back_the_entries(sample, tmp_path):
    corpus = lexicon.build(sample, tmp_path / "lexicon", base_iri="https://lessico.example/voci#")
    read = corpus.query("""
        SELECT ?key ?sense ?phrase ?n1 ?prep ?n2 ?relation ?confidence ?source ?frequency
               ?supersense1 ?supersense2 ?synset1 ?synset2 {
          ?entry rdfs:label ?phrase ; frac:frequency/rdf:value ?frequency ;
                 ontolex:sense ?node .
          ?node nl:relation/skos:notation ?relation ; nl:confidence ?confidence ;
                prov:wasAttributedTo/skos:notation ?source .
          OPTIONAL { ?entry nl:preposition/nl:lemma ?prep }
          OPTIONAL { ?node nl:n1Sense/^ontolex:sense/nl:lemma ?n1 }
          OPTIONAL { ?node nl:n1Sense/nl:supersense/skos:notation ?supersense1 }
          OPTIONAL { ?node nl:n1Sense/ontolex:isLexicalizedSenseOf/skos:notation ?synset1 }
          OPTIONAL { ?node nl:n2Sense/^ontolex:sense/nl:lemma ?n2 }
          OPTIONAL { ?node nl:n2Sense/nl:supersense/skos:notation ?supersense2 }
          OPTIONAL { ?node nl:n2Sense/ontolex:isLexicalizedSenseOf/skos:notation ?synset2 }
          OPTIONAL { ?node nl:rank ?rank }
          BIND (COALESCE(?rank, 1) AS ?sense) BIND (STRAFTER(STR(?entry), "#entry/") AS ?key)
        }""").to_polars()
    assert read.sort("key", "sense").rows() == views.senses_of(corpus.entries().lazy())[read.columns].rows()


def test_each_nominal_is_an_edge_with_its_relation(built):
    network = built.network()
    assert {edge["prep"] for edge in network["statua"]["marmo"].values()} == {"di", "in"}
    edges = {(edge["label"], edge["relation"]) for *_, edge in network.edges(data=True)}
    assert edges == set(built.entries().select("phrase", "relation").rows())


def test_only_nouns_are_nodes_of_the_noun_graph(write, tmp_path):
    terms = ["insufficienza renale", "principio attivo", "alta tensione", "vitamina C", "malattia di Crohn"]
    built = lexicon.build(write("terms.txt", "\n".join(terms)), tmp_path / "shapes", terms=True, store=False)
    network = built.network()
    assert set(network.edges()) == {("insufficienza", "rene"), ("malattia", "crohn")}
    assert set(nx.isolates(network)) == {"principio", "tensione", "vitamina"}
    assert "principio-attivo" in built.network("synsets") and len(built.network("neighbours")) == len(terms)
    assert lexicon.Networks(built).hubs()["nominals"].to_list() == [1] * 4
    with pytest.raises(lexicon.InputError, match="none of these nominals joins two nouns"):
        lexicon.Networks(built, around="principio").write(tmp_path / "page.html")


def test_a_nominal_leads_through_its_synsets_to_the_root(built):
    network = built.network("synsets", around="Marmi")
    assert {edge["role"] for edge in network["statua-di-marmo"].values()} == {"n1", "n2"}
    assert "entity" in {network.nodes[node]["label"] for node in nx.descendants(network, "statua-di-marmo")}
    assert "torta-di-mela-pl" not in network


def test_the_neighbour_graph_joins_like_with_like(built):
    network = built.network("neighbours", k=2)
    assert {degree for _, degree in network.out_degree} == {2}
    assert nx.number_of_selfloops(network) == 0
    assert {network.nodes[key]["label"] for key in network["torta-di-mela-pl"]} <= set(FOOD)


def test_hubs_count_nominals(networks):
    assert networks.hubs(1).select("noun", "nominals", "as_n1", "as_n2", "partners").rows() == [
        ("marmo", 5, 0, 5, 4)
    ]


def test_a_nominal_with_one_noun_twice_counts_once(write, tmp_path):
    terms = write("terms.txt", "figlio del figlio\nstatua di marmo\ncava di marmo")
    hubs = lexicon.Networks(lexicon.build(terms, tmp_path / "loop", terms=True, store=False)).hubs()
    assert hubs["noun"][0] == "marmo"
    assert hubs.filter(noun="figlio").select("nominals", "as_n1", "as_n2").rows() == [(1, 1, 1)]


def test_communities_do_not_mix_stone_and_fruit(networks):
    groups = [set(nouns.split(", ")) for nouns in networks.communities()["nouns"]]
    fruit = {"torta", "succo", "mela", "pera", "uva"}
    assert all(group <= fruit or group.isdisjoint(fruit) for group in groups)
    assert sum(map(len, groups)) == 11 and len(groups) <= 4


def test_a_path_is_a_chain_of_nominals(networks):
    assert networks.path("Busti", "cava")["phrase"].to_list() == ["busto di marmo", "cava di marmo"]
    with pytest.raises(lexicon.InputError, match="no chain"):
        networks.path("busto", "uva")
    with pytest.raises(lexicon.InputError, match="no nominal here has the noun 'gatto'"):
        networks.path("busto", "gatto")


def test_a_wrong_label_disagrees_with_its_neighbourhood(own):
    own.correct("colonna di granito", relation="RR")
    found = lexicon.Networks(own, reviewed=True).disagreements()
    assert found.select("phrase", "relation", "source", "vote").rows() == [
        ("colonna di granito", "RR", "corrected", "OP")
    ]
    assert found["share"][0] == pytest.approx(own.neighbours("colonna di granito").vote["OP"], abs=1e-3)


def test_filters_that_leave_nothing_give_empty_results(built):
    empty = lexicon.Networks(built, min_frequency=9)
    assert [len(table) for table in (empty.hubs(), empty.communities(), empty.disagreements())] == [0, 0, 0]
    assert [len(empty.network(view)) for view in ("nouns", "synsets", "neighbours")] == [0, 0, 0]


@pytest.mark.parametrize("view", ["nouns", "synsets", "neighbours"])
def test_each_view_is_written_for_gephi_and_for_a_browser(networks, tmp_path, view):
    networks.write(graphml := tmp_path / "graph.graphml", view)
    read, network = nx.read_graphml(graphml), networks.network(view)
    assert dict(read.nodes(data="label")) == dict(network.nodes(data="label"))
    assert read.number_of_edges() == network.number_of_edges()
    ids = re.findall(r'<\w+ [^>]*?\bid="([^"]*)"', graphml.read_text(encoding="utf-8"))
    assert len(ids) == len(set(ids)) > len(network)
    networks.write(page := tmp_path / "graph.html", view)
    before, script, after = page.read_text(encoding="utf-8").partition(plotly_script().read_text("utf-8"))
    assert script and "marmo" in after and "src=" not in before + after


def test_the_graphml_export_obeys_the_filters(own):
    own.correct("cava di marmo", relation="CE")
    own.export(file := io.BytesIO(), "graphml", reviewed=True)
    edges = nx.parse_graphml(file.getvalue()).edges(data="relation")
    assert list(edges) == [("cava", "marmo", "CE")]


def test_users_text_stays_text(built, tmp_path):
    odd = views.senses_of(built.entries().lazy()).with_columns(relation=pl.lit("<a href=x>\x01</script>"))
    network = views.noun_network(odd)
    views.write_graphml(network, file := io.BytesIO())
    assert nx.parse_graphml(file.getvalue()).number_of_edges() == len(odd)
    figure = draw(network)
    write_page(page := tmp_path / "page.html", [figure], title="<a href=x>")
    assert figure["data"][0]["name"].startswith("&lt;a")
    assert "<a href=x>" not in page.read_text(encoding="utf-8")


def test_the_command_gives_an_overview_or_one_table(built, command):
    assert {"Hubs", "Communities"} <= set(command("graph", built.path).stdout.splitlines())
    rows = command("graph", built.path, "--path", "torta", "uva", "--format", "tsv").rows()
    assert [row["to"] for row in rows][1:] == ["succo", "uva"]
    assert (
        "holds one table" in command("graph", built.path, "--hubs", "--communities", "--format", "csv").stderr
    )
