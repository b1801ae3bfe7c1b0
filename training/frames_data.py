"""What frames and roles are learned from. No pair that is scored stands in any of it."""

import zlib

import polars as pl

from lexicon.extraction.phrases import parse_phrases
from lexicon.frames.features import pairs
from lexicon.relations.interpreter import Interpreter
from lexicon.resources.framenet import fillers
from lexicon.resources.languages import Language, language
from lexicon.resources.wordnet import wordnet
from lexicon.text.lemmatizer import Lemmatizer
from training.job import Job
from training.recipes import Project

ENGLISH = language("en")
FOLDS = 5
PAIR = ["evoker", "filler"]
# WordNet has a noun that is spelt like each of these, which it is not.
_NOT_NOUNS = "i me he it its us who a an are one ones as at be do so there two three mine more much nothing"
_PEOPLE = "i me he him she her we us you who whom my his our your someone everyone anyone nobody"


def compounds(job: Job) -> pl.DataFrame:
    """The `phrase`, `frame` and `role` of frame-roles.tsv. A fifth of them are `scored`."""
    table = job.table("frame-roles")
    return table.with_columns(scored=pl.Series([zlib.crc32(p.encode()) % 5 == 0 for p in table["phrase"]]))


def scored_sample(lang: Language) -> pl.DataFrame:
    """The model-labelled nominals that only the benchmark reads the labels of."""
    return Project().table(Project().sources[f"{lang.code}-frames-sample"])


def read_pairs(phrases: pl.Series, lang: Language) -> pl.DataFrame:
    """Each phrase as a nominal. Two words that the parser refuses are still taken for a compound."""
    parsed = parse_phrases(phrases.to_frame("phrase"), lang)
    words = pl.col("phrase").str.to_lowercase().str.extract_groups(r"^(?<n1>\S+) (?<n2>\S+)$").struct
    return parsed.with_columns(pl.col(name).cast(pl.String).fill_null(words[name]) for name in ("n1", "n2"))


def labelled(job: Job, lang: Language) -> pl.DataFrame:
    """The `pairs` of the language's labelled nominals, with `frame`, `role` and a `fold`.

    `read` says how a row was labelled. `annotated` rows are FrameNet's own, which always have a role.
    """
    table = job.table(f"{lang.code}-frames").select("phrase", "frame", "role", "read")
    if lang == ENGLISH:
        table = pl.concat(
            [
                table,
                compounds(job)
                .filter(~pl.col("scored"))
                .select(pl.exclude("scored"), read=pl.lit("FrameNet")),
            ]
        )
    nominals = read_pairs(table["phrase"], lang).hstack(table.select("read", gold="frame", filled="role"))
    nominals = Interpreter(lang).interpret(nominals.drop_nulls(["n1", "n2"]))
    rows = pairs(nominals, lang).hstack(nominals.select("phrase", "read", frame="gold", role="filled"))
    held = [scored_sample(lang).select("n1", "n2")]
    if lang == ENGLISH:
        scored = pl.concat([compounds(job).filter("scored")["phrase"], scored_sample(lang)["phrase"]])
        rows = _without(rows, scored)
    else:
        rows = rows.join(
            held[0].rename(dict(zip(("n1", "n2"), PAIR, strict=True))),
            on=PAIR,
            how="anti",
            maintain_order="left",
        )
    folds = [zlib.crc32(f"{filler}+{evoker}".encode()) % FOLDS for evoker, filler in rows.select(PAIR).rows()]
    return rows.with_columns(
        fold=pl.Series(folds), lang=pl.lit(lang.code), annotated=pl.col("read") == "FrameNet"
    )


def annotations(left_out: pl.DataFrame) -> pl.DataFrame:
    """FrameNet's fillers: `evoker`, `pos`, `filler`, `frame`, `role`, `link`, and how many times in `len`.

    Every pair of the `compounds` is `left_out`, however it is joined: its training rows come in by
    `labelled`.
    """
    word, kind = pl.col("word"), pl.col("phrase_type")
    link = (
        pl.when(kind == "PP")
        .then("preposition")
        .when(kind == "N", pl.col("pos") == "N")
        .then(pl.lit("compound"))
        .otherwise(pl.concat_str("pos", "phrase_type", "function", separator=".", ignore_nulls=True))
    )
    rows = fillers().filter(pl.col("pos").is_in(["N", "V", "A"]))
    rows = rows.with_columns(
        pl.when(word.is_in(_PEOPLE.split())).then(pl.lit("person")).otherwise(word).alias("word")
    )
    rows = rows.filter(~word.is_in(_NOT_NOUNS.split()))
    rows = rows.select("pos", "frame", "role", evoker="lemma", filler=_lemmas(rows["word"]), link=link)
    rows = rows.filter(pl.col("filler").is_in(wordnet(ENGLISH).senses["lemma"].implode()))
    rows = _without(rows, pl.concat([left_out["phrase"], scored_sample(ENGLISH)["phrase"]]))
    return rows.group_by(pl.all()).len().sort(pl.all())


def _lemmas(words: pl.Series) -> pl.Series:
    lemmatizer = Lemmatizer(ENGLISH)
    return words.replace_strict({word: lemmatizer.lemmas(word, "NOUN")[0] for word in words.unique()})


def _without(rows: pl.DataFrame, phrases: pl.Series) -> pl.DataFrame:
    """The rows whose two words are not those of any of these compounds, in the singular or the plural."""

    def stem(words: pl.Series) -> pl.Series:
        return _lemmas(words.str.to_lowercase().str.extract(r"(\S+)$")).str.replace("(ies|es|s|e|y)$", "")

    held = stem(phrases.str.extract(r"^(\S+)")) + " " + stem(phrases)
    return rows.filter(~(stem(rows["filler"]) + " " + stem(rows["evoker"])).is_in(held.implode()))
