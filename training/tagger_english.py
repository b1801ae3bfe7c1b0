"""The English tagger's examples: Reuters and Brown as spaCy tags them, and Brown's own tags of content words.

spaCy, Brown and our tokenizer cut words differently, so a word is known by `at`: the number of letters and
digits before it in its text.
"""

from collections.abc import Iterable
from pathlib import Path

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
from training.corpora import brown_files, brown_text, reuters_files, reuters_text
from training.job import Job

# A text, and the form and Penn tag and UPOS of each of spaCy's tokens in it.
Tagged = tuple[str, list[tuple[str, str, str]]]
_BROWN = {"nn": "NOUN", "nr": "NOUN", "np": "PROPN", "jj": "ADJ", "vb": "VERB"}


def teacher_words(job: Job) -> pl.DataFrame:
    """Reuters' stories without their headlines, then Brown's samples, as spaCy tags them."""
    import spacy

    texts = [" ".join(reuters_text(file).partition("\n")[2].split()) for file in reuters_files(job)]
    texts += map(brown_text, brown_files(job))
    documents = spacy.load(spacy_model(job.lang.spacy_model), exclude=["parser", "ner"]).pipe(texts)
    tagged = ((doc.text, [(t.text, t.tag_, t.pos_) for t in doc]) for doc in documents)
    return aligned(tagged, brown_files(job), job.lang)


def aligned(tagged: Iterable[Tagged], files: list[Path], lang: Language) -> pl.DataFrame:
    """Our words of the texts, with spaCy's `pos` and `tag` for the start of each, and Brown's `gold` tag.

    The last texts are those of Brown's `files`.
    """
    written, tokens = zip(*tagged, strict=True)
    rows = [(passage, *token) for passage, found in enumerate(tokens) for token in found]
    taught = pl.DataFrame(rows, schema=["passage", "form", "tag", "pos"], orient="row")
    rows = [
        (passage, *word.rpartition("/")[::2])
        for passage, file in enumerate(files, len(written) - len(files))
        for word in file.read_text().split()
    ]
    gold = pl.DataFrame(rows, schema=["passage", "form", "gold"], orient="row")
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
    """The labels: Brown's for a content word in lower case, and else spaCy's, unless WordNet doubts them."""
    lexicon, nouns = full_forms(lang), set(wordnet(lang).senses["lemma"])

    def label(form: str, pos: str | None, gold: str | None) -> list[tuple[str | None]]:
        word, readings = form.lower(), lexicon.readings(form.lower())
        if not any(map(str.isalnum, word)):
            return [("PUNCT" if word not in "$%&+=" else "SYM",)]
        if "-" in word and not word.replace("-", "").isdigit():
            return [(hyphenated(form, pos, gold),)]
        if form.islower() and gold in _BROWN and pos in ("NOUN", "PROPN", "ADJ", "VERB"):
            # Brown calls every participle a verb, and spaCy's adjectives are as good.
            return [("VERB|ADJ" if (gold, pos) == ("vb", "ADJ") else _BROWN[gold],)]
        if form.islower() and pos == "PROPN":
            return [("|".join(tag for tag in ("NOUN", "ADJ", "VERB") if tag in readings) or "NOUN|X",)]
        if pos == "NOUN" and readings and not {"NOUN", "PROPN", "wordnet"} & set(readings):
            return [("NOUN|VERB" if word.endswith("ing") else "|".join(readings),)]
        return [(pos,)]

    def hyphenated(form: str, pos: str | None, gold: str | None) -> str | None:
        parts = form.lower().split("-")
        if not form[1:].islower():
            return "PROPN|ADJ|NOUN"
        if gold in _BROWN:
            return _BROWN[gold]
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
    """Print the F1 of Brown's pairs of nouns in lower case, for our tags and for the teacher's."""
    small = test["form"].str.contains("^[a-z]+$") & test["gold"].is_not_null()

    def pairs(nouns: pl.Series) -> pl.Series:
        return (nouns & small & (nouns & small).shift()).fill_null(False)

    right = pairs(test["gold"].str.contains(r"^n[nr]s?(-|$)"))
    for name, table in (("fast", tags), ("spaCy", test)):
        said = pairs(table["pos"] == "NOUN")
        print(f"{name}: F1 {f1_score(right, said, zero_division=np.nan):.3f} on {right.sum()} pairs")
    print(f"UPOS agrees with spaCy's on {(tags['pos'] == test['pos']).mean():.4f}")
