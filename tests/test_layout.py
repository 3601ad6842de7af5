"""The import rule, and what the lock file promises."""

import ast
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
MAY_IMPORT = {
    "hushfind": set(),
    "sql": {"sql"},
    "web": {"web"},
    "hub": {"hub", "sql"},
    "fetcher": {"fetcher"},
    "app": {"app", "hub", "fetcher", "sql", "web"},
}
PARTS = MAY_IMPORT.keys() - {"hushfind"}
# By its folder's name a part loads a second time, and only in a checkout.
CHECKOUT_ONLY = PARTS | {"tests", "scripts"}


def imports(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def forbidden_imports(folder, source):
    if folder in MAY_IMPORT:
        banned = CHECKOUT_ONLY | {f"hushfind.{part}" for part in PARTS - MAY_IMPORT[folder]}
    else:
        banned = PARTS
    prefixes = tuple(f"{name}." for name in banned)
    return [name for name in imports(source) if f"{name}.".startswith(prefixes)]


@pytest.mark.parametrize("folder", [*MAY_IMPORT, "scripts", "tests"])
def test_each_part_imports_only_what_it_may(folder):
    files = sorted((ROOT / folder).rglob("*.py"))
    faults = [
        f"{file.relative_to(ROOT)} imports {name}"
        for file in files
        for name in forbidden_imports(folder, file.read_bytes())
    ]

    assert files
    assert faults == []


@pytest.mark.parametrize(
    ("folder", "source", "allowed"),
    [
        ("hushfind", "from hushfind import hub", False),
        ("hub", "def late():\n import hushfind.fetcher.worker as worker", False),
        ("fetcher", "from hushfind.app.cli import main", False),
        ("app", "import hub", False),
        ("app", "from tests.support import site", False),
        ("tests", "from fetcher.html import convert", False),
        ("hub", "from hushfind.sql import tables", True),
        ("fetcher", "import sqlite3, webbrowser, hushfind.wire", True),
    ],
)
def test_the_import_rule_sees_every_form_of_import(folder, source, allowed):
    assert (forbidden_imports(folder, source) == []) == allowed


def test_the_lock_pins_every_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    lines = (ROOT / "requirements.lock").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]

    def is_pinned(wanted):
        name = canonicalize_name(wanted.name)
        versions = [each.version for pin in pins if pin.name == name for each in pin.specifier]
        return versions and all(version in wanted.specifier for version in versions)

    unpinned = [line for group in groups for line in group if not is_pinned(Requirement(line))]
    assert unpinned == [], "Run scripts/lock."


def test_the_lock_holds_no_address():
    assert "://" not in (ROOT / "requirements.lock").read_text()
