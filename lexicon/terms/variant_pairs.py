"""The pairs of entries that may name one concept, and what speaks for and against each."""

import polars as pl

from lexicon.extraction.nominals import of_head, of_modifier
from lexicon.models.tabular import FeatureTable
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import Wordnet, synsets
from lexicon.terms.content_words import as_text
from lexicon.terms.word_likeness import ComparedWords, cosines, respelt, shared_senses, spelling_likeness

# The ways in which two entries differ. A pair that is found in several counts as the first of them.
TYPES = SPELLING, SHAPE, ACRONYM, SYNONYM = ("spelling", "shape", "acronym", "synonym")
# An entry is compared with this many of the commonest that are like it in one way.
_RIVALS = 3
_NOUNS = pl.col("nouns")


def candidate_pairs(words: pl.DataFrame, wordnet: Wordnet) -> pl.DataFrame:
    """Each pair's `type`, and the rows of `words` of its `first` and its `second` entry.

    `words` are the `content_words` of the entries' first senses, the preferred ones first.
    """
    lang, rows = wordnet.lang, words.with_row_index("row")
    spelt = rows.with_columns(_NOUNS.list.eval(_in_one_spelling(pl.element(), lang)))
    bag = _bag(_NOUNS.list.first(), _NOUNS.list.slice(1))
    likenesses = [
        (SPELLING, rows, _in_one_spelling(pl.col("phrase"), lang)),
        (SHAPE, spelt, bag),
        (ACRONYM, _spelt_out(rows), bag),
        (ACRONYM, rows, pl.col("acronym")),
        (SYNONYM, rows, pl.col("term_synset")),
        (SYNONYM, _with_one_synset(rows, wordnet), bag),
    ]
    found = pl.concat(_alike(table, mark).with_columns(type=pl.lit(name)) for name, table, mark in likenesses)
    return found.unique(["first", "second"], keep="first").sort("second", "first")


def _in_one_spelling(text: pl.Expr, lang: Language) -> pl.Expr:
    """In lower case, with no accent, space or hyphen, and one of each pair of the language's spellings."""
    return respelt(text, "spellings", lang).str.replace_all(r"[^\p{L}\p{N}+#]", "")


def _bag(head: pl.Expr, others: pl.Expr) -> pl.Expr:
    """A text that entries share if they have one head, and the same other words in any order."""
    return head + ":" + as_text(others.list.sort())


def _spelt_out(rows: pl.DataFrame) -> pl.DataFrame:
    """The entries, with each acronym that the text defines replaced by the nouns that it stands for."""
    defined = rows.drop_nulls("acronym").select(word=pl.col("acronym").str.to_lowercase(), full="nouns")
    if defined.is_empty():
        return rows.clear()
    words = rows.select("row", word="nouns").explode("word")
    words = words.join(defined.unique("word", keep="first"), on="word", how="left", maintain_order="left")
    full = words.select("row", nouns=pl.coalesce("full", pl.concat_list("word"))).explode("nouns")
    return full.group_by("row").agg("nouns")


def _with_one_synset(rows: pl.DataFrame, wordnet: Wordnet) -> pl.DataFrame:
    """Copies of each entry, with its head or its modifier's head replaced by its chosen or usual synset.

    The wordnet itself must list the noun there. Our table may give a drug's name the synset of its class.
    """
    lang, size = wordnet.lang, _NOUNS.list.len().cast(pl.Int64)
    vocabulary = ComparedWords(wordnet, pl.concat([rows["n1"], rows["n2"]]))
    usual = vocabulary.senses.sort("prior", "synset").unique("word", keep="last")
    usual_synsets = vocabulary.lemmas[usual["word"]], synsets()["id"][usual["synset"]]
    sized = rows.join(rows.select(modifier_part="key", modifier_size=size), on="modifier_part", how="left")
    listed, found = wordnet.senses.select("lemma", synset=synsets()["id"][wordnet.senses["synset"]]), []
    for of_side, place in (of_head, pl.lit(0)), (of_modifier, size - pl.col("modifier_size").fill_null(1)):
        for synset in (
            of_side("synset{}", lang),
            of_side("n{}", lang).replace_strict(*usual_synsets, default=None),
        ):
            nouns = pl.concat_list(_NOUNS.list.head(place), synset, _NOUNS.list.slice(place + 1))
            senses = sized.select("row", nouns=nouns, lemma=of_side("n{}", lang), synset=synset)
            found.append(senses.join(listed, on=listed.columns, how="semi").select("row", "nouns"))
    return pl.concat(found).unique()


def _alike(rows: pl.DataFrame, mark: pl.Expr) -> pl.DataFrame:
    """The pairs of rows that have the same `mark`. The `first` is one of the earliest that have it."""
    marked = rows.select(second="row", mark=mark).drop_nulls().filter(pl.col("mark").is_duplicated())
    rivals = marked.sort("second").group_by("mark").head(_RIVALS).rename({"second": "first"})
    return marked.join(rivals, on="mark").filter(pl.col("first") < pl.col("second")).select("first", "second")


def pair_evidence(pairs: pl.DataFrame, words: pl.DataFrame, wordnet: Wordnet) -> FeatureTable:
    """What the judge reads of each of the `candidate_pairs`."""
    described = _described(words, wordnet.lang)
    one, two = (described[pairs[side]] for side in ("first", "second"))
    both = one.hstack(two.select(pl.all().name.suffix("2"))).with_columns(pairs["type"])
    table, heads = _compared(both), both["nouns"].list.first()

    def only(name: str, other: str) -> pl.Expr:
        return pl.col(name).list.set_difference(other).list.sort().list.first()

    differing = both.select(
        noun=only("nouns", "nouns2"),
        noun2=only("nouns2", "nouns"),
        lemma=only("lemmas", "lemmas2"),
        lemma2=only("lemmas2", "lemmas"),
    )
    vocabulary = ComparedWords(wordnet, pl.concat([*differing, heads]))
    nouns = [vocabulary.rows(differing[name]) for name in ("noun", "noun2")]
    lemmas = [vocabulary.rows(differing[name]) for name in ("lemma", "lemma2")]
    adjective = differing.select(pl.max_horizontal("lemma", "lemma2")).to_series()
    table = table.with_columns(
        shared=shared_senses(vocabulary, vocabulary, *nouns),
        cosine=cosines(vocabulary, vocabulary, *lemmas),
        spelling=spelling_likeness(vocabulary, vocabulary, *lemmas),
        adjective=pl.when(table["same.nouns"]).then(adjective),
        swapped=differing.select(pl.concat_list("noun", "noun2").list.sort().list.join(" ")).to_series(),
    )
    return FeatureTable(table, vocabulary.rows(heads)[:, None], vocabulary.vectors[:-1])


def _described(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """What is compared of each entry."""
    has_adjective = pl.col("adjective").is_not_null() & pl.col("prep").is_null()
    return words.select(
        *("nouns", "lemmas", "relation", "order", "phrase_type", "confidence", "termhood", "determiner"),
        "frequency",
        "term_synset",
        link=pl.coalesce("prep", pl.when(has_adjective).then(pl.lit("A")), pl.lit("N")),
        number=of_modifier("number{}", lang),
        pattern=pl.col("pattern").str.replace_all(r"Pdet|P\+D", "P"),
        adjectives=pl.col("pattern").str.count_matches(r"\bA\b"),
        sure=pl.min_horizontal(pl.col("synset_confidence1", "synset_confidence2")),
    )


def _compared(both: pl.DataFrame) -> pl.DataFrame:
    """The features of two `_described` entries side by side, where the second's columns end in 2."""

    def pair(name: str) -> pl.Expr:
        return pl.concat_list(pl.col(name, f"{name}2").fill_null("")).list.sort().list.join(" ")

    same = ("relation", "order", "phrase_type", "link", "pattern", "nouns", "lemmas", "adjectives")
    least = ("confidence", "termhood", "sure")
    return both.select(
        "type",
        *(pair(name).alias(name) for name in ("link", "relation", "phrase_type", "determiner", "number")),
        *(pl.col(name).eq_missing(pl.col(f"{name}2")).alias(f"same.{name}") for name in same),
        *(pl.min_horizontal(name, f"{name}2").alias(f"least.{name}") for name in least),
        most_termhood=pl.max_horizontal("termhood", "termhood2"),
        count=pl.col("frequency2").log1p(),
        most_count=pl.col("frequency").log1p(),
        size=pl.col("nouns").list.len(),
        same_whole=(pl.col("term_synset") == pl.col("term_synset2")).fill_null(False),
        is_listed=pl.any_horizontal(pl.col("term_synset", "term_synset2").is_not_null()),
        same_head=pl.col("nouns").list.first() == pl.col("nouns2").list.first(),
    )
