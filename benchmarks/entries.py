"""Whole entries from unseen text, for a blind reading.

python -m benchmarks.entries SHARED it|en SEED [VERDICTS]

With no VERDICTS it prints a seeded sample, and on standard error how often each field is given.
VERDICTS has a line for each entry: its number, and then the letter of each field that is wrong, or `ok`.
"""

import gzip
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

import lexicon
from lexicon.views.articles import Article, Noun

SIZE = 200
CORPORA = {
    "it": [
        "terms/waste-dev.jsonl.gz",
        "italian/treebanks/it_isdt-ud-dev.conllu.gz",
        "italian/treebanks/it_vit-ud-dev.conllu.gz",
    ],
    "en": ["terms/wind.jsonl.gz", "terms/dressage.jsonl.gz", "terms/corruption.jsonl.gz"],
}
FIELDS = {"W": "whole nominal", "R": "relation", "S": "synsets", "F": "frame", "P": "first paraphrase"}


def as_text(corpus: Path, scratch: Path) -> Path:
    """A treebank as bare text, so that its tags and trees are of no help."""
    if ".conllu" not in corpus.name:
        return corpus
    sentences = re.findall("^# text = (.*)", gzip.decompress(corpus.read_bytes()).decode(), re.MULTILINE)
    (text := scratch / f"{corpus.stem}.txt").write_text("\n\n".join(sentences), encoding="utf-8")
    return text


def side(noun: Noun) -> str:
    sense = f"{noun.english}: {noun.english_gloss or noun.gloss}" if noun.synset else "no synset"
    return f"{noun.lemma} ({sense})" if noun.is_noun else f"{noun.lemma} ({noun.kind})"


def sampled(corpora: list[Path], lang: str, seed: int, size: int) -> list[tuple[Article, str, str | None]]:
    """As many entries from each corpus's own lexicon, each with an occurrence and its first paraphrase."""
    found = []
    for place, corpus in enumerate(corpora):
        with TemporaryDirectory() as scratch:
            built = lexicon.build(
                as_text(corpus, Path(scratch)), Path(scratch, "out"), lang=lang, store=False, jobs=1
            )
            rows = (
                built.entries()
                .filter(sense=1)
                .sort("key")
                .sample(len(range(place, size, len(corpora))), seed=seed)
            )
            said = built.paraphrase(rows["phrase"].to_list(), k=1).drop_nulls("paraphrase")
            first = dict(said.unique("phrase", keep="first").select("phrase", "paraphrase").rows())
            for article in built.articles(rows):
                quoted = next((each["text"] for each in article.row["attestations"]), "")
                found.append((article, " ".join(quoted.split()), first.get(article.row["phrase"])))
    return found


def print_sample(sample: list[tuple[Article, str, str | None]]) -> None:
    for number, (article, quoted, paraphrase) in enumerate(sample, 1):
        (sense,), row = article.senses, article.row
        print(f"{number}. {row['phrase']}\n  text: {quoted}\n  R: {row['relation']} ({sense.label})")
        print(
            f"  S: {'; '.join(map(side, sense.nouns))}\n  F: {row['frame'] or '-'}\n  P: {paraphrase or '-'}"
        )
    nouns = pl.Series(
        [bool(noun.synset) for each, _, _ in sample for noun in each.senses[0].nouns if noun.is_noun]
    )
    frames, paraphrases = (
        sum(map(bool, given)) / len(sample)
        for given in ([each.row["frame"] for each, _, _ in sample], [text for _, _, text in sample])
    )
    print(
        f"nouns with a synset {nouns.mean():.2f}, frames {frames:.2f}, paraphrases {paraphrases:.2f}",
        file=sys.stderr,
    )


def print_scores(sample: list[tuple[Article, str, str | None]], verdicts: Path) -> None:
    """A field counts where it is given, in an entry that is a whole nominal."""
    wrong = {
        int(number): set(letters)
        for number, letters in re.findall(
            r"^(\d+) +([WRSFP]*)", verdicts.read_text(encoding="utf-8"), re.MULTILINE
        )
    }
    rows = []
    for number, (article, _, paraphrase) in enumerate(sample, 1):
        given = {
            "R": True,
            "S": article.row["synset1"] or article.row["synset2"],
            "F": article.row["frame"],
            "P": paraphrase,
        }
        judged = ["W", *(letter for letter in given if given[letter] and "W" not in wrong[number])]
        rows.append(
            {FIELDS[letter]: letter not in wrong[number] for letter in judged}
            | {"nothing wrong": not wrong[number]}
        )
    for name, share in pl.DataFrame(rows, infer_schema_length=None).mean().row(0, named=True).items():
        print(f"{name}: {share:.2f}")


def main(shared: str, lang: str, seed: str, verdicts: str | None = None) -> None:
    sample = sampled([Path(shared, name) for name in CORPORA[lang]], lang, int(seed), SIZE)
    if verdicts:
        print_scores(sample, Path(verdicts))
    else:
        print_sample(sample)


if __name__ == "__main__":
    main(*sys.argv[1:])
