"""The nominals around a nominal: why each is near, where its label came from, and what they vote for."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress, product
from typing import Any

import numpy as np
import polars as pl

from lexicon.extraction.nominals import in_main_order, sides_with_nouns
from lexicon.models.arithmetic import Indices
from lexicon.resources.languages import Language
from lexicon.resources.sorted_keys import places_in
from lexicon.resources.wordnet import synsets
from lexicon.similarity.hierarchy import hierarchy
from lexicon.similarity.nouns import NounSenses
from lexicon.similarity.search import ALPHA, LINK, MEASURE, K, NominalIndex, best, check
from lexicon.similarity.voting import vote, vote_weights

COLUMNS = ("key", "phrase", "n1", "n2", "adjective", *LINK, "pattern", "relation", "source")
KNOWN = pl.col("source") != "predicted"
# How many senses of each noun are searched for the hypernym that they share.
_SENSES = 3


@dataclass(frozen=True)
class Neighbours:
    """The nearest nominals to a phrase, and the vote of the nearest known labels.

    Attributes:
        phrase: The phrase.
        table: The nearest nominals, with their `similarity`.
        voters: The nearest whose label is known. They differ from `table` only in a lexicon.
        vote: Each relation's share, the largest first.
        read_as: The stand-in for each of the phrase's nouns that the wordnet lacks.
    """

    phrase: str
    table: pl.DataFrame
    voters: pl.DataFrame
    vote: dict[str, float]
    read_as: dict[str, str]

    @property
    def relation(self) -> str | None:
        """The relation that wins the vote; None if no label is known."""
        return next(iter(self.vote), None)


class Neighbourhood:
    """Entries to list, with the columns of `COLUMNS`, and `outsiders` whose labels only help the vote."""

    def __init__(
        self,
        entries: pl.DataFrame,
        lang: Language,
        measure: str = MEASURE,
        outsiders: pl.DataFrame | None = None,
    ) -> None:
        parts = [entries] if outsiders is None else [entries, outsiders]
        texts = [part.select(pl.col(COLUMNS).cast(pl.String)) for part in parts]
        self.nominals = in_main_order(pl.concat(texts, rechunk=True), lang)
        self.size, self._lang, self._measure = len(entries), lang, measure
        self._known = np.flatnonzero(self.nominals.select(KNOWN).to_series().to_numpy())

    @cached_property
    def _index(self) -> NominalIndex:
        return self._indexed(self.nominals)

    def _indexed(self, nominals: pl.DataFrame) -> NominalIndex:
        return NominalIndex(nominals, self._lang, self._measure)

    def entry(self, text: str) -> dict[str, Any] | None:
        """The nominal that has this key, or this canonical form in lower case."""
        keys, phrases = self.nominals["key"], self.nominals["phrase"].str.to_lowercase()
        rows = ((keys == text) | (phrases == text)).arg_true()
        return self.nominals.row(rows[0], named=True) if len(rows) else None

    def around(
        self, nominal: Mapping[str, Any], k: int = K, *, alpha: float = ALPHA, link: bool = True
    ) -> Neighbours:
        """The neighbours of a nominal, which has a `key`. Its own entry is not among them."""
        check(k, alpha)
        index = self._index
        asked = in_main_order(pl.DataFrame([nominal], dict.fromkeys(COLUMNS, pl.String)), self._lang)
        has_noun = sides_with_nouns(asked).row(0)
        nouns, query = index.compare_one(asked, link=link)
        scores = index.scores(query, alpha)
        scores[(self.nominals["key"] == nominal["key"]).arg_true().to_numpy()] = -1
        listed, voters = best(scores[: self.size], k), self._known[best(scores[self._known], k)]
        weights = dict(zip(voters.tolist(), vote_weights(scores[voters]).tolist(), strict=True))

        def explained(rows: Indices) -> pl.DataFrame:
            found, first, second = self.nominals[rows], index.first[rows], index.second[rows]
            hypernyms = sides_with_nouns(found).select(
                pl.when(pl.nth(side) & has_noun[side])
                .then(_shared_hypernyms(nouns, side, index.nouns, places))
                .alias(f"hypernym{side + 1}")
                for side, places in enumerate((first, second))
            )
            columns = {
                "phrase": found["phrase"],
                "relation": found["relation"],
                "similarity": _rounded(scores[rows]),
                "similarity1": _rounded(query.first[first]),
                "similarity2": _rounded(query.second[second]),
                **hypernyms.to_dict(),
                "source": found["source"],
                "weight": _rounded([weights.get(row, 0) for row in rows.tolist()]),
                "key": found["key"],
            }
            return pl.DataFrame(columns)

        table = explained(listed)
        voting = table if np.array_equal(listed, voters) else explained(voters)
        shares: dict[str, float] = {}
        for relation, weight in zip(voting["relation"], weights.values(), strict=True):
            shares[relation] = shares.get(relation, 0) + weight
        stand_ins = zip(nouns.lemmas, nouns.read_as, strict=True)
        return Neighbours(
            nominal["phrase"],
            table,
            voting,
            dict(sorted(shares.items(), key=lambda share: -share[1])),
            {noun: other for noun, other in compress(stand_ins, has_noun) if noun != other},
        )

    def links(self, keys: pl.Series, k: int = K) -> pl.DataFrame:
        """The k-NN graph of these entries among themselves: `key`, `neighbour` and `similarity`."""
        chosen = self._entries(keys)
        found = self._indexed(chosen).nearest(chosen, k, skip=np.arange(len(chosen)))
        sources, ranks = np.nonzero(found.rows >= 0)
        ends = {
            "key": chosen["key"].gather(sources),
            "neighbour": chosen["key"].gather(found.rows[sources, ranks]),
        }
        return pl.DataFrame(ends | {"similarity": _rounded(found.similarity[sources, ranks])})

    def votes(self, keys: pl.Series, k: int = K) -> pl.DataFrame:
        """What the known labels around each of these entries say of it.

        Columns: `key`, the entry's `relation`, the winning `vote`, its `share`, the `support` for the
        relation, and the `nearest` voter of the winning side.
        """
        asked, voters = self._entries(keys), self.nominals[self._known]
        if len(voters) < 2:
            asked = asked.clear()
        numbered = voters.select("key").with_row_index("row")
        own = asked.join(numbered, on="key", how="left", maintain_order="left")
        skip = own["row"].cast(pl.Int64).fill_null(-1).to_numpy()
        found = self._indexed(voters).nearest(asked, k, skip=skip)
        classes = self.nominals["relation"].unique().sort()
        labels = places_in(classes, voters["relation"])[found.rows]
        shares, each = vote(found.similarity, labels, len(classes)), np.arange(len(asked))
        winners = shares.argmax(axis=1)
        first_of_winners = (labels == winners[:, None]).argmax(axis=1) if len(asked) else each
        columns = {
            "key": asked["key"],
            "relation": asked["relation"],
            "vote": classes.gather(winners),
            "share": _rounded(shares[each, winners]),
            "support": _rounded(shares[each, places_in(classes, asked["relation"])]),
            "nearest": voters["phrase"].gather(found.rows[each, first_of_winners]),
        }
        return pl.DataFrame(columns)

    def _entries(self, keys: pl.Series) -> pl.DataFrame:
        return self.nominals.head(self.size).filter(pl.col("key").is_in(keys.implode()))


def _rounded(values: Any) -> np.ndarray:
    return np.asarray(values, np.float64).round(4)


def _shared_hypernyms(nouns: NounSenses, noun: int, others: NounSenses, places: Indices) -> pl.Series:
    """The name of the most telling hypernym that a noun shares with each of some others, in likely senses."""
    tree = hierarchy()

    def senses(table: NounSenses, place: int) -> list[tuple[int, float]]:
        return list(zip(*(part[:_SENSES].tolist() for part in table.senses.row(place)), strict=True))

    @cache
    def shared(place: int) -> int | None:
        pairs = product(senses(nouns, noun), senses(others, place))
        found = [(tree.lowest_shared(mine, theirs), one * other) for (mine, one), (theirs, other) in pairs]
        return max(found, key=lambda pair: tree.information[pair[0]] * pair[1] ** 0.25)[0] if found else None

    rows = pl.Series([shared(place) for place in places.tolist()], dtype=pl.Int64)
    return synsets()["lemmas"].gather(rows).list.first()
