"""Reads typed phrases. Each is taken to be a nominal: the closed classes give its shape, not a tagger."""

import numpy as np
import polars as pl

from lexicon.extraction import patterns
from lexicon.extraction.modifiers import MOST_MEMBERS, declared_modifiers
from lexicon.extraction.nominals import NOMINAL
from lexicon.extraction.nouns import noun_reader, read_nouns
from lexicon.extraction.patterns import collapsed
from lexicon.extraction.shapes import declared_patterns, main_pattern, sought
from lexicon.extraction.typed_accents import with_accents
from lexicon.extraction.typed_members import with_modified
from lexicon.extraction.typed_sentences import finite_verbs
from lexicon.extraction.whole_words import hyphenated, joined
from lexicon.extraction.word_classes import (
    RULES,
    contractions,
    determiners,
    never_nouns,
    preposition_lemma,
    prepositions,
)
from lexicon.resources.languages import Language
from lexicon.text.analysis import analyser
from lexicon.text.spelling import APOSTROPHES
from lexicon.text.tokenizer import cut_words

# No pattern needs more characters, and a longer text is not worth tokenizing.
_LONGEST = 200
_QUOTES = "'\"«»“”"


def parse_phrases(table: pl.DataFrame, lang: Language, *, cut: bool = False) -> pl.DataFrame:
    """The nominal in each row's `phrase`, or in `error` the reason why it is not one.

    A long nominal has its `members`, and is not yet bracketed. `left` and `right` are optional context.
    Other columns are kept, unless they are named like a nominal's.
    A phrase that was `cut` from a longer one has no leading determiner: the A of vitamin A deficiency.

    >>> table = pl.DataFrame({"phrase": ["Tazze da tè"]})
    >>> from lexicon.resources.languages import language
    >>> parse_phrases(table, language("it")).select("n1", "prep", "n2").row(0)
    ('tazza', 'da', 'tè')
    """
    texts = table.select(
        collapsed((pl.col(name) if name in table.columns else pl.repeat("", pl.len())).cast(pl.String))
        .fill_null("")
        .alias(name)
        for name in ("phrase", "left", "right")
    )
    words = _words(texts, lang, cut=cut)
    nominals = _with_lemmas(patterns.describe(_whole_matches(words, lang), words, lang), words, lang)
    nominals = with_modified(nominals, words, lang)
    verbs = finite_verbs(words.clear() if cut else words, lang)
    nominals = nominals.join(verbs, on="sentence", how="anti")
    rows = texts.with_row_index("sentence").cast({"sentence": pl.Int32})
    rows = rows.join(nominals, on="sentence", how="left", maintain_order="left")
    found = rows.select(*NOMINAL, "members").hstack([_errors(rows, words, verbs, lang)])
    return found.hstack(table.drop(*NOMINAL, "members", "error", strict=False).get_columns())


def noun_lemma(word: str, lang: Language) -> str:
    """The lemma of one typed noun, which is read as it would be in a nominal of the main pattern."""
    fillers = {"N": word, "P": "".join(lang.prepositions[:1])}
    phrase = " ".join(fillers.get(symbol, symbol) for symbol in main_pattern(lang).symbols)
    return parse_phrases(pl.DataFrame({"phrase": [phrase]}), lang)["n2"][0] or word


def _words(texts: pl.DataFrame, lang: Language, *, cut: bool = False) -> pl.DataFrame:
    """The words of each phrase, which is their `sentence`, with the word `before` each."""
    phrase, word, sentence = pl.col("phrase"), pl.col("word"), pl.col("sentence")
    bare = phrase.str.strip_chars(" .,;:!?…()[]").str.replace_all(f" ([{APOSTROPHES}]) ", "$1")
    typed = texts.select(pl.when(phrase.str.len_chars() <= _LONGEST).then(bare).fill_null("")).to_series()
    words = _hyphenated(cut_words(typed.to_list(), lang).filter(~pl.col("form").is_in(list(_QUOTES))), lang)
    words = words if cut else with_accents(words, lang)
    opens = sentence.ne_missing(sentence.shift())
    left = pl.lit(texts["left"].str.extract(r"(\S+)$").str.to_lowercase()).gather(sentence)
    words = words.with_columns(
        _acronyms(words, lang), before=pl.when(opens).then(left).otherwise(word.shift())
    )
    # A phrase copied from a text may bring its determiner: la casa di pietra.
    leading = opens & word.is_in(list(determiners(lang))) & preposition_lemma(word.shift(-1), lang).is_null()
    return words if cut else words.filter(~leading)


def _acronyms(words: pl.DataFrame, lang: Language) -> pl.Series:
    """Each word that is an acronym, and else null. A phrase that is all in capitals shows none."""
    form = pl.col("form")
    in_prose = form.str.contains(r"\p{Ll}").any().over("sentence")
    holds = form.str.contains(lang.rules(RULES)["acronym"]) & in_prose
    return words.with_columns(acronym=pl.when(holds).then(form))["acronym"]


def _hyphenated(tokens: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The tokens as words. A compound that the tokenizer cuts (costi-benefici) is one noun here."""
    words = tokens.select("form", "start", "end", sentence="passage", word=pl.col("form").str.to_lowercase())
    continues = words.select(hyphenated(lang, is_typed=True)).to_series()
    return joined(words, continues).select("sentence", "form", "word")


def _whole_matches(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The first pattern that covers all of each phrase."""
    word = pl.col("word")
    lettered = word.str.contains(r"\p{L}") & ~word.is_in(list(prepositions(lang)))
    open_slots = words.select(
        N=lettered & ~word.is_in(never_nouns(lang)),
        A=lettered & ~word.is_in(list(contractions(lang))),
        D=word.is_in(list(determiners(lang))),
    )
    slots = patterns.preposition_slots(words, lang) | {fits.name: fits.to_numpy() for fits in open_slots}
    matches = patterns.match(words, slots, declared_patterns(lang), lang)
    sentence = words["sentence"].to_numpy()
    first, last = matches["first"].to_numpy(), matches["last"].to_numpy()
    bounds = np.diff(sentence, prepend=-1, append=-1) != 0
    whole = np.flatnonzero(bounds[first] & bounds[last + 1])
    numbers, earliest = np.unique(sentence[first[whole]], return_index=True)
    return matches[whole[earliest]].hstack([pl.Series("sentence", numbers)])


def _with_lemmas(matches: pl.DataFrame, words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    word, lemmas = words["word"], analyser(lang).lemmatizer.lemmas
    # An acronym is its own lemma: AIDS is not a plural of aid.
    words = words.with_columns(given=pl.col("acronym").str.to_lowercase())
    known = words[matches["first"]].select("before", given1="given", given2=words["given"][matches["last"]])
    nouns = read_nouns(matches, words, known, lang)
    adjectives = [each and lemmas(each, "ADJ")[0] for each in word.gather(matches["at_adjective"]).to_list()]
    found = matches.hstack([*nouns, pl.Series("adjective", adjectives, pl.String)])
    long = patterns.long_rows(matches)
    reader, inner = noun_reader(lang), words["word", "before", "given"][long["row"]].rows()
    readings = [
        reader.readings(noun, reader.cues.get(before), None, given)[0] for noun, before, given in inner
    ]
    schema = {"lemma": pl.String, "number": pl.String}
    return patterns.with_nouns(found, long.hstack(pl.DataFrame(readings, schema=schema, orient="row")))


def _errors(rows: pl.DataFrame, words: pl.DataFrame, verbs: pl.DataFrame, lang: Language) -> pl.Series:
    """Why each row is not a nominal, with what would be one; or null."""
    errors, unread = pl.Series("error", [None] * len(rows), pl.String), rows["pattern"].is_null()
    if not unread.any():
        return errors
    faults = _faults(words.filter(unread.gather(words["sentence"])), lang)
    errors = errors.scatter(unread.arg_true(), "no words").scatter(faults["sentence"], faults["error"])
    errors = errors.scatter(verbs["sentence"], "a sentence, with the verb '" + verbs["verb"] + "'")
    errors = errors.scatter((rows["phrase"].str.len_chars() > _LONGEST).arg_true(), "too many words")
    return errors + f"; expected a phrase like {main_pattern(lang).in_words}"


def _faults(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """Why each `sentence` of these words fits no pattern."""
    word = pl.col("word")
    preposition = preposition_lemma(word, lang).is_not_null()
    phrases = words.with_columns(preposition=preposition).group_by("sentence")
    facts = phrases.agg(
        size=pl.len(),
        prepositions=pl.col("preposition").sum(),
        members=(~pl.col("preposition") & ~word.is_in(list(determiners(lang)))).sum(),
        opens=pl.col("preposition").first(),
        ends=word.last().is_in([*prepositions(lang), *determiners(lang), *contractions(lang)]),
        long=word.is_in(lang.rules(RULES)["long_prepositions"].split()).any(),
        lettered=word.str.contains(r"\p{L}").all(),
    )
    count = pl.col("prepositions")
    has_links = bool(sought(lang, has_link=True) or declared_modifiers(lang).links)
    needs_link = not sought(lang, has_link=False) and not declared_modifiers(lang).after
    # The phrase is measured against the shapes with a link, or else against those with none.
    is_linked = ((count > 0) | needs_link) & has_links
    faults = {
        "one word only": pl.col("size") == 1,
        f"more than {MOST_MEMBERS} words besides its prepositions": pl.col("members") > MOST_MEMBERS,
        f"a preposition other than {', '.join(lang.prepositions)}": has_links & (count == 0) & pl.col("long"),
        "no preposition": is_linked & (count == 0),
        "no noun before the preposition": is_linked & pl.col("opens"),
        "no noun after the preposition": is_linked & pl.col("ends"),
        "a number or a sign among the words": ~pl.col("lettered"),
        "a verb or a function word among the nouns": ~is_linked,
    }
    reasons = (pl.when(holds).then(pl.lit(reason)) for reason, holds in faults.items())
    return facts.select(
        "sentence",
        error=pl.coalesce(*reasons, pl.lit("it has a word, or an order of words, that no pattern allows")),
    )
