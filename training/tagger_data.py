"""The fast tagger's examples: tables of `sentence`, `form`, `pos` and `number`.

A label may be partial. `pos` holds every UPOS that would be right, joined by |, and is null if unknown.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from lexicon.resources.languages import Language
from lexicon.resources.morphit import WORDNET, full_forms
from lexicon.resources.wordnet import wordnet
from lexicon.text.distinct import expand
from lexicon.text.tokenizer import tokenize
from lexicon.text.word_features import CAPITALS, HEADLINE, INITIAL, SMALL, word_types

COLUMNS = ["sentence", "form", "pos", "number"]
NUMBERED = ["NOUN", "ADJ", "DET", "VERB", "AUX"]
_INSTITUTIONS = (
    "^(Assemblea|Aula|Camera|Commissari[oa]|Commissione|Comune|Consiglio|Corte|Governo|Ministero|Ministro|Paese"
    "|Parlamento|Presidente|Presidenza|Procura|Provincia|Regione|Repubblica|Senato|Stato|Trattato|Tribunale)$"
)
_OPEN = ("NOUN", "ADJ", "VERB", "ADV")


def joined(tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """The tables one after the other, with their sentences numbered afresh."""
    whole = pl.concat(table.select(*COLUMNS, part=place) for place, table in enumerate(tables))
    return whole.with_columns(sentence=pl.struct("part", "sentence").rle_id().cast(pl.Int32)).drop("part")


def corrected(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The teacher's tags, less those that the lexicon or the letter case makes doubtful."""
    lexicon, contractions = full_forms(lang), lang.rules("tokenizer.toml")["contractions"]

    def label(word: str, case: int, pos: str | None, alone: bool) -> list[tuple[str | None]]:
        readings = lexicon.readings(word)
        listed = [tag for tag in _OPEN if tag in readings or (tag == "NOUN" and WORDNET in readings)]
        if pos not in ("PUNCT", "SYM", "CCONJ") and not any(map(str.isalnum, word)):
            pos = "PUNCT|SYM"
        elif case == HEADLINE or (case == CAPITALS and pos not in ("NOUN", "PROPN")):
            pos = None
        elif word in contractions and pos == "DET":  # the treebanks split a partitive like any contraction
            pos = "ADP"
        elif pos == "PROPN" and case == SMALL and word.isalpha() and len(word) > 3:
            pos = "|".join(listed or ["NOUN", "ADJ", "X"])
        elif pos == "PROPN" and case == INITIAL and alone and listed and "PROPN" not in readings:
            pos = "|".join([*listed, "PROPN"]) if len(word) < 6 else "|".join(listed)
        elif (
            pos in _OPEN and listed and pos not in listed and not {"ADP", "DET", "PRON", "X"} & set(readings)
        ):
            # Morph-it! lacks many adjectives used as nouns, and participles used as adjectives.
            gap = (pos == "NOUN" and "ADV" not in listed) or (pos == "ADJ" and listed != ["ADV"])
            pos = "|".join([*listed, pos] if gap else listed)
        return [(pos,)]

    # After an article, dei and collo can only be nouns.
    form, articles = pl.col("form").str.to_lowercase(), list(lang.rules("tokenizer.toml")["articles"])
    homograph = form.is_in([word for word in contractions if "NOUN" in lexicon.readings(word)])
    noun = homograph & form.shift().is_in([*articles, *contractions])
    article = noun.shift(-1) & form.is_in(articles)
    words = words.with_columns(
        pos=pl.when(noun).then(pl.lit("NOUN")).when(article).then(pl.lit("DET")).otherwise("pos"),
        number=pl.when(noun & (form == "dei")).then(pl.lit("Plur")).otherwise("number"),
    )
    types, places = word_types(words, lang)
    cased = words.hstack(types[places]).with_columns(
        alone=(pl.col("case").shift(-1) == SMALL).fill_null(True)
    )
    return numbered(expand(cased, ["word", "case", "pos", "alone"], label, {"pos": pl.String}), lang)


def numbered(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """Give an invariable noun the number of the words that agree with it; with none, it is singular."""
    rules = lang.rules("tokenizer.toml")
    articles = {word: rules["articles"][parts.split()[1]] for word, parts in rules["contractions"].items()}
    form, pos, number = pl.col("form"), pl.col("pos"), pl.col("number")
    agreeing = (
        pl.when(pos == "ADP")
        .then(form.str.to_lowercase().replace_strict(articles, default=None))
        .when(pos.is_in(["DET", "ADJ"]))
        .then(number)
        .when((pos == "NUM") & (form != "1"))
        .then(pl.lit("Plur"))
    )
    after = pl.when(pos == "ADJ").then(number).shift(-1)
    of_noun = pl.coalesce(number, agreeing.shift(), after, pl.lit("Sing"))
    number = pl.when(pos == "NOUN").then(of_noun).when(pos.is_in(NUMBERED)).then(number)
    return words.with_columns(number=number).select(COLUMNS)


def with_common_institutions(words: pl.DataFrame) -> pl.DataFrame:
    """il Governo and della Repubblica are common nouns, though the teacher and the treebanks waver."""
    form, pos = pl.col("form"), pl.col("pos")
    alone = pos.shift().is_in(["ADP", "DET"]) & ~form.shift(-1).str.contains(r"^\p{Lu}")
    common = form.str.contains(_INSTITUTIONS) & alone
    return words.with_columns(pos=pl.when(common).then(pl.lit("NOUN")).otherwise(pos))


def noun_homographs(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """Some sentences in which a word spelt like a contraction is a noun: too rare to be learned unaided."""
    contraction = pl.col("form").is_in(list(lang.rules("tokenizer.toml")["contractions"]))
    nouns = words.filter(contraction, pos="NOUN").group_by("form").head(20)
    return words.join(nouns, on="sentence", how="semi", maintain_order="left")


def typed_phrases(labelled: Sequence[str], lang: Language) -> pl.DataFrame:
    """Bare nominals, as users type them: the `labelled` ones, and the wordnet's."""
    rules = lang.rules("tokenizer.toml")
    links = [*lang.prepositions, *rules["contractions"], "d'", "ad"]
    words = tokenize([*labelled, *wordnet(lang).senses["written"].unique().sort()], lang)
    place, size = pl.int_range(pl.len()).over("sentence"), pl.len().over("sentence")
    lexicon = full_forms(lang)
    verbs = [form for form in words["form"].unique() if lexicon.is_lemma(form, "VERB")]
    # Of the wordnet's terms, only noun, preposition, noun: macchina da scrivere has a verb.
    simple = (size == 3) & (
        ~pl.col("form").is_in(verbs) & pl.col("form").str.contains(r"^\p{Ll}")
    ).all().over("sentence")
    linked = ((place == 1) & pl.col("form").is_in(links)).any().over("sentence")
    return words.filter(linked, simple | (pl.col("passage") < len(labelled))).select(
        "sentence",
        "form",
        pos=pl.when(place == 1)
        .then(pl.lit("ADP"))
        .when((place == 0) | (place == size - 1))
        .then(pl.lit("NOUN")),
        number=pl.lit(None, pl.String),
    )


def homograph_plurals(phrases: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The phrases that tell sale da ballo from sale da cucina, where no article gives the number."""
    lexicon, form = full_forms(lang), pl.col("form")
    opening = pl.col("sentence").is_first_distinct()
    heads = [head for head in phrases.filter(opening)["form"].unique() if head.endswith("a")]
    plurals = {
        head: head[:-1] + "e"
        for head in heads
        if lexicon.readings(head[:-1] + "e").get("NOUN") == head[:-1] + "e"
    }
    singular = phrases.filter(form.first().is_in([*plurals, *plurals.values()]).over("sentence"))
    plural = singular.filter(form.first().is_in(list(plurals)).over("sentence")).with_columns(
        form=pl.when(opening).then(form.replace(plurals)).otherwise(form),
        number=pl.when(opening).then(pl.lit("Plur")),
    )
    return joined([singular.with_columns(number=pl.when(opening).then(pl.lit("Sing"))), plural])


def fragments(words: pl.DataFrame, share: float, random: np.random.Generator) -> pl.DataFrame:
    """Short stretches from a noun to a noun or adjective, like titles. Half start with a capital."""
    pos, sentence = words["pos"], words["sentence"].to_numpy()
    nouns = np.flatnonzero((pos == "NOUN").fill_null(False).to_numpy())
    starts = random.choice(nouns, int(len(nouns) * share))
    ends = np.minimum(starts + random.integers(2, 7, len(starts)), len(words) - 1)
    closing = pos.is_in(["NOUN", "ADJ", "PROPN"]).fill_null(False).to_numpy()
    nominal = pos.is_in(["ADP", "ADJ"]).fill_null(False).to_numpy()
    kept = closing[ends] & nominal[np.minimum(starts + 1, ends)] & (sentence[starts] == sentence[ends])
    rows = [np.arange(start, end + 1) for start, end in zip(starts[kept], ends[kept], strict=True)]
    cut = words[np.concatenate(rows)].with_columns(
        sentence=np.repeat(np.arange(len(rows), dtype=np.int32), list(map(len, rows)))
    )
    opening = pl.col("sentence").is_first_distinct() & (pl.col("sentence") % 2 == 0)
    return cut.with_columns(form=pl.when(opening).then(_capitalized()).otherwise("form"))


def headlines(words: pl.DataFrame, share: float, random: np.random.Generator) -> pl.DataFrame:
    """Some sentences in CAPITALS, in Title Case, or with Capitals on the Main Words."""
    sentence = words["sentence"].to_numpy()
    draw = random.random(sentence.max() + 1)[sentence] / share
    minor = pl.col("pos").is_in(["ADP", "DET", "CCONJ"]) & (pl.col("draw") > 0.7)
    form = pl.when(pl.col("draw") < 0.4).then(pl.col("form").str.to_uppercase())
    form = form.when(minor).then("form").otherwise(_capitalized())
    return words.with_columns(draw=draw).filter(pl.col("draw") < 1).with_columns(form=form)


def _capitalized() -> pl.Expr:
    form = pl.col("form")
    return form.str.slice(0, 1).str.to_uppercase() + form.str.slice(1)
