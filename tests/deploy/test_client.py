"""The client-only package lists what its source needs, at the full package's versions."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
FULL, CLIENT = (
    tomllib.loads((folder / "pyproject.toml").read_text())
    for folder in (ROOT, ROOT / "deploy" / "client")
)
PACKAGES = CLIENT["tool"]["setuptools"]["packages"]
# Imported beside the client's own code, but only by what needs a hub or a converter.
FULL_ONLY = {"psutil", "starlette"}


def requirements(package):
    project = package["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    return {line for group in groups for line in group}


def imported_libraries():
    for package in PACKAGES:
        folder = ROOT / package.replace("hushfind.app", "app").replace(".", "/")
        for file in folder.glob("*.py"):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import):
                    yield from (alias.name.partition(".")[0] for alias in node.names)
                elif isinstance(node, ast.ImportFrom):
                    yield node.module.partition(".")[0]


def test_the_client_asks_for_the_same_versions_as_the_full_package():
    assert requirements(CLIENT) <= requirements(FULL)
    for key in ("name", "requires-python", "scripts"):
        assert CLIENT["project"][key] == FULL["project"][key]


def test_the_client_requires_what_it_imports_and_no_more():
    libraries = set(imported_libraries()) - sys.stdlib_module_names - {"hushfind", "pydantic_core"}
    distributions = packages_distributions()
    needed = {canonicalize_name(distributions.get(name, [name])[0]) for name in libraries}
    assert needed - FULL_ONLY == {Requirement(line).name for line in requirements(CLIENT)}


def test_the_client_has_every_folder_of_the_engine():
    folders = (file.parent.relative_to(ROOT) for file in ROOT.glob("hushfind/**/__init__.py"))
    assert {".".join(folder.parts) for folder in folders} <= set(PACKAGES)
