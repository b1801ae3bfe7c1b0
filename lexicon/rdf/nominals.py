"""The triples that belong to one entry: the entry, its form, its senses and their attestations."""

import polars as pl

from lexicon.extraction.keys import PARTS
from lexicon.rdf import links, names
from lexicon.rdf.about import About
from lexicon.rdf.frames import frame_statements
from lexicon.rdf.paraphrases import pattern_name
from lexicon.rdf.part_counts import PART_COUNT, count_names
from lexicon.rdf.sides import ADJECTIVE, NOUN, with_sides
from lexicon.rdf.syntax import block, decimal, joined, literal, name, rendered, several

_TEXTS = (
    *("key", "phrase", "n1", "adjective", "prep", "determiner", "n2", "number1", "number2"),
    *("pattern", "relation2", "nouns"),
    *("relation", "source", "order", "head", "phrase_type", "set_term", "term_synset", "part1", "part2"),
    *("supersense1", "synset1", "type1", "supersense2", "synset2", "type2", "frame", "role", "frame_source"),
    *("kind_of", "variant_of", "variant_type", "acronym", "paraphrase"),
)
_COLUMNS = pl.Schema(
    {
        **dict.fromkeys(_TEXTS, pl.String()),
        **dict.fromkeys(("sense", "frequency", "documents"), pl.Int64()),
        **dict.fromkeys(("confidence", "log_dice", "frame_confidence", "role_confidence"), pl.Float64()),
        **dict.fromkeys(("termhood", "synset_confidence1", "synset_confidence2"), pl.Float64()),
        "variant_confidence": pl.Float64(),
        "is_hyponym": pl.Boolean(),
        "part_counts": pl.List(pl.Struct(PART_COUNT)),
        "continues": pl.List(pl.String),
        "attestations": pl.List(pl.Struct({"text": pl.String, "document": pl.String, "line": pl.Int64})),
    }
)
# What an entry's senses might disagree on, but the entry has once.
_OF_THE_ENTRY = ("n1", "n2", "pattern", "number1", "frequency", "documents", "term_synset")
# The places of an entry's components, in text order. The second is for the adjective of a flat N+A+P+N.
SLOTS = ("n1", "adjective", "prep", "determiner", "n2")
_LINK_WORDS = {"prep": ("prep", "preposition"), "determiner": ("article", "determiner")}
# In a corpus of more words, an entry that occurs once and has a lower termhood does without some figures.
_LARGE_CORPUS, _LEAST_TERMHOOD = 100_000, 0.3
_OF_MAJOR_ENTRIES = ("termhood", "synset_confidence1", "synset_confidence2")


def prepared(batch: pl.DataFrame, about: About) -> pl.DataFrame:
    """The columns that the triples read, with each entry's senses together and the `first` of them marked.

    A column that the batch lacks is null. `article` is the word that stands for the determiner's kind.
    The sides are as `with_sides` gives them.
    """
    missing = [pl.lit(None).alias(column) for column in _COLUMNS if column not in batch.columns]
    rows = pl.DataFrame(schema=_COLUMNS) if batch.is_empty() else batch.with_columns(missing)
    articles = about.wordnet.lang.rules("components.toml")["determiners"]
    return (
        rows.select(pl.col(column).cast(dtype) for column, dtype in _COLUMNS.items())
        .with_row_index("row")
        .sort(pl.col("row").min().over("key"), "sense", maintain_order=True)
        .with_columns(first=pl.col("key").is_first_distinct())
        .with_columns(pl.col("frequency", "documents").fill_null(0), pl.col("sense").fill_null(1))
        .with_columns(
            pl.col(_OF_THE_ENTRY).gather(pl.when("first").then(pl.int_range(pl.len())).forward_fill()),
            row=pl.int_range(pl.len()),
            determiner=pl.when(pl.col("determiner") != "none").then("determiner"),
            article=pl.col("determiner").replace_strict(articles, default=None, return_dtype=pl.String),
        )
        .pipe(with_sides)
        .with_columns(pl.when(~_is_minor(about)).then(pl.col(_OF_MAJOR_ENTRIES)))
    )


def _is_minor(about: About) -> pl.Expr:
    is_passing = (pl.col("frequency") == 1) & (pl.col("termhood") < _LEAST_TERMHOOD)
    return is_passing.fill_null(False) & (about.words > _LARGE_CORPUS)


def slot_columns(slot: str) -> dict[str, pl.Expr]:
    """What `names.component` takes, for one of the `SLOTS`. The `lemma` is null where that slot is empty.

    A part has its key for a lemma, and no `pos`. `noun` is the one that an adjective stands for.
    """
    nothing = pl.lit(None, pl.String)
    found = {"slot": pl.lit(slot), "number": nothing, "noun": nothing}
    if slot == "adjective":
        is_flat = pl.all_horizontal(pl.col("prep").is_not_null(), pl.col(PARTS).is_null())
        return found | {"lemma": pl.when(is_flat).then("adjective"), "pos": pl.lit(ADJECTIVE)}
    if slot in _LINK_WORDS:
        column, link_pos = _LINK_WORDS[slot]
        return found | {"lemma": pl.col(column), "pos": pl.lit(link_pos)}
    side = slot[1]
    pos = pl.col(f"pos{side}")
    return {
        "slot": joined(pos.replace(NOUN, "n").fill_null("part"), side),
        "number": pl.when(pos == NOUN).then(f"number{side}"),
        "noun": pl.when(pos == ADJECTIVE).then(slot),
        "lemma": pl.coalesce(f"part{side}", f"word{side}"),
        "pos": pos,
    }


def attestations(rows: pl.DataFrame) -> pl.DataFrame:
    """One row for each attestation, with the `row` of its sense."""
    attested = rows.filter(pl.col("attestations").list.len() > 0)
    numbered = attested.select(
        "row", "key", "sense", "attestations", place=pl.int_ranges(1, pl.col("attestations").list.len() + 1)
    )
    return numbered.explode("attestations", "place").unnest("attestations")


def nominals(rows: pl.DataFrame, about: About) -> bytes:
    """The Turtle of prepared rows: one paragraph for each sense, the first with its entry."""
    components = {f"{slot}_component": names.component(slot_columns(slot)) for slot in SLOTS}
    named = (
        rows.with_columns(id=name(pl.col("key")), label=literal(pl.col("phrase"), about.lang), **components)
        .with_columns(sense_name=joined("sense:", pl.col("id"), "-", pl.col("sense")))
        .with_columns(
            senses=pl.col("sense_name").implode().over("key"),
            components=pl.concat_list(list(components)).list.drop_nulls(),
        )
        .join(_attestations(rows, about), on="row", how="left", maintain_order="left")
        .join(count_names(rows), on="row", how="left", maintain_order="left")
    )
    entry = pl.when("first").then(_entry())
    linked = (pl.when("first").then(text) for text in (links.variant(), links.acronym(about)))
    return rendered(named, joined(entry, _sense(about), pl.col("attestation_text"), *linked, skip_nulls=True))


def _entry() -> pl.Expr:
    entry, form = joined("entry:", pl.col("id")), joined("form:", pl.col("id"))
    components = pl.col("components")
    statements = {
        "rdfs:label": pl.col("label"),
        "ontolex:canonicalForm": form,
        "decomp:constituent": several(components),
        **{f"rdf:_{place + 1}": components.list.get(place, null_on_oob=True) for place in range(len(SLOTS))},
        "decomp:subterm": joined(
            *(names.entry(pl.col(part)) for part in PARTS), separator=", ", skip_nulls=True
        ).replace("", None),
        "nl:preposition": names.word(pl.col("prep"), "preposition"),
        "frac:frequency": names.frequency(),
        "nl:count": pl.col("count_names"),
        "nl:logDice": decimal(pl.col("log_dice"), 2),
        "nl:termhood": decimal(pl.col("termhood"), 4),
        "nl:setTerm": joined("setterm:", name(pl.col("set_term"))),
        "ontolex:evokes": names.synset(pl.col("term_synset")),
        "nl:continuesWith": several(pl.col("continues").list.eval(names.entry(pl.element()))),
        "ontolex:sense": several(pl.col("senses")),
    }
    return joined(
        joined(":lexicon lime:entry ", entry, " .\n"),
        block(entry, "ontolex:MultiWordExpression", statements),
        block(form, "ontolex:Form", {"ontolex:writtenRep": pl.col("label")}, one_line=True),
    )


def _sense(about: About) -> pl.Expr:
    statements = {
        "nl:rank": pl.when(pl.col("sense") > 1).then("sense"),
        "nl:relation": names.concept(pl.col("relation"), "relation", about),
        "nl:confidence": decimal(pl.col("confidence"), 3),
        "nl:secondRelation": names.concept(pl.col("relation2"), "relation", about),
        "nl:paraphrase": pattern_name(),
        "prov:wasAttributedTo": joined("source:", name(pl.col("source"))),
        "nl:trajector": _noun("order", first="TL", second="LT"),
        "nl:landmark": _noun("order", first="LT", second="TL"),
        "nl:head": _noun("head", first="HM", second="MH"),
        "nl:phraseType": names.concept(pl.col("phrase_type"), "phrase_type", about),
        "lexinfo:hypernym": links.hypernym(about),
    }
    for noun in (1, 2):
        statements[f"nl:n{noun}Sense"] = names.noun_sense(noun)
        statements[f"nl:n{noun}SenseConfidence"] = decimal(pl.col(f"synset_confidence{noun}"), 2)
        statements[f"nl:n{noun}Type"] = names.concept(pl.col(f"type{noun}"), "type", about)
    statements |= frame_statements(about)
    statements["frac:attestation"] = pl.col("attestation_names")
    return block(pl.col("sense_name"), "ontolex:LexicalSense", statements)


def _noun(column: str, *, first: str, second: str) -> pl.Expr:
    """The component of the first side or of the second, as the column's value says."""
    return (
        pl.when(pl.col(column) == first)
        .then("n1_component")
        .when(pl.col(column) == second)
        .then("n2_component")
    )


def _attestations(rows: pl.DataFrame, about: About) -> pl.DataFrame:
    subject = joined("attestation:", name(pl.col("key")), "-", pl.col("sense"), "-", pl.col("place"))
    statements = {
        "rdf:value": literal(pl.col("text"), about.lang),
        "frac:observedIn": joined("document:", name(pl.col("document"))).fill_null(":corpus"),
        "nl:line": pl.col("line"),
    }
    return (
        attestations(rows)
        .with_columns(subject=subject)
        .select("row", "subject", text=block(pl.col("subject"), "frac:Attestation", statements))
        .group_by("row")
        .agg("subject", "text")
        .select(
            "row", attestation_names=several(pl.col("subject")), attestation_text=pl.col("text").list.join("")
        )
    )
