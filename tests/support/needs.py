"""What tests need from outside the project, and what happens when it is absent."""

import os
import shutil
from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).parents[3] / "shared" / "data"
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


def shared(name):
    """Return a sample of other people's files, which are kept beside the checkout."""
    if not (SHARED_DATA / name).exists():
        pytest.skip(f"needs the outside samples in ../shared/data/{name}")
    return SHARED_DATA / name
