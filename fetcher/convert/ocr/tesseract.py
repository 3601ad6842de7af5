"""The tesseract program: one thread, low priority, a deadline, and never left running."""

import asyncio
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from statistics import fmean, median_low
from typing import NamedTuple

import psutil
import regex

from hushfind.errors import HushfindError
from hushfind.fetcher.convert.ocr.program import PROGRAM
from hushfind.fetcher.convert.pdf.layer import PrintedLine
from hushfind.fetcher.convert.pdf.paragraphs import paragraphs

TIMEOUT_SECONDS = 600  # By the clock, and a busy machine leaves it little of a core.
MIN_PARAGRAPH_CONFIDENCE = 25  # Below it lie photographs, signatures and specks.
MIN_SCRIPT_CONFIDENCE = 1.5
CAPITAL_HEIGHT_EMS = 0.72
PAGE_POINTS = 792  # Lines are placed as if every page were so high.

if sys.platform == "win32":
    LOW_PRIORITY = psutil.IDLE_PRIORITY_CLASS
else:
    LOW_PRIORITY = 15  # Below the converters.

_HAN_OR_KANA = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
_INVENTED_SPACE = regex.compile(f"(?<={_HAN_OR_KANA}) (?={_HAN_OR_KANA})")


class TesseractError(HushfindError):
    """The program could not be started, or gave up."""


@dataclass(frozen=True)
class PageText:
    """What was read on one page."""

    lines: list[PrintedLine]
    confidence: float
    """From 0 to 100. A page with no words has 100."""

    @property
    def paragraphs(self) -> list[str]:
        return paragraphs("\n".join(line.text for line in self.lines))


class Layout(NamedTuple):
    """How to turn a page upright, and its script, such as `Cyrillic`, if that is clear."""

    clockwise_degrees: int
    script: str | None


class _Word(NamedTuple):
    paragraph: tuple[str, str]
    line: str
    confidence: float
    text: str
    top: int
    height: int


async def installed_packs() -> set[str]:
    _heading, *packs = (await _run("--list-langs")).splitlines()
    return set(packs)


async def recognise(picture: Path, packs: Sequence[str]) -> PageText:
    options = "-l", "+".join(packs), "-c", "tessedit_create_tsv=1"
    table = await _run(str(picture), "stdout", *options)
    rows = [row.split("\t") for row in table.splitlines()[1:]]
    words = [
        _Word((r[2], r[3]), r[4], float(r[10]), r[11], int(r[7]), int(r[9]))
        for r in rows
        if "".join(r[11:]).strip()
    ]
    read: list[PrintedLine] = []
    for _, group in groupby(words, lambda word: word.paragraph):
        members = list(group)
        if _confidence(members) >= MIN_PARAGRAPH_CONFIDENCE:
            lines = groupby(members, lambda word: word.line)
            # The first row is the page's own.
            read += (_line(list(line), PAGE_POINTS / int(rows[0][9])) for _, line in lines)
    return PageText(read, _confidence(words) if words else 100)


async def detect_layout(picture: Path) -> Layout:
    options = "--psm", "0", "-c", "min_characters_to_try=10"
    try:
        report = await _run(str(picture), "stdout", *options)
    except TesseractError:  # Too few letters to tell by, or no `osd` pack.
        return Layout(0, None)
    facts = dict(line.split(": ", 1) for line in report.splitlines() if ": " in line)
    is_clear = float(facts.get("Script confidence", 0)) >= MIN_SCRIPT_CONFIDENCE
    return Layout(int(facts.get("Rotate", 0)), facts["Script"] if is_clear else None)


def _line(words: list[_Word], points_per_pixel: float) -> PrintedLine:
    """Join words, but with no space in Chinese and Japanese, where Tesseract invents them."""
    text = _INVENTED_SPACE.sub("", " ".join(word.text for word in words))
    bottom = median_low(word.top + word.height for word in words)
    size = (bottom - min(word.top for word in words)) / CAPITAL_HEIGHT_EMS
    return PrintedLine(text, 0, PAGE_POINTS - bottom * points_per_pixel, size * points_per_pixel)


def _confidence(words: list[_Word]) -> float:
    return fmean([word.confidence for word in words], [len(word.text) for word in words])


async def _run(*arguments: str) -> str:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    try:
        process = await asyncio.create_subprocess_exec(
            PROGRAM, *arguments, stdin=DEVNULL, stdout=PIPE, stderr=PIPE, env=environment
        )
    except OSError as error:
        raise TesseractError(f"{PROGRAM} could not be started: {error.strerror}") from error
    try:
        with suppress(psutil.Error):  # It may have finished already.
            psutil.Process(process.pid).nice(LOW_PRIORITY)
        async with asyncio.timeout(TIMEOUT_SECONDS):
            output, complaints = await process.communicate()
    except BaseException:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()
        raise
    if process.returncode:
        raise TesseractError(f"{PROGRAM} failed: {complaints.decode(errors='replace')[-200:]}")
    return output.decode(errors="replace")
