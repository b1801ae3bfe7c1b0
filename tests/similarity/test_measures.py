import math

import numpy as np
import polars as pl
import pytest
import wn.ic
import wn.similarity
from hypothesis import example, given, settings
from hypothesis import strategies as st
from wn_database import opened

import lexicon
from lexicon.resources.languages import language
from lexicon.resources.packages import nltk_corpus
from lexicon.resources.wordnet import SIZE, synsets, wordnet
from lexicon.similarity.hierarchy import COUNTS
from lexicon.similarity.nouns import NounSenses
from lexicon.similarity.synsets import DEPTH, Synsets
from lexicon.similarity.words import MEASURES

ROWS = st.integers(0, SIZE - 1)
# Those with two parents somewhere above them are where the measures are easy to get wrong.
TANGLED = st.sampled_from(
    synsets().filter(pl.col("ancestors").list.len() > pl.col("depth") + 1)["synset"].to_list()
)


@pytest.fixture(scope="module")
def english():
    with opened() as found:
        yield found, wn.ic.load(nltk_corpus("wordnet_ic") / COUNTS, found)


def wups(first, second):
    """Of equally low common hypernyms, wn takes whichever a set yields first."""
    for above in first.lowest_common_hypernyms(second):
        depth = 2 * (above.max_depth() + 1)
        yield depth / (depth + len(first.shortest_path(above)) + len(second.shortest_path(above)))


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(ROWS | TANGLED, st.lists(ROWS | TANGLED, min_size=1, max_size=2), st.integers(-3, 3))
@example(0, [0, 1], 0)
def test_the_measures_equal_wns(english, row, others, step):
    source, counts = english
    rows = [*others, (row + step) % SIZE, *synsets()["hypernyms"][row]]
    first, *seconds = (source.synset(f"omw-en-{synsets()['id'][place]}") for place in [row, *rows])
    ours = Synsets(rows)
    for second, value in zip(seconds, ours.wup(row), strict=True):
        allowed = [pytest.approx(found) for found in wups(first, second)]
        assert value in allowed
        assert wn.similarity.wup(first, second) in allowed
    for name, options in {"path": (), "lch": (DEPTH,), "lin": (counts,), "jcn": (counts,)}.items():
        theirs = [getattr(wn.similarity, name)(first, second, *options) for second in seconds]
        assert getattr(ours, name)(row).tolist() == pytest.approx(theirs), name


def test_the_depth_is_the_taxonomys():
    assert synsets()["depth"].max() == DEPTH


def test_two_words_are_as_alike_as_their_closest_senses(english):
    source, _ = english
    first, second = (
        [source.synset(f"omw-en-{synsets()['id'][row]}") for row in wordnet(language("it")).synsets_of(noun)]
        for noun in ("forchetta", "cucchiaio")
    )
    expected = max(wn.similarity.lch(one, other, DEPTH) for one in first for other in second)
    assert lexicon.word_similarity("forchetta", "cucchiaio", measure="lch")["similarity"][0] == pytest.approx(
        expected
    )


@pytest.mark.parametrize("measure", [name for name in MEASURES if name != "random"])
def test_marble_is_most_like_itself_and_then_like_granite(measure):
    itself, near, far = lexicon.word_similarity("marmo", ["Marmo", "granito", "allegria"], measure=measure)[
        "similarity"
    ]
    assert itself >= near > far >= 0
    assert itself == pytest.approx({"jcn": math.inf, "lch": math.log(2 * DEPTH)}.get(measure, 1), abs=1e-5)


@pytest.mark.parametrize("measure", MEASURES)
def test_similarity_is_symmetric_and_ignores_the_other_words(measure):
    words = ["cane", "statua", "partenza", "sgabuzzinaio"]
    table = np.array([lexicon.word_similarity(word, words, measure=measure)["similarity"] for word in words])
    assert table == pytest.approx(table.T, abs=1e-5)
    alone = lexicon.word_similarity("cane", "statua", measure=measure)["similarity"][0]
    assert alone == pytest.approx(table[0, 1], abs=1e-5)


@pytest.mark.parametrize(
    ("noun", "near", "far"),
    [("tatuatore", "pittore", "tavolo"), ("gnomizzazione", "trasformazione", "gnomo")],
)
@pytest.mark.parametrize("measure", ["wup", "blend"])
def test_a_noun_that_the_wordnet_lacks_is_read_as_a_similar_one(noun, near, far, measure):
    assert NounSenses.of(pl.Series([noun]), language("it")).read_as[0] != noun
    assert lexicon.word_similarity(noun, [far, near], measure=measure)["similarity"].arg_max() == 1


def test_an_unknown_measure_is_refused_with_the_choices():
    with pytest.raises(lexicon.InputError, match="choose from blend, wup"):
        lexicon.word_similarity("cane", "gatto", measure="resnik")
