"""The explorer's pages. A part of a page that is slow to make has its own route, and loads after the page."""

import polars as pl
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, RedirectResponse, Response

from lexicon.frames.inventory import NONE
from lexicon.views.catalogue import FACETS, INSIDE, PLACES
from lexicon.views.kinds import ancestors, kinds_of_entry, kinds_of_noun
from lexicon.views.neighbours import headed_nominal
from lexicon.views.senses import can_cluster
from lexicon.views.sketches import frame_sketch, sketch
from lexicon.views.trees import typed_tree
from lexicon.web import figures
from lexicon.web.rendering import PAGE, Visit, link, page
from lexicon.web.translations import translations_of


def overview(visit: Visit) -> Response:
    catalogue = visit.catalogue
    plots = {column: figures.bars(catalogue, column) for column in ("prep", "supersense1", "supersense2")}
    counts = {column: dict(catalogue.counts(column).iter_rows()) for column in ("relation", "source")}
    return visit.show("overview.html", plots=plots, counts=counts, strongest=catalogue.listing(12).rows)


def search(visit: Visit) -> Response:
    text, offset = visit.text("q"), visit.number("offset")
    found, nouns = visit.catalogue.search(text, PAGE, offset), visit.catalogue.nouns(text, 12 if text else 0)
    if "go" in visit.request.query_params:
        same = visit.catalogue.look_up(text) if " " in text else visit.catalogue.senses_of(text)
        if same["key"].n_unique() == 1:
            return RedirectResponse(link("/entry", same["key"][0]), 303)
        if nouns and nouns[0][0] == visit.catalogue.noun(text):
            return RedirectResponse(link("/noun", nouns[0][0]), 303)
    rejected = visit.catalogue.rejected(text, 0).total if text and visit.site.access.edit else 0
    return visit.show(
        "search.html", rejected=rejected, text=text, found=found, nouns=nouns, offset=offset, size=PAGE
    )


def suggestions(visit: Visit) -> Response:
    text = visit.text("q")
    found = visit.catalogue.search(text, 8).rows.unique("key", keep="first", maintain_order=True)
    return visit.show("suggestions.html", text=text, found=found, nouns=visit.catalogue.nouns(text, 3))


def browse(visit: Visit) -> Response:
    facets, offset = visit.facets(), visit.number("offset")
    choices = {name: visit.catalogue.counts(name).drop_nulls()[name].sort().to_list() for name in FACETS}
    # A role means little outside its frame.
    roles = visit.catalogue.counts("frame", "role").filter(pl.col("frame").eq_missing(facets.get("frame")))
    choices["role"] = [*roles["role"].drop_nulls().sort(), NONE] if "frame" in facets else []
    choices["place"] = [*PLACES, INSIDE] if "noun" in facets else []
    for name, value in facets.items():  # the form shows a value that was asked for, even if no sense has it
        if name in choices and value not in choices[name]:
            choices[name].append(value)
    found = visit.catalogue.listing(PAGE, offset, **facets)
    return visit.show("browse.html", facets=facets, choices=choices, found=found, offset=offset, size=PAGE)


def noun(visit: Visit) -> Response:
    found = sketch(visit.catalogue, visit.field("lemma"))
    if not found.senses and not found.inside.total:
        raise HTTPException(404, f"no nominal of this lexicon has the noun {found.lemma!r}")
    has_senses = can_cluster(visit.catalogue.snapshot, found.lemma)
    return visit.show("noun.html", sketch=found, has_senses=has_senses)


def frames(visit: Visit) -> Response:
    return visit.show("frames.html", counts=visit.catalogue.counts("frame").drop_nulls())


def frame(visit: Visit) -> Response:
    return visit.show("frame.html", sketch=frame_sketch(visit.catalogue, visit.text("name")))


def entry_rows(visit: Visit) -> pl.DataFrame:
    """The rows of the entry that the path names."""
    if (rows := visit.catalogue.entry(visit.field("key"))).is_empty():
        raise HTTPException(404, f"this lexicon has no entry {visit.field('key')!r}")
    return rows


def entry(visit: Visit) -> Response:
    catalogue, key = visit.catalogue, visit.field("key")
    rows = catalogue.entry(key)
    if rows.is_empty() and len(gone := catalogue.rejected_entry(key)):
        return visit.show("rejected.html", 404, row=gone.row(0, named=True), version=catalogue.version(gone))
    (article,) = catalogue.articles(visit.site.member.settled(rows if len(rows) else entry_rows(visit)))
    if article.row["key"] != key:
        return RedirectResponse(link("/entry", article.row["key"]), 303)
    version = catalogue.version(rows) if visit.site.access.edit else None
    chain = []
    if following := article.row["continues"][:8]:
        chain = catalogue.rows(pl.col("key").is_in(following)).filter(sense=1).sort("key").to_dicts()
    linked = {"names": catalogue.names_of(key).to_dicts(), "translations": translations_of(visit, key)}
    return visit.show("entry.html", article=article, chain=chain, version=version, **linked)


def kinds(visit: Visit) -> Response:
    """The tree around an entry, or under a noun."""
    catalogue = visit.catalogue
    if noun := visit.text("noun"):
        return visit.show("kinds.html", phrase=noun, above=None, tree=kinds_of_noun(catalogue, noun))
    rows = visit.site.member.settled(entry_rows(visit))
    above, tree = ancestors(catalogue, rows), kinds_of_entry(catalogue, rows["key"][0])
    return visit.show("kinds.html", phrase=rows["phrase"][0], above=above, tree=tree)


def graph(visit: Visit) -> Response:
    rows = entry_rows(visit)
    drawn = figures.noun_graph(visit.catalogue, rows)
    return visit.show("graph.html", row=rows.row(0, named=True), graph=drawn)


def occurrences(visit: Visit) -> Response:
    row, offset = entry_rows(visit).row(0, named=True), visit.number("offset")
    lines = visit.site.lexicon.occurrences(row["key"])
    return visit.show("occurrences.html", row=row, lines=lines, offset=offset, size=2 * PAGE)


def neighbours(visit: Visit) -> Response:
    phrase = visit.text("phrase")
    return visit.show("neighbours.html", phrase=phrase, found=visit.site.lexicon.neighbours(phrase, k=8))


def paraphrases(visit: Visit) -> Response:
    phrase = visit.text("phrase")
    found = visit.site.lexicon.paraphrase([phrase], k=5)
    if error := found["error"][0]:
        raise HTTPException(400, f"{phrase!r} is not a nominal: {error}")
    rows = found.drop_nulls("paraphrase").drop("error").to_dicts()
    if visit.field("format") == "json":
        return JSONResponse(rows)
    return visit.show("paraphrases.html", phrase=phrase, rows=rows)


def interpret(visit: Visit) -> Response:
    if not (phrase := visit.text("phrase")):
        return visit.show("interpret.html", phrase="", error=None, sense=None, known=None, tree=None)
    catalogue, rows = visit.catalogue, visit.site.lexicon.classify([phrase])
    error, known = rows["error"][0], catalogue.senses_of(phrase)
    sense, tree, first = None, None, known.row(0, named=True) if len(known) else None
    if not error:  # `classify` names only nouns, and the diagram also shows an adjective or a code
        nominal = first or headed_nominal(phrase, catalogue.lang)
        rows = rows.with_columns(
            pl.lit(nominal[name], pl.String).alias(name) for name in ("n1", "n2", "adjective", "pattern")
        )
        sense = catalogue.articles(rows)[0].senses[0]
        tree = catalogue.articles(known[:1])[0].tree if first else typed_tree(phrase, catalogue.snapshot)
    return visit.show("interpret.html", tree=tree, phrase=phrase, error=error, sense=sense, known=first)


ROUTES = [
    page("/", overview, slow=True),
    page("/search", search, slow=True),
    page("/suggestions", suggestions, slow=True),
    page("/browse", browse, slow=True),
    page("/noun/{lemma:path}", noun, slow=True),
    page("/frames", frames, slow=True),
    page("/frame/{name}", frame, slow=True),
    page("/interpret", interpret, slow=True),
    page("/neighbours", neighbours, slow=True),
    page("/paraphrases", paraphrases, slow=True),
    page("/kinds", kinds, slow=True),
    page("/graph/{key:path}", graph),
    page("/occurrences/{key:path}", occurrences, slow=True),
]
