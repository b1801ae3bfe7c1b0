"""What tells a term of a corpus's field from its other nominals: keyness, nesting, spread, shape and meaning.

No word of any field is listed. The field's own words are found in the corpus, as those that it uses far more
than the language does, and the other words are measured by how near they come to these.
"""

import numpy as np
import polars as pl

from lexicon.extraction.adjectives import adjective_uses
from lexicon.extraction.keys import PARTS
from lexicon.extraction.nominals import of_head, of_modifier
from lexicon.extraction.shapes import main_pattern
from lexicon.extraction.word_classes import never_nouns
from lexicon.models.arithmetic import Matrix, product, unit
from lexicon.models.tabular import FeatureTable
from lexicon.resources.languages import Language
from lexicon.resources.vectors import vectors
from lexicon.resources.word_frequencies import zipf_frequencies
from lexicon.resources.wordnet import synsets, wordnet
from lexicon.text.distinct import factorize

# The field is described by this many of its keywords, and a word is compared with the nearest few of them.
_KEYWORDS, _NEAREST, _WORDS_AT_ONCE = 60, 4, 20_000
_OF_A_WORD = (
    "zipf",
    "rate",
    "keyness",
    "weight",
    "centrality",
    "nearness",
    "entries",
    "bound",
    "bursts",
    "content",
)
# The features that are words: those at the head's end of an entry, and at its other end.
WORDS = ("head.word", "other.word")
_COUNTS = ("count", "documents", "passages", "forms", "wholes", "before", "after")


def entry_words(entries: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """Each `word` of each entry's `form`, in order and less the function words, with the entry's `row`."""
    words = entries.select(word=pl.col("form").str.to_lowercase().str.extract_all(r"[^ ']+'?"))
    words = words.with_row_index("row").explode("word", empty_as_null=False)
    is_open = ~pl.col("word").is_in(never_nouns(lang))
    return words.filter(is_open | ~is_open.any().over("row"))


def gather_evidence(entries: pl.DataFrame, counts: pl.DataFrame, lang: Language) -> FeatureTable:
    """The features of each row of `entry_usage`. `counts` are the corpus's `word_counts`."""
    size, members = int(counts["count"].sum()), entry_words(entries, lang)
    members = members.with_columns(uses=entries["count"].gather(members["row"]))
    words = _described_words(members, counts, lang)
    members = members.join(words, on="word", how="left", maintain_order="left")
    table = entries.with_columns(_of_words(members, size, lang)).with_columns(_of_relatives(entries, lang))
    count, terms = pl.col("count"), wordnet(lang).senses["lemma"].implode()
    table = table.select(
        pl.exclude("key", "form", "n1", "n2", "adjective", "repeats", "rarest", "chance", *PARTS, *_COUNTS),
        *(pl.col(name).log1p() for name in _COUNTS),
        corpus=np.log10(size),
        is_once=count == 1,
        rate=(count / size).log10(),
        repeated=(pl.col("repeats") / count).log(),
        spread=pl.col("documents") / count,
        share=(count / pl.col("rarest")).clip(upper_bound=1).log(),
        association=((count / size).log() - pl.col("chance")) / (pl.col("size") - 1).clip(1),
        in_wordnet=pl.col("form").str.to_lowercase().is_in(terms)
        | pl.col("key").str.replace_all("-", " ").is_in(terms),
        shape=pl.col("pattern").str.replace_all(r"Pdet|P\+D", "Pd").str.replace_all(r"\bof\b", "P"),
    )
    table = table.with_columns(pl.col(pl.Float32, pl.Float64).round(4))
    distinct, places = factorize(pl.concat(table.select(WORDS).get_columns()).to_frame("word"))
    return FeatureTable(table, places.reshape(len(WORDS), -1).T, vectors(lang)(distinct["word"]))


def _of_words(members: pl.DataFrame, size: int, lang: Language) -> pl.DataFrame:
    """For each entry, the measures of its words: at each end, and the least, the most and the mean."""
    head, other = (pl.Expr.first, pl.Expr.last)[:: 1 if main_pattern(lang).head_first else -1]
    measures, word = pl.col(_OF_A_WORD), pl.col("word")
    summaries = {"head": head(measures), "other": other(measures)}
    summaries |= {"least": measures.min(), "most": measures.max(), "mean": measures.mean()}
    found = members.group_by("row", maintain_order=True).agg(
        *(summary.name.prefix(f"{name}.") for name, summary in summaries.items()),
        head(word).alias("head.word"),
        other(word).alias("other.word"),
        size=pl.len(),
        rarest=pl.min("count"),
        chance=(pl.col("count") / size).log().sum(),
        letters=word.str.len_chars().mean(),
    )
    return found.drop("row")


def _described_words(members: pl.DataFrame, counts: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """Each word of the entries, with its `count` and the columns of `_OF_A_WORD`."""
    size, count = counts["count"].sum(), pl.col("count")
    used = members.group_by("word").agg(entries=pl.len().log(), bound=pl.sum("uses")).sort("word")
    words = used.join(counts, on="word", how="left", maintain_order="left").fill_null(1)
    # The rate is on the Zipf scale too: the logarithm of the count in a billion words.
    rate = 9 + (count / size).log10()
    words = words.with_columns(zipf=zipf_frequencies(words["word"], lang.code), rate=rate)
    # A word that occurs once says little, however rare it is elsewhere.
    keyness = 9 + ((count - 0.7) / size).log10() - pl.col("zipf").clip(2)
    words = words.with_columns(
        keyness=keyness,
        weight=(keyness.clip(0) * pl.col("passages") * 1e4 / size).log1p(),
        bound=(pl.col("bound") / count).log(),
        bursts=count / pl.col("passages"),
        content=pl.col("content") / count,
    )
    embedded = vectors(lang)(words["word"])
    strength = pl.col("passages").sqrt() * pl.col("keyness").clip(0, 3) ** 2 * pl.col("content")
    strengths = words.select(strength).to_series().to_numpy() * embedded.any(axis=1)
    centrality, nearness = _likeness_to_keywords(embedded, strengths)
    return words.with_columns(centrality=centrality, nearness=nearness)


def _likeness_to_keywords(embedded: Matrix, strength: Matrix) -> tuple[Matrix, Matrix]:
    """How near each word is to the keywords' centre, and to its nearest ones, as z-scores."""
    centred = unit((embedded - embedded.mean(axis=0, dtype=np.float64)).astype(np.float32))
    keywords = np.argsort(-strength, kind="stable")[:_KEYWORDS]
    shares = (strength[keywords] / max(strength[keywords].sum(), 1e-9)).astype(np.float32)
    found = []
    for start in range(0, len(centred), _WORDS_AT_ONCE):
        cosines = product(centred[start : start + _WORDS_AT_ONCE], centred[keywords].T).clip(max=0.7)
        found.append([(cosines * shares).sum(axis=1), np.sort(cosines, axis=1)[:, -_NEAREST:].mean(axis=1)])
    known = embedded.any(axis=1)
    centrality, nearness = (
        np.where(known, (each - each.mean()) / (each.std() + 1e-6), 0) for each in np.hstack(found)
    )
    return centrality, nearness


def _of_relatives(entries: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """What is known of each entry's head, modifier and parts, and how many entries share them."""
    sides = entries.select("count", "prep", head=of_head("n{}", lang), modifier=of_modifier("n{}", lang))
    senses = wordnet(lang).senses.sort("count", descending=True, maintain_order=True)
    senses = senses.unique("lemma", keep="first")
    classes = senses["lemma"], synsets()["supersense"].gather(senses["synset"]).cast(pl.String)
    parts = [
        entries[name].replace_strict(entries["key"], entries["count"], default=None, return_dtype=pl.Int64)
        for name in PARTS
    ]
    both, count = ("head", "modifier"), pl.col("count")
    return sides.select(
        adjective_uses(entries["adjective"], lang),
        *(pl.col(side).replace_strict(*classes, default="").alias(f"{side}.supersense") for side in both),
        *(pl.len().over(side).log().alias(f"{side}.family") for side in both),
        *((count / count.sum().over(side)).log().alias(f"{side}.share") for side in both),
        # A head and link that take many modifiers make free combinations: dose di, example of.
        openness=pl.when(pl.col("prep").is_not_null()).then(pl.len().over("head", "prep").log()).otherwise(0),
        variants=pl.len().over("head", "modifier").log(),
        commonest_part=pl.max_horizontal(*parts).fill_null(0).log1p(),
    )
