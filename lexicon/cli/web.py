"""The command that serves a lexicon."""

from typing import Annotated
from urllib.parse import urlencode

import typer
from typer import Option

import lexicon
from lexicon.cli.options import Creator, Folders, Licence, Title
from lexicon.cli.output import note

app = typer.Typer()


@app.command()
def serve(
    folders: Folders,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, Option(help="The address to listen on. 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    edit: Annotated[bool, Option("--edit", help="Allow decisions, and show the review queue.")] = False,
    token: Annotated[
        str | None,
        Option(
            envvar="LEXICON_TOKEN",
            help="What a decision must come with.",
            show_default="the lexicon's own, if other machines can reach the server",
        ),
    ] = None,
    cors: Annotated[
        list[str] | None, Option(metavar="ORIGIN", help="A site whose pages may use this server.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="A name of this server, besides localhost.")
    ] = None,
    time_limit: Annotated[float, Option(metavar="SECONDS", help="For one query.")] = 30,
    size_limit: Annotated[float, Option(metavar="MB", help="For one query's result.")] = 50,
    memory_limit: Annotated[float, Option(metavar="MB", help="For the process that runs a query.")] = 1500,
    title: Title = None,
    creator: Creator = None,
    licence: Licence = None,
) -> None:
    """Browse a lexicon, and query it over HTTP."""
    from lexicon.web.access import needed_token

    def announce(url: str) -> None:
        print(url, flush=True)
        note(f"Open that address in a browser. The SPARQL endpoint is {url}/sparql. Ctrl-C stops the server.")
        if edit and (needed := needed_token(folders[0], host, allow_host or (), token)):
            note(f"Review at {url}/login?{urlencode({'token': needed})}. Whoever has that token can decide.")
        elif edit:
            note(f"Review at {url}/review. Only this machine can reach it.")

    lexicon.serve(
        folders,
        host=host,
        port=port,
        edit=edit,
        token=token,
        cors=cors or (),
        allow_hosts=allow_host or (),
        limits=lexicon.Limits(time_limit, size_limit, memory_limit),
        title=title,
        creator=creator,
        licence=licence,
        on_ready=announce,
    )
