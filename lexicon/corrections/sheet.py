"""`corrections.tsv`: what the user has confirmed, rejected, added or changed. Later rows win."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from tempfile import TemporaryDirectory
from unicodedata import normalize

import polars as pl

from lexicon.errors import InputError
from lexicon.files import replacing
from lexicon.frames.inventory import frame_name, role_name
from lexicon.rdf.vocabulary import concepts
from lexicon.resources.wordnet import synsets
from lexicon.text.tables import LINE, read_table, write_table

ACTIONS = ("confirm", "change", "reject", "add")
LEMMAS = ("n1", "n2")
READING = ("relation", "order", "head", "phrase_type")
FIELDS = (*READING, "synset1", "synset2", "frame", "role", *LEMMAS, "canonical")
COLUMNS = ("phrase", "action", *FIELDS, "sense", "note")
# A new column whose name is this like one of ours is taken for a slip.
_MISSPELT = 0.85
_EMPTY = pl.DataFrame(schema=dict.fromkeys(COLUMNS, pl.String))


@dataclass(frozen=True)
class Correction:
    """One row. `phrase` is an entry's phrase or key; `sense` is the relation of the one sense meant.

    `outdated` is a relation that the row names, of an inventory that the lexicon no longer has.
    """

    phrase: str
    action: str
    values: dict[str, str] = field(default_factory=dict)
    sense: str | None = None
    line: int | None = None
    outdated: str | None = None


def start_file(file: Path) -> None:
    """Give the user a header to write under."""
    if not file.exists():
        write_table(_EMPTY, file)


def _rows(file: Path) -> pl.DataFrame:
    if not file.exists() or not file.read_bytes().strip(
        b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"
    ):  # a mark alone says nothing
        return _EMPTY
    return read_table(file, required=["phrase"])


def read_corrections(file: Path, relations: Sequence[str], former: Sequence[str] = ()) -> list[Correction]:
    """The file's rows, checked against the wordnet and the lexicon's `relations`, or its `former` ones."""
    corrections = []
    gone = {name.lower() for name in former} - {name.lower() for name in relations}
    for row in _rows(file).iter_rows(named=True):
        if not decides(row):
            continue
        outdated = [name for name in map(row.get, ("relation", "sense")) if name and name.lower() in gone]
        try:
            correction = checked(row, [*relations, *outdated])
        except InputError as error:
            raise InputError(str(error), file, row[LINE]) from None
        corrections.append(replace(correction, outdated=outdated[0]) if outdated else correction)
    return corrections


def decides(row: Mapping[str, str | None]) -> bool:
    """Whether a row is a correction. Any other is a note, or a phrase to decide later."""
    return any(map(row.get, ("action", *FIELDS)))


def read_own_columns(file: Path) -> pl.DataFrame:
    """Each row's line and `phrase`, then its `note` and the columns that the user has added."""
    rows = pl.concat([_EMPTY, _rows(file)], how="diagonal_relaxed")
    lines = rows.get_column(LINE, default=pl.Series(LINE, dtype=pl.Int64))
    own = [column for column in rows if column.name not in (*COLUMNS, LINE)]
    return pl.DataFrame([lines, rows["phrase"], *own, rows["note"]])


def checked(row: Mapping[str, str | None], relations: Sequence[str]) -> Correction:
    """A row as a correction, with each value spelt as the lexicon spells it."""
    layers = {"order": ("TL", "LT"), "head": ("HM", "MH"), "phrase_type": tuple(concepts("phrase"))}
    choices = {"action": ACTIONS, "relation": relations, "sense": relations, **layers}
    values = {name: value for name in (*FIELDS, "action", "sense") if (value := row.get(name))}
    for name in values.keys() & choices.keys():
        spellings = {choice.lower(): choice for choice in choices[name]}
        if values[name].lower() not in spellings:
            raise InputError(
                f"{values[name]!r} is not a valid {name}: choose from {', '.join(choices[name])}"
            )
        values[name] = spellings[values[name].lower()]
    for name in values.keys() & {"synset1", "synset2"}:
        values[name] = _synset(values[name])
    if "frame" in values:
        values["frame"] = frame_name(values["frame"])
    if "role" in values:
        values["role"] = role_name(values["role"], values.get("frame"))
    for name in values.keys() & set(LEMMAS):
        values[name] = values[name].lower()

    action, sense = values.pop("action", "change"), values.pop("sense", None)
    if not (phrase := row.get("phrase")):
        raise InputError("the phrase is missing")
    if action == "change" and not values and decides(row):
        raise InputError(
            f"there is no decision for {phrase!r}: give an action ({', '.join(ACTIONS)}) or a new value"
        )
    if sense and values.keys() & set(LEMMAS):
        raise InputError("a lemma belongs to all the senses of an entry: leave `sense` empty")
    line = row.get(LINE)
    return Correction(phrase, action, values, sense, int(line) if line else None)


def _synset(typed: str) -> str:
    """A spreadsheet drops an offset's leading zeros."""
    key = f"{typed.lower().removesuffix('-n').zfill(8)}-n"
    if key not in synsets()["id"]:
        raise InputError(f"{typed!r} is not a noun synset of WordNet 3.0: write it as in 03383948-n")
    return key


def append_correction(file: Path, row: Mapping[str, str]) -> None:
    """Add a row, keeping the user's own rows and columns. It is on disk when this returns."""
    table = pl.concat([_EMPTY, _rows(file), pl.DataFrame([row])], how="diagonal_relaxed")
    if not _reads_back(table, row):
        raise InputError(f"a value is too long for {file.name}, or has a character that is not text")
    if file.exists() and not file.read_bytes().startswith("\t".join(COLUMNS).encode()):
        # The table is saved in our own form, which has no title and the like.
        with replacing(file.with_suffix(".before.tsv")) as draft:
            draft.write_bytes(file.read_bytes())
    write_table(table, file)


def new_row(file: Path, phrase: str, action: str, values: Mapping[str, str | None]) -> dict[str, str]:
    """A row as the file will hold it. One that has only a note or the user's own columns has no action."""
    row = {"phrase": phrase, "action": action}
    for typed, value in values.items():
        if (name := _as_cell(typed).lower()) in (*row, LINE, ""):
            raise InputError(f"{typed!r} cannot name another column of {file.name}")
        alike = [] if name in COLUMNS else get_close_matches(name, COLUMNS, 1, _MISSPELT)
        if alike and name not in _rows(file).columns:
            cure = f"write {alike[0]!r}, or add your own column to {file.name} first"
            raise InputError(f"a correction has no {typed!r}: {cure}")
        row[name] = value or ""
    row = {name: cell for name, value in row.items() if (cell := _as_cell(value))}
    said = row.keys() - {"phrase", "action", "sense"}
    if row.setdefault("action", "change").lower() == "change" and said and said.isdisjoint(FIELDS):
        del row["action"]
    return row


def _as_cell(text: str) -> str:
    """Trimmed, composed and on one line."""
    return " ".join(normalize("NFC", text or "").split())


def _reads_back(table: pl.DataFrame, last: Mapping[str, str]) -> bool:
    with TemporaryDirectory() as scratch:
        write_table(table, trial := Path(scratch, "trial.tsv"))
        try:
            return last.items() <= _rows(trial).row(-1, named=True).items()
        except InputError:
            return False
