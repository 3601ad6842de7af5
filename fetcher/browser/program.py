"""Finds a Chromium on this machine without starting anything."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from platformdirs import user_cache_path

# The headless shell builds no window for each page, which saves a quarter of the work.
COMMANDS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)
MAC_PROGRAMS = ("Chromium", "Google Chrome")
WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
WINDOWS_PROGRAMS = (
    "Chromium/Application/chrome.exe",
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
PLAYWRIGHT_PROGRAMS = (
    "chromium_headless_shell-*/*/*headless?shell",
    "chromium_headless_shell-*/*/*headless?shell.exe",
    "chromium-*/*/chrome",
    "chromium-*/*/chrome.exe",
    "chromium-*/*/*.app/Contents/MacOS/*",
)


def find_chromium(setting: str | None) -> str | None:
    """Return the program that the setting names, or with no setting the first one installed."""
    candidates = [setting] if setting else _usual_places()
    return next(filter(None, (shutil.which(str(each)) for each in candidates)), None)


def _usual_places() -> Iterator[str | Path]:
    yield from COMMANDS
    for applications in (Path("/Applications"), Path.home() / "Applications"):
        yield from (applications / f"{name}.app/Contents/MacOS/{name}" for name in MAC_PROGRAMS)
    for folder in filter(None, map(os.environ.get, WINDOWS_FOLDERS)):
        yield from (Path(folder, program) for program in WINDOWS_PROGRAMS)
    downloads = os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or user_cache_path() / "ms-playwright"
    for pattern in PLAYWRIGHT_PROGRAMS:
        yield from sorted(Path(downloads).glob(pattern), reverse=True)
