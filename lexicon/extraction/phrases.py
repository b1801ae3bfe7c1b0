"""Reads typed phrases. Each is taken to be a nominal: the closed classes give its shape, not a tagger."""

import re
from functools import cache

import polars as pl

from lexicon.extraction import patterns
from lexicon.extraction.patterns import NOMINAL, RULES, collapsed
from lexicon.resources.languages import Language
from lexicon.resources.morphit import full_forms
from lexicon.text.analysis import analyser
from lexicon.text.distinct import expand
from lexicon.text.spelling import APOSTROPHES
from lexicon.text.tokenizer import tokenize

# No pattern needs more characters, and a longer text is not worth tokenizing.
_LONGEST = 200
_QUOTES = "'\"«»“”"


def parse_phrases(table: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The nominal in each row's `phrase`, or in `error` the reason why it is none.

    `left` and `right` are optional context. Other columns are kept, unless they are named like a nominal's.

    >>> table = pl.DataFrame({"phrase": ["Tazze da tè"]})
    >>> parse_phrases(table, language("it")).select("n1", "prep", "n2").row(0)
    ('tazza', 'da', 'tè')
    """
    texts = table.select(
        collapsed((pl.col(name) if name in table.columns else pl.repeat("", pl.len())).cast(pl.String))
        .fill_null("")
        .alias(name)
        for name in ("phrase", "left", "right")
    )
    words = _words(texts, lang)
    nominals = _with_lemmas(patterns.describe(_whole_matches(words, lang), words, lang), words, lang)
    rows = texts.with_row_index("sentence").cast({"sentence": pl.Int32})
    rows = rows.join(nominals, on="sentence", how="left", maintain_order="left")
    faults = _faults(words.join(nominals, on="sentence", how="anti"), lang)
    rows = rows.join(faults, on="sentence", how="left", maintain_order="left")
    error = (
        pl.when(pl.col("pattern").is_not_null())
        .then(None)
        .when(pl.col("phrase").str.len_chars() > _LONGEST)
        .then(pl.lit("too many words"))
        .otherwise(pl.col("error").fill_null("empty"))
    )
    return rows.select(*NOMINAL, error=error).hstack(
        table.drop(*NOMINAL, "error", strict=False).get_columns()
    )


def typed_words(phrases: pl.Series, lang: Language) -> pl.DataFrame:
    """The `word`s of each phrase, which is their `sentence`, in lower case, less a leading determiner."""
    return _words(phrases.to_frame("phrase").select(collapsed(pl.col("phrase")), left=pl.lit("")), lang)


@cache
def _numbers(lang: Language) -> dict[str, str | None]:
    """Each determiner and contraction, with the number that it gives its noun."""
    numbers = patterns.determiners(lang)
    return numbers | {word: numbers[article] for word, (_, article) in patterns.contractions(lang).items()}


def _words(texts: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The words of each phrase, which is their `sentence`, with the `number` that a determiner gives."""
    phrase, word, sentence = pl.col("phrase"), pl.col("word"), pl.col("sentence")
    bare = phrase.str.strip_chars(" .,;:!?…()[]").str.replace_all(f" ([{APOSTROPHES}]) ", "$1")
    typed = texts.select(pl.when(phrase.str.len_chars() <= _LONGEST).then(bare).fill_null("")).to_series()
    words = _hyphenated(tokenize(typed.to_list(), lang).filter(~pl.col("form").is_in(list(_QUOTES))), lang)
    opens = sentence.ne_missing(sentence.shift())
    left = pl.lit(texts["left"].str.extract(r"(\S+)$").str.to_lowercase()).gather(sentence)
    before = pl.when(opens).then(left).otherwise(word.shift())
    words = words.with_columns(
        number=before.replace_strict(_numbers(lang), default=None, return_dtype=pl.String)
    )
    # A phrase copied from a text may bring its determiner: la casa di pietra.
    leading = (
        opens
        & word.is_in(list(patterns.determiners(lang)))
        & patterns.preposition_lemma(word.shift(-1), lang).is_null()
    )
    return words.filter(~leading)


def _hyphenated(tokens: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The tokens as words. A compound that the tokenizer cuts (costi-benefici) is one noun here."""
    form, passage = pl.col("form"), pl.col("passage")
    glued = (passage == passage.shift()) & (pl.col("start") == pl.col("end").shift())
    joiner = form.is_in(lang.rules(RULES).get("joiners", "-").split())
    joins = (glued & (joiner | joiner.shift())).fill_null(False)
    words = tokens.group_by((~joins).cum_sum().alias("number"), maintain_order=True)
    joined = words.agg(form.str.join(), sentence=passage.first())
    return joined.select("sentence", "form", word=form.str.to_lowercase())


def _whole_matches(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The first pattern that covers all of each phrase."""
    lettered = words["word"].str.contains(r"\p{L}") & ~words["word"].is_in(list(patterns.prepositions(lang)))
    slots = patterns.preposition_slots(words, lang) | {
        "N": (lettered & ~words["word"].is_in(patterns.never_nouns(lang))).to_numpy(),
        "A": (lettered & ~words["word"].is_in(list(patterns.contractions(lang)))).to_numpy(),
        "D": words["word"].is_in(list(patterns.determiners(lang))).to_numpy(),
    }
    matches, sentence = patterns.match(words, slots, lang, adjectives=True), words["sentence"]
    opens, closes = sentence.is_first_distinct(), sentence.is_last_distinct()
    whole = matches.filter(opens.gather(matches["first"]) & closes.gather(matches["last"]))
    return whole.with_columns(sentence.gather(whole["first"])).unique(
        "sentence", keep="first", maintain_order=True
    )


def _with_lemmas(matches: pl.DataFrame, words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    rows, lexicon = analyser(lang).rows, full_forms(lang)
    schema = {"lemma": pl.String, "number": pl.String}

    plural = re.compile(lang.rules(RULES).get("plural_ending", "(?!)"))
    enclitics = lang.rules("tokenizer.toml").get("enclitics", "").split()

    def lemmatized(places: pl.Series, pos: str) -> pl.DataFrame:
        def analyse(word: str | None, number: str | None) -> list[tuple[str | None, str | None]]:
            if word is None:
                return [(None, None)]
            word = next((word.removesuffix(end) for end in enclitics if word[1:].endswith(end)), word)
            _, lemma, _, found, _ = rows(word, pos, number, True)[0]
            # With no sign of its number, a word is a plural only if its singular exists: not so tatuatore.
            if number is None and lemma != word and not lexicon.readings(lemma) and not plural.search(word):
                return analyse(word, "Sing")
            return [(lemma, found)]

        found = words.select(pl.col("word", "number").gather(places))
        return expand(found, ["word", "number"], analyse, schema)

    (n1, number1), (n2, number2) = lemmatized(matches["first"], "NOUN"), lemmatized(matches["last"], "NOUN")
    adjective = lemmatized(matches["at_adjective"], "ADJ")["lemma"]
    found = matches.with_columns(n1=n1, number1=number1, n2=n2, number2=number2, adjective=adjective)
    long = patterns.long_rows(matches)
    return patterns.with_nouns(found, long.hstack(lemmatized(long["row"], "NOUN")) if len(long) else long)


def _faults(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """Why each `sentence` of these words fits no pattern."""
    word = pl.col("word")
    preposition = patterns.preposition_lemma(word, lang).is_not_null()
    phrases = words.with_columns(preposition=preposition).group_by("sentence")
    facts = phrases.agg(
        size=pl.len(),
        prepositions=pl.col("preposition").sum(),
        opens=pl.col("preposition").first(),
        ends=word.last().is_in([*patterns.prepositions(lang), *_numbers(lang)]),
        long=word.is_in(lang.rules(RULES).get("long_prepositions", "").split()).any(),
        lettered=word.str.contains(r"\p{L}").all(),
    )
    count = pl.col("prepositions")
    of_compounds = {
        f"more than {patterns.longest(lang)} words": pl.col("size") > patterns.longest(lang),
        "a function word among the nouns": pl.col("lettered"),
    }
    of_prepositions = {
        "two-syllable preposition": (count == 0) & pl.col("long"),
        "no preposition": count == 0,
        "no noun before the preposition": pl.col("opens"),
        "no noun after the preposition": pl.col("ends"),
        "more than one preposition": count > 1,
    }
    faults = {
        "one word only": pl.col("size") == 1,
        **(of_compounds if patterns.is_compounding(lang) else of_prepositions),
        "a number or a sign among the words": ~pl.col("lettered"),
        "too many words": pl.col("size") > 3,
    }
    reasons = (pl.when(holds).then(pl.lit(reason)) for reason, holds in faults.items())
    return facts.select("sentence", error=pl.coalesce(*reasons, pl.lit("not two nouns")))
