import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.resources.sorted_keys import places_in

WORDS = st.text("aèZ '", max_size=2)


@settings(derandomize=True, deadline=None)
@given(st.sets(WORDS), st.lists(st.none() | WORDS))
def test_each_word_gets_its_place_or_minus_one(known, wanted):
    keys = sorted(known)
    found = places_in(pl.Series(keys, dtype=pl.String), pl.Series(wanted, dtype=pl.String))
    assert found.tolist() == [keys.index(word) if word in known else -1 for word in wanted]
