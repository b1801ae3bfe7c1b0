"""One or more lexicons as one graph: the IRIs that each has there, and the translations between them.

An entry keeps its IRI, unless an earlier lexicon has taken it. A synset is one node.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import polars as pl

from lexicon.corrections.decision import LINKS
from lexicon.errors import InputError
from lexicon.extraction.keys import PARTS
from lexicon.rdf import links
from lexicon.rdf.about import About, dataset
from lexicon.views.settled_senses import settled_by, with_settled
from lexicon.views.snapshot import Snapshot
from lexicon.views.translations import translations

# The prefixes for which every lexicon takes the first one's namespace.
_SHARED = ("synset", "translation")
# The prefixes of what belongs to one lexicon, but would get the same IRIs in two that share a base.
_OWN = (
    *("", "attestation", "concept", "construction", "count"),
    *("document", "frequency", "part", "resource", "tally"),
)


class Collection:
    """Some lexicons at one moment. `details` are what the user says of the whole, in place of the builds'."""

    def __init__(self, snapshots: Sequence[Snapshot], details: Mapping[str, str] | None = None) -> None:
        self.snapshots, self.details = list(snapshots), dict(details or {})
        if len({snapshot.folder.path.resolve() for snapshot in snapshots}) < len(snapshots):
            raise InputError("a lexicon is named twice: name each one once")
        self.members: list[Member] = []
        for snapshot in snapshots:
            self.members.append(Member(snapshot, self._about(snapshot), self))

    @property
    def is_plain(self) -> bool:
        """Whether it is a single lexicon, with its own description."""
        return len(self.members) == 1 and not self.details

    def joint_turtle(self, kept: Sequence[pl.Series] | None = None) -> bytes:
        """The dataset and the translations. `kept` has each member's exported keys, if not all are."""
        if len(self.members) == 1:
            return b""
        texts = [dataset([member.about for member in self.members], self.details)]
        for (first, ours), (second, theirs) in combinations(enumerate(self.members), 2):
            if theirs in ours.foreign:
                back = theirs.translations(ours).select(key="other", other="key", confidence="confidence")
                pairs = pl.concat([ours.translations(theirs).select(back.columns), back]).drop_nulls()
                pairs = pairs.group_by("key", "other").max()
                if kept:
                    pairs = pairs.filter(
                        pl.col("key").is_in(kept[first].implode()),
                        pl.col("other").is_in(kept[second].implode()),
                    )
                pairs = pairs.with_columns(ours.renamed(pl.col("key")), theirs.renamed(pl.col("other")))
                texts.append(links.translations(pairs, ours.about, theirs.about))
        return b"".join(texts)

    def _about(self, snapshot: Snapshot) -> About:
        """A lexicon's description, with IRIs that do not clash with those of the members so far."""
        about, earlier = snapshot.about, [member.about for member in self.members]
        said = {
            name: text for name, text in self.details.items() if name != "title" or len(self.snapshots) == 1
        }
        about = replace(about, details={**about.details, **said})
        if not earlier:
            return about
        place = 1 + sum(other.lang == about.lang for other in earlier)
        name = about.lang if place == 1 else f"{about.lang}-{place}"
        namespaces = {prefix: earlier[0].prefixes[prefix] for prefix in _SHARED}
        apart = replace(about, base_iri=f"{about.base_iri}{name}/")
        sharing = [other.lang for other in earlier if other.base_iri == about.base_iri]
        if about.lang in sharing:
            about = apart
        elif sharing:
            namespaces |= {prefix: apart.prefixes[prefix] for prefix in _OWN}
        return replace(about, alias=name, namespaces=namespaces)


class Member:
    """One lexicon of a collection, with the description that it has there."""

    def __init__(self, snapshot: Snapshot, about: About, collection: Collection) -> None:
        self.snapshot, self.about, self._collection = snapshot, about, collection
        self._translations: dict[Member, pl.DataFrame] = {}

    @property
    def foreign(self) -> list[Member]:
        """The members of other languages."""
        return [other for other in self._collection.members if other.about.lang != self.about.lang]

    def translations(self, other: Member) -> pl.DataFrame:
        """Its entries' `translations` in another member."""
        if other not in self._translations:
            self._translations[other] = translations(self.snapshot, other.snapshot)
        return self._translations[other]

    def settled(self, entries: pl.DataFrame) -> pl.DataFrame:
        """Some of its entries, with the senses that their translations settle."""
        return with_settled(entries, self._settled, self.snapshot) if self.foreign else entries

    def in_graph(self, batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        """Its entries as the graph has them."""
        for batch in map(self.settled, batches):
            keys = self.renamed(pl.col("key", *PARTS, *LINKS))
            chains = pl.col("continues").list.eval(self.renamed(pl.element()))
            yield batch.with_columns(keys, chains) if self.new_keys else batch

    def renamed(self, key: pl.Expr) -> pl.Expr:
        """A key as it is in the graph."""
        return key.replace(self.new_keys)

    @cached_property
    def new_keys(self) -> dict[str, str]:
        """For each key that an earlier member with the same base has too, the key with this one's name."""
        members = self._collection.members
        earlier = (
            other for other in members[: members.index(self)] if other.about.base_iri == self.about.base_iri
        )
        if not (taken := [other.snapshot.entries().select("key") for other in earlier]):
            return {}
        shared = self.snapshot.entries().select("key").join(pl.concat(taken), on="key", how="semi")
        return {key: f"{key}@{self.about.name}" for key in shared.collect()["key"]}

    @cached_property
    def _settled(self) -> pl.DataFrame:
        found = (
            settled_by(self.translations(other), self.snapshot, other.snapshot) for other in self.foreign
        )
        return pl.concat(found).sort("confidence", "synset").unique(["key", "side"], keep="last")
