"""The tables of one build, and the one way in which occurrences become its entries."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from lexicon.bracketing.counts import COUNTS, PAIR
from lexicon.bracketing.parts import as_pairs
from lexicon.building.fields import with_fields
from lexicon.building.reuse import method_digest
from lexicon.building.shards import ORIGIN
from lexicon.extraction.entries import Marginals, make_entries, voters, with_association, with_one_reading
from lexicon.extraction.keys import PARTS, initial
from lexicon.extraction.nominals import NOMINAL
from lexicon.frames.labelling import with_frames
from lexicon.relations.interpreter import Interpreter, kept_interpreter
from lexicon.resources.languages import language
from lexicon.resources.wordnet import Wordnet, wordnet
from lexicon.seals import damaged_files
from lexicon.senses.uses import FIELD
from lexicon.terms.acronyms import defined_acronyms
from lexicon.terms.kinds import with_kinds
from lexicon.terms.variants import VARIANT

OCCURRENCE = ["key", *NOMINAL, *ORIGIN, "start", "quotation", "next", *PARTS, "part_of", "wholeness"]
# The columns of each table that a build in an earlier format lacks.
_LATER_COLUMNS: dict[str, dict[str, pl.DataType]] = {
    "entries": {
        "forms": pl.String(),
        **dict.fromkeys(["termhood", "synset_confidence1", "synset_confidence2"], pl.Float64()),
        **{"is_hyponym": pl.Boolean(), "kind_of": pl.String(), "acronym": pl.String()},
        **VARIANT,
    },
    "occurrences": {"part_of": pl.String(), "wholeness": pl.Float32()},
}


@dataclass(frozen=True)
class Build:
    """The tables of one build, before any correction, with the model and wordnet that it was given."""

    folder: Path
    lang: str

    @property
    def model(self) -> Path | None:
        return next(self.folder.glob("model"), None)

    @property
    def wordnet_file(self) -> Path | None:
        return next(self.folder.glob("wordnet.*"), None)

    @property
    def wordnet(self) -> Wordnet:
        return wordnet(language(self.lang), self.wordnet_file)

    @property
    def interpreter(self) -> Interpreter:
        return kept_interpreter(self.wordnet, self.model)

    @property
    def pairs_file(self) -> Path:
        return self.folder / "pairs.parquet"

    @property
    def fields_file(self) -> Path:
        return self.folder / "fields.parquet"

    @cached_property
    def digests_file(self) -> Path:
        """The file of its `entry_digests`. Only a build that would read them alike looks for this name."""
        method = method_digest(language(self.lang), [self.model, self.wordnet_file])
        return self.folder / f"digests-{method}.parquet"

    def pairs(self) -> pl.DataFrame:
        """The corpus's counts for bracketing. Where no entry has parts, they are the entries' own."""
        if self.pairs_file.exists():
            return (
                pl.scan_parquet(self.pairs_file, glob=False, schema=COUNTS, missing_columns="insert")
                .collect()
                .fill_null(0)
            )
        counted = self.scan("entries").filter(sense=1).group_by(PAIR)
        return counted.agg(alone=pl.sum("frequency"), inside=0, within=0).collect().cast(COUNTS)

    def parts(self, table: str) -> list[Path]:
        """The files of `entries` or `occurrences`, in order."""
        return sorted((self.folder / table).iterdir())

    def scan(self, table: str) -> pl.LazyFrame:
        """All of `entries` or `occurrences`, with today's columns."""
        return with_later_columns(pl.scan_parquet(self.parts(table), glob=False), table)

    def marginals(self) -> Marginals:
        return Marginals(*(pl.read_parquet(self.folder / f"n{slot}.parquet", glob=False) for slot in (1, 2)))

    def fields(self) -> pl.DataFrame | None:
        """The corpus's `stretch_fields`, if it has text and was built with them."""
        return pl.read_parquet(self.fields_file, glob=False) if self.fields_file.exists() else None

    def entries_of(
        self,
        occurrences: pl.DataFrame,
        marginals: Marginals,
        fields: pl.DataFrame | None,
        known: pl.DataFrame | None = None,
    ) -> pl.DataFrame:
        """Interpret and merge occurrences, which must be all those of their entries.

        `known` are the entries that an earlier build made of the very same occurrences.
        """
        occurrences = new = with_one_reading(occurrences)
        found = []
        if known is not None:
            new = occurrences.join(known, on="key", how="anti", maintain_order="left")
            found.append(known.with_columns(known[name].clear(len(known)) for name in ("termhood", *VARIANT)))
        if len(new):
            found.append(self._interpreted(new, fields))
        entries = with_association(pl.concat(found), marginals)
        return with_kinds(entries, occurrences, language(self.lang)).sort(initial(), "key", "sense")

    def _interpreted(self, occurrences: pl.DataFrame, fields: pl.DataFrame | None) -> pl.DataFrame:
        asked = with_fields(as_pairs(voters(occurrences)), fields)
        votes = self.interpreter.interpret(asked, pool=True).drop(FIELD, strict=False)
        entries = with_frames(make_entries(occurrences, votes, self.wordnet), language(self.lang))
        entries = entries.join(defined_acronyms(occurrences), on="key", how="left")
        return with_later_columns(entries.lazy()).collect()

    def can_lend_to(self, later: "Build") -> bool:
        """Whether it is whole, and was made by the same code and models."""
        return (self.folder / later.digests_file.name).exists() and not damaged_files(self.folder)

    @cached_property
    def _digests(self) -> pl.DataFrame:
        return pl.read_parquet(self.digests_file, glob=False)

    def unchanged_entries(self, digests: pl.DataFrame) -> pl.DataFrame:
        """Its entries whose occurrences have these `entry_digests`."""
        same = digests.join(self._digests, on=["key", "digest"])["key"]
        # The range lets the scan pass over most of the files.
        is_near = pl.col("key").is_between(pl.lit(same.min()), pl.lit(same.max())) if len(same) else False
        return self.scan("entries").filter(is_near, pl.col("key").is_in(same.implode())).collect()


def with_later_columns(rows: pl.LazyFrame, table: str = "entries") -> pl.LazyFrame:
    """The rows with all of their table's columns of today, in their order. One that they lack is null."""
    own, columns = rows.collect_schema(), _LATER_COLUMNS[table]
    later = (
        pl.col(name) if name in own else pl.lit(None, kind).alias(name) for name, kind in columns.items()
    )
    return rows.select(pl.exclude(*columns), *later)


def written_forms() -> pl.Expr:
    """Each entry's forms in the corpus, as a list in lower case."""
    return pl.col("forms").str.to_lowercase().str.split("|")
