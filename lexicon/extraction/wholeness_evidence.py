"""What tells a whole nominal from a fragment, from a noun with a mere description, and from an accident."""

import numpy as np
import polars as pl

from lexicon.extraction.adjectives import adjectives
from lexicon.extraction.agreement import agreement
from lexicon.extraction.modifiers import ADJECTIVE, KINDS, NOUN
from lexicon.extraction.nested import NestedCandidates
from lexicon.extraction.set_phrases import cuts, is_listed
from lexicon.extraction.spans import Spans
from lexicon.extraction.words import Rows
from lexicon.models.tabular import FeatureTable
from lexicon.resources.languages import Language
from lexicon.resources.morphit import full_forms
from lexicon.resources.vectors import vectors
from lexicon.resources.word_frequencies import zipf_frequencies
from lexicon.text.distinct import expand, factorize

_USES = ("qualifying", "name", "unlisted", "relational", "classifying")
_CLOSED = ["ADP", "ADV", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ"]
_LEXICAL = {"use": pl.String, "classes": pl.String}


def described_members(members: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The members, each with its `use` as an adjective, its `classes`, and its `zipf` frequency."""
    readings, read = full_forms(lang).readings, adjectives(lang).read

    def listed(word: str) -> list[tuple[str, str]]:
        adjective = read(word)
        return [(adjective.use if adjective else "", "+".join(sorted(readings(word))))]

    lower = members.select(pl.col("word").str.to_lowercase())
    found = members.hstack(expand(lower, ["word"], listed, _LEXICAL))
    return found.with_columns(
        use=pl.when(kind=ADJECTIVE).then("use").otherwise("kind"),
        zipf=zipf_frequencies(lower["word"], lang.code),
    )


def gather_evidence(candidates: NestedCandidates) -> FeatureTable:
    """What each candidate's own sentence says of it."""
    spans, lang, table = candidates.spans, candidates.lang, candidates.words.table
    members = _in_text(spans.members, table, lang)
    joined = np.append(members["joined"].to_numpy(), False)
    heads, usual_end = spans.heads, spans.last if spans.head_first else spans.first
    # The outer member is at the opposite end from the head, and the inner one is beside it.
    outer = np.select([heads == spans.last, heads == spans.first], [spans.first, spans.last], usual_end)
    inner = np.where(outer == spans.first, outer + 1, outer - 1)
    following = np.where(joined[spans.last + 1], spans.last + 1, -1)
    preceding = np.where(joined[spans.first], spans.first - 1, -1)
    roles = {"head": heads, "outer": outer, "inner": inner, "following": following, "preceding": preceding}

    aspects = members.select("lemma", "use", "pos", "case", "classes", "ending", "number", "zipf", "role")
    columns = {
        f"{role}.{column.name}": column for role, rows in roles.items() for column in _at(aspects, rows)
    }
    for role, rows in {"opening": spans.first, "closing": spans.last, "next": following}.items():
        ties = _at(members.select("tie", "link_verdict", "agreement", "pair_listed"), rows)
        columns |= {f"{role}.{column.name}": column for column in ties}
    columns |= _neighbours(members, spans, table) | _clause(members, spans, table)
    columns |= _counts(members, spans) | cuts(spans, lang)

    words, places = factorize(members.select(pl.col("lemma").str.to_lowercase()))
    embedded = vectors(lang)(words["lemma"])
    rows = np.column_stack([np.where(at < 0, -1, places[at]) for at in roles.values()])
    features = pl.DataFrame(columns).with_columns(
        candidates.rows["pattern"],
        candidates.rows["matched"].cast(pl.String),
        listed=is_listed(spans, lang),
        longer_listed=is_listed(_extended(spans, following if spans.head_first else preceding), lang),
        likeness=np.einsum("ij,ij->i", embedded[places[outer]], embedded[places[inner]]).round(3),
        agreement_with_head=agreement(members[outer], members[heads], lang),
    )
    return FeatureTable(_crossed(features), rows, embedded)


def _at(table: pl.DataFrame, rows: Rows) -> pl.DataFrame:
    """Those rows of the table, with nulls for -1."""
    return table.select(pl.all().gather(pl.Series(rows).scatter(np.flatnonzero(rows < 0), None)))


def _extended(spans: Spans, rows: Rows) -> Spans:
    """Each span with the member in this row beside it, if there is one."""
    first = np.where(rows < 0, spans.first, np.minimum(spans.first, rows))
    return Spans(spans.members, first, spans.size + (rows >= 0), spans.head_first)


def _in_text(members: pl.DataFrame, table: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The members with their tags and letter case, and with how each is tied to the one before."""
    form, found = pl.col("form"), described_members(members, lang)
    case = (
        pl.when(~form.str.contains(r"\p{Ll}"))
        .then(pl.lit("upper"))
        .when(form.str.contains(r"^\p{Lu}"))
        .then(pl.lit("capital"))
        .otherwise(pl.lit("small"))
    )
    found = found.hstack(table[members["first"]].select("pos", case=case))
    rows = np.arange(len(members))
    pairs = Spans(members, (rows - 1).clip(0), np.minimum(rows + 1, 2), True)
    link = pl.concat_str("prep", "determiner", separator=" ").fill_null("")
    return found.with_columns(
        pl.col("link_verdict").cast(pl.String),
        ending=pl.col("word").str.tail(3),
        role=pl.concat_str("use", "pos", "case", separator=" "),
        tie=pl.when("joined").then(pl.concat_str(pl.col("kind").shift(), link, "use", separator=" ")),
        agreement=pl.when(pl.col("joined"), kind=ADJECTIVE).then(
            agreement(members, members[pairs.first], lang)
        ),
        pair_listed=pl.col("joined") & is_listed(pairs, lang),
    )


def _neighbours(members: pl.DataFrame, spans: Spans, table: pl.DataFrame) -> dict[str, pl.Series]:
    """The tag of the two words on each side, and each of those words that is of a closed class."""
    first, last = members["first"].to_numpy()[spans.first], members["last"].to_numpy()[spans.last]
    sentence = np.append(table["sentence"].to_numpy(), [-1, -1])
    columns: dict[str, pl.Series] = {}
    words = table.select("pos", word=pl.when(pl.col("pos").is_in(_CLOSED)).then("word").otherwise("pos"))
    roles = {"left1": first - 1, "left2": first - 2, "right1": last + 1, "right2": last + 2}
    for role, rows in roles.items():
        found = _at(words, np.where(sentence[rows] == sentence[first], rows, -1)).fill_null("")
        columns |= {f"{role}.{column.name}": column for column in found}
    return columns


def _clause(members: pl.DataFrame, spans: Spans, table: pl.DataFrame) -> dict[str, pl.Series]:
    """Whether the clause and the sentence have a verb on each side. If not, a member may be that verb."""
    pos, word = pl.col("pos"), pl.col("word")
    clause = (pos.is_in(["CCONJ", "SCONJ"]) | word.is_in(list(",;:"))).cum_sum()
    verbs = table.select("sentence", clause=clause, verb=pos.is_in(["VERB", "AUX"]), word="word")

    def has_verb(*units: str, after: bool) -> pl.Expr:
        return pl.col("verb").cum_max(reverse=after).over(units).cast(pl.UInt8)

    shown = [
        has_verb(*units, after=after)
        for units in (["sentence"], ["sentence", "clause"])
        for after in (False, True)
    ]
    found = verbs.select(pl.concat_str(shown), stop=word.last().over("sentence").is_in(list(".!?")))
    found = found[members["first"].to_numpy()[spans.first]]
    return {"verbs": found["verb"] + " " + found["stop"].cast(pl.String)}


def _counts(members: pl.DataFrame, spans: Spans) -> dict[str, pl.Series]:
    """How many members of each span are of each sort, and how many of its inner ties are."""
    sorts = {name: pl.col("use") == name for name in (*_USES, *KINDS) if name != ADJECTIVE}
    sorts |= {name: pl.col("pos") == name for name in ("VERB", "PROPN")}
    sorts |= {
        "capital": pl.col("case") == "capital",
        "rare": pl.col("zipf") < 3,
        "common": pl.col("zipf") > 5,
    }
    ties = {
        "links": pl.col("link").is_not_null(),
        "determiners": pl.col("determiner") != "none",
        "other_determiners": pl.col("determiner") == "other",
        "disagreements": pl.col("agreement") != "agrees",
        "listed_pairs": pl.col("pair_listed"),
        "doubted_ties": pl.col("link_verdict").cast(pl.Int8) > 0,
        "bare_nouns": (pl.col("kind") == NOUN) & pl.col("link").is_null(),
    }
    rest = spans.parts(np.ones(len(spans), np.intp))[1]
    return {
        f"count.{marked.name}": pl.Series(within.count(marked))
        for within, tests in ((spans, sorts), (rest, ties))
        for marked in members.select(**tests).fill_null(False)
    }


def _crossed(features: pl.DataFrame) -> pl.DataFrame:
    crosses = (
        "pattern matched", "pattern outer.use", "closing.tie next.tie", "outer.lemma following.use",
        "pattern opening.tie", "head.case outer.case", "head.pos outer.pos", "head.lemma outer.use",
        "next.tie next.agreement", "right1.word right2.pos", "left1.word left2.pos", "outer.use right1.word",
        "outer.use left1.word", "verbs head.classes left1.pos", "verbs outer.classes right1.pos",
        "verbs inner.classes inner.number", "head.classes left1.word closing.tie",
    )  # fmt: skip
    return features.with_columns(pl.concat_str(name.split(), separator=" ").alias(name) for name in crosses)
