"""Chooses an example for each term among its occurrences: the best one, or the best that may be quoted."""

import warnings

import polars as pl

from lexicon.building.quotations import FEWEST_SENTENCES, SHARE, quoting_rule, repetitions
from lexicon.extraction.examples import example_penalty, is_whole_sentence, length_in_words
from lexicon.views.snapshot import Snapshot

_COLUMNS = ("key", "example", "document", "line")
# More of a term's occurrences, or more candidates among them, seldom give a better example.
_OCCURRENCES, _CANDIDATES = 300, 12
# An excerpt has this many words on each side of the term. It needs a few other words to be an example.
_EXCERPT_REACH, _FEWEST_OTHER_WORDS = 5, 2
# Beside `example_penalty`: for a term inside a longer one, and for each comma of what looks like a list.
_NESTED, _LISTED, _USUAL_COMMAS = 8, 2, 2
# The penalty for each word of the quota that an example uses. It rises until every term has an example.
_WORD_PRICES = (0, 0.5, 2)


def best_examples(snapshot: Snapshot, keys: pl.Series) -> pl.DataFrame:
    """The `key`, `example`, `document` and `line` of each entry that occurs, whatever may be quoted.

    The example is a whole sentence if the entry has one. Else it is a heading, a list item or an excerpt.
    """
    return _first(_candidates(snapshot.revision.occurrences(snapshot.build, keys.to_list())))


def quoted_examples(snapshot: Snapshot, keys: pl.Series, quote: str | None) -> pl.DataFrame:
    """As `best_examples`, within the quoting rules. The first keys get the quota first.

    An entry whose text may not be quoted keeps its `document` and `line`.
    """
    quote = quoting_rule(snapshot.manifest, quote)
    candidates = _candidates(occurrences := snapshot.revision.occurrences(snapshot.build, keys.to_list()))
    best = _first(candidates)
    if quote == "all":
        return best
    places = best.with_columns(example=pl.lit(None, pl.String))
    if quote == "none":
        return places
    ranked = keys.to_frame("key").join(
        candidates.drop_nulls("example"), on="key", maintain_order="left_right"
    )
    priced = ranked.join(repetitions(occurrences).collect(), on=["key", "hash"], maintain_order="left")
    priced = priced.with_columns(cost=length_in_words(pl.col("example")).cast(pl.Int64) * pl.col("repeats"))
    for price in _WORD_PRICES:
        chosen = _within(priced, SHARE * snapshot.manifest.words, price)
        if not (missing := best["example"].count() - len(chosen)):
            break
    else:
        warnings.warn(
            f"no example for {missing:,} of {len(keys):,} terms, because an export quotes at most a tenth of "
            "the corpus: `--quote all` lifts that limit",
            stacklevel=2,
        )
    return places.update(chosen.select(_COLUMNS), on="key")


def _within(candidates: pl.DataFrame, quota: float, price: float) -> pl.DataFrame:
    """Each entry's best candidate that the quota still allows. A text that two entries share counts once."""
    left, paid, chosen = quota, dict[str, int](), []
    offers = candidates.with_row_index().filter(pl.col("cost") <= quota / FEWEST_SENTENCES)
    by_entry = offers.group_by("key", maintain_order=True).agg("index", "example", "penalty", "cost")
    for _, *columns in by_entry.iter_rows():
        allowed = [
            (penalty + price * due, row, text, due)
            for row, text, penalty, cost in zip(*columns, strict=True)
            if (due := max(cost - paid.get(text, 0), 0)) <= left
        ]
        if allowed:
            _, row, text, due = min(allowed)
            chosen.append(row)
            left, paid[text] = left - due, paid.get(text, 0) + due
    return candidates[chosen]


def _candidates(occurrences: pl.LazyFrame) -> pl.DataFrame:
    """A few examples of each entry, from the lowest `penalty`. `hash` is that of the quotation."""
    place, size, text = pl.int_range(pl.len()).over("key"), pl.len().over("key"), pl.col("example")
    spread = (
        occurrences.select("key", "phrase", "part_of", "quotation", "document", "line", "place", "start")
        .sort("key", "document", "line", "place", "start")
        .filter(place * _OCCURRENCES % size < _OCCURRENCES)
    )
    quoted = spread.with_columns(
        hash=pl.col("quotation").hash(),
        example=pl.col("quotation").str.replace_all(r"\s+", " ").str.strip_chars(),
    ).with_columns(is_whole=is_whole_sentence(text))
    cut = quoted.with_columns(pl.when("is_whole").then(text).otherwise(_excerpt(text)).alias("example"))
    says_more = length_in_words(text) >= length_in_words(pl.col("phrase")) + _FEWEST_OTHER_WORDS
    penalty = (
        example_penalty(text)
        + _NESTED * pl.col("part_of").is_not_null()
        + _LISTED * (text.str.count_matches(",").cast(pl.Int32) - _USUAL_COMMAS).clip(0)
        # An excerpt that ends in an ellipsis may look like a sentence.
        + 100 * (is_whole_sentence(text) & ~pl.col("is_whole"))
    )
    return (
        cut.with_columns(pl.when(pl.col("is_whole") | says_more).then(text))
        .select(*_COLUMNS, "hash", penalty=penalty)
        .sort("key", "penalty", nulls_last=True, maintain_order=True)
        .unique(["key", "example"], keep="first", maintain_order=True)
        .filter(place < _CANDIDATES)
        .collect()
    )


def _excerpt(text: pl.Expr) -> pl.Expr:
    """The occurrence and a few words on each side, with an ellipsis where the text is cut."""
    before, after = (text.str.splitn(pl.col("phrase"), 2).struct[side] for side in (0, 1))
    before = before.str.replace(r"^[-–—•*·] ", "")
    before = before.str.replace(rf"^.*\S ((?:\S+ ){{{_EXCERPT_REACH}}}\S*)$", "… $1")
    after = after.str.replace(rf"^(\S*(?: \S+){{{_EXCERPT_REACH}}}) \S.*$", "$1 …")
    return pl.concat_str(before, "phrase", after)


def _first(candidates: pl.DataFrame) -> pl.DataFrame:
    return candidates.unique("key", keep="first", maintain_order=True).select(_COLUMNS)
