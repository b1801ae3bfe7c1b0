"""Commands that spell a relation out, and compare two relations."""

from pathlib import Path
from typing import Annotated

import typer

import lexicon
from lexicon.cli.options import (
    Encoding,
    Format,
    FormatOption,
    InputTable,
    LexiconLang,
    Phrases,
    phrases_or_table,
)
from lexicon.cli.output import print_frames
from lexicon.errors import InputError

app = typer.Typer()

Corpus = Annotated[
    Path | None,
    typer.Option("--lexicon", metavar="DIR", help="Also weigh this lexicon's corpus and corrections."),
]


@app.command()
def paraphrase(
    phrases: Phrases = None,
    input: InputTable = None,
    folder: Corpus = None,
    k: Annotated[int, typer.Option("-k", help="How many paraphrases of each.")] = 8,
    kind: Annotated[str | None, typer.Option(help="Only those with a `verb`, or a `preposition`.")] = None,
    lang: LexiconLang = None,
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Spell the relation out, with ranked prepositions and verbs."""
    given = phrases_or_table(phrases, input, "statua di pietra")
    found = lexicon.paraphrase(given, lexicon=folder, k=k, kind=kind, lang=lang, encoding=encoding)
    for phrase, error in [] if input else found.drop_nulls("error").select("phrase", "error").rows():
        raise InputError(f"{phrase[:80]!r} is not a nominal: {error}")
    print_frames(found if input else found.drop("error"), format)


@app.command()
def analogy(
    phrase: Annotated[
        str, typer.Argument(metavar="PHRASE", help="A nominal, in quotes.", show_default=False)
    ],
    others: Annotated[
        list[str], typer.Argument(metavar="OTHER...", help="Nominals, each in quotes.", show_default=False)
    ],
    folder: Corpus = None,
    lang: LexiconLang = None,
    format: FormatOption = Format.table,
) -> None:
    """Say how alike the relations inside two nominals are, by the patterns that paraphrase them."""
    print_frames(lexicon.relational_similarity(phrase, others, lexicon=folder, lang=lang), format)
