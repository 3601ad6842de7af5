"""The manual names all that there is, and what it shows works."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hushfind.settings import Settings
from scripts.command_reference import contexts, reference
from tests.support.running import Running, environment

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
README = ROOT / "README.md"
PAGES = [README, *sorted(DOCS.glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
TUTORIAL = DOCS / "tutorial.md"
TUTORIAL_HUB, TUTORIAL_SITE = "http://127.0.0.1:8000", "http://127.0.0.1:8080"
TIME = re.compile(r"(\d{4}-\d\d-\d\d|\d\d? \w{3} \d{4},) \d\d:\d\d(:\d\d\+00:00| UTC)")
DAY_SEEN = re.compile(r"(?<=\(seen)\s+\d{4}-\d\d-\d\d")
OPTION = re.compile(r"(?<![\w-])--[a-z][\w-]*")

needs_bash = pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")


def read(page):
    return page.read_text(encoding="utf-8")


def examples(page, language):
    return [code for tag, code in FENCED.findall(read(page)) if tag == language]


def prose(page):
    return FENCED.sub("", read(page))


def options_by_command():
    """Return the long options of `hushfind` and of each command under it."""
    return {
        context.command_path: {
            name
            for parameter in context.command.get_params(context)
            for name in (*parameter.opts, *parameter.secondary_opts)
            if name.startswith("--")
        }
        for context in contexts()
    }


def command_lines(page):
    """Return each `hushfind` command that a page shows, in a block or within a sentence."""
    blocks = examples(page, "sh") + examples(page, "console")
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    typed = [line for line in lines if not line.startswith("#")]
    typed += re.findall(r"`(hushfind [^`]+)`", prose(page))
    return [found[1] for line in typed if (found := re.search(r"(?:^| )(hushfind [a-z].*)", line))]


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


def python_output(page, up):
    (example,) = examples(page, "python")
    assert TUTORIAL_HUB in example
    return output_of(sys.executable, "-c", example.replace(TUTORIAL_HUB, up.url))


def assert_prints(shown, printed):
    """Times and spacing may differ, and `...` stands for what the manual leaves out."""
    shown, printed = (DAY_SEEN.sub("", text) for text in (shown, printed))
    shown, printed = (" ".join(TIME.sub("TIME", text).split()) for text in (shown, printed))
    assert re.fullmatch(".*".join(map(re.escape, shown.split("..."))), printed), (shown, printed)


def follow(page, hub, site):
    """Do as a page says: write its files, run its commands and compare what they print."""
    for language, code in FENCED.findall(read(page).replace(TUTORIAL_SITE, site.origin)):
        if language == "sh" and "cat > " in code:
            output_of("bash", "-euc", code)
        elif language == "console":
            for line, shown in re.findall(r"^\$ hushfind (.+)\n((?:[^$\n].*\n|\n)*)", code, re.M):
                done = hub.run(*shlex.split(line))
                assert done.returncode == 0, done.stderr
                assert_prints(shown, done.stdout + done.stderr)


@pytest.fixture
def harbour(tmp_path, monkeypatch, make_site):
    """A new hub, so that ids start at 1, and a server for the folder that the tutorial makes."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    with Running(tmp_path / "harbour-data") as hub:
        yield hub, make_site(folder=tmp_path / "harbour")


def test_the_table_of_settings_has_every_setting_and_no_other():
    listed = re.findall(r"^\| `HUSHFIND_(\w+)`", read(DOCS / "settings.md"), re.MULTILINE)

    assert sorted(listed) == sorted(name.upper() for name in Settings.model_fields)


def test_the_command_reference_is_current():
    assert read(DOCS / "commands.md") == reference(), "Run scripts/docs."


def test_every_option_is_documented_under_its_own_command():
    page = read(DOCS / "commands.md")
    sections = re.findall(r"^## ([^\n]+)\n\n```text\n(.+?)^```$", page, re.M | re.S)
    documented = {
        command: set(OPTION.findall(" ".join(re.findall(r"^  (--.+?)(?:  |$)", text, re.M))))
        for command, text in sections
    }

    assert "--max-depth" in documented["hushfind site add"]
    assert documented == options_by_command()


def test_every_command_that_is_shown_exists_and_takes_its_options():
    options, wrong = options_by_command(), []
    lines = [line for page in PAGES for line in command_lines(page)]
    for line in lines:
        command = max((name for name in options if f"{line} ".startswith(f"{name} ")), key=len)
        next_word = line.removeprefix(command).split()[:1]
        has_subcommands = any(name.startswith(f"{command} ") for name in options)
        is_unknown = has_subcommands and next_word and not next_word[0].startswith("-")
        if is_unknown or not set(OPTION.findall(line)) <= options[command]:
            wrong.append(line)

    assert "hushfind watch run --every 6h" in lines
    assert wrong == []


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

    printed = python_output(README, up)

    assert site.documents == len(PAGES[1:])
    assert "/docs/blind-reads.md Blind reads" in printed
    assert up.found("privacy", "blind")[0].endswith("/docs/privacy.md")


@needs_bash
def test_the_tutorial_and_the_python_example_print_what_they_show(harbour):
    hub, site = harbour

    follow(TUTORIAL, hub, site)

    (shown,) = examples(DOCS / "python.md", "text")
    assert python_output(DOCS / "python.md", hub) == shown.replace(TUTORIAL_SITE, site.origin)


@needs_bash
def test_the_guides_to_crawling_and_searching_print_what_they_show(harbour):
    hub, site = harbour
    output_of("bash", "-euc", examples(TUTORIAL, "sh")[0])

    follow(DOCS / "crawling.md", hub, site)
    hub.client.wait()
    follow(DOCS / "searching.md", hub, site)

    assert hub.client.status().documents == 3
