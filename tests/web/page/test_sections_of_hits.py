"""A result names its section, lists the others that match, and copies its citation."""

import subprocess

import pytest
from playwright.async_api import expect

from tests.hushfind.results.test_sections_as_results import ACT, URL
from tests.support import running
from tests.support.acts import act
from tests.support.browser import accessibility_violations, search, settled
from tests.support.running import Running

LEVIES = act(20).text


@pytest.fixture(scope="module")
def ports(tmp_path_factory):
    with Running(tmp_path_factory.mktemp("ports") / "data") as running:
        running.push([ACT | {"url": URL}, {"url": f"{URL}2", "text": LEVIES}])
        yield running


async def test_a_result_shows_its_section_and_copies_its_citation(ports, open_page):
    page = await open_page(ports.url, permissions=["clipboard-read", "clipboard-write"])
    await settled(page)
    await search(page, "harbour dues")

    await page.get_by_role("button", name="Copy citation").click()

    await expect(page.locator(".where")).to_have_text("Section 2 Harbours › Harbour dues")
    await expect(page.locator(".others button")).to_have_text(["1 Mooring", "Part 1 Harbours"])
    (hit,) = ports.client.search("harbour dues").hits
    await expect(page.locator(".citation")).to_have_text(f"Copied: {hit.citation}")
    assert await page.evaluate("navigator.clipboard.readText()") == hit.citation
    assert not await accessibility_violations(page)


async def test_a_citation_that_cannot_be_copied_is_selected(ports, open_page):
    denied = "navigator.clipboard.writeText = () => Promise.reject(new DOMException())"
    page = await open_page(f"{ports.url}/#q=barge", script=denied, locale="fr-CA")

    await page.get_by_role("button", name="Copier la référence").click()

    await expect(page.locator(".citation")).to_contain_text("Copiez ceci")
    selected = await page.evaluate("String(getSelection())")
    assert selected.startswith(f"Ports Act, article 1(2), {URL} (version relevée le 2")


async def test_a_subsection_is_watched_by_the_number_of_its_section(ports, open_page):
    page = await open_page(f"{ports.url}/#q=barge")

    await page.get_by_role("button", name="Watch this section").click()

    await expect(page.locator(".hit .watching")).to_contain_text("Section 1, Ports Act")


async def test_one_press_lists_the_matching_sections_of_the_whole_document(ports, open_page):
    page = await open_page(f"{ports.url}/#q=exception")

    await page.get_by_role("button", name="All matching sections").click()

    listed = page.get_by_role("dialog").get_by_role("listitem").filter(has_text="Duty to")
    await expect(listed).to_have_count(20)


def test_the_command_line_gives_the_section_and_the_citation(ports):
    printed = " ".join(ports.run("search", "harbour dues").stdout.split())

    assert "section 2 · Harbours › Harbour dues" in printed
    assert "Also in: Part 1 Harbours; 1 Mooring" in printed
    assert f"Cite as: Ports Act, section 2, {URL} (seen " in printed


def test_a_narrow_terminal_breaks_no_link(ports):
    narrow = running.environment(data=ports.data) | {"COLUMNS": "20"}
    command = [*running.COMMAND, "search", "harbour dues"]

    lines = subprocess.check_output(command, env=narrow, text=True).splitlines()

    assert lines[1].startswith(URL)
    assert any(line.startswith(f"Cite as: Ports Act, section 2, {URL} (seen ") for line in lines)
    assert max(len(line) for line in lines if URL not in line) <= 20
