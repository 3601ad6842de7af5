"""The manual names all that there is, and what it shows works."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from hushfind.app.commands.tree import command_tree
from hushfind.settings import Settings
from tests.support.running import environment

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
README = ROOT / "README.md"
PAGES = [README, *sorted(DOCS.glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def read(page):
    return page.read_text(encoding="utf-8")


def examples(page, language):
    return [code for tag, code in FENCED.findall(read(page)) if tag == language]


def prose(page):
    return FENCED.sub("", read(page))


def commands(command, name="hushfind"):
    """Yield every command that can be run, with its full name."""
    if not hasattr(command, "commands") or command.invoke_without_command:
        yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}")


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"^#+ (.+)", prose(target).lower(), re.MULTILINE)
    return anchor in (re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings)


def output_of(*command, **variables):
    done = subprocess.run(
        command, env=environment() | variables, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_table_of_settings_has_every_setting_and_no_other():
    listed = re.findall(r"^\| `HUSHFIND_(\w+)`", read(DOCS / "settings.md"), re.MULTILINE)

    assert sorted(listed) == sorted(name.upper() for name in Settings.model_fields)


def test_every_command_and_option_is_in_the_manual():
    manual = "\n".join(map(read, PAGES))
    names = set()
    for name, command in commands(get_command(command_tree())):
        names.add(name)
        names.update(opt for each in command.params for opt in each.opts if opt.startswith("--"))

    assert {"hushfind site add", "--max-depth"} <= names
    assert [name for name in names if not re.search(rf"{name}(?![\w-])", manual)] == []


def test_the_readme_leads_to_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in read(README)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_lead_to_a_file_and_a_heading(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))

    assert [link for link in links if not leads_somewhere(page, link)] == []


@pytest.mark.skipif(
    not all(map(shutil.which, ["bash", "curl", "sha1sum"])), reason="needs bash, curl and sha1sum"
)
def test_the_curl_examples_give_what_the_manual_says(up):
    each_on_a_line = 'curl() { command curl --noproxy "*" --fail "$@"; echo; }'
    script = "\n".join([each_on_a_line, *examples(DOCS / "api.md", "sh")])

    printed = output_of("bash", "-euc", script, SITE=up.url, TOKEN=up.token("admin"))

    pushed, word, phrase, log = map(json.loads, filter(None, printed.splitlines()))
    assert pushed["new"] == 3
    assert word["total"] == 3
    assert [hit["url"] for hit in phrase["hits"]] == ["https://example.org/a"]
    assert [(c["kind"], c["url"]) for c in log["changes"]] == [("removed", "https://example.org/b")]


def test_the_manual_can_be_searched_as_the_readme_shows(up, tmp_path):
    # The screenshots would only add the wait for OCR.
    folder = shutil.copytree(DOCS, tmp_path / "docs", ignore=shutil.ignore_patterns("images"))
    site = up.crawl(str(folder))
    (example,) = examples(README, "python")
    assert "http://127.0.0.1:8000" in example

    printed = output_of(sys.executable, "-c", example.replace("http://127.0.0.1:8000", up.url))

    assert site.documents == len(PAGES[1:])
    assert "/docs/privacy.md Privacy" in printed
    assert up.found("privacy", "blind")[0].endswith("/docs/privacy.md")
