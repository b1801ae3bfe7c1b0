"""Judges whether a candidate is a whole nominal, by its sentence in pass 1 and by the corpus in pass 2.

One model, which `training/wholeness.py` trains, gives both. A score is the sum of a term from the sentence
and one from the corpus, so a shard keeps only the first.
"""

from functools import cache

import numpy as np
import polars as pl

from lexicon.extraction.adjectives import adjective_uses
from lexicon.extraction.classifier import VERDICTS
from lexicon.extraction.exclusions import KEPT, PROPER
from lexicon.extraction.members import MEMBERS
from lexicon.extraction.nested import UNMATCHED, NestedCandidates
from lexicon.extraction.nominals import is_long
from lexicon.extraction.recurrence import NEIGHBOURS, NeighbourCounts, with_neighbours
from lexicon.extraction.set_phrases import cuts_modifier, has_code_of_kind
from lexicon.extraction.shapes import sought
from lexicon.extraction.wholeness_evidence import gather_evidence
from lexicon.extraction.words import Mask
from lexicon.models.arithmetic import Matrix, product, softmax
from lexicon.models.tabular import TabularModel
from lexicon.resources.languages import Language

MODEL = "wholeness"
WHOLE, FRAGMENT, NOT_NOUN = "whole", "fragment", "not-noun"
_DESCRIBES = "not-classifying"
JUDGEMENTS = (WHOLE, FRAGMENT, _DESCRIBES, "attachment", "proper-noun", NOT_NOUN)
UNSCORED = pl.Schema(
    {"members": MEMBERS, "scores": pl.Array(pl.Float32, len(JUDGEMENTS)), "matched": pl.Int8(), **NEIGHBOURS}
)
# The least probability of being whole: for a shape that no pattern with a link has, for what such a pattern's
# own model took for a name, and for a long candidate to be listed at all.
_WHOLE, _OVERRULING, _WORTH_LISTING = 0.5, 0.8, 0.04
# A long one has more ways to be wrong, so the model is less sure of those that are right.
_WHOLE_IF_LONG = 0.4
# The least probability of being a fragment, for what that model kept: before a modifier, and before a link.
_FRAGMENT, _FRAGMENT_BEFORE_LINK = 0.6, 0.85
# The least probability that a word of what it kept is not a noun: Corse dal maestro.
_NO_NOUN = 0.5
# What the input's own annotation takes from the score of a verdict that contradicts it.
_CERTAIN = 12
# Too few labelled rows show these signs for the model to learn their force. So a listed phrase adds to a
# score, and a word that always follows adds to that of a fragment: less if it is an adjective with no noun.
_LISTED = 2.5
_ALWAYS_FOLLOWS, _BY_USE = 5, {"classifying": 1.5, "qualifying": 0, "name": 0}
# What is added where some modifier always follows the candidate.
_NEVER_ENDS = 1.5
# Where an adjective only describes with this probability, no longer candidate that has it is a nominal.
_SURELY_DESCRIBES = 0.8
_SPAN = ["passage", "start", "end"]
_PLACE = ["first", "last"]


def scored(candidates: NestedCandidates) -> pl.DataFrame:
    """The patterns' matches and the other candidates, with the columns of `UNSCORED`."""
    rows, scores = with_neighbours(candidates), _scores(candidates)
    has_parts = candidates.spans.size > 2
    is_listed = ~has_parts | (softmax(scores)[:, 0] >= _WORTH_LISTING) | (rows["matched"] == KEPT).to_numpy()
    has_members = is_listed & has_parts
    members = rows.filter(has_members).select(_PLACE).hstack([candidates.spans[has_members].lists()])
    rows = rows.with_columns(scores=pl.Series(scores, dtype=UNSCORED["scores"])).filter(is_listed)
    rows = rows.join(members, on=_PLACE, how="left")
    # A pattern's match keeps its own reading of its nouns, unless the candidate has another shape.
    plain, others = rows.filter("is_plain").select(*_PLACE, *UNSCORED), rows.filter(~pl.col("is_plain"))
    matches = candidates.matches.join(others, on=_PLACE, how="anti").join(plain, on=_PLACE, how="left")
    return pl.concat([matches, others], how="diagonal_relaxed")


def _scores(candidates: NestedCandidates) -> Matrix:
    """With no model, a candidate is whole unless a pattern's verdict says otherwise."""
    lang, place = candidates.lang, JUDGEMENTS.index
    if lang.has_model(MODEL) and len(candidates.spans):
        scores = _model(lang).scores(gather_evidence(candidates))
        scores[candidates.has_given_tree, place("attachment")] -= _CERTAIN
        scores[candidates.has_given_tags, place("not-noun")] -= _CERTAIN
        scores[cuts_modifier(candidates.spans, lang), place(FRAGMENT)] += _LISTED
        scores[has_code_of_kind(candidates.spans, lang), place("proper-noun") :] -= _LISTED
    else:
        verdicts = np.array([place(reason) if reason in JUDGEMENTS else 0 for reason in VERDICTS])
        chosen = verdicts[candidates.rows["matched"].to_numpy().clip(KEPT)]
        scores = np.eye(len(JUDGEMENTS), dtype=np.float32)[chosen] * _CERTAIN / 2
    return scores


@cache
def _model(lang: Language) -> TabularModel:
    return TabularModel(lang.weights(MODEL))


def judged(occurrences: pl.DataFrame, counts: NeighbourCounts, lang: Language) -> pl.DataFrame:
    """The occurrences, where each with `scores` has its final `excluded` and a `wholeness` from 0 to 1."""
    occurrences = occurrences.with_columns(wholeness=pl.lit(None, pl.Float32))
    rows = occurrences["scores"].is_not_null().arg_true()
    if rows.is_empty():
        return occurrences
    found = occurrences.select(
        "key", "pattern", "prep", "nouns", *_SPAN, "excluded", "scores", "matched", *NEIGHBOURS
    )[rows]
    scores = found["scores"].to_numpy()
    if lang.has_model(MODEL):
        scores = scores + product(counts.evidence(found), lang.weights(MODEL).arrays["linear"])
    probabilities = softmax(
        scores + np.outer(_boundness(found, counts, lang), np.array(JUDGEMENTS) == FRAGMENT)
    )
    whole, fragment, no_noun = (
        pl.Series(probabilities[:, JUDGEMENTS.index(name)]) for name in (WHOLE, FRAGMENT, NOT_NOUN)
    )
    fault, matched = pl.Series(JUDGEMENTS).gather(1 + probabilities[:, 1:].argmax(axis=1)), pl.col("matched")
    linked = [each.name for each in sought(lang, has_link=True, adjectives=False)]
    is_judged = pl.col("pattern").is_in(linked) & (matched != UNMATCHED)
    least = pl.when(pl.col("following").is_null()).then(_FRAGMENT_BEFORE_LINK).otherwise(_FRAGMENT)
    describes = probabilities[:, JUDGEMENTS.index(_DESCRIBES)] >= _SURELY_DESCRIBES
    verdicts = found.select(
        pl.when(is_long(), _holds_any(found, describes))
        .then(pl.lit(_DESCRIBES))
        .when(is_judged, matched == KEPT)
        .then(
            pl.when(least <= fragment).then(pl.lit(FRAGMENT)).when(no_noun >= _NO_NOUN).then(pl.lit(NOT_NOUN))
        )
        .when(is_judged)
        .then(pl.when((matched != PROPER) | (whole < _OVERRULING)).then("excluded"))
        .when(pl.when(is_long()).then(_WHOLE_IF_LONG).otherwise(_WHOLE) > whole)
        .then(fault)
    )
    changes = {"excluded": verdicts.to_series(), "wholeness": whole}
    return occurrences.with_columns(
        occurrences[name].clone().scatter(rows, new) for name, new in changes.items()
    )


def _boundness(candidates: pl.DataFrame, counts: NeighbourCounts, lang: Language) -> Matrix:
    """What the words that always follow a candidate add to its score as a fragment."""
    by_one_word, by_any = counts.always_goes_on(candidates)
    uses = adjective_uses(candidates["following"].filter(by_one_word), lang)
    added = by_any * np.float32(_NEVER_ENDS)
    added[by_one_word] += uses.replace_strict(
        _BY_USE, default=_ALWAYS_FOLLOWS, return_dtype=pl.Float32
    ).to_numpy()
    return added


def _holds_any(candidates: pl.DataFrame, marked: Mask) -> pl.Series:
    """Which candidates hold a marked one of two members."""
    opening, closing = (
        candidates.select(pl.col("passage").cast(pl.Int64) * 2**32 + pl.col(end)).to_series().to_numpy()
        for end in _SPAN[1:]
    )
    pairs = marked & ~candidates.select(is_long()).to_series().to_numpy()
    closed = np.searchsorted(np.sort(closing[pairs]), closing, "right")
    return pl.Series(closed > np.searchsorted(np.sort(opening[pairs]), opening))
