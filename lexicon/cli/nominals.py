"""Commands that interpret and compare typed nominals."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import lexicon
from lexicon.cli.options import (
    Encoding,
    Format,
    FormatOption,
    InputTable,
    Lang,
    LexiconLang,
    Model,
    Phrases,
    WordnetFile,
    phrases_or_table,
)
from lexicon.cli.output import note, print_answers, print_frames, printable
from lexicon.errors import InputError

app = typer.Typer()

CorpusLexicon = Annotated[
    Path | None,
    Option("--lexicon", metavar="DIR", help="Also weigh this lexicon's corpus and corrections."),
]


@app.command()
def classify(
    phrases: Phrases = None,
    input: InputTable = None,
    model: Model = None,
    wordnet: WordnetFile = None,
    inventory: Annotated[
        str | None,
        Option(
            help="Answer in celli-nissim, barker-szpakowicz, levi, warren, o-seaghdha, nastase-szpakowicz, "
            "girju or lauer.",
            show_default="the model's own",
        ),
    ] = None,
    lang: Lang = "it",
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Say what relation holds inside each nominal, and what its nouns mean."""
    given = phrases_or_table(phrases, input, "statua di pietra")
    found = lexicon.classify(
        given, lang=lang, model=model, wordnet=wordnet, inventory=inventory, encoding=encoding
    )
    print_answers(found, format, "is not a nominal", is_table=bool(input))


@app.command()
def bracket(
    phrases: Annotated[
        list[str] | None,
        Argument(metavar="PHRASE...", help="Up to eight nouns, each phrase in quotes.", show_default=False),
    ] = None,
    input: InputTable = None,
    folder: Annotated[
        Path | None,
        Option("--lexicon", metavar="DIR", help="Also weigh the counts of this lexicon's corpus."),
    ] = None,
    method: Annotated[str, Option("--method", help="`hybrid`, `adjacency` or `dependency`.")] = "hybrid",
    model: Model = None,
    lang: LexiconLang = None,
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Give a long compound or a chain its tree, with a relation at each node."""
    given = phrases_or_table(phrases, input, "riforma del mercato del lavoro")
    found = lexicon.bracket(given, lang=lang, lexicon=folder, method=method, model=model, encoding=encoding)
    print_answers(found, format, "has no tree", is_table=bool(input))


@app.command()
def paraphrase(
    phrases: Phrases = None,
    input: InputTable = None,
    folder: CorpusLexicon = None,
    k: Annotated[int, Option("-k", help="How many paraphrases of each.")] = 8,
    kind: Annotated[str | None, Option(help="Only those with a `verb`, or a `preposition`.")] = None,
    lang: LexiconLang = None,
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Spell the relation out, with ranked prepositions and verbs."""
    given = phrases_or_table(phrases, input, "statua di pietra")
    found = lexicon.paraphrase(given, lexicon=folder, k=k, kind=kind, lang=lang, encoding=encoding)
    if not input and len(unread := found.drop_nulls("error")):
        phrase, error = unread.select("phrase", "error").row(0)
        raise InputError(f"{phrase[:80]!r} is not a nominal: {error}")
    print_frames(found if input else found.drop("error"), format)


@app.command()
def analogy(
    phrase: Annotated[str, Argument(metavar="PHRASE", help="A nominal, in quotes.", show_default=False)],
    others: Annotated[
        list[str], Argument(metavar="OTHER...", help="Nominals, each in quotes.", show_default=False)
    ],
    folder: CorpusLexicon = None,
    lang: LexiconLang = None,
    format: FormatOption = Format.table,
) -> None:
    """Say how alike the relations inside two nominals are, by the patterns that paraphrase them."""
    print_frames(lexicon.relational_similarity(phrase, others, lexicon=folder, lang=lang), format)


@app.command()
def neighbours(
    words: Annotated[list[str], Argument(metavar="PHRASE", help="A nominal.", show_default=False)],
    folder: Annotated[
        Path | None, Option("--lexicon", metavar="DIR", help="A lexicon to search.", show_default="our table")
    ] = None,
    k: Annotated[int | None, Option("-k", help="How many neighbours.", show_default="15")] = None,
    measure: Annotated[
        str | None,
        Option(help="blend, wup, lch, jcn, lin, lesk, path, vectors or random.", show_default="blend"),
    ] = None,
    alpha: Annotated[float | None, Option(help="The weight of the first noun.", show_default="0.6")] = None,
    link: Annotated[bool, Option(help="Prefer the same preposition and determiner.")] = True,
    lang: LexiconLang = None,
    format: FormatOption = Format.table,
) -> None:
    """List the nominals that are most like a phrase, and their vote on its relation."""
    options = _given(k=k, measure=measure, alpha=alpha)
    found = lexicon.neighbours(" ".join(words), lexicon=folder, link=link, lang=lang, **options)
    print_frames(found.table.drop("key") if format is Format.table else found.table, format)
    lines = [f"The wordnet lacks {noun}: it is read as {other}." for noun, other in found.read_as.items()]
    shares = ", ".join(f"{relation} {share:.0%}" for relation, share in found.vote.items())
    lines.append(
        f"Vote: {shares}" if shares else "No vote: no label is known, and predicted ones do not count."
    )
    if unlisted := len(set(found.voters["key"]) - set(found.table["key"])):
        lines.append(f"The {len(found.voters)} nearest known labels vote, {unlisted} of them not listed.")
    text = "\n".join(map(printable, lines))
    if format is Format.table:
        print(f"\n{text}")
    else:
        note(text)


def _given(**options: Any) -> dict[str, Any]:
    """The options that the user set. The API holds the defaults, and `--help` must not import it."""
    return {name: value for name, value in options.items() if value is not None}


@app.command()
def preposition(
    n1: Annotated[str, Argument(help="The first noun.", show_default=False)],
    n2: Annotated[str, Argument(help="The second noun.", show_default=False)],
    relation: Annotated[str, Option(help="CE, IS, LL, OP or RR, or its name.", show_default=False)],
    lang: Lang = "it",
    format: FormatOption = Format.table,
) -> None:
    """Pick the preposition that says a relation between two nouns."""
    print_frames(lexicon.preposition(n1, n2, relation=relation, lang=lang), format)
