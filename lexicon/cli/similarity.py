"""Commands that compare nominals."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import lexicon
from lexicon.cli.options import Encoding, Folder, Format, FormatOption, Lang, LexiconLang
from lexicon.cli.output import note, print_frames, printable
from lexicon.errors import InputError

app = typer.Typer()

LabelledTable = Annotated[
    Path | None, Argument(help="A table with `phrase` and `relation`.", show_default="our table")
]
# The entries whose labels an overview checks.
_OVERVIEW = 5000


def _given(**options: Any) -> dict[str, Any]:
    """The options that the user set. The API holds the defaults, and `--help` must not import it."""
    return {name: value for name, value in options.items() if value is not None}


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
    setting = _given(k=k, measure=measure, alpha=alpha)
    found = lexicon.neighbours(" ".join(words), lexicon=folder, link=link, lang=lang, **setting)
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


@app.command()
def graph(
    folder: Folder,
    hubs: Annotated[bool, Option("--hubs", help="The nouns that occur in the most nominals.")] = False,
    communities: Annotated[
        bool, Option("--communities", help="Groups of nouns that combine with each other.")
    ] = False,
    path: Annotated[
        tuple[str, str] | None,
        Option(metavar="NOUN NOUN", help="The shortest chain of nominals between two nouns."),
    ] = None,
    disagreements: Annotated[
        bool, Option("--disagreements", help="Labels that their neighbours outvote.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write a .graphml file, or an .html page.")
    ] = None,
    view: Annotated[str, Option(help="What to write: nouns, synsets, kinds or neighbours.")] = "nouns",
    k: Annotated[int, Option("-k", min=1, help="How many neighbours each nominal has in that view.")] = 5,
    around: Annotated[str | None, Option(metavar="NOUN", help="Only the nominals of this noun.")] = None,
    limit: Annotated[int, Option(min=1, help="The most rows of each list.")] = 15,
    min_confidence: Annotated[float, Option(help="Leave out the senses with a lower confidence.")] = 0,
    min_frequency: Annotated[int, Option(help="Leave out rarer nominals.")] = 0,
    format: FormatOption = Format.table,
) -> None:
    """Analyse a lexicon as a network, or write it for Gephi or a browser. With no choice, an overview."""
    chosen = hubs or communities or path or disagreements or output
    overview = not chosen and format is Format.table
    if format is not Format.table and hubs + communities + bool(path) + disagreements > 1:
        raise InputError(
            f"{format} holds one table: choose one of --hubs, --communities, --path and --disagreements"
        )
    networks = lexicon.Networks(
        folder, around=around, min_confidence=min_confidence, min_frequency=min_frequency
    )
    if output:
        networks.write(output, view.lower(), k=k)
        note(f"Wrote {output}")
    tables = {}
    if hubs or not chosen:
        tables["Hubs"] = networks.hubs(limit)
    if communities or overview:
        tables["Communities"] = networks.communities(limit)
    if path:
        tables["Path"] = networks.path(*path)
    if disagreements:
        tables["Disagreements"] = networks.disagreements(limit)
    if overview:
        title = f"Disagreements, among the {_OVERVIEW:,} most frequent entries at most"
        tables[title] = networks.disagreements(limit, among=_OVERVIEW)
    _print_tables(tables, format)


@app.command()
def rules(
    table: LabelledTable = None,
    min_precision: Annotated[float, Option(help="Learn no rule that is right less often.")] = 0.75,
    conditions: Annotated[int, Option(help="The most conditions in a rule.")] = 3,
    verbnet: Annotated[
        bool, Option("--verbnet", help="Let rules name the classes of related verbs.")
    ] = False,
    lang: Lang = "it",
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Learn readable rules from a labelled table, and test each on rows that it has not seen."""
    found = lexicon.rules(
        table,
        min_precision=min_precision,
        conditions=conditions,
        verbnet=verbnet,
        lang=lang,
        encoding=encoding,
    )
    print_frames(found.drop("relation", "conditions") if format is Format.table else found, format)


@app.command()
def kim_baldwin(
    table: LabelledTable = None,
    test: Annotated[
        Path | None, Option(help="A labelled table to test on.", show_default="held-out rows")
    ] = None,
    output: Annotated[Path, Option("--output", "-o", help="The page of plots.")] = Path("kim-baldwin.html"),
    lang: Lang = "it",
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Repeat Kim & Baldwin's experiments: accuracy by measure, by k, by training size and by alpha."""
    found = lexicon.kim_baldwin(table, test=test, output=output, lang=lang, encoding=encoding)
    if format is Format.table:
        found = found.filter(experiment="measure").drop("experiment", "relation")
    print_frames(found, format)
    note(f"The plots of all the experiments are in {output}")


def _print_tables(tables: dict[str, Any], format: Format) -> None:
    for place, (title, table) in enumerate(tables.items()):
        if len(tables) > 1:
            print(f"\n{title}" if place else title)
        print_frames(table, format)
