"""LaTeX source, as the text that it typesets. `latex.toml` says what each command means."""

import re
import tomllib
import warnings
from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

from pylatexenc import latexwalker as latex
from pylatexenc.latex2text import LatexNodes2Text
from pylatexenc.macrospec import LatexContextDb, MacroSpec

from lexicon.errors import InputError, some_of
from lexicon.text.passages import Passage
from lexicon.text.readers.documents import Document, Reading
from lexicon.text.readers.flow import GAP, Flow

_BLANK_LINE = re.compile(r"(\n[ \t]*\n)")
_BRACE_OR_BLANK = re.compile(r"\\[^\n]|[{}]|\n[ \t]*\n")
_BODY_STARTS, _BODY_ENDS = "\0<", "\0>"  # no decoded text holds a zero
_MOST_PARAGRAPHS_IN_BRACES = 20
_DEFINITIONS = ("newcommand", "renewcommand", "providecommand", "newenvironment", "renewenvironment")
_ACCENTS = set("'`\"^~=.cHkbdruv")
_MOST_EXPANSIONS = 5  # of a command that is defined by another


def read_latex(reading: Reading) -> Iterator[Passage]:
    """One passage for each paragraph, heading, cell and note, without comments, formulas and code."""
    source = _simplified("".join(reading.whole("a LaTeX file").blocks()))
    preamble, body = parts if len(parts := source.split(_BODY_STARTS, 1)) > 1 else ("", source)
    typesetter = _Typesetter(reading.document)
    try:
        typesetter.take(preamble, only=(*_DEFINITIONS, "date", "title"))
        typesetter.take(body.partition(_BODY_ENDS)[0])
    except (latex.LatexWalkerError, RecursionError) as error:
        reason = "this LaTeX cannot be parsed. Is a brace left open?"
        raise InputError(reason, reading.file, typesetter.first_line) from error
    if typesetter.inputs and reading.given:
        names = some_of(typesetter.inputs)
        warnings.warn(f"{reading.file}: give its folder to read what it includes too: {names}", stacklevel=2)
    return iter(typesetter.out)


class _Typesetter:
    """Walks the parsed source, and gathers its passages in `out`."""

    def __init__(self, document: Document) -> None:
        self.out: list[Passage] = []
        self.inputs: list[str] = []
        self.first_line = 1  # of the paragraph that is being read
        self._flow = Flow(document, self.out)
        self._notes: list[Passage] = []
        self._line_ends: list[int] = []
        self._defined: dict[str, latex.LatexNode | None] = {}
        self._expanding: list[int] = []  # the lines where the commands that are being expanded stand
        self._in_row = False  # of a table
        self._symbols = LatexNodes2Text()

    def take(self, source: str, only: Sequence[str] = ()) -> None:
        """Read more of the source, or `only` these commands in it.

        Each paragraph is parsed by itself, so that a stray $ cannot swallow the rest of the file.
        """
        for paragraph in _paragraphs(source):
            self._line_ends = [match.start() for match in re.finditer("\n", paragraph)]
            nodes = list(_parsed(paragraph))
            for name in only:
                self._walk([node for node in nodes if getattr(node, "macroname", None) == name])
            self._walk([] if only else nodes)
            self._end()
            self.first_line += len(self._line_ends)

    def _walk(self, nodes: Sequence[latex.LatexNode | None]) -> None:
        for node in nodes:
            if isinstance(node, latex.LatexCharsNode):
                self._characters(node.chars, self._line(node))
            elif isinstance(node, latex.LatexGroupNode):
                self._walk(node.nodelist)
            elif isinstance(node, latex.LatexMacroNode):
                self._command(node)
            elif isinstance(node, latex.LatexEnvironmentNode):
                self._walk(node.nodelist)
            elif isinstance(node, latex.LatexMathNode):
                self._flow.add(GAP, self._line(node))
            elif isinstance(node, latex.LatexSpecialsNode):
                if node.specials_chars == "&":
                    self._in_row = True
                    self._end()
                else:
                    self._flow.add(self._symbols.node_to_text(node).replace("\xa0", " "), self._line(node))

    def _characters(self, text: str, line: int) -> None:
        for piece in _BLANK_LINE.split(text):
            if _BLANK_LINE.fullmatch(piece):
                self._end()
            else:
                self._flow.add(piece, line)
            line += piece.count("\n")

    def _command(self, node: latex.LatexMacroNode) -> None:
        name, line = node.macroname, self._line(node)
        arguments = node.nodeargd.argnlist if node.nodeargd else []
        last, role = arguments[-1:], _roles().get(name)
        if name in self._defined:
            self._expand(self._defined[name], line)
        elif name in _DEFINITIONS:
            self._define(name, arguments)
        elif name == "date":
            self._flow.document = self._flow.document.described({"date": _verbatim(last)})
        elif name in ("input", "include", "subfile"):
            self.inputs.append(_verbatim(last))
        elif name in ("\\", "tabularnewline") and self._in_row:
            self._in_row = False
            self._end()
        elif name in ("\\", "newline"):
            self._flow.line_break()
        elif not name.strip():  # a control space
            self._flow.space()
        elif name == "textsuperscript":
            self._flow.add_raised(self._symbols.nodelist_to_text(last), line)
        elif role == "gaps":
            self._flow.add(GAP, line)
        elif role in ("headings", "breaks"):
            self._end()
            self._walk(last)
            self._end()
        elif role == "notes":
            around, self._flow = self._flow, Flow(self._flow.document, self._notes)
            self._walk(last)
            self._flow.end()
            self._flow = around
        elif role in ("silent", "environments") or name in ("-", "/"):
            pass
        elif arguments and name not in _ACCENTS:
            self._walk(last)
        elif node.nodeargd:  # and not an accent with no letter after it
            self._flow.add(self._symbols.node_to_text(node).replace("ı", "i"), line)
        if not arguments and name not in self._defined and role in (None, "gaps") and name.isalpha():
            self._space_after(node)

    def _space_after(self, node: latex.LatexMacroNode) -> None:
        """TeX eats the space after a letter such as \\ss. After any other command it separates words."""
        if node.macro_post_space and len(node.macroname) > 2:
            self._flow.space()

    def _define(self, command: str, arguments: Sequence[latex.LatexNode | None]) -> None:
        """Note a command that stands for fixed text. One with parameters gives the text of its arguments."""
        if command.endswith("command") and len(arguments) == 5 and arguments[2] is None:
            self._defined[_verbatim(arguments[1:2]).lstrip("\\")] = arguments[4]

    def _expand(self, body: latex.LatexNode | None, line: int) -> None:
        if len(self._expanding) < _MOST_EXPANSIONS:
            self._expanding.append(line)
            self._walk([body])
            self._expanding.pop()

    def _end(self) -> None:
        self._flow.end()
        if self._flow.out is self.out:
            self.out += self._notes
            self._notes.clear()

    def _line(self, node: latex.LatexNode) -> int:
        if self._expanding:
            return self._expanding[0]
        return self.first_line + bisect(self._line_ends, node.pos - 1)


def _verbatim(nodes: Sequence[latex.LatexNode | None]) -> str:
    return "".join(node.latex_verbatim() for node in nodes if node).strip("{} ")


def _parsed(source: str) -> Iterator[latex.LatexNode]:
    walker, place = latex.LatexWalker(source, _context(), tolerant_parsing=True), 0
    while place < len(source):  # the parser may stop at what it does not expect
        nodes, start, length = walker.get_latex_nodes(place)
        yield from nodes
        place = max(start + length, place + 1)


def _paragraphs(source: str) -> Iterator[str]:
    """The source, cut at the blank lines that are in no braces. A brace that stays open is given up on."""
    start = depth = held = 0
    for match in _BRACE_OR_BLANK.finditer(source):
        if match[0] in ("{", "}"):
            depth = max(depth + (1 if match[0] == "{" else -1), 0)
        elif match[0][0] == "\n" and (not depth or (held := held + 1) > _MOST_PARAGRAPHS_IN_BRACES):
            yield source[start : match.end()]
            start, depth, held = match.end(), 0, 0
    yield source[start:]


def _simplified(source: str) -> str:
    """The source with every line in its place, and without what the parser would stumble on.

    Code and the like go, and the two ends of any other environment become commands that end a paragraph.
    """
    names = "|".join(_commands()["unread"][""].split())
    special = re.compile(
        r"(?P<verb>\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{\[]).*?(?P=mark))|(?P<url>\\(?:url|href)\{[^{}\n]*\})"
        rf"|(?P<unread>\\begin\{{(?P<name>(?:{names})\*?)\}}(?s:.*?)\\end\{{(?P=name)\}}"
        r"|\\iffalse\b(?s:.*?)\\fi\b)|\\(?P<end>begin|end) *\{(?P<environment>[\w*-]+)\}"
        r"|\\[gex]?def *(?P<defined>\\[A-Za-z@]+)(?P<parameters>(?:#\d)*)(?= *\{)|\\[%\\]|(?P<comment>%.*)"
    )

    def replacement(match: re.Match[str]) -> str:
        if match["verb"]:
            return "\\ensuremath{}"
        if match["unread"]:
            return "\\par{}" + "\n" * match[0].count("\n")
        if match["environment"] == "document":
            return _BODY_STARTS if match["end"] == "begin" else _BODY_ENDS
        if match["environment"]:
            name = _opening(match["environment"])
            return f"\\par\\{name} " if match["end"] == "begin" and name in _roles() else "\\par{}"
        if match["defined"]:
            count = len(match["parameters"]) // 2
            return f"\\newcommand{{{match['defined']}}}" + (f"[{count}]" if count else "")
        return "%" if match["comment"] else match[0].replace("%", "") if match["url"] else match[0]

    return special.sub(replacement, source)


def _opening(environment: str) -> str:
    """The name of the command that stands for an environment's start, and takes its arguments."""
    return "BEGIN" + environment.replace("*", "STAR")


@cache
def _commands() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("lexicon.text.readers") / "latex.toml").read_text("utf-8"))


def _listed(role: str) -> Iterator[tuple[str, str]]:
    """The name and the arguments of each command with this role."""
    for arguments, names in _commands()[role].items():
        yield from ((_opening(name) if role == "environments" else name, arguments) for name in names.split())


@cache
def _roles() -> dict[str, str]:
    roles = _commands().keys() - {"unread"}
    return {name: role for role in roles for name, _ in _listed(role)}


@cache
def _context() -> LatexContextDb:
    macros = [MacroSpec(*command) for role in set(_roles().values()) for command in _listed(role)]
    macros += [MacroSpec(name, "{") for name in ("textsuperscript", "subfile")]
    context = latex.get_default_latex_context_db()
    context.add_context_category("prose", macros=macros, prepend=True)
    return context
