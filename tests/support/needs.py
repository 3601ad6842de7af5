"""What tests need from outside the project, and what happens when it is absent."""

import os
import shutil
from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).parents[3] / "shared" / "data"
CONDA_PROGRAMS = Path(__file__).parents[2] / ".conda" / "bin"
PYTHON_DOCS = Path("/usr/share/doc/python3.11/html")


def missing(what):
    """Skip the test, or fail it in CI, where `scripts/test` must have installed everything."""
    reason = f"needs {what}, which scripts/test installs on Debian"
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def program(*names):
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    found = (shutil.which(name, path=path) for name in names)
    return next(filter(None, found), None) or missing(f"the {names[0]} program")


def conda_program(name):
    """Return a program that Debian lacks. Not every machine can have it, so CI skips it too."""
    path = os.pathsep.join([os.environ["PATH"], str(CONDA_PROGRAMS)])
    reason = f"needs the {name} program, which scripts/test installs where there is micromamba"
    return shutil.which(name, path=path) or pytest.skip(reason)


def shared(name):
    """Return a sample of other people's files, which are kept beside the checkout."""
    if not (SHARED_DATA / name).exists():
        pytest.skip(f"needs the outside samples in ../shared/data/{name}")
    return SHARED_DATA / name
