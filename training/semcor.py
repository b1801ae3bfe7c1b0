"""Reads SemCor, whose words people tagged with WordNet's senses (Miller et al. 1994)."""

import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from lxml import etree

from lexicon.resources.packages import nltk_corpus
from lexicon.resources.princeton import lines
from lexicon.resources.wordnet import synsets
from training.job import Job

_SCHEMA = {"document": pl.String, "passage": pl.Int32, "sentence": pl.String}
_SCHEMA |= {"lemma": pl.String, "key": pl.String}


def semcor_words(job: Job) -> pl.DataFrame:
    """Its words but the determiners, with the `synset` of each common noun of one word."""
    files = job.few(sorted(nltk_corpus("semcor").glob("brown[12]/tagfiles/*.xml")), 3)
    words = pl.DataFrame([word for file in files for word in _words(file)], _SCHEMA, orient="row")
    keys = pl.DataFrame([line.split()[:2] for line in lines("index.sense")], ["key", "id"], orient="row")
    keys = keys.filter(pl.col("key").str.contains("%1:")).with_columns(pl.col("id") + "-n")
    keys = keys.join(synsets().select("id", "synset"), on="id").drop("id")
    return words.join(keys, on="key", how="left", maintain_order="left").drop("key")


def _words(file: Path) -> Iterator[tuple[str, int, str, str, str | None]]:
    for passage, paragraph in enumerate(etree.parse(file).iter("p")):
        for sentence in paragraph.iter("s"):
            for word in (word for word in sentence if word.get("pos") != "DT"):
                is_name = word.get("pn") is not None
                parts = ((word.text if is_name else word.get("lemma", word.text)) or "").split("_")
                is_noun = word.get("pos") == "NN" and not is_name and len(parts) == 1
                key = f"{parts[0]}%{word.get('lexsn', '').partition(';')[0]}" if is_noun else None
                yield from (
                    (file.stem, passage, f"{file.stem} {sentence.get('snum')}", part, key) for part in parts
                )


def semcor_files() -> list[Path]:
    """The samples, in the order of their names."""
    return sorted(nltk_corpus("semcor").glob("*/tagfiles/*.xml"), key=lambda file: file.name)


def tagged_words(file: Path) -> list[tuple[str, str | None]]:
    """Each word and sign of a sample. One that people gave a sense has its Penn tag."""
    found = []
    for word in etree.parse(file).iter("wf", "punc"):
        parts = (word.text or "").split("_")
        found += [(part, word.get("pos") if len(parts) == 1 and word.get("wnsn") else None) for part in parts]
    return found


def running_text(words: list[tuple[str, str | None]]) -> str:
    """The `tagged_words` as they would be written."""
    text = re.sub(r" ([,.;:?!)]|'s\b|n't\b)", r"\1", " ".join(form for form, _ in words))
    return text.replace("`` ", '"').replace(" ''", '"').replace("( ", "(")
