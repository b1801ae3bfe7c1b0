"""The triples of frames and incorporated roles, under PreMOn's IRIs, and of their constructions."""

import polars as pl

from lexicon.extraction.nominals import head_is_first, of_modifier
from lexicon.extraction.shapes import main_pattern
from lexicon.rdf import names
from lexicon.rdf.about import About
from lexicon.rdf.syntax import block, decimal, joined, literal, name, rendered, several
from lexicon.rdf.vocabulary import PREFIXES
from lexicon.resources import framenet

_FRAME, _ROLE = pl.col("frame"), pl.col("role")
_CONSTRUCTION = ("frame", "role", "prep", "filler_class", "head_first")


def _frame(frame: pl.Expr = _FRAME) -> pl.Expr:
    """`premon:fn17-clothing`."""
    return joined("premon:fn17-", name(frame.str.to_lowercase()))


def _role() -> pl.Expr:
    """`<http://premon.fbk.eu/resource/fn17-clothing@material>`.

    A prefixed name would need a backslash before the @, and Virtuoso keeps that in the IRI.
    """
    frame, role = (name(part.str.to_lowercase()) for part in (_FRAME, _ROLE))
    return joined(f"<{PREFIXES['premon']}fn17-", frame, "@", role, ">")


def _construction(filler_class: pl.Expr) -> pl.Expr:
    """`construction:clothing:material:di:substance`."""
    parts = _FRAME, _ROLE, pl.col("prep").fill_null(""), filler_class
    return joined("construction", *(name(part.str.to_lowercase()) for part in parts), separator=":")


def frame_statements(about: About) -> dict[str, pl.Expr]:
    """What is said of each sense, whose row has the names of its components."""
    lang, source = about.wordnet.lang, pl.col("frame_source")
    units = framenet.lexical_units().filter(pl.col("lemma").str.contains(" "), pos="N")
    listed = units.select(pl.concat_str("frame", "lemma", separator=" ")).to_series().implode()
    spellings = pl.col("phrase").str.to_lowercase(), pl.col("key").str.replace_all("-", " ")
    is_unit = pl.any_horizontal(joined(_FRAME, " ", spelling).is_in(listed) for spelling in spellings)
    return {
        "nl:frame": _frame(),
        "nl:frameConfidence": decimal(pl.col("frame_confidence"), 2),
        "nl:frameSource": pl.when(source != "predicted").then(joined("source:", name(source))),
        "nl:inFrameNet": pl.when(is_unit).then(pl.lit("true")),
        "nl:incorporatedRole": _role(),
        "nl:roleFiller": pl.when(_ROLE.is_not_null()).then(of_modifier("n{}_component", lang)),
        "nl:roleConfidence": decimal(pl.col("role_confidence"), 2),
        "nl:construction": _construction(of_modifier("supersense{}", lang)),
    }


def construction_counts(rows: pl.DataFrame, about: About, *earlier: pl.DataFrame) -> pl.DataFrame:
    """How many `senses` each construction has among the prepared rows, added to any earlier counts."""
    lang = about.wordnet.lang
    found = rows.select(
        "frame",
        "role",
        "prep",
        filler_class=of_modifier("supersense{}", lang),
        # A construction has one name, and so one order, whichever side its few unlinked modifiers stand on.
        head_first=pl.when(pl.col("prep").is_null())
        .then(main_pattern(lang).head_first)
        .otherwise(head_is_first(lang)),
    )
    counts = found.drop_nulls(["frame", "role", "filler_class"]).group_by(_CONSTRUCTION).len("senses")
    return pl.concat([*earlier, counts]).group_by(_CONSTRUCTION).sum()


def constructions(counts: pl.DataFrame, about: About) -> bytes:
    """The Turtle of `construction_counts`."""
    filler = pl.col("filler_class")
    nouns = [pl.when("head_first").then(a).otherwise(b) for a, b in ((_FRAME, filler), (filler, _FRAME))]
    pattern = joined(nouns[0], pl.col("prep"), nouns[1], separator=" + ", skip_nulls=True)
    statements = {
        "skos:prefLabel": literal(joined(pattern, " → ", _ROLE)),
        "nl:expresses": _role(),
        "nl:marker": names.word(pl.col("prep"), "preposition"),
        "nl:fillerClass": names.concept(filler, "supersense", about),
        "nl:senses": pl.col("senses"),
    }
    text = block(_construction(filler), "nl:Construction", statements, one_line=True)
    return rendered(counts.sort(_CONSTRUCTION), text)


def frames_and_roles(used: pl.DataFrame) -> bytes:
    """Each `frame` and `role` of the table, and the frames that those inherit from."""
    inheritance = framenet.relations().filter(kind="Inheritance")
    parents = inheritance.select("frame", "parent").unique().sort(pl.all())
    frames, new = set[str](), set(used["frame"])
    while new:
        frames |= new
        new = set(parents.filter(_FRAME.is_in(list(new)))["parent"]) - frames
    above = parents.group_by("frame").agg(parents=_frame(pl.col("parent")))
    known = framenet.frames().filter(_FRAME.is_in(list(frames)))
    known = known.join(above, on="frame", how="left").sort("frame")
    roles = used.join(framenet.elements(), on=["frame", "role"]).sort("frame", "role")
    of_frame = _labels(_FRAME) | {"pmofn:inheritsFrom": several(pl.col("parents"))}
    of_role = _labels(_ROLE) | {"nl:elementOf": _frame()}
    frame, role = block(_frame(), "pmofn:Frame", of_frame), block(_role(), "pmofn:FrameElement", of_role)
    return rendered(known, frame) + rendered(roles, role)


def _labels(label: pl.Expr) -> dict[str, pl.Expr]:
    return {
        "skos:notation": literal(label.str.to_lowercase()),
        "skos:prefLabel": literal(label, "en"),
        "skos:definition": literal(pl.col("definition").replace("", None), "en"),
    }
