"""Writes a lexicon as a wordnet, in the Global WordNet Association's WN-LMF 1.1.

A nominal that the wordnet lists joins that synset. Any other sense gets a synset of its own, under that of
the nominal or the noun that it is a kind of. Sense relations of the type `other` lead to the senses of the
trajector and the landmark. A relational adjective has a `pertainym` for each sense of its noun.

It passes `python -m wn validate`, which wants each relation with its reverse, a word in each synset, no word
twice in one, and no definition twice.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import BinaryIO
from xml.sax.saxutils import quoteattr

import polars as pl

from lexicon.extraction.nominals import of_head
from lexicon.rdf.about import About, Entries
from lexicon.rdf.nominals import prepared
from lexicon.rdf.shared import Shared
from lexicon.rdf.syntax import Text, decimal, joined, name, rendered
from lexicon.terms.kinds import is_kind

_OPENING = b"""\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
"""
_WORDS = {"lemma": pl.String, "synset": pl.String}
_LINKS = {"id": pl.String, "above": pl.String, "kind_of": pl.String}
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


def write_wn_lmf(file: BinaryIO, lexicons: Sequence[Entries]) -> None:
    """Write each lexicon's nominals, their nouns and relational adjectives, and the synsets of all."""
    file.write(_OPENING)
    for batches, about in lexicons:
        file.write(_opening_tag(about))
        _write_lexicon(file, batches, about)
        file.write(b"</Lexicon>\n")
    file.write(b"</LexicalResource>\n")


def _opening_tag(about: About) -> bytes:
    credits = about.credits.values()
    resources = "; ".join(f"{found.title} ({found.terms})" for found in credits)
    terms = " ".join(filter(None, ["That of its corpus, and of the resources in dc:source.", about.rights]))
    attributes = {
        "id": f"nominals-{about.name}",
        "label": about.title,
        "language": about.lang,
        "email": "",
        "version": "1",
        "url": about.base_iri,
        "license": about.details.get("licence") or terms,
        "dc:source": resources,
        **({"dc:creator": creator} if (creator := about.details.get("creator")) else {}),
    }
    written = " ".join(f"{key}={quoteattr(text)}" for key, text in attributes.items())
    return f"<Lexicon {written}>\n".encode()


def _write_lexicon(file: BinaryIO, batches: Iterable[pl.DataFrame], about: About) -> None:
    lang, firsts = about.wordnet.lang, dict[str, str]()
    shared = Shared(about)
    listed, own = [pl.DataFrame(schema=_WORDS)], [pl.DataFrame(schema=_LINKS)]
    for batch in batches:
        rows = _with_synsets(prepared(batch, about), pl.concat(listed), about)
        shared.add(rows)
        file.write(_nominals(rows, about))
        listed.append(rows.filter("listed").select(lemma="phrase", synset="term_synset"))
        firsts.update(rows.filter("first").select("key", "lmf_synset").rows())
        above = {"above": _id(about, "wn", of_head("synset{}", lang)), "kind_of": pl.col("kind_of")}
        above = {column: pl.when(is_kind(lang)).then(value) for column, value in above.items()}
        own.append(rows.filter(~pl.col("listed")).select(id="lmf_synset", **above))
    nearest = pl.col("kind_of").replace_strict(firsts, default=pl.col("above"), return_dtype=pl.String)
    links = pl.concat(own).select("id", above=nearest)
    nouns = shared.sorted("senses").select(*_WORDS).drop_nulls().unique(maintain_order=True)
    known, used = shared.synsets(), pl.concat([nouns, *listed])["synset"]
    nouns = pl.concat([nouns, _wordnet_words(known.filter(~pl.col("id").is_in(used.implode())), about)])
    file.write(_nouns(nouns, about))
    pertainyms = shared.sorted("pertainyms")
    file.write(_adjectives(pertainyms, about))
    file.write(_adjective_synsets(pertainyms, about))
    file.write(_synsets(links, _without_gaps(known, {*used, *nouns["synset"]}), about))


def _escaped(text: pl.Expr) -> pl.Expr:
    return text.str.replace_many(_ESCAPES)


def _element(tag: str, attributes: Mapping[str, Text], *children: pl.Expr) -> pl.Expr:
    said = [joined(f' {key}="', value, '"') for key, value in attributes.items()]
    rest: list[Text] = [">", *children, f"</{tag}>"] if children else ["/>"]
    return joined(f"<{tag}", *said, *rest, skip_nulls=True)


def _id(about: About, kind: str, *parts: pl.Expr) -> pl.Expr:
    """An XML name, in which a full stop does the work of an IRI's percent sign."""
    marked = [name(part).str.replace_many({".": ".2E", "%": "."}) for part in parts]
    return joined(f"nominals-{about.name}", kind, *marked, separator="-")


def _relation(tag: str, target: pl.Expr, attributes: Mapping[str, Text]) -> pl.Expr:
    return pl.when(target.is_not_null()).then(_element(tag, {"target": target, **attributes}))


def _entry(identifier: pl.Expr, lemma: pl.Expr, pos: str = "n") -> pl.Expr:
    written = _element("Lemma", {"writtenForm": _escaped(lemma), "partOfSpeech": pos})
    return _element("LexicalEntry", {"id": identifier}, written, pl.col("senses").list.join(""))


def _with_synsets(rows: pl.DataFrame, earlier: pl.DataFrame, about: About) -> pl.DataFrame:
    """Adds each sense's `lmf_synset`, which is the wordnet's if it is the first to be `listed` there."""
    word = pl.struct(lemma="phrase", synset="term_synset")
    is_new = word.is_first_distinct() & ~word.is_in(earlier.to_struct().implode())
    listed = pl.col("first") & pl.col("term_synset").is_not_null() & is_new
    own = _id(about, "synset", pl.col("key"), pl.col("sense"))
    synset = pl.when(listed).then(_id(about, "wn", pl.col("term_synset"))).otherwise(own)
    return rows.with_columns(listed=listed, lmf_synset=synset)


def _nominals(rows: pl.DataFrame, about: About) -> bytes:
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
        _element("Example", {}, _escaped(pl.element().struct["text"].drop_nulls()))
    )
    attributes: dict[str, Text] = {
        "id": _id(about, "sense", key, sense),
        "synset": pl.col("lmf_synset"),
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


def _wordnet_words(synsets: pl.DataFrame, about: About) -> pl.DataFrame:
    """The words that the language's wordnet has for these synsets."""
    words = synsets.select("synset", "id").join(
        about.wordnet.senses, on="synset", maintain_order="left_right"
    )
    return words.select(lemma="written", synset="id").unique(maintain_order=True)


def _without_gaps(synsets: pl.DataFrame, worded: set[str]) -> pl.DataFrame:
    """The synsets that have a word, each under its nearest hypernyms that have one."""
    hypernyms = dict(synsets.select("id", "hypernyms").iter_rows())

    def nearest(synset: str) -> list[str]:
        found = ([above] if above in worded else nearest(above) for above in hypernyms[synset])
        return list(dict.fromkeys(chain.from_iterable(found)))

    kept = synsets.filter(pl.col("id").is_in(list(worded)))
    return kept.with_columns(
        hypernyms=pl.Series([nearest(synset) for synset in kept["id"]], dtype=pl.List(pl.String))
    )


def _nouns(senses: pl.DataFrame, about: About) -> bytes:
    lemma, synset = pl.col("lemma"), pl.col("synset")
    sense = _element(
        "Sense", {"id": _id(about, "noun-sense", lemma, synset), "synset": _id(about, "wn", synset)}
    )
    nouns = senses.select("lemma", senses=sense).group_by("lemma", maintain_order=True).agg("senses")
    return rendered(nouns, _entry(_id(about, "noun", lemma), lemma))


def _adjective_id(about: About, kind: str) -> pl.Expr:
    return _id(about, f"adjective-{kind}", pl.col("adjective"), pl.col("lemma"), pl.col("synset"))


def _adjectives(pertainyms: pl.DataFrame, about: About) -> bytes:
    """Each `adjective`, with a sense for each `lemma` and `synset` that it stands for."""
    adjective, noun = pl.col("adjective"), _id(about, "noun-sense", pl.col("lemma"), pl.col("synset"))
    sense = _element(
        "Sense",
        {"id": _adjective_id(about, "sense"), "synset": _adjective_id(about, "synset")},
        _relation("SenseRelation", noun, {"relType": "pertainym"}),
    )
    words = pertainyms.select(adjective, senses=sense).group_by(adjective, maintain_order=True).agg("senses")
    return rendered(words, _entry(_id(about, "a", adjective), adjective, "a"))


def _adjective_synsets(pertainyms: pl.DataFrame, about: About) -> bytes:
    attributes: dict[str, Text] = {
        "id": _adjective_id(about, "synset"),
        "ili": "",
        "partOfSpeech": "a",
        "lexfile": "adj.pert",
    }
    return rendered(pertainyms, _element("Synset", attributes))


def _synsets(own: pl.DataFrame, known: pl.DataFrame, about: About) -> bytes:
    """The nominals' `own` synsets, with the one `above` each, and those that the wordnet knows."""
    gloss = pl.col("gloss").str.strip_chars().replace("", None)
    # WordNet gives some synsets the same gloss. Their English words tell them apart.
    for prefix in pl.col("lemmas").list.join(", "), pl.col("id"):
        gloss = pl.when(gloss.is_duplicated()).then(joined(prefix, ": ", gloss)).otherwise(gloss)
    known = known.select(
        "ili", "supersense", id=_id(about, "wn", pl.col("id")), above="hypernyms", gloss=gloss
    )
    upward = (
        known.select("id", "above").explode("above").with_columns(above=_id(about, "wn", pl.col("above")))
    )
    links = pl.concat([own, upward]).drop_nulls()
    relations = pl.concat(
        links.select(id=source, text=_element("SynsetRelation", {"target": pl.col(target), "relType": kind}))
        for source, target, kind in (("id", "above", "hypernym"), ("above", "id", "hyponym"))
    )
    table = pl.concat([own.select("id"), known.drop("above")], how="diagonal").join(
        relations.group_by("id").agg(pl.col("text").str.join()), on="id", how="left", maintain_order="left"
    )
    attributes: dict[str, Text] = {
        "id": pl.col("id"),
        "ili": pl.col("ili").fill_null(""),
        "partOfSpeech": "n",
        "lexfile": joined("noun.", pl.col("supersense")),
    }
    definition = joined('<Definition language="en">', _escaped(pl.col("gloss")), "</Definition>")
    return rendered(table, _element("Synset", attributes, definition, pl.col("text")))
