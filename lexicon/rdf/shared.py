"""The triples that entries share: components, words, synsets, frequencies, documents and labels."""

from collections.abc import Iterator

import polars as pl
from pyoxigraph import Literal

from lexicon.rdf import names
from lexicon.rdf.about import About
from lexicon.rdf.frames import construction_counts, constructions, frames_and_roles
from lexicon.rdf.nominals import SLOTS, attestations, prepared, slot_columns
from lexicon.rdf.paraphrases import patterns
from lexicon.rdf.part_counts import counts_and_parts, counts_in
from lexicon.rdf.sides import ADJECTIVE, NOUN
from lexicon.rdf.syntax import block, decimal, joined, literal, name, rendered, several
from lexicon.rdf.vocabulary import SCHEMES, concepts
from lexicon.resources.wordnet import with_ancestors

_TALLIED = ("prep", "relation", "phrase_type")
_ANY_DETERMINER = '"Stands for any determiner but the definite article."@en'


class Shared:
    """Gathers the distinct things that batches of entries mention, to write each of them once."""

    def __init__(self, about: About) -> None:
        self.about = about
        self._nominals_and_acronyms = 0
        empty = prepared(pl.DataFrame(), about)
        self.tables = _mentioned(empty)
        nothing = self.tables["senses"].select("lemma", "synset")
        self._induced = nothing if about.induced is None else about.induced.select(nothing.columns)
        self.counts = empty.group_by(_TALLIED).len("senses")
        self.constructions = construction_counts(empty, about)

    def add(self, rows: pl.DataFrame) -> None:
        """Take note of a batch of prepared rows."""
        acronyms = rows["acronym"].filter(rows["first"])
        self._nominals_and_acronyms += len(acronyms) + acronyms.count()
        for kind, found in _mentioned(rows).items():
            self.tables[kind] = pl.concat([self.tables[kind], found]).unique()
        counts = pl.concat([self.counts, rows.group_by(_TALLIED).len("senses")])
        self.counts = counts.group_by(_TALLIED).agg(pl.sum("senses"))
        self.constructions = construction_counts(rows, self.about, self.constructions)

    @property
    def entries(self) -> int:
        """The number of nominals, acronyms and words."""
        return self._nominals_and_acronyms + len(self.words())

    def words(self) -> pl.DataFrame:
        """The `lemma` and `pos` of each word: the components, and the nouns behind parts and adjectives."""
        components, senses = (self.tables[kind].select("lemma", "pos") for kind in ("components", "senses"))
        induced = self._induced.select("lemma").with_columns(pos=pl.lit(NOUN))
        return pl.concat([components.drop_nulls(), senses, induced]).unique()

    def sorted(self, kind: str) -> pl.DataFrame:
        """The things of one kind, in an order that does not depend on the batches."""
        return self.tables[kind].sort(pl.all())

    def synsets(self) -> pl.DataFrame:
        """The rows of `wordnet.synsets()` that the entries mention, and all above. Hypernyms are ids."""
        mentioned = pl.concat([self.tables["senses"]["synset"], self.tables["terms"]["term_synset"]])
        return with_ancestors(pl.concat([mentioned, self._induced["synset"]]))

    def turtle(self) -> Iterator[bytes]:
        """The Turtle of everything but the tallies."""
        about = self.about
        yield _components(self.sorted("components"))
        yield _words(self.words(), self.sorted("senses"), self.tables["components"], about)
        yield _synsets(self.synsets(), about)
        yield frames_and_roles(self.tables["frames"])
        yield patterns(self.sorted("patterns"), about)
        yield _frequencies(self.sorted("frequencies"), about)
        yield counts_and_parts(self.sorted("counts"), about)
        yield _documents(self.sorted("documents"))
        for kind in names.LABELS:
            yield _own_concepts(self.sorted("labels").filter(kind=kind), kind, about)

    def tallies(self) -> bytes:
        """The counts that give the paper's Table 5 with no pass over the entries, and the constructions."""
        statements = {
            "nl:preposition": names.word(pl.col("prep"), "preposition"),
            "nl:relation": names.concept(pl.col("relation"), "relation", self.about),
            "nl:phraseType": names.concept(pl.col("phrase_type"), "phrase_type", self.about),
            "nl:senses": pl.col("senses"),
        }
        parts = [name(pl.col(column)).fill_null("") for column in _TALLIED]
        subject = joined("tally", *parts, separator=":")
        tallies = rendered(self.counts.sort(_TALLIED), block(subject, "nl:Tally", statements, one_line=True))
        return tallies + constructions(self.constructions, self.about)


def _mentioned(rows: pl.DataFrame) -> dict[str, pl.DataFrame]:
    entries, components = rows.filter("first"), []
    for slot in SLOTS:
        kind = pl.col("determiner") if slot == "determiner" else pl.lit(None, pl.String)
        said = slot_columns(slot) | {"kind": kind}
        found = entries.with_columns(**said).select("lemma", "number", "kind", "pos", "slot", "noun")
        components.append(found.drop_nulls("lemma").unique())
    senses = [
        rows.select(lemma=f"n{n}", supersense=f"supersense{n}", synset=f"synset{n}", pos=f"n_pos{n}")
        for n in "12"
    ]
    adjectives = [
        rows.filter(pl.col(f"pos{n}") == ADJECTIVE).select(
            adjective=f"word{n}", lemma=f"n{n}", synset=f"synset{n}"
        )
        for n in "12"
    ]
    labelled = ("relation", "relation2", "phrase_type", "type1", "type2", "supersense1", "supersense2")
    labels = [
        rows.select(label=pl.col(at).unique()).with_columns(kind=pl.lit(at.rstrip("12"))) for at in labelled
    ]
    counts = counts_in(rows).drop("row").unique()
    labels.append(counts.select(label=pl.col("relation").unique()).with_columns(kind=pl.lit("relation")))
    return {
        "counts": counts,
        "components": pl.concat(components),
        "senses": pl.concat(senses).drop_nulls("lemma"),
        "pertainyms": pl.concat(adjectives).drop_nulls(),
        "terms": rows.select("term_synset").drop_nulls(),
        "frames": rows.select("frame", "role").drop_nulls("frame"),
        "patterns": rows.select("paraphrase").drop_nulls(),
        "frequencies": rows.select("frequency", "documents"),
        "documents": attestations(rows).select("document").drop_nulls(),
        "labels": pl.concat(labels).drop_nulls(),
    }


def _components(table: pl.DataFrame) -> bytes:
    lemma, number, kind = pl.col("lemma"), pl.col("number"), pl.col("kind")
    numbers = {"Sing": "lexinfo:singular", "Plur": "lexinfo:plural"}
    statements = {
        "decomp:correspondsTo": pl.coalesce(names.word(lemma, pl.col("pos")), names.entry(lemma)),
        "nl:standsFor": names.word(pl.col("noun"), NOUN),
        "lexinfo:number": number.replace_strict(numbers, default=None),
        "lexinfo:definiteness": pl.when(kind == "definite").then(pl.lit("lexinfo:definite")),
        "rdfs:comment": pl.when(kind == "other").then(pl.lit(_ANY_DETERMINER)),
    }
    subject = names.component({column: pl.col(column) for column in table.columns})
    return rendered(table, block(subject, "decomp:Component", statements, one_line=True))


def _words(words: pl.DataFrame, senses: pl.DataFrame, components: pl.DataFrame, about: About) -> bytes:
    lemma, pos = pl.col("lemma"), pl.col("pos")
    sense = names.word_sense(lemma, pos, pl.col("supersense"), pl.col("synset"))
    meaning = {
        "nl:supersense": names.concept(pl.col("supersense"), "supersense", about),
        "ontolex:isLexicalizedSenseOf": names.synset(pl.col("synset")),
    }
    nouns = (
        senses.select("lemma", "pos", names=sense, texts=block(sense, "ontolex:LexicalSense", meaning))
        .group_by("lemma", "pos")
        .agg("names", "texts")
    )
    adjectives = (
        components.drop_nulls("noun")
        .group_by("lemma", "pos")
        .agg(pl.col("noun").unique().sort())
        .with_columns(pl.col("noun").list.eval(names.word(pl.element(), NOUN)))
    )
    words = words.join(nouns, on=["lemma", "pos"], how="left").join(
        adjectives, on=["lemma", "pos"], how="left"
    )
    word, form = names.word(lemma, pos), names.word(lemma, pos, prefix="wordform")
    statements = {
        "rdfs:label": literal(lemma, about.lang),
        "nl:lemma": literal(lemma.str.to_lowercase()),
        "lexinfo:partOfSpeech": joined("lexinfo:", pos),
        "nl:standsFor": several(pl.col("noun")),
        "ontolex:canonicalForm": form,
        "ontolex:sense": several(pl.col("names")),
    }
    text = joined(
        joined(":lexicon lime:entry ", word, " .\n"),
        block(word, "ontolex:Word", statements),
        block(form, "ontolex:Form", {"ontolex:writtenRep": literal(lemma, about.lang)}, one_line=True),
        pl.col("texts").list.join(""),
        skip_nulls=True,
    )
    return rendered(words.sort("lemma", "pos"), text)


def _synsets(table: pl.DataFrame, about: About) -> bytes:
    senses = about.wordnet.senses.join(table.select("synset"), on="synset", maintain_order="left")
    words, lower = senses.group_by("synset").agg("written"), pl.element().str.to_lowercase()
    statements = {
        "skos:notation": literal(pl.col("id")),
        "skos:prefLabel": literal(pl.col("lemmas").list.join(", "), "en"),
        "rdfs:label": literal(pl.col("written").list.join(", "), about.lang),
        "skos:hiddenLabel": several(pl.col("written").list.eval(literal(lower.unique(maintain_order=True)))),
        "skos:definition": literal(pl.col("gloss"), "en"),
        "wn:ili": joined("ili:", pl.col("ili")),
        "nl:supersense": joined("supersense:", pl.col("supersense")),
        "wn:hypernym": several(pl.col("hypernyms").list.eval(names.synset(pl.element()))),
    }
    rows = table.join(words, on="synset", how="left", maintain_order="left")
    return rendered(rows, block(names.synset(pl.col("id")), "ontolex:LexicalConcept", statements))


def _frequencies(table: pl.DataFrame, about: About) -> bytes:
    rate = pl.col("frequency") * 1_000_000 / pl.lit(about.words or None, pl.Float64)
    statements = {
        "rdf:value": pl.col("frequency"),
        "nl:documents": pl.col("documents"),
        "nl:perMillion": decimal(rate, 4),
        "frac:observedIn": pl.lit(":corpus"),
    }
    return rendered(table, block(names.frequency(), "frac:Frequency", statements, one_line=True))


def _documents(table: pl.DataFrame) -> bytes:
    document = pl.col("document")
    statements = {"rdfs:label": literal(document), "dct:isPartOf": pl.lit(":corpus")}
    return rendered(
        table, block(joined("document:", name(document)), "dcmitype:Text", statements, one_line=True)
    )


def _own_concepts(labels: pl.DataFrame, kind: str, about: About) -> bytes:
    label, subject = literal(pl.col("label")), pl.col("subject")
    named = labels.with_columns(subject=names.concept(pl.col("label"), kind, about))
    text = block(
        subject, names.LABELS[kind][0], {"skos:notation": label, "skos:prefLabel": label}, one_line=True
    )
    return rendered(named.filter(subject.str.starts_with("concept:")), text)


def shipped_concepts(about: About) -> bytes:
    """The class, notation and English label of our own concepts, so that a lexicon stands alone."""
    paragraphs = [
        "".join(
            f"{prefix}:{concept.name} a nl:{concept.kind} ; "
            f"skos:notation {Literal(notation)} ; skos:prefLabel {Literal(concept.label, language='en')} .\n"
            for notation, concept in concepts(prefix).items()
        )
        for prefix in [*filter(None, [about.inventory]), *SCHEMES]
    ]
    return "\n".join([*paragraphs, ""]).encode()
