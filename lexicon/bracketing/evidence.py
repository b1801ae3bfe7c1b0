"""What tells the two bracketings of three nouns apart.

The nouns are named from the outermost dependent to the head: a, b, c. A chain has them in that order, or
in the other. Either a depends on b, as in [[liver cell] antibody], or on c: [liver [cell line]].
"""

from collections.abc import Mapping
from functools import cache
from itertools import combinations

import numpy as np
import polars as pl

from lexicon.bracketing.chains import pair_phrases
from lexicon.bracketing.counts import COUNTS, PAIR, listed_openings, listed_roles, listed_terms
from lexicon.extraction.labelled import labelled_nominals
from lexicon.extraction.links import noun_aspects
from lexicon.extraction.nominals import of_head, of_modifier
from lexicon.extraction.phrases import parse_phrases
from lexicon.extraction.shapes import main_pattern
from lexicon.relations.interpreter import Interpreter
from lexicon.resources.languages import Language
from lexicon.resources.ngrams import ngram_counts
from lexicon.resources.vectors import vectors
from lexicon.text.distinct import factorize

PAIRS = ("ab", "bc", "ac")
# The n-gram counts leave out what was seen less often than about this.
_RAREST_PAIR, _RAREST_WORD = 1e5, 1e4
# What stands in for the probability of a pair that the wordnet lists, and of one that nothing attests.
_LISTED, _UNSEEN = 0.01, 1e-6
# One penalty regularizes all the weights, so the features need about the same spread.
_COSINE_SCALE = 15


def gather_evidence(
    chains: pl.DataFrame,
    triples: Mapping[str, pl.Series],
    lang: Language,
    counts: pl.DataFrame | None,
    *,
    interpret: bool = True,
) -> pl.DataFrame:
    """One row for each triple, given as the rows of the chains for a, b and c.

    Without `interpret`, it has only what the adjacency and dependency models need.
    """
    order = slice(None, None, -1 if main_pattern(lang).head_first else 1)
    texts = {pair: pair_phrases(chains, *(triples[noun] for noun in pair[order])) for pair in PAIRS}
    distinct, places = factorize(pl.concat(texts.values()).to_frame())
    nominals = parse_phrases(distinct, lang, cut=True).with_columns(pl.col("n1", "n2", "form").fill_null(""))
    of_pair = _of_pairs(nominals, lang, COUNTS.to_frame() if counts is None else counts)
    if interpret:
        of_pair = of_pair.hstack(_interpreted(nominals, lang))
    rows = dict(zip(PAIRS, np.split(places, len(PAIRS)), strict=True))
    tables = {pair: of_pair[rows[pair]] for pair in PAIRS}
    if interpret:
        for noun, pair, side in (("a", "ab", of_modifier), ("b", "bc", of_modifier), ("c", "bc", of_head)):
            word = chains["word"].gather(triples[noun]).str.to_lowercase()
            found = nominals[rows[pair]].select(
                lemma=side("n{}", lang), number=side("number{}", lang), word=word
            )
            tables[noun], texts[noun] = _of_nouns(found, lang), found["lemma"]
        texts["abc"] = texts[("ab", "bc")[order][0]] + " " + chains["piece"].gather(triples["abc"[order][2]])
        tables["likeness"] = _likenesses(texts, lang)
    evidence = pl.DataFrame({f"{name}.{column.name}": column for name in tables for column in tables[name]})
    return evidence.drop("ac.link").with_columns(links=pl.concat_str("ab.link", "bc.link", separator=", "))


def _interpreted(nominals: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """Kim & Baldwin (2013): how sure a pair's interpretation is, and its relation, hint at the bracketing.

    A material or a place tends to modify all that follows it, and an object only the next noun.
    """
    probabilities = _interpreter(lang).probabilities(nominals).cast(pl.Float64)
    return probabilities.select(pl.all() * 2, confidence=2 * pl.max_horizontal(pl.all()))


@cache
def _interpreter(lang: Language) -> Interpreter:
    return Interpreter(lang)


def _likenesses(texts: Mapping[str, pl.Series], lang: Language) -> pl.DataFrame:
    """The cosines among the vectors of the nouns, of the pairs and of the whole."""
    embedded = {name: vectors(lang)(column.str.to_lowercase()) for name, column in texts.items()}
    cosines = {
        f"{one} {other}": np.einsum("ij,ij->i", embedded[one], embedded[other], dtype=np.float64)
        for one, other in combinations(embedded, 2)
    }
    return pl.DataFrame(cosines).select(((pl.all() - 0.5) * _COSINE_SCALE).round(3))


def _of_pairs(nominals: pl.DataFrame, lang: Language, counts: pl.DataFrame) -> pl.DataFrame:
    """`strength` is the log of the probability of the dependent, given the head (Nakov & Hearst, 2005)."""
    spelt = _spellings(nominals, lang)
    seen = {column.name: ngram_counts(column, lang) for column in spelt}
    together = np.maximum.reduce([seen["written"], seen["cited"] + seen["plural"], seen["uninflected"]])
    terms = pl.concat([listed_terms(lang), listed_openings(lang)]).implode()
    forms = pl.col("written", "cited", "uninflected").str.replace_all("-", " ")
    listed = spelt.select(pl.any_horizontal(forms.is_in(terms))).to_series()
    pairs = _counted(nominals, lang, counts).with_columns(listed=listed)
    alone = pl.col("alone")
    probability = pl.lit(together / (seen["head"] + _RAREST_PAIR)) + alone / (of_head("of_n{}", lang) + 20)
    expected = (seen["n1"] + _RAREST_WORD) * (seen["n2"] + _RAREST_WORD) / 1e12
    return pairs.select(
        "listed",
        pl.col("labelled").fill_null(False),
        strength=(probability + _LISTED * pl.col("listed") + _UNSEEN).log(),
        seen=pl.Series(together > 0),
        count=np.log1p(together / _RAREST_PAIR),
        pull=np.log1p(together / expected) / 2,
        closed=np.log1p(seen["closed"] / _RAREST_WORD),
        closed_pull=np.log1p(100 * seen["closed"] / expected) / 4,
        alone=alone.log1p(),
        dice=(200 * alone / (pl.col("of_n1") + pl.col("of_n2") + 10)).log1p(),
        within=pl.col("within").clip(1).log(),
        link=nominals.select(pl.concat_str("prep", "determiner", separator=" ")).to_series(),
    )


def _spellings(nominals: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The texts to look up in the n-gram counts: each pair's nouns, and the ways to write the pair."""
    n1, n2, form = pl.col("n1"), pl.col("n2"), pl.col("form").str.to_lowercase()
    suffix = lang.rules("morphology.toml")["plural_suffix"] or None
    opening, closing = form.str.replace(r"[^ ']+$", ""), form.str.replace(r"^\S+", "")
    return nominals.select(
        "n1",
        "n2",
        written=form,
        cited=opening + n2,
        uninflected=n1 + closing,
        plural=opening + n2 + pl.lit(suffix, pl.String),
        closed=n1 + n2,
        head=of_head("n{}", lang),
    ).fill_null("")


def _counted(nominals: pl.DataFrame, lang: Language, counts: pl.DataFrame) -> pl.DataFrame:
    """Each pair's `COUNTS`, the totals `of_n1` and `of_n2`, and whether our table has it `labelled`."""
    known = labelled_nominals(lang).select(PAIR).unique().with_columns(labelled=True)
    pairs = nominals.select(*PAIR, "pattern")
    for table in (known, counts):
        pairs = pairs.join(table, on=PAIR, how="left", nulls_equal=True, maintain_order="left")
    for slot in ("n1", "n2"):
        totals = counts.group_by(slot).agg(pl.sum("alone").alias(f"of_{slot}"))
        pairs = pairs.join(totals, on=slot, how="left", maintain_order="left")
    return pairs.fill_null(0)


def _of_nouns(nouns: pl.DataFrame, lang: Language) -> pl.DataFrame:
    nouns = nouns.fill_null("")
    roles = nouns.select("lemma").join(listed_roles(lang), on="lemma", how="left", maintain_order="left")
    return nouns.select(
        "lemma",
        *noun_aspects(nouns, lang).select("classes", "supersense"),
        *roles.select(pl.col("first", "last").fill_null(0).log1p()),
        ending=pl.col("lemma").str.tail(3),
        plural=pl.col("number") == "Plur",
        hyphen=pl.col("word").str.contains("-"),
        count=np.log1p(ngram_counts(nouns["lemma"], lang) / _RAREST_WORD) / 4,
    )
