"""The tokens as written words, where della is one word again, and the candidates among them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.extraction import patterns
from lexicon.extraction.shapes import sought
from lexicon.extraction.word_classes import contractions, has_noun_reading, never_nouns
from lexicon.resources.languages import Language
from lexicon.resources.morphit import full_forms
from lexicon.text.distinct import factorize
from lexicon.text.passages import Passage

UPOS = "X ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB"
_CODES = {pos: code for code, pos in enumerate(UPOS.split())}
# The tags that a tagger gives to a noun by mistake.
_MISTAKEN = "ADJ VERB X ADV"

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Words:
    """`table` has the tokens' columns, `token` for their rows, and `word` for the form in lower case.

    `types` has the distinct `form` and `word`, and `places` says which of them each word is.
    """

    table: pl.DataFrame
    types: pl.DataFrame
    places: Rows

    @cached_property
    def pos(self) -> Rows:
        """Each word's place in `UPOS`."""
        known = self.table["pos"].cast(pl.Enum(list(_CODES)), strict=False)
        return known.to_physical().fill_null(0).to_numpy().astype(np.intp)

    def tagged(self, tags: str) -> Mask:
        """Which words have one of these tags, separated by spaces."""
        return np.isin(UPOS.split(), tags.split())[self.pos]

    def each(self, fact: pl.Expr) -> NDArray:
        """A fact about `form` or `word` for each word, worked out once for each type."""
        return self.types.select(fact).to_series().to_numpy()[self.places]

    def each_of(self, rows: Rows, holds: Callable[[str], bool]) -> Mask:
        """Whether something holds of the `word` in each of these rows, asked once for each type."""
        found = np.zeros(len(self.types), dtype=np.bool_)
        found[self.places[rows]] = True
        asked = np.flatnonzero(found)
        found[asked] = list(map(holds, self.types["word"].gather(asked).to_list()))
        return found[self.places[rows]]


def has_tags(passages: Sequence[Passage]) -> Mask:
    """Which passages came with their own parts of speech."""
    return np.array([bool(passage.words and passage.words[0].pos) for passage in passages], np.bool_)


def has_lemmas(passages: Sequence[Passage]) -> Mask:
    """Which passages came with their own lemmas."""
    return np.array([bool(passage.words and passage.words[0].lemma) for passage in passages], np.bool_)


def written_words(tokens: pl.DataFrame, lang: Language) -> Words:
    """Of the tokens that share a span the first is kept, and a preposition takes its contraction's form."""
    start, passage = tokens["start"].to_numpy(), tokens["passage"].to_numpy()
    inner = (np.diff(start, prepend=-1) == 0) & (np.diff(passage, prepend=-1) == 0)
    kept, parts = np.flatnonzero(~inner), np.flatnonzero(inner)
    types, places = factorize(tokens.select("form"))
    pairs, pair = np.unique(places[parts - 1] * len(types) + places[parts], return_inverse=True)
    hosts, articles = (types["form"].gather(rows) for rows in np.divmod(pairs, len(types)))
    spelling = {parts: word for word, parts in reversed(contractions(lang).items())}
    fused = []
    for host, article in zip(hosts, articles, strict=True):
        word = spelling.get((host.lower(), article.lower()), host)
        fused.append(word.upper() if host.isupper() and article.isupper() else word)
    places[parts - 1] = len(types) + pair
    types = pl.concat([types, pl.DataFrame({"form": fused}, schema=types.schema)], rechunk=True)
    types = types.with_columns(word=pl.col("form").str.to_lowercase())
    table = tokens.drop("form")[kept].with_columns(token=pl.Series(kept, dtype=pl.Int32))
    return Words(table.hstack(types[places[kept]]), types, places[kept])


def candidates(words: Words, lang: Language, *, adjectives: bool) -> pl.DataFrame:
    """The matches of the patterns with a link. Names count as nouns.

    One end may have another tag, if the dictionary lists it as a noun.
    `listed1` and `listed2` say whether the dictionary has each end as a common noun.
    """
    spelt = {
        symbol: fits[words.places] for symbol, fits in patterns.preposition_slots(words.types, lang).items()
    }
    noun, lettered = words.tagged("NOUN PROPN"), words.each(pl.col("word").str.contains(r"\p{L}"))
    closed = words.each(pl.col("word").is_in(never_nouns(lang)))
    slots = {
        "N": (noun | words.tagged(_MISTAKEN)) & lettered & ~closed,
        "A": words.tagged("ADJ"),
        "D": words.tagged("DET"),
        "P": spelt["P"] & ~noun,
        "Pdet": spelt["Pdet"] & words.tagged("ADP DET"),
    }
    matches = patterns.match(words.table, slots, sought(lang, adjectives=adjectives, has_link=True), lang)
    ends = matches.select("first", "last").to_numpy().T
    tagged, listed = noun[ends], _listed(words, ends, lang)
    found = matches.with_columns(listed1=listed[0], listed2=listed[1])
    return found.filter(tagged.any(axis=0) & (tagged | listed).all(axis=0))


def _listed(words: Words, rows: Rows, lang: Language) -> Mask:
    readings = full_forms(lang).readings
    return words.each_of(rows, lambda word: has_noun_reading(readings(word)))
