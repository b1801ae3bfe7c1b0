"""Judges whether two nouns side by side belong to one compound. In this module such a pair is a link.

Rules strike out names, numbers and units. A logistic model from `training/links.py` judges the rest, if the
language has one.
"""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
import polars as pl

from lexicon.extraction.exclusions import KEPT, NOT_NOUN, PROPER, UNATTACHED
from lexicon.extraction.patterns import unaccented
from lexicon.extraction.word_classes import RULES, has_noun_reading, never_nouns
from lexicon.extraction.words import Mask, Rows, Words
from lexicon.models.linear import log_odds
from lexicon.resources.languages import Language
from lexicon.resources.morphit import full_forms
from lexicon.resources.ngrams import ngram_counts
from lexicon.resources.wordnet import synsets, wordnet
from lexicon.text.distinct import expand
from lexicon.text.passages import Passage
from lexicon.text.word_features import CAPITAL, HEADLINE, SMALL, word_types

MODEL = "links"
# What the model reads: aspects of n1, n2 and the words `before` and `after`, alone and combined.
# `OF_CLASS` bears on whether the two are nouns, and `OF_ATTACHMENT` on whether they go together.
OF_CLASS = (
    *("n1.classes n1.ending", "n2.classes n2.ending", "n1.classes", "n2.classes", "n2.word", "n2.fame"),
    *("n1.fame", "n1.number n2.number n2.classes", "after.word n2.number", "after.pos n2.classes n2.number"),
    *("before.pos n1.ending n1.classes", "pair.count", "pair.listed"),
)
OF_ATTACHMENT = (
    *("n1.word", "before.word", "before.pos", "before.pos n1.word", "before.word n1.word", "n1.number"),
    *("before.pos opening.count pair.count", "before.pos opening.listed", "before.pos opening.pull"),
    *("after.pos closing.pull", "before.pos n1.supersense", "n2.supersense n1.number", "after.word"),
)
# The least log-odds of a link that stands alone, and of one in a longer run, where N1 may end a compound.
_ALONE, _IN_RUN = 0.4, -0.8


def find_links(words: Words, passages: Sequence[Passage]) -> Rows:
    """The row of the first noun of each link. A wide gap within a line separates the columns of a table."""
    noun, table = words.tagged("NOUN PROPN"), words.table
    sentence, start, end = (table[name].to_numpy() for name in ("sentence", "start", "end"))
    first = np.flatnonzero(noun[:-1] & noun[1:] & (sentence[:-1] == sentence[1:]))
    parted = start[first + 1] == end[first]
    for place in np.flatnonzero(start[first + 1] - end[first] > 2):
        row = int(first[place])
        gap = passages[table["passage"][row]].text[end[row] : start[row + 1]]
        parted[place] = "\n" not in gap
    return first[~parted]


def judge_links(first: Rows, words: Words, given: Mask, head_first: bool, lang: Language) -> Rows:
    """Each link's place in `VERDICTS`. Where tags are `given` they are obeyed, as any tree is."""
    ends = np.stack([first, first + 1])
    name, unit = _names_and_units(words, ends, lang)
    found = np.where(unit.any(axis=0), NOT_NOUN, KEPT)
    found[np.where(given, words.tagged("PROPN")[ends].any(axis=0), name.any(axis=0))] = PROPER
    found[(found == KEPT) & _measured(first, words, lang)] = UNATTACHED

    undecided = np.flatnonzero(found == KEPT)
    rest = first[undecided]
    if lang.has_model(MODEL):
        found[undecided] = _predicted(rest, words, given[undecided], lang)

    # A noun depends on one that lies towards the head's end of its run.
    head = words.table["head"].fill_null(-2).to_numpy()[rest + head_first]
    token, run = words.table["token"].to_numpy(), (np.diff(rest, prepend=-2) > 1).cumsum()
    opening, closing = rest[np.searchsorted(run, run)], rest[np.searchsorted(run, run, "right") - 1] + 1
    low, high = (opening, rest) if head_first else (rest + 1, closing)
    inside = (head >= token[low]) & (head <= token[high])
    found[undecided] = np.where(head < -1, found[undecided], np.where(inside, KEPT, UNATTACHED))
    return found


def _predicted(rest: Rows, words: Words, given: Mask, lang: Language) -> Rows:
    """The model's verdict on each link that no rule struck out."""
    evidence, model = link_evidence(rest, words, lang), lang.weights(MODEL)
    of_class, of_attachment = (log_odds(evidence.select(names), model) for names in (OF_CLASS, OF_ATTACHMENT))
    of_class[given] = of_class[given].clip(0)
    in_run = np.isin(rest - 1, rest)
    odds = model.settings["intercept"] + of_class + of_attachment
    # N1 ends a wordnet term, and starts none: the soft drink industry is not a drink industry.
    ends_term = pl.col("before.pos opening.listed").is_in(["ADJ true", "VERB true"])
    is_bound = ends_term & (pl.col("pair.listed") == "false")
    bound = evidence.select(is_bound.fill_null(False)).to_series().to_numpy()
    fault = np.where(~bound & (of_class < of_attachment), NOT_NOUN, UNATTACHED)
    return np.where(~bound & (odds >= np.where(in_run, _IN_RUN, _ALONE)), KEPT, fault)


def _names_and_units(words: Words, ends: Rows, lang: Language) -> tuple[Mask, Mask]:
    """Which of these words are part of a name, and which are numbers, units or abbreviations."""
    rules, word = lang.rules(RULES)["runs"], pl.col("word")
    types, places = word_types(words.table, lang)
    case = types["case"].to_numpy()[places]
    known = words.each_of(ends, lambda form: _is_noun(form, lang))
    # Capitals mark no name in a headline, so there a name is what no dictionary has, or what "Inc" follows.
    marked = np.append(words.each(word.is_in(rules["after_names"].split())), False)
    headline_name = (case[ends] == HEADLINE) & (~known | marked[ends] | marked[ends[1] + 1])
    name = words.tagged("PROPN")[ends] | (case[ends] == CAPITAL) | headline_name
    listed_out = word.is_in([*rules["units"].split(), *rules["no_parts"].split(), *never_nouns(lang)])
    listed_out |= word.str.extract("^([^-]+)-").is_in(rules["numerals"].split()).fill_null(False)
    unit = words.each(listed_out | ~word.str.contains(r"^\p{L}[\p{L}&-]*\p{L}$"))[ends]
    unit[0] |= words.each(word.is_in(rules["never_first"].split()))[ends[0]]
    # In "a tree bearing fruit" a tagger may take the verb for a noun that no dictionary has.
    unit |= ~known & words.each_of(ends, lambda form: "VERB" in full_forms(lang).readings(form))
    is_abbreviated = words.each(word.str.contains(rules["abbreviation"]))[ends] & (case[ends] == SMALL)
    return name, unit | (~known & is_abbreviated)


def _measured(first: Rows, words: Words, lang: Language) -> Mask:
    """Which links open with a measure that belongs with the number before it: a six month period."""
    measures = lang.rules(RULES)["runs"]["measures"].split()
    counted = (first > 0) & words.tagged("NUM")[first - 1]
    return counted & words.table["lemma"].gather(first).is_in(measures).to_numpy()


def _is_noun(word: str, lang: Language) -> bool:
    return has_noun_reading(full_forms(lang).readings(word.rpartition("-")[2]))


def link_evidence(first: Rows, words: Words, lang: Language) -> pl.DataFrame:
    """A column for each feature of the model. A noun beside the link is null: it has its own link."""
    sentence = np.append(words.table["sentence"].to_numpy(), -1)
    noun = np.append(words.tagged("NOUN PROPN"), False)
    table = words.table.select("word", "lemma", "pos", "number")
    columns: dict[str, pl.Series] = {}
    for role, rows in {"before": first - 1, "n1": first, "n2": first + 1, "after": first + 2}.items():
        # The dictionary and the counts have cafe, and no café.
        found = table[rows.clip(0, len(table) - 1)].with_columns(unaccented(pl.col("word", "lemma")))
        if role in ("n1", "n2"):
            found = found.hstack(noun_aspects(found, lang))
        else:
            outside, silent = pl.Series(sentence[rows] != sentence[first]), pl.Series(noun[rows])
            found = found.select(pl.when(outside).then(pl.lit(".")).when(~silent).then(pl.all()).name.keep())
        columns |= {f"{role}.{column.name}": column for column in found}

    count, terms = partial(ngram_counts, lang=lang), two_word_terms(lang)
    pairs = {"opening": ("before", "n1"), "pair": ("n1", "n2"), "closing": ("n2", "after")}
    for name, (one, other) in pairs.items():
        left, right = columns[f"{one}.word"], columns[f"{other}.word"]
        together, cited = count(left + " " + right), left + " " + columns[f"{other}.lemma"]
        listed = (left + " " + right).is_in(terms) | cited.is_in(terms)
        association = np.log10((together + 1) * 1e12 / (count(left) + 1e4) / (count(right) + 1e4))
        columns[f"{name}.count"] = pl.Series(np.log10(together + 1).astype(np.int8))
        columns[f"{name}.pull"] = pl.Series(np.where(together > 0, 2 * association, -9).astype(np.int8))
        columns[f"{name}.listed"] = listed
    features = (
        pl.concat_str(name.split(), separator=" ").alias(name) for name in (*OF_CLASS, *OF_ATTACHMENT)
    )
    return pl.DataFrame(columns).select(features)


def noun_aspects(nouns: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """What is listed of each `word` and its `lemma`: `classes`, `supersense`, `fame` and `ending`."""
    readings = full_forms(lang).readings

    def classes(word: str) -> list[tuple[str]]:
        return [("+".join(sorted(filter(str.isupper, readings(word)))),)]

    usual = nouns.select("lemma").join(_usual_senses(lang), on="lemma", how="left", maintain_order="left")
    return expand(nouns.select("word"), ["word"], classes, {"classes": pl.String}).with_columns(
        usual["supersense"].fill_null(""),
        usual["fame"].fill_null(-1),
        ending=nouns["word"].str.extract(lang.rules(RULES)["telling_endings"]).fill_null(""),
    )


@cache
def two_word_terms(lang: Language) -> pl.Series:
    """The wordnet's nouns of two words, as one list."""
    lemmas = wordnet(lang).senses["lemma"]
    return lemmas.filter(lemmas.str.contains(r"^\S+ \S+$")).implode()


@cache
def _usual_senses(lang: Language) -> pl.DataFrame:
    """Each noun's commonest `supersense`, and its `fame`: its count in SemCor, in powers of 4."""
    senses = wordnet(lang).senses.filter(~pl.col("lemma").str.contains(" "))
    senses = senses.with_columns(supersense=synsets()["supersense"].gather(senses["synset"]))
    ranked = senses.sort("count", descending=True, maintain_order=True).group_by("lemma")
    return ranked.agg(pl.first("supersense"), fame=(pl.sum("count") + 1).log(4).ceil().cast(pl.Int8))
