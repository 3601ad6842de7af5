"""Hushfind works as people install it: from a wheel or from git, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time
import venv
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import pytest

from tests.support.needs import program
from tests.support.services import free_port

ROOT = Path(__file__).parents[1]
PARTS = ["app", "hub", "fetcher", "sql", "web"]
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
# Nothing is downloaded: the build borrows setuptools from the running environment.
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]
ENVIRONMENT = {k: v for k, v in os.environ.items() if not k.startswith(("HUSHFIND", "PYTHONPATH"))}
ENVIRONMENT["NUMBA_OPT"] = "0"  # A copy compiles afresh, and its speed is not tested.


def run(*command, cwd):
    done = subprocess.run(
        command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True, timeout=180
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the work tree as it is now, uncommitted changes included."""
    git, copy = program("git"), tmp_path_factory.mktemp("source")
    names = run(git, "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(None, names.split("\0")):
        if (ROOT / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name, follow_symlinks=False)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    run(git, "init", cwd=copy)
    run(git, "add", ".", cwd=copy)
    run(git, *author, "commit", "--no-gpg-sign", "--no-verify", "-m", "Copy", cwd=copy)
    return copy


def wheel(source, folder):
    run(*PIP, "wheel", *OFFLINE, source, cwd=folder)
    return next(folder.glob("hushfind-*.whl"))


def git_url(source, folder):
    return f"git+{source.as_uri()}"


def install(requirement, prefix):
    """Install into a new environment that borrows our dependencies, but not our Hushfind."""
    venv.create(prefix, symlinks=os.name == "posix")
    paths = sysconfig.get_paths("venv", {"base": prefix, "platbase": prefix})
    # Python runs no .pth file in a folder named here, so the editable install stays out of sight.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = Path(paths["scripts"], "python")
    run(python, *PIP[1:], "install", *OFFLINE, "--ignore-installed", requirement, cwd=prefix)
    return python, Path(paths["purelib"], "hushfind")


def lend_compiled_code(installed):
    """Copy what numba has cached in the checkout. It ignores any that is of another source."""
    for file in ROOT.glob("hub/**/__pycache__/*.nb[ic]"):
        (installed / file.parent.relative_to(ROOT)).mkdir(parents=True, exist_ok=True)
        shutil.copy(file, installed / file.relative_to(ROOT))


@contextmanager
def running(command, address, cwd):
    process = subprocess.Popen(command, cwd=cwd, env=ENVIRONMENT)
    try:
        with httpx2.Client(base_url=address, trust_env=False) as http:
            deadline = time.monotonic() + 60
            while not answers(http):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            yield http
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(20)
        process.kill()
        process.wait()


def answers(http):
    with suppress(httpx2.TransportError):
        return http.post("/api/v1/search", json={}).is_success


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder) for path in files}


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_crawls_serves_and_finds(package, source, site, tmp_path):
    site.serve("/", html='<title>Home</title><p>See the <a href="/otters">animals</a>.</p>')
    site.serve("/otters", html="<title>Otters</title><p>Otters eat sea urchins.</p>")
    python, installed = install(package(source, tmp_path), tmp_path / "environment")

    for part in PARTS:
        where = f"import hushfind.{part} as part; print(part.__path__[0])"
        assert (installed / part).samefile(run(python, "-c", where, cwd=tmp_path).strip())
        assert files_in(installed / part) == files_in(source / part)
    if package is git_url:  # The wheel has the same files, and shows that they compile.
        lend_compiled_code(installed)

    hushfind, port, data = python.with_name("hushfind"), free_port(), ["--data", "data"]
    up = [hushfind, "up", site.url(), "--port", str(port), *data]
    with running(up, f"http://127.0.0.1:{port}", cwd=tmp_path) as http:
        run(hushfind, "wait", *data, cwd=tmp_path)
        found = json.loads(run(hushfind, "search", "urchins", "--json", *data, cwd=tmp_path))
        page = http.get("/")

    assert [hit["url"] for hit in found["hits"]] == [site.url("/otters")]
    assert page.is_success
    assert "<script" in page.text


def test_the_client_only_package_runs_its_commands_and_names_what_others_need(source, tmp_path):
    address = f"{git_url(source, tmp_path)}#subdirectory=deploy/client"
    python, installed = install(address, tmp_path / "environment")
    hushfind = python.with_name("hushfind")

    listed = run(hushfind, "watch", "list", "--file", "watches.json", cwd=tmp_path)
    up = [hushfind, "up", "--data", "data"]
    refusal = subprocess.run(up, cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True)

    assert [part for part in PARTS if (installed / part).exists()] == ["app"]
    assert list(installed.parent.glob("hushfind-*+client.dist-info"))
    assert "no watches" in listed
    assert refusal.returncode == 1 and "needs the full Hushfind" in refusal.stderr
