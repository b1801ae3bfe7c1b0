"""Writes a lexicon as a wordnet, in the Global WordNet Association's WN-LMF 1.1.

A nominal that the wordnet lists joins that synset. Any other sense gets a synset of its own, a hyponym of its
head's. Sense relations of the type `other` lead to the senses of the trajector and the landmark.
"""

import shutil
from collections.abc import Iterable, Mapping
from tempfile import TemporaryFile
from typing import BinaryIO
from xml.sax.saxutils import quoteattr

import polars as pl

from lexicon.rdf.about import About
from lexicon.rdf.nominals import prepared
from lexicon.rdf.shared import Shared
from lexicon.rdf.syntax import Text, decimal, joined, name, rendered

_OPENING = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="nominals-{lang}" label={title} language="{lang}" email="" version="1" url={url}
    license="That of its corpus and resources" dc:source={resources}>
"""
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


def write_wn_lmf(file: BinaryIO, batches: Iterable[pl.DataFrame], about: About) -> None:
    """Write the nominals, their nouns, and the synsets of both."""
    resources = ", ".join(f"{resource} {version}" for resource, version in sorted(about.resources.items()))
    quoted = {"title": about.title, "url": about.base_iri, "resources": resources}
    file.write(_OPENING.format(lang=about.lang, **{k: quoteattr(v) for k, v in quoted.items()}).encode())
    shared = Shared(about)
    # The format wants every entry before the first synset.
    with TemporaryFile() as synsets:
        for batch in batches:
            rows = prepared(batch, about)
            shared.add(rows)
            listed = pl.col("first") & pl.col("term_synset").is_not_null()
            file.write(_nominals(rows, listed, about))
            synsets.write(rendered(rows.filter(~listed), _own_synset(about)))
        file.write(_nouns(shared.sorted("senses"), about))
        synsets.seek(0)
        shutil.copyfileobj(synsets, file)
    file.write(_synsets(shared.synsets(), about))
    file.write(b"</Lexicon>\n</LexicalResource>\n")


def _escaped(text: pl.Expr) -> pl.Expr:
    return text.str.replace_many(_ESCAPES)


def _element(tag: str, attributes: Mapping[str, Text], *children: pl.Expr) -> pl.Expr:
    said = [joined(f' {key}="', value, '"') for key, value in attributes.items()]
    rest: list[Text] = [">", *children, f"</{tag}>"] if children else ["/>"]
    return joined(f"<{tag}", *said, *rest, skip_nulls=True)


def _id(about: About, kind: str, *parts: pl.Expr) -> pl.Expr:
    """An XML name, in which a full stop does the work of an IRI's percent sign."""
    marked = [name(part).str.replace_many({".": ".2E", "%": "."}) for part in parts]
    return joined(f"nominals-{about.lang}", kind, *marked, separator="-")


def _relation(tag: str, target: pl.Expr, attributes: Mapping[str, Text]) -> pl.Expr:
    return pl.when(target.is_not_null()).then(_element(tag, {"target": target, **attributes}))


def _entry(identifier: pl.Expr, lemma: pl.Expr) -> pl.Expr:
    written = _element("Lemma", {"writtenForm": _escaped(lemma), "partOfSpeech": "n"})
    return _element("LexicalEntry", {"id": identifier}, written, pl.col("senses").list.join(""))


def _nominals(rows: pl.DataFrame, listed: pl.Expr, about: About) -> bytes:
    key, sense = pl.col("key"), pl.col("sense")
    n1, n2 = (_id(about, "noun-sense", pl.col(f"n{n}"), pl.col(f"synset{n}")) for n in "12")
    poles = [
        _relation(
            "SenseRelation",
            pl.when(pl.col("order") == first).then(n1).when(pl.col("order") == first[::-1]).then(n2),
            {"relType": "other", "dc:type": pole},
        )
        for pole, first in (("trajector", "TL"), ("landmark", "LT"))
    ]
    examples = pl.col("attestations").list.eval(
        _element("Example", {}, _escaped(pl.element().struct["text"]))
    )
    attributes: dict[str, Text] = {
        "id": _id(about, "sense", key, sense),
        "synset": pl.when(listed)
        .then(_id(about, "wn", pl.col("term_synset")))
        .otherwise(_id(about, "synset", key, sense)),
        "dc:type": _escaped(pl.col("relation")),
        "dc:source": pl.col("source"),
        "confidenceScore": decimal(pl.col("confidence"), 3),
    }
    # The frequency is the entry's, so it is a sense's count only where there is one sense.
    alone = key.is_unique() & (pl.col("frequency") > 0)
    count = pl.when(alone).then(_element("Count", {}, pl.col("frequency")))
    senses = rows.select(
        "key", "phrase", senses=_element("Sense", attributes, *poles, examples.list.join(""), count)
    )
    entries = senses.group_by("key", maintain_order=True).agg(pl.first("phrase"), "senses")
    return rendered(entries, _entry(_id(about, "entry", key), pl.col("phrase")))


def _own_synset(about: About) -> pl.Expr:
    head = pl.when(pl.col("head") == "HM").then("synset1").when(pl.col("head") == "MH").then("synset2")
    attributes: dict[str, Text] = {
        "id": _id(about, "synset", pl.col("key"), pl.col("sense")),
        "ili": "",
        "partOfSpeech": "n",
    }
    return _element(
        "Synset", attributes, _relation("SynsetRelation", _id(about, "wn", head), {"relType": "hypernym"})
    )


def _nouns(senses: pl.DataFrame, about: About) -> bytes:
    lemma, synset = pl.col("lemma"), pl.col("synset")
    sense = _element(
        "Sense", {"id": _id(about, "noun-sense", lemma, synset), "synset": _id(about, "wn", synset)}
    )
    known = senses.select("lemma", "synset").drop_nulls().unique(maintain_order=True)
    nouns = known.select("lemma", senses=sense).group_by("lemma", maintain_order=True).agg("senses")
    return rendered(nouns, _entry(_id(about, "noun", lemma), lemma))


def _synsets(table: pl.DataFrame, about: About) -> bytes:
    above = _element("SynsetRelation", {"target": _id(about, "wn", pl.element()), "relType": "hypernym"})
    attributes: dict[str, Text] = {
        "id": _id(about, "wn", pl.col("id")),
        "ili": pl.col("ili"),
        "partOfSpeech": "n",
        "lexfile": joined("noun.", pl.col("supersense")),
    }
    gloss = _element("Definition", {"language": "en"}, _escaped(pl.col("gloss")))
    return rendered(
        table, _element("Synset", attributes, gloss, pl.col("hypernyms").list.eval(above).list.join(""))
    )
