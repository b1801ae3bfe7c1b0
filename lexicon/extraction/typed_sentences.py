"""Tells a typed sentence from a nominal: il cane corre in giardino."""

import polars as pl

from lexicon.extraction.whole_words import beside
from lexicon.extraction.word_classes import RULES, determiners, is_link_word
from lexicon.extraction.word_spelling import spellings
from lexicon.resources.languages import Language
from lexicon.resources.morphit import full_forms
from lexicon.text.passages import Passage
from lexicon.text.tagging import tag_passages

_VERBS = ["VERB", "AUX"]


def finite_verbs(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """Each `sentence` that has an inflected `verb` straight after another word of an open class.

    A word that could be an adjective is never a verb here. One that could be a noun is a verb only if a
    determiner, a pronoun or a name opens the phrase, and the tagger takes it for a verb: the dog runs.
    """
    word, readings = pl.col("word"), full_forms(lang).readings
    is_link = is_link_word(word, lang)
    # A capital marks a name, and porta a porta has no verb.
    is_repeated = beside(word == word.shift(2), -2)
    may_be_verb = beside(~is_link, 1) & ~is_link & (pl.col("form") == word) & ~is_repeated
    firsts = words.filter(pl.col("sentence").is_first_distinct()).select("sentence", "before", opening="form")
    inner = words.with_columns(goes_on=beside(word != "", -1)).filter(may_be_verb)
    non_finite = lang.rules(RULES)["modifiers"]["non_finite"]
    inflected = [each for each in inner["word"].unique() if readings(each).get("VERB", each) != each]
    if (inner := inner.filter(word.is_in(inflected), ~word.str.contains(non_finite))).is_empty():
        return words.select("sentence", verb="word").clear()
    inner = inner.drop("before").join(firsts, on="sentence", maintain_order="left")
    inner = inner.hstack(spellings(inner["word"], lang)["noun", "adjective"])
    subjects = [each for each in inner["opening"].unique() if _is_subject(each, lang)]
    follows_determiner = pl.col("before").is_in(list(determiners(lang)))
    has_subject = (pl.col("opening").is_in(subjects) & pl.col("goes_on")) | follows_determiner
    doubtful = pl.col("noun") | pl.col("adjective")
    asked = inner.filter(doubtful, ~pl.col("adjective"), has_subject)
    found = pl.concat([inner.filter(~doubtful), _tagged_as_verbs(asked, words, lang)])
    return found.unique("sentence", keep="first").select("sentence", verb="word")


def _is_subject(form: str, lang: Language) -> bool:
    """Whether a word needs no determiner to be a subject: a pronoun, or a name."""
    readings = full_forms(lang).readings(form.lower())
    return "PRON" in readings or (form.istitle() and "PROPN" in readings and "ADJ" not in readings)


def _tagged_as_verbs(asked: pl.DataFrame, words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """Those of the words that the tagger takes for verbs."""
    if asked.is_empty() or not lang.has_model("tagger"):
        return asked.clear()
    phrases = words.join(asked, on="sentence", how="semi").group_by("sentence", maintain_order=True)
    texts = phrases.agg(
        text=pl.concat_str(pl.first("before"), pl.col("form").str.join(" "), separator=" ", ignore_nulls=True)
    )
    passages = [Passage("", "", None, 1, f"{text.strip()}.") for text in texts["text"]]
    verbs = tag_passages(passages, lang).filter(pl.col("pos").cast(pl.String).is_in(_VERBS))
    verbs = verbs.select(
        word=pl.col("form").cast(pl.String), sentence=texts["sentence"].gather(verbs["passage"])
    )
    return asked.join(verbs, on=["sentence", "word"], how="semi")
