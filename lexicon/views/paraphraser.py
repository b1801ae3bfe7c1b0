"""Ranks and words the paraphrases of nominals, with the evidence of a lexicon's corpus if there is one."""

import re
from collections import Counter
from typing import Any

import numpy as np
import polars as pl

from lexicon.bracketing.models import Bracketer
from lexicon.bracketing.parts import as_pairs, tree_nodes
from lexicon.extraction.keys import IDENTITY, PARTS
from lexicon.extraction.nominals import has_no_noun, head_is_first
from lexicon.extraction.phrases import parse_phrases
from lexicon.paraphrases.idioms import are_idioms
from lexicon.paraphrases.joining import Key, joinings, key_of, listed_keys, modifies_noun
from lexicon.paraphrases.judge import judged
from lexicon.paraphrases.patterns import PREPOSITION, VERB
from lexicon.paraphrases.suggestions import suggester
from lexicon.paraphrases.wording import Wording, can_be_worded
from lexicon.relations.interpreter import INTERPRETATION, Interpreter
from lexicon.relations.model import MODEL
from lexicon.views.concordance import lines_at
from lexicon.views.readings import own_entries
from lexicon.views.snapshot import LexiconLike, snapshot_and_language

# What similar nominals suggest counts as this many of the corpus's joinings.
_SUGGESTED = 6
_SPANS_READ = 3
# What says which words make each side of a nominal.
_STRUCTURE = ("key", "form", "pattern", "number1", *IDENTITY, *PARTS)

Nominal = dict[str, Any]
Pattern = dict[str, Any]


class Paraphraser:
    """Paraphrases the nominals of a language, or of a lexicon, whose entries and corpus then count."""

    def __init__(self, lexicon: LexiconLike | None, lang: str | None) -> None:
        self._snapshot, self._lang = snapshot_and_language(lexicon, lang)
        # The listed patterns go by the language's own relations, so its own model comes first.
        build = self._snapshot.build if self._snapshot and not self._lang.has_model(MODEL) else None
        self._interpreter = build.interpreter if build else Interpreter(self._lang)

    def ranked(self, table: pl.DataFrame, *, judge: bool = True) -> list[tuple[Nominal, list[Pattern]]]:
        """Each row as an interpreted nominal, with its patterns, best first, if it can be worded.

        Without `judge`, the unsure patterns stay too.
        """
        parsed = parse_phrases(table, self._lang).with_row_index("place")
        ranked: list[tuple[Nominal, list[Pattern]]] = [(row, []) for row in parsed.iter_rows(named=True)]
        if (typed := parsed.filter(pl.col("error").is_null())).is_empty():
            return ranked
        own = own_entries(typed, self._snapshot) if self._snapshot else None
        wholes = self._bracketed(typed, own)
        found = self._interpreted(wholes, own)
        nominals = found.with_columns(
            wholes["form"], head_first=head_is_first(self._lang), has_nouns=~(has_no_noun(1) | has_no_noun(2))
        ).to_dicts()
        suggested, quoted = self._with_corpus(nominals, suggester(self._lang).suggestions(found))
        if judge:
            suggested, is_idiom = judged(found, suggested, self._lang), are_idioms(found, self._lang)
            quoted = [each for each in quoted if not is_idiom[each["row"]]]
        for nominal in nominals:
            ranked[nominal["place"]] = nominal, []
        for pattern in [*suggested.to_dicts(), *quoted]:
            nominal = nominals[pattern["row"]]
            if can_be_worded(nominal, self._lang):
                ranked[nominal["place"]][1].append(pattern | {"score": pattern["blended"]})
        return ranked

    def _bracketed(self, nominals: pl.DataFrame, own: pl.DataFrame | None) -> pl.DataFrame:
        """The nominals with their parts. One that the lexicon has gets its `own` entry's nouns and tree."""
        typed = tree_nodes(nominals, Bracketer(self._lang)).drop_nulls("place").sort("place")
        if own is None:
            return typed
        own = own.with_columns(form="phrase").select(pl.col(_STRUCTURE).cast(pl.String))
        tree = pl.concat_str("key", *PARTS, separator=" ", ignore_nulls=True)
        # Another form of an entry keeps its own words and numbers, unless the entry is bracketed otherwise.
        has_entry = own["key"].is_not_null()
        is_other = has_entry & (own.select(tree).to_series() != typed.select(tree).to_series())
        return typed.with_columns(
            column.zip_with(has_entry if column.name in ("n1", "n2") else is_other, typed[column.name])
            for column in own
        )

    def _interpreted(self, nominals: pl.DataFrame, own: pl.DataFrame | None) -> pl.DataFrame:
        """The interpretation of the two heads of each, or that of its `own` entry."""
        found = self._interpreter.interpret(as_pairs(nominals))
        if own is None or not self._snapshot or self._snapshot.manifest.inventory != self._lang.inventory:
            return found
        has_entry = own["key"].is_not_null()
        return found.with_columns(own[name].zip_with(has_entry, found[name]) for name in INTERPRETATION)

    def _with_corpus(
        self, nominals: list[Nominal], suggested: pl.DataFrame
    ) -> tuple[pl.DataFrame, list[Pattern]]:
        """The suggestions with the corpus's `occurrences` and the `blended` score, and its other verbs."""
        if not self._snapshot or not self._snapshot.manifest.words:
            return suggested.with_columns(occurrences=0, blended="score"), []
        patterns, quoted = suggested.sort("score", descending=True, maintain_order=True).to_dicts(), []
        joined = [self._joinings(nominal) for nominal in nominals]
        totals = Counter[tuple[int, str]]()
        for row, found in enumerate(joined):
            for (kind, _), spans in found.items():
                totals[row, kind] += len(spans)
        for each in patterns:
            key = key_of(each["kind"], each["pattern"], self._lang)
            each["occurrences"] = len(joined[each["row"]].pop(key, ()))
        for row, found in enumerate(joined):
            others = (self._quotation(nominals[row], key, spans) for key, spans in sorted(found.items()))
            quoted += [each | {"row": row, "score": 0} for each in others if each]
        for each in (*patterns, *quoted):
            votes = _SUGGESTED * each["score"] + each["occurrences"]
            each["blended"] = votes / (_SUGGESTED + totals[each["row"], each["kind"]])
        counted = pl.DataFrame(patterns, {**suggested.schema, "occurrences": pl.Int64, "blended": pl.Float64})
        return counted, sorted(quoted, key=lambda each: -each["blended"])

    def _joinings(self, nominal: Nominal) -> dict[Key, list[tuple[int, int]]]:
        assert self._snapshot
        head, modifier = (nominal["n1"], nominal["n2"])[:: 1 if nominal["head_first"] else -1]
        if not can_be_worded(nominal, self._lang):
            return {}
        joined = joinings(self._snapshot.index, head, modifier, self._lang)
        joined.pop((PREPOSITION, nominal["prep"]), None)
        return joined

    def _quotation(self, nominal: Nominal, key: Key, spans: list[tuple[int, int]]) -> Pattern | None:
        """A verb that only the corpus has, in the shortest place where it makes a noun phrase.

        Nothing shows that it suits a corrected relation, or a part of a long nominal. One that is listed
        for other readings does not suit this one.
        """
        assert self._snapshot
        is_free = nominal["source"] != "corrected" and not any(nominal[part] for part in PARTS)
        if key[0] != VERB or not is_free or key in listed_keys(self._lang):
            return None
        for span in sorted(spans, key=np.ptp)[:_SPANS_READ]:
            lines = lines_at(self._snapshot, np.array(span))
            head, modifier = lines["phrase"]
            rest = re.match(rf".*?\b{re.escape(modifier)}\b", lines["right"][0])
            if rest and modifies_noun(rest[0], key, self._lang):
                said = {"kind": VERB, "pattern": key[1], "occurrences": len(spans)}
                return said | {"paraphrase": f"{head} {rest[0]}"}
        return None

    def worded(self, nominal: Nominal, patterns: list[Pattern]) -> list[Pattern]:
        """The patterns, each with its `paraphrase`. One that only the corpus has is quoted from it."""
        wording = Wording(nominal, self._lang)
        return [
            each
            if "paraphrase" in each
            else each | {"paraphrase": wording(each["kind"], each["pattern"], each["form"])}
            for each in patterns
        ]
