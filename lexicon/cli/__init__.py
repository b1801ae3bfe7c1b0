"""The `lexicon` command: a front end for the public API.

Each module here imports the API inside its commands, so that `--help` loads none of it. A command's options
have the names of its Python twin's arguments, so a long list of them is passed on as `context.params`.
"""

import gc
import os
import sys
import warnings
from importlib import import_module
from typing import Annotated

import typer

from lexicon.cli.output import bars, note
from lexicon.errors import LexiconError
from lexicon.progress import reporting

# The headings of `--help`, in order, each with the modules whose commands it lists.
_HEADINGS = {
    "Building and reading a lexicon": ("lexicons", "web"),
    "Correcting, translating and publishing it": ("publishing",),
    "Interpreting text": ("nominals", "corpus"),
    "Studying a corpus": ("senses", "studies"),
    "Training and evaluating": ("training",),
    "The papers' experiments": ("papers",),
}

app = typer.Typer(
    help="Find the complex nominals of a corpus, interpret them, and build an RDF lexicon.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _add_commands() -> None:
    for heading, modules in _HEADINGS.items():
        for module in modules:
            group = import_module(f"lexicon.cli.{module}").app
            for command in group.registered_commands:
                command.rich_help_panel = heading
            app.add_typer(group)


_add_commands()


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"lexicon {version('nominal-lexicon')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run the command, and turn each error that a user can cure into one line."""
    # Idle BLAS threads would spin, and on a busy machine take the time of those that work.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Importing the libraries makes many objects and no garbage, and they are not worth scanning often.
    gc.set_threshold(100_000)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    warnings.showwarning = lambda message, *where: note(f"lexicon: warning: {message}")
    try:
        with reporting(bars):
            app(prog_name="lexicon")
    except SystemExit as exit:  # how Typer always ends
        try:
            if isinstance(exit.__context__, BrokenPipeError):
                raise exit.__context__
            sys.stdout.flush()
        except BrokenPipeError:  # the reader, such as `head`, has all that it wants
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            return
        raise
    except LexiconError as error:
        sys.exit(f"lexicon: {error}")
    except OSError as error:
        sys.exit(f"lexicon: {error.filename}: {error.strerror}" if error.filename else f"lexicon: {error}")
