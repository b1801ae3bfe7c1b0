"""The words around a candidate that bear on it, found without a parse."""

import numpy as np
import polars as pl

from lexicon.extraction.words import Mask, Rows, Words

# A verb or a noun further back than this seldom takes the phrase.
_REACH = 14
ABSENT = -1


def surroundings(matches: pl.DataFrame, words: Words) -> dict[str, Rows]:
    """The row of each word that matters, by its role, or `ABSENT` if the sentence has none.

    In "ha messo i libri di storia sul tavolo per caso", the candidate "storia sul tavolo" has "di" as the
    `governor` of N1, "libri" as the `rival` noun, "messo" as both `rival_governor` and `verb`, and "per"
    as `next`.
    """
    first, last, sentence = matches["first"].to_numpy(), matches["last"].to_numpy(), words.table["sentence"]
    numbers = np.append(sentence.to_numpy(), ABSENT)

    def near(rows: Rows) -> Rows:
        rows = rows.clip(ABSENT, len(sentence))
        return np.where((numbers[rows] == numbers[first]) & (first - rows <= _REACH), rows, ABSENT)

    modifier = words.tagged("DET ADJ NUM")
    opener = previous(~modifier)
    rival = near(previous(words.tagged("NOUN PROPN"))[first])
    following = len(sentence) - 1 - previous(~words.tagged("ADJ")[::-1])[::-1]
    verb = near(previous(words.tagged("VERB"))[first])
    inside = {
        role: matches[f"at_{role}"].fill_null(ABSENT).to_numpy()
        for role in ("adjective", "prep", "determiner")
    }
    return {
        "n1": first,
        "n2": last,
        **inside,
        **{f"left{step}": near(first - step) for step in (1, 2, 3)},
        **{f"right{step}": near(last + step) for step in (1, 2)},
        "next": near(following[last]),
        "governor": near(opener[first]),
        "rival": rival,
        "rival_governor": np.where(rival == ABSENT, ABSENT, near(opener[rival])),
        "verb": verb,
        "before_verb": np.where(verb == ABSENT, ABSENT, near(verb - 1)),
    }


def previous(marked: Mask) -> Rows:
    """For each word, the row of the nearest marked word before it, or -1."""
    latest = np.maximum.accumulate(np.where(marked, np.arange(len(marked)), ABSENT))
    return np.append(ABSENT, latest)[:-1]
