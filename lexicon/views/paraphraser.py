"""Ranks and words the paraphrases of nominals, with the evidence of a lexicon's corpus if there is one."""

import re
from typing import Any

import numpy as np
import polars as pl

from lexicon.bracketing.models import Bracketer
from lexicon.bracketing.parts import as_pairs, with_heads, with_splits
from lexicon.extraction.keys import entry_key
from lexicon.extraction.nominals import head_is_first
from lexicon.extraction.phrases import parse_phrases
from lexicon.paraphrases.joining import joinings, key_of
from lexicon.paraphrases.patterns import LEVELS, PREPOSITION
from lexicon.paraphrases.suggestions import KINDS, suggestions
from lexicon.paraphrases.wording import Wording
from lexicon.relations.interpreter import Interpreter
from lexicon.relations.model import MODEL
from lexicon.views.concordance import lines_at
from lexicon.views.snapshot import LexiconLike, snapshot_and_language

# What similar nominals suggest counts as this many of the corpus's joinings.
_SUGGESTED = 6


Pattern = dict[str, Any]


class Paraphraser:
    def __init__(self, lexicon: LexiconLike | None, lang: str | None) -> None:
        self._snapshot, self._lang = snapshot_and_language(lexicon, lang)
        # The listed patterns go by the language's own relations, so its own model comes first.
        build = self._snapshot.build if self._snapshot and not self._lang.has_model(MODEL) else None
        self._interpreter = build.interpreter if build else Interpreter(self._lang)

    def ranked(self, table: pl.DataFrame) -> list[tuple[dict[str, Any], list[Pattern]]]:
        """Each row as an interpreted nominal, with all its patterns, best first."""
        parsed = parse_phrases(table, self._lang).with_row_index("place")
        ranked: list[tuple[dict[str, Any], list[Pattern]]] = [
            (row, []) for row in parsed.iter_rows(named=True)
        ]
        if len(nominals := parsed.filter(pl.col("error").is_null())):
            found, wholes = self._interpreted(nominals)
            suggested = suggestions(found, self._interpreter).partition_by(
                "row", as_dict=True, include_key=False
            )
            for row, nominal in enumerate(found.with_columns(wholes).iter_rows(named=True)):
                patterns = (
                    suggested[row,].with_columns(occurrences=0).to_dicts() if (row,) in suggested else []
                )
                patterns = self._with_corpus(nominal, patterns)
                ranked[nominal["place"]] = (
                    nominal,
                    sorted(patterns, key=lambda it: (-it["score"], it["pattern"])),
                )
        return ranked

    def _interpreted(self, nominals: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The interpretations of the two heads, and each whole nominal's `form`, `split` and `head_first`."""
        bracketer, wholes = Bracketer(self._lang), nominals.with_columns(entry_key(), split=1)
        if len(long := nominals.drop_nulls("nouns")):
            wholes = wholes.update(
                with_splits(long, bracketer).select("place", "split"), on="place", maintain_order="left"
            )
        found = self._interpreter.interpret(as_pairs(with_heads(nominals, bracketer)))
        if self._snapshot and self._snapshot.manifest.inventory == self._lang.inventory:
            own = self._snapshot.revision.rows.filter(sense=1, source="corrected")
            own = own.select("key", *LEVELS[0], "head", "source", "confidence")
            found = found.with_columns(wholes["key"]).update(
                own, on="key", include_nulls=True, maintain_order="left"
            )
        return found, wholes.select("form", "split", head_first=head_is_first(self._lang))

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
