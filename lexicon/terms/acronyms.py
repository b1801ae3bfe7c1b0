"""The acronyms that a text defines: *frazione di eiezione (FE)*, or *WTG (wind turbine generator)*."""

import re

import polars as pl

from lexicon.extraction.patterns import unaccented

# Two capitals at least, and perhaps the s of a plural.
_ACRONYM = r"(\p{Lu}[\p{Ll}.&]?(?:\p{Lu}\p{Ll}??\.?){1,6}?)s?"
_OPENING, _CLOSING = r"[(\[]\s*[\"“'‘«]?", r"[\"”'’»]?\s*[)\],;]"
_AFTER = rf"^\s*{_OPENING}{_ACRONYM}{_CLOSING}"
_BEFORE = rf"\b{_ACRONYM}\s*[(\[]\s*$"
# A word no longer than this, such as a preposition, need not give a letter.
_LONGEST_LINK = 5


def defined_acronyms(occurrences: pl.DataFrame) -> pl.DataFrame:
    """The `key` and commonest `acronym` of each entry that stands beside one in brackets, or in them."""
    left, right = pl.col("left"), pl.col("right")
    before = pl.when(right.str.contains(r"^\s*[)\]]")).then(left.str.extract(_BEFORE))
    near = occurrences.filter(right.str.contains(r"^\s*[()\[\]]"))
    found = near.select(
        "key", words=unaccented(pl.col("phrase")), acronym=pl.coalesce(right.str.extract(_AFTER), before)
    ).drop_nulls()
    spelt = pl.Series([stands_for(acronym, words) for _, words, acronym in found.rows()], dtype=pl.Boolean)
    counted = found.filter(spelt).group_by("key", "acronym").len().sort("len", "acronym", descending=True)
    return counted.unique("key", keep="first").select("key", "acronym")


def stands_for(acronym: str, phrase: str) -> bool:
    """Whether each content word gives its initial, and no letter is left over (after Schwartz & Hearst 2003).

    The initials may be in another order, as where the acronym is that of another language.

    >>> stands_for("EEG", "esame standard"), stands_for("VFG", "velocita di filtrazione glomerulare")
    (False, True)
    >>> stands_for("CRF", "renal failure"), stands_for("ACE", "enzima di conversione dell'angiotensina")
    (False, True)
    """
    letters, words = re.sub(r"\W", "", acronym).lower(), re.findall(r"[^\W_]+", phrase.lower())
    inner = [word for word in words[1:-1] if len(word) > _LONGEST_LINK]
    needed = [words[0], *inner, words[-1]]
    if letters in words or len(letters) < len(needed):
        return False
    if len(letters) > 2 and sorted(letters) == sorted(word[0] for word in needed):
        return True
    # Each word gives its initial, and then any of its other letters in their order.
    choices = (
        f"(?:{word[0]}{''.join(f'{letter}?' for letter in word[1:])}){'' if word in needed else '?'}"
        for word in words
    )
    return bool(re.fullmatch("".join(choices), letters))
