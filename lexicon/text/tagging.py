"""From passages to the table of tokens. What the input already says is kept, and the rest is filled in."""

from collections.abc import Sequence
from functools import cache

import polars as pl

from lexicon.errors import InputError
from lexicon.resources.languages import Language
from lexicon.resources.morphit import full_forms
from lexicon.text.analysis import COLUMNS, analyser
from lexicon.text.distinct import expand
from lexicon.text.fast_tagger import MODEL, fast_tags
from lexicon.text.lemmatizer import CAPITALS
from lexicon.text.passages import Passage
from lexicon.text.spacy_tagger import spacy_tags
from lexicon.text.spelling import speller
from lexicon.text.tokenizer import tokenize

TAGGERS = {"fast": fast_tags, "spacy": spacy_tags}
TOKENS = {
    **dict.fromkeys(["passage", "sentence", "start", "end"], pl.Int32),
    **COLUMNS,
    "head": pl.Int32,
}
_GIVEN = {
    "passage": pl.Int32,
    "form": pl.String,
    "start": pl.Int32,
    "end": pl.Int32,
    "given_lemma": pl.String,
    "pos": pl.String,
    "features": pl.String,
    "head": pl.Int32,
}


def tag_passages(passages: Sequence[Passage], lang: Language, *, tagger: str = "fast") -> pl.DataFrame:
    """Cut passages into words, and tag and lemmatize them.

    Args:
        passages: A list of those that `read_passages` gives. Their own annotations are kept.
        lang: The language, from `language`.
        tagger: `fast`, or `spacy` for spaCy's own model.

    Returns:
        A row for each token, with its `form`, `lemma`, `pos`, `number` and offsets.

    Raises:
        InputError: The tagger is unknown.

    >>> from lexicon.resources.languages import language
    >>> tokens = tag_passages([Passage("", "", None, 1, "le sale dell'albergo")], language("it"))
    >>> tokens["lemma"].to_list()
    ['il', 'sala', 'di', 'il', 'albergo']
    """
    if tagger not in TAGGERS:
        raise InputError(f"unknown tagger {tagger!r}: choose {' or '.join(TAGGERS)}")
    parts = []
    if any(passage.words is None for passage in passages):
        parts.append(_tag_text([p.text if p.words is None else "" for p in passages], lang, tagger))
    if any(passage.words for passage in passages):
        parts.append(_complete_words(passages, lang, tagger))
    tokens = pl.concat([pl.DataFrame(schema=TOKENS), *parts], rechunk=True)
    if len(parts) > 1:
        tokens = tokens.sort("passage", maintain_order=True)
        tokens = tokens.with_columns(sentence=pl.struct("passage", "sentence").rle_id().cast(pl.Int32))
    return _with_heads_as_rows(tokens)


def _with_heads_as_rows(tokens: pl.DataFrame) -> pl.DataFrame:
    if tokens["head"].is_null().all():
        return tokens
    head, first = pl.col("head"), pl.col("row").first().over("passage").cast(pl.Int32)
    rows = pl.when(head < 0).then(head).otherwise(head + first)
    return tokens.with_row_index("row").with_columns(head=rows).drop("row")


def _tags(words: pl.DataFrame, lang: Language, tagger: str) -> pl.DataFrame:
    """Each word's `pos` and `number`. A language with no tagger has only those that the input gives."""
    if lang.has_model(MODEL) if tagger == "fast" else lang.spacy_model:
        return TAGGERS[tagger](words, lang)
    if "given_number" not in words.columns or words["pos"].has_nulls():
        raise InputError(f"{lang.name} has no {tagger} tagger: give CoNLL-U with a UPOS for every word")
    return words.select("pos", number="given_number")


def _tag_text(texts: list[str], lang: Language, tagger: str) -> pl.DataFrame:
    words = tokenize(texts, lang)
    tagged = words.hstack(_tags(_with_sure_nouns(words, lang), lang, tagger))
    return _analysed(tagged, lang, whole=False).with_columns(head=pl.lit(None, pl.Int32)).select(*TOKENS)


def _with_sure_nouns(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """No preposition follows an article, so there a word that is spelt as a contraction is a noun: gli dei.

    The free treebanks have too few of these for the tagger to learn it.
    """
    rules, rows = lang.rules("tokenizer.toml"), words["form"].is_in(_nouns_like_contractions(lang)).arg_true()
    rows = rows.filter(rows > 0)
    before = words[rows - 1].select(pl.col("form").str.to_lowercase(), "sentence")
    is_near = before["sentence"] == words["sentence"][rows]
    after_article, after_fused = (
        rows.filter(is_near & before["form"].is_in(list(rules[name])))
        for name in ("articles", "contractions")
    )
    pos = pl.Series("pos", [], pl.String).clear(len(words)).scatter(after_article - 1, "DET")
    return words.with_columns(pos.scatter(pl.concat([after_article, after_fused]), "NOUN"))


@cache
def _nouns_like_contractions(lang: Language) -> list[str]:
    readings = full_forms(lang).readings
    nouns = [word for word in lang.rules("tokenizer.toml")["contractions"] if "NOUN" in readings(word)]
    return [*nouns, *map(str.capitalize, nouns)]


def _complete_words(passages: Sequence[Passage], lang: Language, tagger: str) -> pl.DataFrame:
    rows = [(place, *word[:7]) for place, passage in enumerate(passages) for word in passage.words or ()]
    form = speller(lang).form
    given = pl.DataFrame(rows, schema=_GIVEN, orient="row")
    words = expand(given, ["form"], lambda word: [(form(word),)], {"form": pl.String}).with_columns(
        sentence=pl.col("passage").rle_id().cast(pl.Int32),
        given_number=pl.col("features").str.extract(r"(?:^|\|)Number=(Sing|Plur)"),
    )
    tags = _tags(words, lang, tagger)
    tagged = words.with_columns(
        pos=pl.coalesce("pos", tags["pos"]), number=pl.coalesce("given_number", tags["number"])
    )
    return (
        _analysed(tagged, lang, whole=True)
        .with_columns(
            lemma=pl.coalesce(pl.col("given_lemma").str.normalize("NFC"), "lemma"),
            number=pl.coalesce("given_number", "number"),
            rivals=pl.when(pl.col("given_lemma").is_null()).then("rivals"),
        )
        .select(*TOKENS)
    )


def _analysed(words: pl.DataFrame, lang: Language, *, whole: bool) -> pl.DataFrame:
    rows = analyser(lang).rows
    tokens = expand(words, ["form", "pos", "number"], lambda *word: rows(*word, whole), COLUMNS)
    return _in_agreement(_with_acronyms(tokens, lang), lang)


def _with_acronyms(tokens: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The tokens, where an acronym is its own lemma. Capitals among capitals, as in a title, are not one."""
    form, sentence = pl.col("form"), pl.col("sentence")
    nouns = tokens.select("form", "lemma", "pos").with_row_index("row").filter(pl.col("pos") == "NOUN")
    rows = nouns.filter(form.str.contains(CAPITALS)).filter(form.str.to_lowercase() != pl.col("lemma"))["row"]
    if rows.is_empty():
        return tokens
    small = form.str.contains(r"\p{Ll}")
    beside = (small.shift(step) & (sentence.shift(step) == sentence) for step in (-1, 1))
    rows = rows.filter(tokens.select(pl.any_horizontal(beside)).to_series()[rows])
    words = tokens["form"][rows].str.to_lowercase()
    is_acronym = map(analyser(lang).lemmatizer.is_acronym, words, tokens["number"][rows])
    chosen = pl.Series(list(is_acronym), dtype=pl.Boolean)
    return tokens.with_columns(
        tokens["lemma"].clone().scatter(rows.filter(chosen), words.filter(chosen)),
        tokens["rivals"].clone().scatter(rows.filter(chosen), None),
    )


def _in_agreement(tokens: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The tokens, less the rival lemmas that the gender of the word before rules out: gli arti."""
    passage, lemmatizer = pl.col("passage"), analyser(lang).lemmatizer
    rows = tokens.select(pl.arg_where(pl.col("rivals").is_not_null() & (passage == passage.shift())))
    places = rows.to_series()
    genders = (lemmatizer.genders.get(form.lower()) for form in tokens["form"][places - 1])
    lemmas = (tuple(each.split("|")) for each in tokens["lemma"][places] + "|" + tokens["rivals"][places])
    left = list(map(lemmatizer.agreeing, lemmas, genders))
    new: dict[str, list[str | None]] = {
        "lemma": [each[0] for each in left],
        "rivals": ["|".join(each[1:]) or None for each in left],
    }
    return tokens.with_columns(
        tokens[name].clone().scatter(places, pl.Series(values, dtype=pl.String))
        for name, values in new.items()
    )
