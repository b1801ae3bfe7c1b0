"""From a word's positions to its senses: cluster, assign, describe and name."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.errors import InputError
from lexicon.models.arithmetic import Matrix, unit
from lexicon.resources.wordnet import SUPERSENSES, Wordnet, synsets
from lexicon.senses.induction.clustering import SAMPLE, assigned, cluster, one_hot
from lexicon.senses.induction.collocates import collocates, plain_senses
from lexicon.senses.induction.contexts import ContextReader
from lexicon.senses.induction.fixed import fixed_string
from lexicon.senses.induction.index import Index, Numbers, sample
from lexicon.senses.induction.naming import Use, candidates, suitability
from lexicon.senses.priors import sense_priors, supersense_priors

METHODS = ("contexts", "plain")
FEWEST = 30
# Two clusters that suit one synset best are joined, if the log odds that they are one sense pass this.
_AKIN = -1.5
_COLLOCATES, _SUBSTITUTES = 20, 5
SENSE: dict[str, Any] = {
    "sense": pl.Int64,
    "label": pl.String,
    "collocates": pl.List(pl.String),
    "occurrences": pl.Int64,
    "share": pl.Float64,
    "synset": pl.String,
    "supersense": pl.String,
    "in_wordnet": pl.Boolean,
    "gloss": pl.String,
    "substitutes": pl.List(pl.String),
    "words": pl.List(pl.Int64),
    "ratios": pl.List(pl.Float64),
    "span": pl.List(pl.Int64),
}


@dataclass(frozen=True)
class Induced:
    """`senses` has the columns of `SENSE`, and `occurrences` a `position`, `sense` and `confidence`.

    `words` and `ratios` go with the collocates. `span` is where a sense's fixed string starts and ends.
    """

    senses: pl.DataFrame
    occurrences: pl.DataFrame


def induce(
    index: Index,
    positions: Numbers,
    nouns: Wordnet,
    noun: str | None,
    *,
    method: str = "contexts",
    detail: float = 0,
    seed: int = 0,
) -> Induced:
    """The senses of the word at these positions, the commonest first. Only a `noun` gets synsets."""
    if method not in METHODS:
        raise InputError(f"unknown method {method!r}: choose {' or '.join(METHODS)}")
    drawn = sample(len(positions), SAMPLE, seed)
    reader = ContextReader(index, positions[drawn], nouns.lang)
    if method == "plain":
        _, clusters = np.unique(plain_senses(index, positions, reader.hidden), return_inverse=True)
        fits, sameness = one_hot(clusters), None
    else:
        stage = cluster(reader, detail)
        vectors = reader.sample.smoothed if len(drawn) == len(positions) else reader.smoothed(positions)
        fits, sameness = assigned(reader, stage.clusters, vectors), stage.sameness
        used = np.unique(fits.argmax(axis=1))
        fits, sameness = fits[:, used], sameness[np.ix_(used, used)] - detail

    def describe(members: NDArray[np.bool_]) -> _Cluster:
        centre = unit(members[drawn] @ reader.sample.vectors)
        found = collocates(index, positions[members])
        found = found.with_columns(lemma=index.vocabulary["lemma"].gather(found["word"]))
        found = found.unique("lemma", keep="first", maintain_order=True)
        return _Cluster(centre, found, fixed_string(index, positions[members]))

    clusters = fits.argmax(axis=1)
    found = [describe(clusters == number) for number in range(fits.shape[1])]
    groups = _named(found, nouns, noun, sameness)
    groups.sort(key=lambda group: -np.isin(clusters, group.members).sum())
    rows, senses, confidence = [], np.zeros(len(positions), np.int64), np.zeros(len(positions))
    for number, group in enumerate(groups, 1):
        members = np.isin(clusters, group.members)
        senses[members], confidence[members] = number, fits[members][:, group.members].sum(axis=1)
        whole = describe(members) if len(group.members) > 1 else found[group.members[0]]
        counts = {"sense": number, "occurrences": members.sum(), "share": members.mean()}
        rows.append(counts | _row(whole, group, reader, nouns, noun))
    occurrences = pl.DataFrame({"position": positions, "sense": senses, "confidence": confidence.round(3)})
    if method == "plain":
        occurrences = occurrences.with_columns(confidence=pl.lit(None, pl.Float64))
    return Induced(pl.DataFrame(rows, schema=SENSE), occurrences)


@dataclass(frozen=True)
class _Cluster:
    centre: Matrix
    collocates: pl.DataFrame
    span: tuple[int, int] | None


@dataclass(frozen=True)
class _Group:
    """The clusters that are one sense, with its synset's row."""

    members: list[int]
    synset: int | None = None
    in_wordnet: bool = False


def _named(
    clusters: list[_Cluster], nouns: Wordnet, noun: str | None, sameness: NDArray[np.float64] | None
) -> list[_Group]:
    """The likeliest names are given first. Clusters that are far apart cannot have one synset."""
    if noun is None or (senses := candidates(nouns, noun)).is_empty():
        return [_Group([number]) for number in range(len(clusters))]
    uses = [Use(found.centre, found.collocates["lemma"].to_list()) for found in clusters]
    odds = suitability(nouns, noun, senses, uses)
    groups: list[_Group] = []
    holders: dict[int, _Group] = {}
    waiting = set(range(len(clusters)))
    for place in np.argsort(-odds, axis=None, kind="stable")[: (odds > 0).sum()]:
        number, choice = divmod(int(place), len(senses))
        if number not in waiting:
            continue
        # A fixed string is a use of its own, whatever it means. The plain procedure merges nothing.
        is_apart = sameness is None or clusters[number].span is not None
        if is_apart or choice not in holders:
            groups.append(_Group([number], senses["synset"][choice], senses["in_wordnet"][choice]))
            if not is_apart:
                holders[choice] = groups[-1]
        elif sameness is not None and sameness[number, holders[choice].members].max() > _AKIN:
            holders[choice].members.append(number)
        else:
            continue
        waiting.remove(number)
    return groups + [_Group([number]) for number in sorted(waiting)]


def _row(
    found: _Cluster, group: _Group, reader: ContextReader, nouns: Wordnet, noun: str | None
) -> dict[str, object]:
    """The columns of `SENSE` that describe a sense: all but its number and its counts."""
    best = found.collocates.head(_COLLOCATES)
    row: dict[str, object] = {
        "label": "with " + ", ".join(best["lemma"][:2]) if len(best) else "no collocate",
        "collocates": best["lemma"].to_list(),
        "words": best["word"].to_list(),
        "ratios": best["ratio"].round(1).to_list(),
        "span": found.span,
        "in_wordnet": group.in_wordnet if noun else None,
        "substitutes": [],
    }
    if noun:
        probabilities = reader.probabilities(found.centre[None])[0]
        likeliest = np.argsort(-probabilities, kind="stable")[: 4 * _SUBSTITUTES]
        lemmas = reader.network.nouns.gather(likeliest)
        row["substitutes"] = lemmas[:_SUBSTITUTES].to_list()
        if group.synset is None:
            votes = probabilities[likeliest] @ supersense_priors(sense_priors(nouns, lemmas), len(lemmas))
            row["supersense"] = SUPERSENSES[votes.argmax()] if votes.any() else None
    if group.synset is not None:
        synset = synsets().row(group.synset, named=True)
        label = ", ".join(synset["lemmas"][:3])
        if len(synset["lemmas"]) == 1 and synset["hypernyms"]:  # that one word may have the other senses too
            label += f" ({synsets()['lemmas'][synset['hypernyms'][0]][0]})"
        row |= {"label": label, "synset": synset["id"]}
        row |= {"supersense": synset["supersense"], "gloss": synset["gloss"].partition('; "')[0]}
    return row
