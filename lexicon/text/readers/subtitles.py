"""Subtitles: SubRip, WebVTT, SubStation Alpha, SAMI, TTML and MicroDVD."""

import re
from collections.abc import Iterable, Iterator

import pysubs2

from lexicon.errors import InputError
from lexicon.text.passages import Passage
from lexicon.text.readers.documents import Reading
from lexicon.text.readers.layout import Line
from lexicon.text.readers.leftovers import without_html

_LONGEST_PAUSE = 5000  # in milliseconds, inside a sentence
_ANY_FRAME_RATE = 25
_WEBVTT_CUE = re.compile(r"^.*-->.*(?:\n.+)*", re.MULTILINE)
_WORD_TIME = re.compile(r"<\d[\d:.]+>")
_SOUND = re.compile(r"\[[^\[\]]*\]|[♪♫]")
_TURN = re.compile(r"(?:[-–—]|>>)\s*")
_DOTS_BEFORE, _DOTS_AFTER = re.compile(r"^(?:\.{2,}|…)\s*"), re.compile(r"\s*(?:\.{2,}|…)$")


def read_subtitles(reading: Reading) -> Iterator[Passage]:
    """One passage for each stretch of speech, which may run over several cues. `line` is its first cue."""
    text = "".join(reading.whole("a subtitle file").blocks()).lstrip()
    kind = "vtt" if text.startswith("WEBVTT") else "srt" if re.search(r"\d\s*-->\s*\d", text[:500]) else None
    if kind == "vtt":  # the library would take a NOTE, a cue's name or a word's time for text
        text = "\n\n".join(_WEBVTT_CUE.findall(_WORD_TIME.sub("", text)))
    try:
        cues = pysubs2.SSAFile.from_string(text, format_=kind, fps=_ANY_FRAME_RATE)
    except (pysubs2.Pysubs2Error, ValueError, LookupError, SyntaxError, NotImplementedError) as error:
        reason = "these subtitles are damaged, or in a form that cannot be read"
        raise InputError(f"{reason}. Convert them to SubRip (.srt)", reading.file) from error
    return reading.document.joined(_spoken_lines(cues))


def _spoken_lines(cues: Iterable[pysubs2.SSAEvent]) -> list[Line]:
    """The lines, with a blank one at each long pause and each change of speaker."""
    lines: list[Line] = []
    shown: list[str] = []
    end = 0
    for number, cue in enumerate(cues, 1):
        if cue.is_comment or cue.is_drawing:
            continue
        speech = _SOUND.sub("", without_html(cue.plaintext))
        texts = [text for line in speech.split("\n") if (text := line.strip())]
        if cue.start - end > _LONGEST_PAUSE:
            lines.append((number, ""))
        # Live captions roll: a cue opens with the last line of the one before.
        rolls = cue.start <= end and texts[:1] == shown[-1:]
        for text in texts[rolls:]:
            if turn := _TURN.match(text):
                lines += [(number, ""), (number, text[turn.end() :])]
            elif lines and lines[-1][0] == number and lines[-1][1]:
                lines[-1] = number, f"{lines[-1][1]}\n{text}"
            else:
                text = _DOTS_BEFORE.sub("", text)
                if lines and text[:1].islower():  # the dots only said that the sentence goes on
                    lines[-1] = lines[-1][0], _DOTS_AFTER.sub("", lines[-1][1])
                lines.append((number, text))
        shown, end = texts, cue.end
    return lines
