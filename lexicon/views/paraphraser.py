"""Ranks and words the paraphrases of nominals, with the evidence of a lexicon's corpus if there is one."""

import re
from typing import Any

import numpy as np
import polars as pl

from lexicon.bracketing.models import Bracketer
from lexicon.bracketing.parts import as_pairs, tree_nodes
from lexicon.extraction.keys import IDENTITY, PARTS
from lexicon.extraction.nominals import has_no_noun, head_is_first
from lexicon.extraction.phrases import parse_phrases
from lexicon.paraphrases.joining import joinings, key_of
from lexicon.paraphrases.patterns import LEVELS, PREPOSITION
from lexicon.paraphrases.suggestions import KINDS, suggestions
from lexicon.paraphrases.wording import Wording, can_be_worded
from lexicon.relations.interpreter import Interpreter
from lexicon.relations.model import MODEL
from lexicon.views.concordance import lines_at
from lexicon.views.snapshot import LexiconLike, snapshot_and_language

# What similar nominals suggest counts as this many of the corpus's joinings.
_SUGGESTED = 6
# What says which words make each side of a nominal.
_STRUCTURE = ("key", "form", "pattern", "number1", *IDENTITY, *PARTS)


Pattern = dict[str, Any]


class Paraphraser:
    def __init__(self, lexicon: LexiconLike | None, lang: str | None) -> None:
        self._snapshot, self._lang = snapshot_and_language(lexicon, lang)
        # The listed patterns go by the language's own relations, so its own model comes first.
        build = self._snapshot.build if self._snapshot and not self._lang.has_model(MODEL) else None
        self._interpreter = build.interpreter if build else Interpreter(self._lang)

    def ranked(self, table: pl.DataFrame) -> list[tuple[dict[str, Any], list[Pattern]]]:
        """Each row as an interpreted nominal, with its patterns, best first, if it can be worded."""
        parsed = parse_phrases(table, self._lang).with_row_index("place")
        ranked: list[tuple[dict[str, Any], list[Pattern]]] = [
            (row, []) for row in parsed.iter_rows(named=True)
        ]
        if len(nominals := parsed.filter(pl.col("error").is_null())):
            wholes = self._bracketed(nominals)
            found = self._interpreted(wholes)
            suggested = suggestions(found, self._interpreter).partition_by(
                "row", as_dict=True, include_key=False
            )
            found = found.with_columns(
                wholes["form"],
                head_first=head_is_first(self._lang),
                has_nouns=~(has_no_noun(1) | has_no_noun(2)),
            )
            for row, nominal in enumerate(found.iter_rows(named=True)):
                patterns = (
                    suggested[row,].with_columns(occurrences=0).to_dicts() if (row,) in suggested else []
                )
                patterns = self._with_corpus(nominal, patterns) if can_be_worded(nominal, self._lang) else []
                ranked[nominal["place"]] = (
                    nominal,
                    sorted(patterns, key=lambda it: (-it["score"], it["pattern"])),
                )
        return ranked

    def _bracketed(self, nominals: pl.DataFrame) -> pl.DataFrame:
        """The nominals with their parts. One that the lexicon has gets its entry's nouns and tree."""
        typed = tree_nodes(nominals, Bracketer(self._lang)).drop_nulls("place").sort("place")
        if not self._snapshot:
            return typed
        spelling = pl.col("form").str.to_lowercase()
        typed = typed.with_columns(spelling=spelling)
        is_asked = pl.any_horizontal(
            pl.col(name).is_in(typed[name].implode()) for name in ("key", "spelling")
        )
        stored = self._snapshot.entries().filter(sense=1).with_columns(form="phrase")
        stored = stored.with_columns(spelling=spelling).filter(is_asked).sort("frequency", "key")
        entries = stored.select(pl.col(*_STRUCTURE, "spelling").cast(pl.String)).collect()
        # Another form of an entry keeps its own words and numbers, unless the entry is bracketed otherwise.
        tree = pl.concat_str("key", *PARTS, separator=" ", ignore_nulls=True)
        alike = tree.is_in(typed.select(tree).to_series().implode())
        for on, rows in (
            ("key", entries.filter(alike).select("key", "n1", "n2")),
            ("key", entries.filter(~alike)),
            ("spelling", entries.unique("spelling", keep="last").drop("form")),
        ):
            typed = typed.update(rows, on=on, include_nulls=True, maintain_order="left")
        return typed

    def _interpreted(self, nominals: pl.DataFrame) -> pl.DataFrame:
        """The interpretation of the two heads of each, or the user's own."""
        found = self._interpreter.interpret(as_pairs(nominals))
        if self._snapshot and self._snapshot.manifest.inventory == self._lang.inventory:
            own = self._snapshot.revision.rows.filter(sense=1, source="corrected")
            own = own.select("key", *LEVELS[0], "head", "source", "confidence")
            found = found.update(own, on="key", include_nulls=True, maintain_order="left")
        return found

    def _with_corpus(self, nominal: dict[str, Any], patterns: list[Pattern]) -> list[Pattern]:
        """The scores after the corpus's joinings. One that nothing suggested is a pattern of its own."""
        if not self._snapshot or not self._snapshot.manifest.words:
            return patterns
        head, modifier = (nominal["n1"], nominal["n2"])[:: 1 if nominal["head_first"] else -1]
        joined = joinings(self._snapshot.index, head, modifier, self._lang)
        joined.pop((PREPOSITION, nominal["prep"]), None)
        totals = {kind: sum(len(spans) for key, spans in joined.items() if key[0] == kind) for kind in KINDS}
        for found in sorted(patterns, key=lambda found: -found["score"]):
            found["occurrences"] = len(joined.pop(key_of(found["kind"], found["pattern"], self._lang), ()))
        patterns = patterns + [
            {
                "kind": kind,
                "pattern": words,
                "score": 0,
                "occurrences": len(spans),
                "span": min(spans, key=np.ptp),
            }
            for (kind, words), spans in joined.items()
        ]
        for found in patterns:
            found["score"] = (_SUGGESTED * found["score"] + found["occurrences"]) / (
                _SUGGESTED + totals[found["kind"]]
            )
        return patterns

    def worded(self, nominal: dict[str, Any], patterns: list[Pattern]) -> list[Pattern]:
        """The patterns with their `paraphrase`. One that only the corpus has is quoted from it."""
        wording = Wording(nominal, self._lang)
        return [
            found
            | {
                "paraphrase": self._quoted(found["span"])
                if "span" in found
                else wording(found["kind"], found["pattern"])
            }
            for found in patterns
        ]

    def _quoted(self, span: tuple[int, int]) -> str:
        assert self._snapshot
        lines = lines_at(self._snapshot, np.array(span))
        head, modifier = lines["phrase"]
        rest = re.match(rf".*?\b{re.escape(modifier)}\b", lines["right"][0])
        return f"{head} {rest[0] if rest else '… ' + modifier}"
