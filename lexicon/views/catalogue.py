"""Every look-up of entries. The command line, Python and the explorer all ask a `Catalogue`.

Each question is one Polars expression over the entries as corrected. A single command scans them from disk.
A program that asks many holds them in memory, and gets the same answers.
`search.py` matches typed text to entries, and `ranking.py` orders them.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import polars as pl

from lexicon.corrections.decision import Decision, noun_key, version_of
from lexicon.errors import InputError
from lexicon.extraction.nominals import has_no_noun, is_long
from lexicon.frames.inventory import NONE
from lexicon.resources.languages import language
from lexicon.terms.termhood import least_termhood
from lexicon.terms.variants import VARIANT, preferred_keys
from lexicon.views.articles import Article, articles
from lexicon.views.comparison.tokens import PARTITIONS, tokens_of
from lexicon.views.decisions import History, decision_table
from lexicon.views.ranking import BY_DOUBT, BY_TERMHOOD, preferred_terms, with_learned_termhood
from lexicon.views.search import (
    WITHOUT_SEARCH_COLUMNS,
    by_match,
    fold,
    folded,
    has_words_beginning,
    keys_named,
    typed_lemma,
    typed_nominal,
    with_search_columns,
)
from lexicon.views.snapshot import Snapshot

FACETS = (
    *("relation", "prep", "phrase_type", "supersense1", "supersense2"),
    *("source", "set_term", "frame", "role"),
)
PLACES = ("trajector", "landmark", "first", "last")
# The place of a noun within a part of a long nominal, which it does not head.
INSIDE = "inside"
_KEY = pl.col("key")
_IS_UNREVIEWED = pl.col("source") != "corrected"


class Listing(NamedTuple):
    """Some rows of the entries table, out of `total`."""

    rows: pl.DataFrame
    total: int


class Catalogue:
    """The entries of a snapshot, on disk. `in_memory` gives the same catalogue for many look-ups."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.manifest, self.lang = snapshot, snapshot.manifest, snapshot.manifest.settings.lang
        self._built = with_search_columns(snapshot.build.scan("entries"))
        corrected = with_search_columns(snapshot.revision.senses.lazy()).collect()
        self._revision = replace(snapshot.revision, senses=corrected)
        self._entries = self._revision.applied(self._built)

    @classmethod
    def in_memory(cls, snapshot: Snapshot, earlier: "Catalogue | None" = None) -> "Catalogue":
        """A catalogue that reads no file again. It reuses the rows of `earlier`, if of the same build."""
        held = cls(snapshot)
        if earlier and earlier.manifest == held.manifest:
            held._built = earlier._built
        else:
            held._built = held._built.collect().rechunk().lazy()
        held._entries = held._revision.applied(held._built).collect().lazy()
        return held

    def rows(self, condition: pl.Expr) -> pl.DataFrame:
        """The senses that meet a condition, by termhood."""
        return self._listed(condition).rows

    def entry(self, key: str) -> pl.DataFrame:
        """The senses of the entry with this key, or of the one that a corrected lemma moved it to."""
        if (found := self.rows(pl.col("key") == key)).is_empty() and key in self._revision.moved:
            return self.rows(pl.col("key") == self._revision.moved[key])
        return found

    def senses_of(self, phrase: str) -> pl.DataFrame:
        """The senses of the entry with this key or canonical form, or of the one that the phrase reads as."""
        # The keys are found first, so that a scan reads the other columns only where the entry is.
        keys = self._keys_of(phrase, self._entries)
        return _collected(self._entries.filter(_KEY.is_in(keys))).sort("key", "sense", maintain_order=True)

    def canonical_form(self, phrase: str) -> str:
        """The form under which the lexicon lists a typed phrase or noun, or else the phrase as it is."""
        if len(senses := self.senses_of(phrase)):
            return senses["phrase"][0]
        return noun if self.has_noun(noun := self.noun(phrase)) else phrase

    def rejected(self, text: str = "", limit: int | None = None, offset: int = 0) -> Listing:
        """The first sense of each rejected entry whose words begin with the text's, or that it names."""
        gone = self._revision.rejected.lazy().filter(_KEY.is_first_distinct())
        is_meant = (
            has_words_beginning(fold(text)) | _KEY.is_in(self._keys_of(text, gone)) if text else pl.lit(True)
        )
        return self._listed(is_meant, (pl.col("frequency"),), limit, offset, gone)

    def rejected_entry(self, key: str) -> pl.DataFrame:
        """The senses that the entry with this key had when it was rejected; none if it is not."""
        return _collected(self._revision.rejected.lazy().filter(key == _KEY))

    def present_or_rejected(self, phrase: str) -> pl.DataFrame:
        """The senses of the one entry that a phrase names, or else of the rejected one."""
        if len(found := self.senses_of(phrase)):
            return found.filter(key=found["key"][0])
        return self.rejected_entry(next(iter(self._keys_of(phrase, self._revision.rejected.lazy())), ""))

    def decisions_on(self, text: str) -> pl.DataFrame:
        """The decisions on an entry, or else on a noun, the latest first."""
        if len(senses := self.present_or_rejected(text)):
            return self.history(senses).decisions
        logged = self.snapshot.ledger.log.about([noun_key(self.noun(text))], self.snapshot.mark.number)
        return decision_table(self.snapshot, logged[::-1])

    def reviewed(self, limit: int | None = None, offset: int = 0) -> Listing:
        """The senses that a decision has acted on."""
        return self._listed(_is_reviewed(self.snapshot), limit=limit, offset=offset)

    def version(self, senses: pl.DataFrame) -> str:
        """A name for the present state of the entry that has these senses."""
        return version_of(senses.to_dicts(), self._decisions(senses))

    def history(self, senses: pl.DataFrame) -> History:
        """The decisions on the entry that has these senses, the latest first."""
        decisions = self._decisions(senses)
        table = decision_table(self.snapshot, decisions[::-1])
        return History(table, version_of(senses.to_dicts(), decisions))

    def has_noun(self, lemma: str) -> bool:
        """Whether any entry has this noun."""
        return lemma in self._noun_counts["lemma"]

    def noun(self, typed: str) -> str:
        """The lemma that a typed noun means: itself if an entry has it, and else as it is lemmatized."""
        for spelling in dict.fromkeys([typed.strip(), typed.strip().lower()]):
            if self.has_noun(spelling):
                return spelling
        return typed_lemma(typed.strip(), self.lang) if len(typed.split()) == 1 else typed

    def look_up(self, text: str) -> pl.DataFrame:
        """A phrase's entry, or else the entries with its two nouns. For one noun, those that have it."""
        if len(found := self.senses_of(text)):
            return found
        return self.rows(self._with_nouns_of(text))

    def search(self, text: str, limit: int | None = 20, offset: int = 0) -> Listing:
        """The senses whose words begin with the text's, ignoring accents and case, and all of `look_up`'s."""
        if not (start := fold(text)):
            return self._listed(pl.lit(False), limit=limit, offset=offset)
        named = self._keys_of(text, self._entries)
        is_named = _KEY.is_in(named)
        is_meant = is_named if named else self._with_nouns_of(text)
        return self._listed(has_words_beginning(start) | is_meant, by_match(start, is_named), limit, offset)

    def nouns(self, text: str = "", limit: int = 20) -> list[tuple[str, int]]:
        """The text's lemma, then the commonest nouns that begin with it, each with its number of senses."""
        start, is_meant = fold(text), pl.col("lemma") == (self.noun(text) if text else "")
        begins = pl.col("folded").str.starts_with(start) & bool(start or not text)
        found = self._noun_counts.filter(begins | is_meant)
        found = found.sort(~is_meant, pl.col("folded") != start, maintain_order=True)
        return found.select("lemma", "len").head(limit).rows()

    def listing(self, limit: int | None = 50, offset: int = 0, **facets: str) -> Listing:
        """The senses with these values of the `FACETS`, or with a `noun` in a `place`, by termhood."""
        return self._listed(_with_facets(facets), limit=limit, offset=offset)

    def count_unreviewed(self, **facets: str) -> int:
        """The length of the review queue."""
        return _count(self._entries.filter(_with_facets(facets), _IS_UNREVIEWED))

    def review_queue(
        self, limit: int | None = 20, offset: int = 0, held: Collection[str] = (), /, **facets: str
    ) -> Listing:
        """The senses to review, by termhood × (1 − termhood × confidence), less those of the `held` keys."""
        is_waiting = _with_facets(facets) & _IS_UNREVIEWED & ~_KEY.is_in(list(held))
        return self._listed(is_waiting, BY_DOUBT, limit, offset, self._with_learned_termhood)

    def terms(self, limit: int | None = None, offset: int = 0) -> Listing:
        """The first sense of each preferred term, best first, by the termhood that decisions have revised."""
        senses, termhood = self._with_learned_termhood.filter(sense=1), pl.col("termhood")
        least = senses.select(least_termhood(termhood)).collect().item()
        concepts = preferred_terms(senses, self.variants)
        return self._listed(termhood >= least, (termhood, pl.col("frequency")), limit, offset, concepts)

    @cached_property
    def variants(self) -> pl.DataFrame:
        """The `key` of each variant, and its `preferred` entry. An entry ruled not a term is unlinked."""
        links = self._entries.filter(sense=1).drop_nulls("variant_of").select("key", *VARIANT).collect()
        refused = [key for key, is_term in self._revision.terms.items() if not is_term]
        return preferred_keys(links.filter(~pl.any_horizontal(pl.col("key", "variant_of").is_in(refused))))

    def names_of(self, key: str) -> pl.DataFrame:
        """The first sense of each entry that names this one's concept: the preferred one comes first."""
        preferred = next(iter(self.variants.filter(key=key)["preferred"]), key)
        keys = [preferred, *self.variants.filter(preferred=preferred)["key"]]
        is_name = _KEY.is_in(keys) & (pl.col("sense") == 1)
        return self._listed(is_name, (_KEY.eq(preferred), pl.col("frequency"))).rows

    @cached_property
    def has_termhood(self) -> bool:
        """Whether the build ranked its entries as terms."""
        return _count(self._built.drop_nulls("termhood").head(1)) > 0

    @cached_property
    def _with_learned_termhood(self) -> pl.LazyFrame:
        if not (decisions := self._revision.terms):
            return self._entries
        return with_learned_termhood(self._entries, self._built, decisions, language(self.lang))

    def counts(self, *columns: str) -> pl.DataFrame:
        """How many `senses` have each combination of values in these columns, the commonest first."""
        known = [name for name, kind in self.snapshot.revision.rows.schema.items() if not kind.is_nested()]
        if not columns or len({*known, *PARTITIONS}.intersection(columns)) < len(columns):
            raise InputError(f"count by one or more of these, each once: {', '.join([*known, *PARTITIONS])}")
        senses, counts = self._entries, [pl.len().alias("senses")]
        if parts := [name for name in columns if name in PARTITIONS]:
            senses = senses.join(tokens_of(self.snapshot, ()).group_by("key", *parts).len("tokens"), on="key")
            counts.append(pl.col("tokens").filter(pl.col("sense") == 1).sum())
        counted = senses.group_by(columns).agg(counts)
        return counted.sort("senses", *columns, descending=[True] + [False] * len(columns)).collect()

    def occurrences(self, phrase: str) -> pl.DataFrame:
        """An entry's occurrences in text order, with those of the entries that corrections merged into it."""
        found = self.snapshot.revision.occurrences(self.snapshot.build, set(self.senses_of(phrase)["key"]))
        columns = ("left", "phrase", "right", "document", "line", "subcorpus", "year")
        ordered = found.sort(_in_natural_order("document"), "document", "line", "place", "start")
        return ordered.select(columns).collect()

    def articles(self, rows: pl.DataFrame) -> list[Article]:
        """Entries, or rows of `classify`, for a person to read."""
        if rows.columns != (empty := self.snapshot.revision.rows.clear()).columns:
            rows = pl.concat([empty, rows], how="diagonal_relaxed")
        return articles(rows, self.snapshot.build.wordnet, self.manifest.inventory, self._entries)

    @cached_property
    def size(self) -> int:
        """The number of entries."""
        return self._entries.select(_KEY.n_unique()).collect().item()

    @cached_property
    def _noun_counts(self) -> pl.DataFrame:
        first = pl.col("n1").filter(~has_no_noun(1))
        second = pl.col("n2").filter(pl.col("n2") != pl.col("n1"), ~has_no_noun(2))
        counts = self._entries.select(lemma=first.append(second)).group_by("lemma").len()
        counts = counts.with_columns(folded=folded(pl.col("lemma")))
        return counts.sort("len", "lemma", descending=[True, False]).collect()

    def _decisions(self, senses: pl.DataFrame) -> Sequence[Decision]:
        return self.snapshot.editor.history(senses["key"][0], self.snapshot.mark.number)

    def _keys_of(self, phrase: str, entries: pl.LazyFrame) -> list[str]:
        return keys_named(phrase, entries, self._revision.moved, self.lang)

    def _with_nouns_of(self, text: str) -> pl.Expr:
        if nominal := typed_nominal(text, self.lang):
            return (pl.col("n1") == nominal["n1"]) & (pl.col("n2") == nominal["n2"])
        return with_noun(self.noun(text))

    def _listed(
        self,
        condition: pl.Expr,
        order: tuple[pl.Expr, ...] = BY_TERMHOOD,
        limit: int | None = None,
        offset: int = 0,
        entries: pl.LazyFrame | None = None,
    ) -> Listing:
        """A page of the senses that meet a condition, by the `order` descending, and then by key."""
        if offset < 0 or (limit or 0) < 0:
            raise InputError("a limit or an offset cannot be negative")
        by, descending = (*order, _KEY, pl.col("sense")), [True] * len(order) + [False, False]
        entries, total = self._entries if entries is None else entries, None
        if limit is not None or offset:
            # One pass counts the senses and chooses the page, so that only its rows are copied whole.
            entries, place = entries.with_row_index("_place"), pl.col("_place")
            page = place.sort_by(by, descending=descending, nulls_last=True).slice(offset, limit)
            places, total = entries.filter(condition).select(page.implode(), pl.len()).collect().row(0)
            condition = place.is_in(places)
        rows = _collected(entries.filter(condition).sort(by, descending=descending, nulls_last=True))
        return Listing(rows, len(rows) if total is None else total)


def selected(snapshot: Snapshot, min_confidence: float, min_frequency: int, reviewed: bool) -> pl.Expr:
    """The senses that pass the filters."""
    if not 0 <= min_confidence <= 1:
        raise InputError(f"a confidence must be between 0 and 1, not {min_confidence:g}")
    enough = (pl.col("confidence") >= min_confidence) & (pl.col("frequency") >= min_frequency)
    return enough & _is_reviewed(snapshot) if reviewed else enough


def _is_reviewed(snapshot: Snapshot) -> pl.Expr:
    """A sense's `source` speaks only of its relation, and a decision may be on anything."""
    sense = pl.format("{} {}", "key", "sense")
    reviewed = snapshot.revision.reviewed.select(sense).to_series().implode()
    return (pl.col("source") == "corrected") | sense.is_in(reviewed)


def with_noun(lemma: str) -> pl.Expr:
    """The senses that have this noun."""
    return pl.any_horizontal((pl.col(f"n{side}") == lemma) & ~has_no_noun(side) for side in (1, 2))


def with_noun_inside(lemma: str) -> pl.Expr:
    """The long nominals that have this noun further in than the heads of their two parts."""
    lemmas = " " + pl.col("nouns").cast(pl.String) + " "
    has_lemma = lemmas.str.contains(f" {lemma.replace(' ', '_')} ", literal=True)
    return is_long() & has_lemma & ~with_noun(lemma)


def place_of(noun: str) -> pl.Expr:
    """Which of the `PLACES` a noun has in a sense: its pole, or else where it stands."""
    first, order = pl.col("n1") == noun, pl.col("order")
    trajector, landmark, opens, closes = map(pl.lit, PLACES)
    pole = pl.when(first == (order == "TL")).then(trajector).otherwise(landmark)
    return pl.when(order.is_not_null()).then(pole).when(first).then(opens).otherwise(closes)


def _in_natural_order(column: str) -> pl.Expr:
    """What to sort names by, so that chapter 2 comes before chapter 10."""
    padded = pl.col(column).str.replace_all(r"\d+", "00000000000$0")
    return padded.str.replace_all(r"0*(\d{12})", "$1")


def _with_facets(facets: dict[str, str]) -> pl.Expr:
    tests = {name: pl.col(name) == value for name, value in facets.items() if name in FACETS}
    if facets.get("role") == NONE:
        tests["role"] = pl.col("role").is_null()
    if (noun := facets.get("noun")) and facets.get("place") == INSIDE:
        tests |= dict.fromkeys(["noun", "place"], with_noun_inside(noun))
    elif noun:
        tests["noun"] = with_noun(noun)
        if "place" in facets:
            tests["place"] = place_of(noun) == facets["place"]
    if unknown := facets.keys() - tests.keys():
        choices = f"{', '.join(FACETS)}, noun, or noun with place"
        raise InputError(f"entries cannot be listed by {min(unknown)!r}: choose {choices}")
    return pl.all_horizontal(True, *tests.values())


def _collected(entries: pl.LazyFrame) -> pl.DataFrame:
    return entries.select(WITHOUT_SEARCH_COLUMNS).collect()


def _count(entries: pl.LazyFrame) -> int:
    return entries.select(pl.len()).collect().item()
