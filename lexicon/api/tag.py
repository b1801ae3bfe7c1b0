"""`tag`: a text as CoNLL-U, with lemmas, parts of speech, senses and nominals."""

import pickle
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from lexicon.api.annotate import interpreter_of
from lexicon.bracketing.parts import as_pairs
from lexicon.building.in_memory import nominals_among
from lexicon.building.shards import batches
from lexicon.building.texts import read_texts
from lexicon.building.workers import Workers
from lexicon.relations.model import MODEL
from lexicon.resources.languages import language
from lexicon.resources.wordnet import wordnet as open_wordnet
from lexicon.text.ambiguity import settle_lemmas
from lexicon.text.conllu import conllu_lines, with_nominals
from lexicon.text.foreign import foreign_sentences
from lexicon.text.passages import Passage
from lexicon.text.readers.sources import Paths
from lexicon.text.tagging import tag_passages


def tag(
    paths: Paths,
    *,
    lang: str = "it",
    tagger: str = "fast",
    model: str | Path | None = None,
    wordnet: str | Path | None = None,
    encoding: str | None = None,
    input_format: str | None = None,
    column: str | None = None,
    jobs: int | None = None,
) -> Iterator[str]:
    """Write a text as CoNLL-U, with lemmas, parts of speech, and each noun's supersense and synset.

    What annotated input already says is kept. The first word of a nominal has its words and its relation
    in MISC, as in `Nominal=3-5:OP`.

    Args:
        paths: Files and folders of text. `-` is standard input.
        lang: The language's code, such as `it` or `en`.
        tagger: `fast`, or `spacy` for spaCy's own model.
        model: A model from `train`, in place of ours.
        wordnet: A WN-LMF wordnet, linked by ILI, to take the synsets from.
        encoding: The files' encoding. UTF-8, UTF-16 with a byte-order mark and Windows-1252 need none.
        input_format: The files' format, if neither their names nor their openings show it.
        column: The column of a table, or the field of a JSON record, that holds the text.
        jobs: The number of processes. By default, one for each core.

    Yields:
        The lines, without their line ends.

    Raises:
        InputError: A file cannot be read.
    """
    from lexicon.senses.tagger import SenseTagger

    senses = SenseTagger(open_wordnet(language(lang), Path(wordnet) if wordnet else None))
    texts = read_texts(paths, lang=lang, encoding=encoding, format=input_format, column=column)
    shards = ([passage for _, passage in batch] for batch in batches(texts))
    tagged = partial(_tagged, lang, tagger, Path(model) if model else None)
    with TemporaryDirectory() as scratch:
        files: list[Path] = []
        for tokens, passages in Workers(jobs).map(tagged, shards):
            files.append(Path(scratch, f"{len(files)}.parquet"))
            tokens.write_parquet(files[-1])
            files[-1].with_suffix(".passages").write_bytes(pickle.dumps(passages))

        first_id, scans = 1, [pl.scan_parquet(file, glob=False) for file in files]
        before = None
        for file, scan, changes in zip(files, scans, settle_lemmas(scans, language(lang)), strict=True):
            tokens = scan.collect()
            tokens = tokens.with_columns(tokens["lemma"].scatter(changes["token"], changes["lemma"]))
            passages = pickle.loads(file.with_suffix(".passages").read_bytes())
            documents = pl.Series("document", [passage.document for passage in passages], pl.String)
            tokens = senses.tag(tokens.with_columns(documents.gather(tokens["passage"])))
            yield from conllu_lines(tokens, passages, first_id=first_id, before=before)
            before = passages[tokens["passage"][-1]] if len(tokens) else before
            first_id += tokens["sentence"].n_unique()


def _tagged(
    code: str, tagger: str, model: Path | None, passages: list[Passage]
) -> tuple[pl.DataFrame, list[Passage]]:
    lang = language(code)
    tokens = tag_passages(passages, lang, tagger=tagger)
    if tokens.is_empty() or not (model or lang.has_model(MODEL)):
        return tokens, passages
    found = nominals_among(tokens, passages, lang, foreign_sentences(tokens, lang)["sentence"])
    found = interpreter_of(code, model, None).interpret(as_pairs(found), synsets=False)
    return with_nominals(tokens, found), passages
