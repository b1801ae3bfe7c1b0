"""Finds the sentences that are in a language other than the corpus's, by naive Bayes over their words.

Word frequencies tell a language from three or four words, where counts of letters need a paragraph. They also
know which loanwords a language has taken in, so *il file di backup* is Italian.
"""

import warnings

import numpy as np
import polars as pl

from lexicon.errors import InputError, counted
from lexicon.resources.languages import Language, known_languages, language
from lexicon.resources.word_frequencies import word_frequencies
from lexicon.text.distinct import factorize

# Evidence is in powers of ten: how many times likelier the words are in the other language than in ours.
_MARGIN = 3.0
# A name, a title or the unit after a number says little about the language of its sentence.
_NEUTRAL_WEIGHT = 0.35
# The most that the rest of its passage can say for or against a sentence.
_CONTEXT_EVIDENCE = 2.5

FOREIGN = pl.Schema({"sentence": pl.Int32, "language": pl.String, "words": pl.UInt32})


def foreign_sentences(tokens: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The number, language and length in words of each sentence of the tokens that is not in `lang`."""
    from scipy.sparse import csr_array

    if tokens.is_empty():
        return pl.DataFrame(schema=FOREIGN)
    frequencies = word_frequencies(lang.code)
    forms, form_of_token = factorize(tokens.select("form"))
    words = forms["form"].str.to_lowercase().str.strip_chars_end("'")
    is_capitalized, is_number, is_word = (
        forms["form"].str.contains(pattern).to_numpy()[form_of_token]
        for pattern in (r"^\p{Lu}", r"^\d", r"\w")
    )
    sentence = tokens["sentence"].to_numpy()
    starts = np.flatnonzero(np.diff(sentence, prepend=-1))
    is_neutral = is_capitalized | np.roll(is_number, 1)
    is_neutral[starts] = False
    weights = np.where(is_neutral, _NEUTRAL_WEIGHT, 1).astype(np.float32)
    counts = csr_array((weights, form_of_token, [*starts, len(tokens)]), (len(starts), len(forms)))
    counts.sum_duplicates()
    counts.data.clip(max=1, out=counts.data)  # the km of a list of distances is one piece of evidence
    evidence = counts @ frequencies.log_ratios(words)

    passage = tokens["passage"].to_numpy()[starts]
    opens_passage = np.diff(passage, prepend=-1) != 0
    of_passage = np.add.reduceat(evidence, np.flatnonzero(opens_passage))[opens_passage.cumsum() - 1]
    evidence += (of_passage - evidence).clip(-_CONTEXT_EVIDENCE, _CONTEXT_EVIDENCE)
    margins = lang.rules("tokenizer.toml")["foreign_margins"]
    evidence -= np.array([margins.get(code, _MARGIN) for code in frequencies.languages])

    foreign = np.flatnonzero(evidence.max(axis=1) > 0)
    columns = (
        sentence[starts[foreign]],
        np.array(frequencies.languages)[evidence[foreign].argmax(axis=1)],
        np.add.reduceat(is_word, starts, dtype=np.uint32)[foreign],
    )
    return pl.DataFrame(dict(zip(FOREIGN, columns, strict=True)), FOREIGN)


def without_sentences(tokens: pl.DataFrame, sentences: pl.Series) -> pl.DataFrame:
    """The tokens of the other sentences, which are numbered again. A `head` still names its row."""
    if sentences.is_empty():
        return tokens
    is_dropped, head = pl.col("sentence").is_in(sentences.implode()), pl.col("head")
    moved_up = pl.when(head < 0).then(head).otherwise(head - is_dropped.cum_sum().cast(pl.Int32))
    kept = tokens.with_columns(head=moved_up).filter(~is_dropped)
    return kept.with_columns(pl.col("sentence").rle_id().cast(pl.Int32)).rechunk()


def report_foreign(foreign: pl.DataFrame, own_words: int | None, lang: Language) -> None:
    """Warn of the `foreign_sentences` of a corpus, or refuse it if they outnumber its `own_words`."""
    if foreign.is_empty():
        return
    words = int(foreign["words"].cast(pl.Int64).sum())
    code = foreign.group_by("language").agg(pl.sum("words")).sort("words", "language")["language"][-1]
    known = known_languages()
    name = language(code).name if code in known else f"the language {code!r}"
    if own_words is not None and words > own_words:
        cure = f"pass --lang {code}" if code in known else f"--lang takes {' or '.join(known)}"
        share = words / (words + own_words)
        raise InputError(f"{share:.0%} of the text is not in {lang.name}, but mostly in {name}: {cure}")
    amount = f"{counted(len(foreign), 'sentence')} ({counted(words, 'word')})"
    warnings.warn(f"left out {amount} in a language other than {lang.name}, mostly in {name}", stacklevel=2)
