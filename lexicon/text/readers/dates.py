"""The year of a text, from its metadata."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache

# The fields that date a document, best first, without their spaces, dots, hyphens and underscores.
_FIELDS = """year anno pubyear publicationyear datepublished published publishedat publisheddate publishdate
    publicationdate pubdate articlepublishedtime citationpublicationdate citationdate dctermsissued
    dcdateissued date data dcdate dctermsdate datefrom datetime datecreated created createdat createdutc
    dctermscreated dcdatecreated timestamp"""
_RANKS = {name: rank for rank, name in enumerate(_FIELDS.split())}

# A year, alone or at the start of 19450425 or 19450425103000. The +1000 of a time zone is not a year.
_YEAR = re.compile(
    r"(?<![\d+])(?<!\d -)(?<!\d\.\d\d:)(1\d{3}|20\d\d)(?:[01]\d[0-3]\d(?:\d{4}|\d{6})?)?(?!\d)"
)
_UNIX_TIME = re.compile(r"(1\d{9}|[6-9]\d{8})(?:\d{3})?(?:\.\d+)?")
_LONGEST_DATE = 100

# What dates an XML text, best first. The last dates only the electronic edition.
_SOURCES = (
    *("work", "written", "creation", "performed"),
    *("sourcedesc", "settingdesc", "title", "publicationstmt"),
)
_EVENTS = {"written": "written", "print": "performed", "premiere": "performed"}
_PEOPLE = frozenset({"author", "editor", "person", "persname", "birth", "death", "respstmt"})
_DATE_ATTRIBUTES = ("when", "when-iso", "from", "notBefore", "notAfter", "to", "value", "date")


def year_in(date: object) -> int | None:
    """The year of a date, however it is written.

    >>> year_in("25/04/1945"), year_in("19450425"), year_in(1552348800000), year_in("s.d.")
    (1945, 1945, 2019, None)
    """
    if not isinstance(date, str | int | float) or len(text := str(date).strip()) > _LONGEST_DATE:
        return None
    if seconds := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(seconds[1]), UTC).year
    return int(match[1]) if (match := _YEAR.search(text)) else None


def year_of(metadata: Mapping[str, object]) -> int | None:
    """The year in the best of the fields that date a document."""
    names = sorted(filter(is_date_field, metadata), key=_rank)
    return next((year for name in names if (year := year_in(metadata[name]))), None)


def is_date_field(name: str) -> bool:
    """Whether a field of this name dates its document."""
    return _rank(name) >= 0


@lru_cache(1024)
def _rank(name: str) -> int:
    return _RANKS.get(re.sub(r"[\W_]", "", name).lower(), -1)


class HeaderDates:
    """Gathers the dates in the parts of an XML file that are not its text, such as a TEI header."""

    def __init__(self) -> None:
        self._years: dict[str, int] = {}

    @property
    def year(self) -> int | None:
        """The best so far."""
        return next((self._years[source] for source in _SOURCES if source in self._years), None)

    def element(self, path: Sequence[str], attributes: Mapping[str, str]) -> None:
        """Note an element. `path` has its name last, after those of the elements around it."""
        if not attributes:
            return
        event = _EVENTS.get(attributes.get("type", "")) if path[-1] in ("event", "date") else None
        source = event or _source(path)
        # An act's attachments have dates of their own.
        if source and not (source == "work" and source in self._years):
            self._note(source, next(filter(None, map(attributes.get, _DATE_ATTRIBUTES)), None))

    def text(self, path: Sequence[str], text: str) -> None:
        """Note the text of the last element in `path`."""
        if source := _source(path):
            self._note(source, text)

    def _note(self, source: str, date: str | None) -> None:
        if year := year_in(date):
            self._years[source] = min(year, self._years.get(source, year))  # the first edition


def _source(path: Sequence[str]) -> str | None:
    """Which of `_SOURCES` an element is, if it dates the text."""
    name = path[-1]
    if name == "frbrdate":
        return "work" if "frbrwork" in path else None
    if name in ("creation", "origdate"):
        return "creation"
    if name == "docdate" or (name == "date" and "titlepage" in path):
        return "title"
    if not is_date_field(name) or not _PEOPLE.isdisjoint(path):
        return None
    if path[0] in ("header", "metadata", "meta", "pub-date"):
        return "sourcedesc"
    return next((source for source in _SOURCES if source in path and source != "title"), None)
