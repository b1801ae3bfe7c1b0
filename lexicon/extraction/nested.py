"""The candidates that a language's modifiers make in a text, beside those of its patterns."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from lexicon.extraction.classifier import VERDICTS
from lexicon.extraction.exclusions import FIXED, KEPT, NOT_NOUN, UNATTACHED
from lexicon.extraction.kinds import word_kinds
from lexicon.extraction.members import read_members
from lexicon.extraction.modifiers import ADJECTIVE, NOUN, declared_modifiers
from lexicon.extraction.shapes import main_pattern
from lexicon.extraction.spans import Spans
from lexicon.extraction.whole_words import beside, hyphenated, joined, with_phrasal_adjectives
from lexicon.extraction.words import Mask, Rows, Words, has_lemmas, has_tags
from lexicon.resources.languages import Language
from lexicon.text.passages import Passage

# In place of one of `VERDICTS`: no pattern matches there.
UNMATCHED = -1
_ENDS = ["first", "last"]


def with_long_runs(
    matches: pl.DataFrame, words: Words, passages: Sequence[Passage], lang: Language
) -> pl.DataFrame:
    """The matches, where each run of three nouns or more has its `members`."""
    long = matches.filter(pl.col("excluded").is_null(), pl.col("nouns").is_not_null())
    table = _with_given(words.table, _within(long, len(words.table)), passages)
    members = read_members(table.with_columns(kind=pl.when("is_noun").then(pl.lit(NOUN)), leans=False), lang)
    lists = long.select(_ENDS).with_columns(_spans_at(long, members, lang).lists())
    return matches.join(lists, on=_ENDS, how="left")


class NestedCandidates:
    """The runs of members that may be nominals.

    Attributes:
        spans: The runs. Their members' `first` and `last` are rows of `words`.
        rows: The same as nominals. Where a pattern matches the same words, `matched` is its verdict's place
            in `VERDICTS`, and else `UNMATCHED`. `is_plain` marks those whose match stands for them.
        matches: What the patterns matched.
    """

    def __init__(
        self,
        matches: pl.DataFrame,
        words: Words,
        passages: Sequence[Passage],
        lang: Language,
        *,
        adjectives: bool,
    ) -> None:
        self.words, self.lang, self._passages = words, lang, passages
        self._all_matches = matches.with_columns(matched=_place_in_verdicts(pl.col("excluded")))
        self.matches = matches.filter(~pl.col("optional"))  # the others only say if a link holds
        runs = matches.filter(pl.col("excluded").is_null(), pl.col("prep").is_null())
        members = _text_members(_with_given(words.table, _within(runs, len(words.table)), passages), lang)
        members = members.with_columns(link_verdict=self._link_verdicts(members))
        spans = Spans.allowed(members, declared_modifiers(lang))
        spans = spans[self._holds(spans) & (adjectives | (spans.count(members["kind"] == ADJECTIVE) == 0))]
        # A run that a pattern has found is a candidate even if the modifiers do not make it.
        ends = pl.DataFrame([members["first"].gather(spans.first), members["last"].gather(spans.last)])
        others = _spans_at(runs.join(ends, on=_ENDS, how="anti"), members, lang)
        first, size = np.append(spans.first, others.first), np.append(spans.size, others.size)
        self.spans = Spans(members, first, size, spans.head_first)

    @cached_property
    def rows(self) -> pl.DataFrame:
        spans, table = self.spans, self.words.table
        first, last = (spans.members[rows] for rows in (spans.first, spans.last))
        found = spans.described().with_columns(
            *first.select("first", "start", token1="token"),
            *last.select("last", "end", token2="token"),
            *table.select("passage", "sentence")[first["first"]],
        )
        matched = self._all_matches.select(*_ENDS, "matched", "excluded", matched_pattern="pattern")
        found = found.join(matched, on=_ENDS, how="left", maintain_order="left")
        # What a pattern takes for a name it also lemmatizes as one.
        is_plain = pl.col("matched").is_in([KEPT, FIXED])
        is_plain &= pl.col("pattern").eq_missing(pl.col("matched_pattern"))
        is_plain &= pl.Series(spans.count(spans.members["kind"] == ADJECTIVE) == 0)
        found = found.with_columns(pl.col("matched").fill_null(UNMATCHED), is_plain=is_plain)
        return found.drop("matched_pattern")

    @property
    def has_given_tree(self) -> Mask:
        """For each span, whether the input has a tree of its sentence."""
        return self.words.table["head"].is_not_null().to_numpy()[self.rows["first"]]

    @property
    def has_given_tags(self) -> Mask:
        """For each span, whether the input has tags for its sentence."""
        return has_tags(self._passages)[self.rows["passage"]]

    def _link_verdicts(self, members: pl.DataFrame) -> pl.Series:
        """For each member, the best verdict of a pattern on its tie to the member before it."""
        is_run, after_first = pl.col("prep").is_null(), pl.int_ranges(pl.col("first") + 1, pl.col("last") + 1)
        links = self._all_matches.filter(~is_run).select("matched", row="at_prep")
        runs = self._all_matches.filter(is_run).select("matched", row=after_first)
        best = pl.concat([links, runs.explode("row", empty_as_null=False)]).group_by("row").min()
        after_previous = members["last"].shift(fill_value=-2) + 1
        return after_previous.replace_strict(
            best["row"], best["matched"], default=UNMATCHED, return_dtype=pl.Int8
        )

    def _holds(self, spans: Spans) -> Mask:
        """Which spans have no tie that is known to be broken, and are a subtree of any given tree."""
        members = spans.members
        broken = members["link"].is_not_null() & members["link_verdict"].is_in([FIXED, UNATTACHED, NOT_NOUN])
        broken &= ~members["leans"]  # a pattern takes that adjective for the noun
        # Where heads come first, a common noun with a capital opens a list's next item.
        capital = self.words.table["form"].gather(members["first"]).str.contains(r"^\p{Lu}\p{Ll}")
        is_bare_noun = (members["kind"] == NOUN) & members["link"].is_null()
        broken |= is_bare_noun & capital & ~capital.shift(fill_value=True) & spans.head_first
        owners, rows = spans.places
        token, last_token = (self.words.table["token"].gather(members[end]).to_numpy() for end in _ENDS)
        # In a subtree, one member at most has its head outside. A root has -1, and a word with no tree -2.
        head = self.words.table["head"].gather(members["first"]).fill_null(-2).to_numpy()[rows]
        opening, closing = token[spans.first][owners], last_token[spans.last][owners]
        outside = (head >= -1) & ((head < opening) | (head > closing))
        is_unbroken = (spans.earliest(broken.to_numpy()) == spans.size) | (spans.size == 2)
        return is_unbroken & (np.bincount(owners, outside, len(spans)) <= 1)


def _place_in_verdicts(excluded: pl.Expr) -> pl.Expr:
    places = {reason: place for place, reason in enumerate(VERDICTS) if reason}
    return excluded.replace_strict(places, default=0, return_dtype=pl.Int8)


def _within(matches: pl.DataFrame, size: int) -> Mask:
    """Which of `size` words lie in one of the matches."""
    starts, ends = (
        np.bincount(rows.to_numpy(), minlength=size + 1) for rows in (matches["first"], matches["last"] + 1)
    )
    return (starts - ends).cumsum()[:size] > 0


def _with_given(table: pl.DataFrame, is_noun: Mask, passages: Sequence[Passage]) -> pl.DataFrame:
    """A run of nouns keeps the tagger's reading, and a noun keeps the lemma that the input gave it."""
    given = pl.Series(has_lemmas(passages)[table["passage"].to_numpy()]) & (pl.col("pos") == "NOUN")
    return table.with_columns(is_noun=is_noun).with_columns(
        given=pl.when(given | pl.col("is_noun")).then("lemma"), tagged=pl.when("is_noun").then("number")
    )


def _text_members(table: pl.DataFrame, lang: Language) -> pl.DataFrame:
    rows = pl.int_range(pl.len(), dtype=pl.Int64)
    table = _without_stops(table).with_columns(first=rows, last=rows)
    # A noun of a run is a whole word, so nothing joins it: brush grid/list.
    continues = hyphenated(lang, is_typed=False) & ~pl.col("is_noun") & ~beside(pl.col("is_noun"), 1)
    table = joined(table, table.select(continues).to_series())
    table = with_phrasal_adjectives(table, lang)
    members = read_members(table.hstack(word_kinds(table, lang)), lang)
    return members.with_columns(table[end].gather(members[end]) for end in _ENDS)


def _without_stops(table: pl.DataFrame) -> pl.DataFrame:
    """The tokenizer takes a letter and a full stop for an initial. Before no name it is a code: vitamin D.

    The stop then ends a sentence, so that no nominal crosses it.
    """
    is_letter = pl.col("form").str.contains(r"^\p{Lu}\.$") & beside(pl.col("pos") == "NOUN", 1)
    is_code = is_letter & ~pl.col("is_noun") & ~beside(pl.col("pos") == "PROPN", -1)
    texts = pl.col("form", "word")
    return table.with_columns(
        pl.when(is_code).then(texts.str.head(1)).otherwise(texts),
        end=pl.col("end") - is_code,
        sentence=pl.col("sentence") + is_code.shift(fill_value=False).cum_sum(),
    )


def _spans_at(matches: pl.DataFrame, members: pl.DataFrame, lang: Language) -> Spans:
    """The spans of runs whose words are all members."""
    first: Rows = np.searchsorted(members["first"].to_numpy(), matches["first"].to_numpy())
    size = (matches["last"] - matches["first"] + 1).to_numpy()
    return Spans(members, first, size, main_pattern(lang).head_first)
