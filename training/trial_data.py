"""Writes a tiny DATA folder from the project's own tables, so that every script can be tried anywhere."""

import gzip
from pathlib import Path

import polars as pl

from lexicon.resources.languages import language
from lexicon.resources.packages import spacy_model
from training.corpora import ITALIAN, TREEBANKS
from training.recipes import ROOT, Project, read_table

_ROWS, _OCCURRENCES, _TREEBANK_SENTENCES = 600, 12, 60
_LEFT, _RIGHT = "Ieri il giornale ha descritto ancora", "e poi ha taciuto."


def write_trial_data(folder: Path) -> None:
    """Fill a new folder with a file for each source and scoring set under DATA that a script reads."""
    table = language("it").table("nominals.tsv").filter(pl.col("line").is_null())
    _write_table(folder / "italian/train.tsv", table.with_columns(left=pl.lit(_LEFT), right=pl.lit(_RIGHT)))
    phrases = table.filter(pl.col("relation") != "X").head(_ROWS)
    sentences = [f"{_LEFT} {phrase} {_RIGHT}" for phrase in phrases["phrase"]]
    _write_corpora(folder / "italian/corpus", sentences)
    _write_treebanks(folder, sentences, phrases["phrase"].to_list())
    pairs = read_table(ROOT / "training/variants-it.tsv").filter(source="waste")
    variants = [f"{_LEFT} {phrase} {_RIGHT}" for phrase in sorted({*pairs["phrase"], *pairs["other"]})]
    _write(folder / "terms/waste-train.jsonl.gz", pl.DataFrame({"text": sentences + variants}).write_ndjson())
    _write(folder / "terms/waste-train.terms.txt", "\n".join(phrases["phrase"]))

    english = language("en")
    manual = pl.DataFrame({"text": english.file("sample.txt").read_text(encoding="utf-8").split("\n\n")})
    _write(folder / "pairs/gimp-en.jsonl.gz", manual.write_ndjson())
    roles = english.table("frames.tsv").drop_nulls(["frame", "role"]).select("phrase", "frame", "role")
    _write_table(folder / "english/frame-roles.tsv", roles.head(_ROWS))
    verbs = english.table("nominals.tsv").drop_nulls("verbs").head(_ROWS)
    verbs = verbs.select("phrase", paraphrase=pl.col("verbs").str.extract("^([^;]+)"), count=2)
    _write_table(folder / "english/semeval/2010-task9-train.tsv", verbs)


def _write_corpora(folder: Path, sentences: list[str]) -> None:
    """Each corpus has its share of the sentences, and its pseudo-words' nouns among the words of others."""
    words = read_table(ROOT / "benchmarks/data/induction-words-it.tsv").filter(pl.col("use") != "apart")
    corpora = [name for name in ITALIAN if Project().sources[name].corpus]
    for place, name in enumerate(corpora):
        lines = sentences[place :: len(corpora)]
        nouns = " ".join(words.filter(pl.col("subcorpus").fill_null("news") == name)["lemmas"]).split()
        contexts = [line.removeprefix(_LEFT) for line in lines[:_OCCURRENCES]]
        lines += [f"Si parla di un {noun} e di{context}" for noun in nouns for context in contexts]
        _write(folder / f"{name}.txt.gz", "\n\n".join(lines))


def _write_treebanks(folder: Path, sentences: list[str], phrases: list[str]) -> None:
    """spaCy parses the treebanks. Some sentences have chains of three nouns, for the bracketer."""
    import spacy

    chains = [
        f"{_LEFT} {phrase} {link} {_RIGHT}" for phrase in phrases for link in ("del governo", "in città")
    ]
    parser = spacy.load(spacy_model(language("it").spacy_model), exclude=["ner"])
    for place, name in enumerate(TREEBANKS):
        texts = [
            text
            for kind in (sentences, chains)
            for text in kind[place :: len(TREEBANKS)][:_TREEBANK_SENTENCES]
        ]
        blocks = []
        for document in parser.pipe(texts):
            heads = (0 if token.head == token else token.head.i + 1 for token in document)
            rows = (
                f"{t.i + 1}\t{t.text}\t{t.lemma_}\t{t.pos_}\t_\t{t.morph or '_'}\t{head}\tdep\t_\t_\n"
                for t, head in zip(document, heads, strict=True)
            )
            blocks.append(f"# text = {document.text}\n{''.join(rows)}\n")
        _write(folder / f"italian/treebanks/it_{name}-ud-train.conllu.gz", "".join(blocks))
    # The scoring treebanks are read too, to keep their sentences out of the corpora.
    for scoring in (scoring for scoring in Project().scoring_sets if scoring.sentences and scoring.data):
        _write(folder / scoring.data.replace("*", ""), "1\tSì\tsì\tINTJ\t_\t_\t0\troot\t_\t_\n\n")


def _write_table(file: Path, table: pl.DataFrame) -> None:
    _write(file, table.write_csv(separator="\t", quote_style="never"))


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(gzip.compress(text.encode()) if file.suffix == ".gz" else text.encode())
