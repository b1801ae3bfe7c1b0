"""The English tagger's examples: texts as spaCy tags them, and SemCor's own tags of content words.

spaCy, SemCor and our tokenizer cut words differently, so a word is known by `at`: the number of letters and
digits before it in its text.
"""

from collections.abc import Iterable

import numpy as np
import polars as pl
from sklearn.metrics import f1_score

from lexicon.resources.languages import Language
from lexicon.resources.morphit import full_forms
from lexicon.resources.packages import spacy_model
from lexicon.resources.wordnet import wordnet
from lexicon.text.distinct import expand
from lexicon.text.tokenizer import tokenize
from training import tagger_data as data
from training.corpora import ENGLISH, at_hand, texts_of
from training.job import Job
from training.semcor import running_text, semcor_files, tagged_words

# A text, and the form and Penn tag and UPOS of each of spaCy's tokens in it.
Tagged = tuple[str, list[tuple[str, str, str]]]
_SEMCOR = {"NN": "NOUN", "JJ": "ADJ", "VB": "VERB"}
# FrameNet's sentences outnumber all the rest, so one in this many is read.
_FRAMENET_STEP = 3


def teacher_words(job: Job) -> pl.DataFrame:
    """The English texts, with SemCor's last, as spaCy tags them."""
    import spacy

    names = [name for name in at_hand(job, ENGLISH) if name != "semcor"]
    texts = [
        text for name in names for text in texts_of(job, name)[:: _FRAMENET_STEP if name == "framenet" else 1]
    ]
    samples = [tagged_words(file) for file in job.few(semcor_files(), 4)]
    texts += map(running_text, samples)
    documents = spacy.load(spacy_model(job.lang.spacy_model), exclude=["parser", "ner", "lemmatizer"]).pipe(
        texts
    )
    tagged = ((doc.text, [(t.text, t.tag_, t.pos_) for t in doc]) for doc in documents)
    return aligned(tagged, samples, job.lang)


def aligned(
    tagged: Iterable[Tagged], samples: list[list[tuple[str, str | None]]], lang: Language
) -> pl.DataFrame:
    """Our words of the texts, with spaCy's `pos` and `tag` for the start of each, and SemCor's `gold` tag.

    The last texts are those of SemCor's `samples`.
    """
    written, tokens = zip(*tagged, strict=True)
    rows = [(passage, *token) for passage, found in enumerate(tokens) for token in found]
    taught = pl.DataFrame(rows, schema=["passage", "form", "tag", "pos"], orient="row")
    rows = [
        (passage, *word)
        for passage, found in enumerate(samples, len(written) - len(samples))
        for word in found
    ]
    gold = pl.DataFrame(rows, {"passage": pl.Int32, "form": pl.String, "gold": pl.String}, orient="row")
    words = _placed(tokenize(written, lang))
    for table in (taught, gold):
        known = _placed(table).drop("form").drop_nulls("at")
        words = words.join(known, on=["passage", "at"], how="left", maintain_order="left")
    return words.select("sentence", "form", "pos", "tag", "gold")


def _placed(words: pl.DataFrame) -> pl.DataFrame:
    size = pl.col("form").str.count_matches(r"[\p{L}\p{N}]")
    at = pl.when(size > 0).then(size.cum_sum().over("passage") - size)
    return words.with_columns(pl.col("passage").cast(pl.Int32), at=at)


def corrected(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The labels: SemCor's for a content word in lower case, and else spaCy's, unless WordNet doubts them."""
    lexicon, nouns = full_forms(lang), set(wordnet(lang).senses["lemma"])

    def label(form: str, pos: str | None, gold: str | None) -> list[tuple[str | None]]:
        word, readings = form.lower(), lexicon.readings(form.lower())
        if not any(map(str.isalnum, word)):
            return [("PUNCT" if word not in "$%&+=" else "SYM",)]
        if "-" in word and not word.replace("-", "").isdigit():
            return [(hyphenated(form, pos, gold),)]
        if form.islower() and gold in _SEMCOR and pos in ("NOUN", "PROPN", "ADJ", "VERB"):
            # SemCor calls every participle a verb, and spaCy's adjectives are as good.
            return [("VERB|ADJ" if (gold, pos) == ("VB", "ADJ") else _SEMCOR[gold],)]
        if form.islower() and pos == "PROPN":
            return [("|".join(tag for tag in ("NOUN", "ADJ", "VERB") if tag in readings) or "NOUN|X",)]
        if pos == "NOUN" and readings and not {"NOUN", "PROPN", "wordnet"} & set(readings):
            return [("NOUN|VERB" if word.endswith("ing") else "|".join(readings),)]
        return [(pos,)]

    def hyphenated(form: str, pos: str | None, gold: str | None) -> str | None:
        parts = form.lower().split("-")
        if not form[1:].islower():
            return "PROPN|ADJ|NOUN"
        if gold in _SEMCOR:
            return _SEMCOR[gold]
        if {form.lower(), " ".join(parts), "".join(parts)} & nouns and "ADJ" not in lexicon.readings(form):
            return "NOUN" if "VERB" not in lexicon.readings("".join(parts)) else "NOUN|VERB"
        last = lexicon.readings(parts[-1])
        if pos in ("NOUN", "PROPN") and "NOUN" in last and "ADJ" not in last and not form.endswith("ing"):
            return "NOUN"
        return "ADJ|NOUN|VERB|ADV" if pos == "X" else "ADJ"

    plural = pl.col("form").str.contains(r"[^su]s$") | pl.col("tag").is_in(["NNS"])
    words = words.with_columns(pl.col("gold").str.head(2), written="form", plural=plural)
    words = expand(words, ["form", "pos", "gold"], label, {"pos": pl.String}).rename({"written": "form"})
    singular = pl.col("tag").is_in(["NN"]) & ~pl.col("form").str.contains("-")
    of_noun = pl.when(singular | ~pl.col("plural")).then(pl.lit("Sing")).otherwise(pl.lit("Plur"))
    return words.with_columns(number=pl.when(pl.col("pos") == "NOUN").then(of_noun))


def telegraphic(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The openings of sentences as a headline would have them: no articles, and verbs in the present."""
    lexicon, form = full_forms(lang), pl.col("form")

    def present(past: str) -> str:
        lemma = lexicon.readings(past).get("VERB", past)
        forms = (lemma + "es", lemma[:-1] + "ies", lemma + "s")
        return next((word for word in forms if lexicon.readings(word).get("VERB") == lemma), past)

    past = (pl.col("tag") == "VBD") & (pl.col("pos") == "VERB")
    forms = {word: present(word) for word in words.filter(past)["form"].unique()}
    kept = words.filter(
        ~form.str.to_lowercase().is_in(["the", "a", "an", "its", "."]), pl.col("pos") != "AUX"
    )
    kept = kept.filter(pl.int_range(pl.len()).over("sentence") < 6 + pl.col("sentence") % 5)
    singular = pl.col("number").shift().ne_missing("Plur")
    plain = {word: lexicon.readings(word).get("VERB", word) for word in forms}
    verb = pl.when(singular).then(form.replace(forms)).otherwise(form.replace(plain))
    return kept.with_columns(form=pl.when(past).then(verb).otherwise(form))


def mixture(teacher: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """All the examples: prose, headlines, and WordNet's compounds standing alone as titles do."""
    random = np.random.default_rng(0)
    prose = corrected(teacher, lang)
    lexicon, senses = full_forms(lang), wordnet(lang).senses
    terms = tokenize(
        senses["written"].filter(senses["written"].str.contains("^[a-z]+ [a-z]+$")).unique().sort(), lang
    )
    common = [
        form for form in terms["form"].unique() if {"NOUN", "ADJ"} & set(lexicon.readings(form)) == {"NOUN"}
    ]
    terms = terms.filter(pl.col("form").is_in(common).all().over("sentence"))
    terms = terms.with_columns(pos=pl.lit("NOUN"), number=pl.lit(None, pl.String))
    news = data.joined([telegraphic(prose, lang)])
    recased = [data.headlines(prose, 0.05, random), data.headlines(news, 0.4, random)]
    return data.joined([prose, terms, data.headlines(terms, 0.5, random), *recased])


def report(test: pl.DataFrame, tags: pl.DataFrame) -> None:
    """Print the F1 of SemCor's pairs of nouns in lower case, for our tags and for the teacher's."""
    small = test["form"].str.contains("^[a-z]+$") & test["gold"].is_not_null()

    def pairs(nouns: pl.Series) -> pl.Series:
        return (nouns & small & (nouns & small).shift()).fill_null(False)

    right = pairs(test["gold"].str.starts_with("NN"))
    for name, table in (("fast", tags), ("spaCy", test)):
        said = pairs(table["pos"] == "NOUN")
        print(f"{name}: F1 {f1_score(right, said, zero_division=np.nan):.3f} on {right.sum()} pairs")
    print(f"UPOS agrees with spaCy's on {(tags['pos'] == test['pos']).mean():.4f}")
