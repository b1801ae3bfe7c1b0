"""Writes commands.md and python.md in docs/reference, from the help and the docstrings: `make reference`."""

import inspect
from collections.abc import Iterable, Iterator
from enum import EnumType
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, get_args, get_type_hints

import docstring_parser
import typer

import lexicon
from lexicon.cli import app

FOLDER = Path(__file__).with_name("reference")
COMMANDS: dict[str, Any] = typer.main.get_command(app).commands  # type: ignore[attr-defined]
# Where the manual explains each command, as a link from FOLDER, and its twin in Python.
GUIDES = {
    "build": ("../guide/build.md", "build"),
    "terms": ("../guide/terms.md", "Lexicon.terms"),
    "translate": ("../guide/two-languages.md", "translate"),
    "show": ("../guide/start.md", "Lexicon.lookup"),
    "decisions": ("../guide/review.md", "Lexicon.decisions"),
    "query": ("../guide/query.md", "query"),
    "export": ("exports.md", "Lexicon.export"),
    "publish": ("../guide/query.md", "Lexicon.publish"),
    "extract": ("nominals.md", "extract"),
    "tag": ("input.md#the-output-of-tag", "tag"),
    "compare": ("../guide/compare.md", "compare"),
    "method": ("../guide/compare.md#report-the-method", "Lexicon.method"),
    "classify": ("entries.md#relation", "classify"),
    "train": ("../guide/train.md", "train"),
    "evaluate": ("evaluation.md#scoring-a-model", "evaluate"),
    "agreement": ("evaluation.md#agreement", "agreement"),
    "preposition": ("analyses.md#picking-a-preposition", "preposition"),
    "celli-nissim": ("evaluation.md#celli--nissims-experiments", "celli_nissim"),
    "bracket": ("nominals.md#bracketing", "bracket"),
    "paraphrase": ("entries.md#paraphrases", "paraphrase"),
    "analogy": ("analyses.md#analogy", "relational_similarity"),
    "neighbours": ("analyses.md#neighbours", "neighbours"),
    "graph": ("analyses.md#networks", "Networks"),
    "rules": ("analyses.md#rules", "rules"),
    "kim-baldwin": ("evaluation.md#kim--baldwins-experiments", "kim_baldwin"),
    "concordance": ("analyses.md#concordances", "Lexicon.concordance"),
    "senses": ("analyses.md#induced-senses", "Lexicon.senses"),
    "serve": ("server.md", "serve"),
}
# What the manual shows outside the package's top level.
PARTS = (
    "resources.languages.language",
    "resources.wordnet.wordnet",
    "text.readers.read_passages",
    "text.tagging.tag_passages",
    "extraction.labelled.labelled_nominals",
    "senses.tagger.SenseTagger",
    "relations.estimator.RelationClassifier",
    "relations.paper.CelliNissimClassifier",
)
# What the public functions return. A caller never makes one.
RESULTS = (
    "rdf.sparql.Result",
    "api.train.Training",
    "api.evaluate.Evaluation",
    "api.agreement.Agreement",
    "views.comparison.comparison.Comparison",
    "views.method.Method",
    "similarity.neighbourhood.Neighbours",
    "views.senses.Senses",
)
_NOTICE = "<!-- Written by `make reference`, from the help and the docstrings in the code. -->"


def public_objects() -> Iterator[tuple[str, Any]]:
    """Each public function and class by the name that a user writes, and after a class its methods."""
    for path in (*sorted(lexicon.__all__, key=str.lower), *PARTS, *RESULTS):
        module, _, name = f"lexicon.{path}".rpartition(".")
        found, title = resolve_name(f"{module}:{name}"), name if path in RESULTS else f"{module}.{name}"
        yield title, found
        for member, value in vars(found).items() if inspect.isclass(found) else ():
            function = getattr(value, "fget", None) or getattr(value, "func", value)
            if not member.startswith("_") and inspect.isfunction(function):
                yield f"{title}.{member}", value


def pages() -> dict[str, str]:
    """The text of each page, by its file's name."""
    texts = {"commands": _commands_page(), "python": _python_page()}
    return {f"{name}.md": "\n\n".join(filter(None, [_NOTICE, *text])) + "\n" for name, text in texts.items()}


def _commands_page() -> list[str]:
    rows = ((f"[`{name}`](#lexicon-{name})", _summary(command)) for name, command in COMMANDS.items())
    return [
        "# Commands",
        "`lexicon --version` prints the version.",
        _table(("Command", "Does"), rows),
        *(block for name, command in COMMANDS.items() for block in _command_section(name, command)),
    ]


def _summary(command: Any) -> str:
    return " ".join(command.help.split())


def _command_section(name: str, command: Any) -> list[str]:
    guide, twin = GUIDES[name]
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    usage = " ".join(
        [f"lexicon {name}", *(_spelling(argument, command) for argument in arguments), "[OPTIONS]"]
    )
    rows = (
        (f"`{_spelling(parameter, command)}`", parameter.help or "", _default(parameter))
        for parameter in command.params
    )
    anchor = f"lexicon{twin.replace('.', '').lower()}"
    return [
        f"## lexicon {name}",
        _summary(command),
        f"```\n{usage}\n```",
        _table(("Argument or option", "Meaning", "Default"), rows),
        f"[The manual]({guide}) says more. In Python it is [`lexicon.{twin}`](python.md#{anchor}).",
    ]


def _spelling(parameter: Any, command: Any) -> str:
    if parameter.param_type_name == "argument":
        return str(parameter.metavar or parameter.name.upper())
    annotation = get_type_hints(command.callback)[parameter.name]
    choices = [
        str(choice)
        for kind in (annotation, *get_args(annotation))
        if isinstance(kind, EnumType)
        for choice in kind
    ]
    value = "" if parameter.is_flag else parameter.metavar or "|".join(choices) or parameter.name.upper()
    return f"{', '.join([*parameter.opts, *parameter.secondary_opts])} {value}".strip()


def _default(parameter: Any) -> str:
    if isinstance(parameter.show_default, str):
        return parameter.show_default
    if parameter.required:
        return "required"
    value = getattr(parameter.default, "value", parameter.default)
    return "on" if value is True else "" if value is None or value is False else f"`{value}`"


def _python_page() -> list[str]:
    text = [
        "# Python reference",
        "A table that a function returns is a Polars DataFrame. Options are keyword arguments.",
    ]
    text += ["In the examples, `corpus.txt` is the Italian sample text, and `out` is its lexicon."]
    owner = None
    for title, found in public_objects():
        is_member = title.rpartition(".")[0] == owner
        owner = owner if is_member else title
        prose, prompt, example = (inspect.getdoc(found) or "").partition(">>>")
        doc = docstring_parser.parse(prose, docstring_parser.Style.GOOGLE)
        text += [
            f"{'###' if is_member else '##'} {title}",
            _signature(title, found),
            (doc.description or "").strip(),
        ]
        text += ["\n".join(f"- `{item.arg_name}`: {_line(item.description)}" for item in doc.params)]
        text += [
            f"**{'Yields' if item.is_generator else 'Returns'}:** {_line(item.description)}"
            for item in doc.many_returns
        ]
        text += [f"**Raises `{item.type_name}`:** {_line(item.description)}" for item in doc.raises]
        text += [prompt and f"```pycon\n{prompt}{example}\n```"]
    return text


def _signature(title: str, found: Any) -> str:
    is_made_by_us = inspect.isclass(found) and (
        not title.startswith("lexicon.") or issubclass(found, Exception)
    )
    if not callable(found) or is_made_by_us:
        return ""
    parameters = inspect.signature(found).parameters.values()
    bare = [
        parameter.replace(annotation=parameter.empty) for parameter in parameters if parameter.name != "self"
    ]
    return f"`{title.rpartition('.')[2]}{inspect.Signature(bare)}`"


def _line(text: str | None) -> str:
    return " ".join((text or "").split())


def _table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = (
        " | ".join(cell.replace("|", "\\|") for cell in row)
        for row in (header, ("---",) * len(header), *rows)
    )
    return "\n".join(f"| {line} |" for line in lines)


if __name__ == "__main__":
    for file, page in pages().items():
        (FOLDER / file).write_text(page, encoding="utf-8")
