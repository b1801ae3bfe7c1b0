"""Bindings and `limit` in a user's own query."""

import random
from collections import Counter

import pytest
from rdf.rdf_samples import in_memory

from lexicon.errors import QueryError
from lexicon.rdf.sparql import run_query

GRAPH = "https://example.org/lexicon/"
# For each value that a user may type: its term, and a path from an entry to such a value.
VALUES = {
    "casa": ('"casa"', "ontolex:sense/nl:n1Sense/^ontolex:sense/nl:lemma"),
    "4": ("4", "frac:frequency/rdf:value"),
    "word:di-preposition": ("word:di-preposition", "nl:preposition"),
}
ENTRY = "?e a ontolex:MultiWordExpression ."


def rows(source, query, **bindings):
    return list(run_query(source, query, bindings=bindings, graph=GRAPH).rows)


def pattern(generator, path, depth):
    """A random pattern that always binds ?e, with X for the variable."""
    other = f"?v{generator.randrange(10**6)}"
    if not depth:
        test = f"{ENTRY} ?e {path} {other} FILTER"
        return generator.choice(
            [f"{ENTRY} ?e {path} X .", f"{test} ({other} = X)", f"{test}({other}!=X)", ENTRY]
        )
    one, two = (pattern(generator, path, generator.randrange(depth)) for _ in range(2))
    return generator.choice(
        [
            f"{{ {one} }} {{ {two} }}",
            f"{{ {one} }} UNION {{ {two} }}",
            f"{one} optional {{ {two} }}",
            f"{one} MINUS {{ {two} }}",
            f"{one} FILTER NOT EXISTS {{ {two} }}",
            f"{one} FILTER (EXISTS {{ {two} }} || STR(?e) = '}} ?x {{')",
            f"{{ select distinct ?e {{ {one} }} }} # {{ ?x\n {two}",
            f"{{ SELECT ?e WHERE {{ {one} }} ORDER BY STR(?e) LIMIT 3 }}",
            f"{{ SELECT ?e {{ {{ {one} }} ?e {path} {other} }} GROUP BY ?e HAVING (MIN({other}) = X) }}",
            f"{{ SELECT ?e (X AS {other}) {{ SELECT ?e {{ {one} }} }} }} FILTER (BOUND({other}))",
        ]
    )


def cases(count, depth):
    generator = random.Random(0)
    while count:
        typed, (term, path) = generator.choice(list(VALUES.items()))
        query = f"SELECT ?e WHERE {{ {pattern(generator, path, generator.randint(1, depth))} }}"
        if " X" in query or "=X" in query:
            count -= 1
            marked = query.replace("EXISTS", "exists")
            yield marked.replace("X", generator.choice(["?x", "$x"])), typed, marked.replace("X", term)


def test_binding_a_variable_is_writing_its_value_in_its_place(sample_store):
    sizes = set()
    for query, typed, written in cases(300, 3):
        expected = rows(sample_store, written)
        assert Counter(rows(sample_store, query, x=typed)) == Counter(expected), query
        sizes.add(len(expected))
    assert len(sizes) > 10


def test_binding_is_the_same_on_an_endpoint(published):
    for query, typed, written in cases(100, 2):
        expected = rows(published.query(), written)
        assert Counter(rows(published.query(), query, x=typed)) == Counter(expected), query


@pytest.mark.parametrize(
    ("query", "value", "expected"),
    [
        ("SELECT ?x (COUNT(*) AS ?n) { ?w nl:lemma ?x } GROUP BY ?x", "casa", [("casa", 1)]),
        ("SELECT ?x { SELECT ?w { ?w nl:lemma ?x } }", "casa", [("casa",)]),
        ("SELECT * { { SELECT (COUNT(*) AS ?n) { ?w nl:lemma ?x } } }", "casa", [(1, "casa")]),
        ("SELECT ?x { ?w nl:lemma ?x VALUES (?x) { ('tetto') } }", "casa", [("casa",)]),
        ("SELECT ?x { { ?w nl:lemma ?l FILTER (?l = ?x) } } VALUES ?x { 'tetto' }", "casa", [("casa",)]),
        ("SELECT ?y { VALUES (?x ?y) { (1 'a') (2 'b') } }", "2", [("b",)]),
        ("SELECT ?l { ?w nl:lemma ?l BIND (STRLEN(?l) AS ?x) }", "11", [("distruzione",)]),
        (
            "SELECT ?l { { SELECT ?l (MAX(STRLEN(?l)) AS ?x) { ?w nl:lemma ?l } GROUP BY ?l } }",
            "11",
            [("distruzione",)],
        ),
        ("SELECT ?n { VALUES ?n { 1 2 3 } { VALUES ?n { 1 2 3 } FILTER(?n<?x&&?n>1) } }", "3", [(2,)]),
        (
            "SELECT ?xy { ?xy nl:lemma ?x FILTER (?xy != <urn:a#?x>) }",
            "casa",
            [(f"{GRAPH}word/it/casa-noun",)],
        ),
        ("SELECT ?w { ?w nl:lemma ?x MINUS { ?other nl:lemma ?x } }", "casa", []),
        ("SELECT ?x { { FILTER (BOUND(?x)) } } ORDER BY DESC(?x)", "casa", [("casa",)]),
        ("SELECT ?l {?x nl:lemma ?l}", "word:casa-noun", [("casa",)]),
        ("SELECT ?o { word:casa-noun ?x ?o }", "nl:lemma", [("casa",)]),
        ("SELECT ?x { ?w nl:lemma ?x } GROUP BY (?x) HAVING (COUNT(*) < STRLEN(?x))", "casa", [("casa",)]),
        ("PREFIX mine: <urn:mine:> SELECT ?x {}", "mine:a", [("urn:mine:a",)]),
        ("SELECT ?n { ?x nl:senses ?n }", "construction:buildings:place:in:object", [(2,)]),
    ],
)
def test_a_variable_is_bound_wherever_it_stands(sample_store, query, value, expected):
    assert [Counter(row) for row in rows(sample_store, query, x=value)] == [Counter(row) for row in expected]


@pytest.mark.parametrize(
    ("pattern", "count"),
    [
        ("?e rdfs:label ?x", 1),
        ("?e <http://www.w3.org/2000/01/rdf-schema#label> ?any, ?x", 1),
        ("?e ontolex:canonicalForm/ontolex:writtenRep ?x", 1),
        ("OPTIONAL { ?e rdfs:label ?x }", 28),
        ("FILTER NOT EXISTS { ?e rdfs:label ?x }", 27),
        ("{ SELECT ?e { ?e rdfs:label ?x } }", 1),
    ],
)
def test_a_label_needs_no_language(published, sample_store, pattern, count):
    for source in sample_store, published.query():
        assert len(rows(source, f"SELECT ?e {{ {ENTRY} {pattern} }}", x="statua di pietra")) == count


def test_a_label_of_two_languages_is_found_in_both_or_refused():
    store = in_memory(
        b"""PREFIX void: <http://rdfs.org/ns/void#> PREFIX lime: <http://www.w3.org/ns/lemon/lime#>
        <urn:l> void:uriSpace "urn:l:" ; lime:language "it", "en" .
        <urn:a> <http://www.w3.org/2000/01/rdf-schema#label> "file"@it, "file"@en ."""
    )
    assert len(list(run_query(store, "SELECT ?e { ?e rdfs:label ?x }", bindings={"x": "file"}).rows)) == 2
    with pytest.raises(QueryError, match="name the language"):
        run_query(store, "SELECT ?e { ?e ?p ?o MINUS { ?e rdfs:label ?x } }", bindings={"x": "file"})


@pytest.mark.parametrize(
    "query",
    [
        "DESCRIBE ?x",
        "DESCRIBE ?x LIMIT 5 # a comment",
        f"CONSTRUCT FROM <{GRAPH}> WHERE {{ ?x rdfs:label ?l }} VALUES ?other {{ 1 }}",
        "CONSTRUCT { ?x rdfs:label ?l } { SELECT ?l { ?x rdfs:label ?l } }",
    ],
)
def test_a_query_for_triples_is_bound(sample_store, query):
    assert {subject for subject, *_ in rows(sample_store, query, x="word:casa-noun")} == {
        f"{GRAPH}word/it/casa-noun"
    }


def test_what_cannot_be_bound_is_refused(sample_store):
    with pytest.raises(QueryError, match="must be an IRI"):
        rows(sample_store, "SELECT * { ?s ?p ?o }", p="casa")
    with pytest.raises(QueryError, match="HAVING"):
        rows(sample_store, "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }", n="3")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT ?n { VALUES ?n { 1 2 3 4 } } ORDER BY ?n # LIMIT 9", [1, 2]),
        ("SELECT ?n { VALUES ?n { 1 2 3 4 } } ORDER BY ?n limit 1 OFFSET 1", [2, 3]),
        ("SELECT ?n { VALUES ?n { 1 2 3 4 } } ORDER BY DESC(?n) OFFSET 1 VALUES ?n { 1 2 3 4 }", [3, 2]),
        ("SELECT ?n { VALUES ?n { 1 } } VALUES (?m) { (1) (2) (3) }", [1, 1]),
        ("SELECT (SUM(?n) AS ?sum) { { SELECT ?n { VALUES ?n { 1 2 3 4 } } ORDER BY ?n LIMIT 3 } }", [6]),
        ("SELECT ?n { SELECT ?n { VALUES ?n { 1 2 3 4 } } ORDER BY ?n LIMIT 3 } ORDER BY DESC(?n)", [3, 2]),
        (
            "# ?limit: how many to add\nSELECT (SUM(?n) AS ?s) { SELECT ?n { VALUES ?n { 5 5 5 } } LIMIT 3 }",
            [10],
        ),
        ("# ?limit: rows\nSELECT ?n { { SELECT ?n { VALUES ?n { 5 5 5 } } LIMIT 1 } } LIMIT 1", [5, 5]),
        ("SELECT ?limit { }", [2]),
    ],
)
def test_limit_is_the_whole_querys(sample_store, query, expected):
    assert [number for (number,) in rows(sample_store, query, limit="2")] == expected
