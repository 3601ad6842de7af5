"""Builds a web page's report, from its plain download or from what a browser made of that.

The two are compared, which is the evidence for whether pages of its template need a browser. A
listing that may hold more than was read gets a note. These functions run in a child process.
"""

import re
from dataclasses import replace

from hushfind.fetcher.browser.rendered import Rendered
from hushfind.fetcher.convert.conversion import Conversion
from hushfind.fetcher.convert.formats import convert
from hushfind.fetcher.convert.html.links import FILE_REFERENCE
from hushfind.fetcher.convert.html.scripting.calls import SCRIPTED_ROWS
from hushfind.fetcher.convert.html.scripting.shell import MAX_NOTICE_CHARACTERS, has_placeholder
from hushfind.fetcher.encoded_report import (
    Download,
    EncodedReport,
    convert_and_pack,
    pack_conversion,
)
from hushfind.fetcher.failures import FetchError
from hushfind.urls import origin
from hushfind.wire.work import Failure, Lease, Report

MIN_NEW_WORDS = 3  # Fewer are the label of a button, such as "Copy".
WORD = re.compile(r"[\u3040-\u9fff]|\w+")  # Chinese and Japanese have no spaces.
ELSEWHERE = "Add a sitemap or a page that links to its documents, or import them."
NEVER = "the site's rendering is set to never. Set --render auto."
NO_BROWSER = "no browser has read it. Install Chromium where a worker runs, and recrawl the site."


def report_plain(report: Report, download: Download, lease: Lease) -> EncodedReport:
    """Report a page as it came, and say whether it must be rendered."""
    if download.may_be_list:
        return convert_and_pack(report, download)
    conversion = convert(download.source)
    if not (template := conversion.template):
        return pack_conversion(report, download, conversion)
    verdict = lease.templates.get(template.name)
    if lease.was_rendered or (verdict and template.name != lease.plain_template):
        download = replace(download, render="always")
    if verdict is not False and (template.has_pager or template.is_unfilled):
        sign = "its pager needs a browser" if template.has_pager else "scripts are to fill it"
        cause = NEVER if lease.render == "never" else NO_BROWSER
        conversion = replace(conversion, note=_not_fully_read(f"{sign}, and {cause}"))
    return replace(pack_conversion(report, download, conversion), template=template)


def report_rendered(
    report: Report, download: Download, lease: Lease, rendered: Rendered, forbidden: str | None
) -> EncodedReport:
    """Report a page that has been rendered. A sample that gains nothing is reported as it came.

    `forbidden` is a URL that its scripts needed, and robots.txt forbids.
    """
    download, source = replace(download, render="never"), download.source
    plain = shown = convert(source)
    if not rendered.redirect:
        shown = convert(
            replace(source, content_type="text/html; charset=utf-8", data=rendered.html)
        )
    shown = _with_links(shown, plain, [*rendered.links, *filter(None, [rendered.redirect])])
    template = plain.template
    is_unfilled = bool(template and template.is_unfilled)
    if shown.note == SCRIPTED_ROWS and not is_unfilled:  # Only the download has the scripts.
        shown = replace(shown, note=plain.note)
    adds = not rendered.redirect and _adds(plain, shown, rendered, source.url)
    _check_filled(plain, shown, lease, rendered, forbidden)
    if rendered.unread:
        shown = replace(
            shown, note=_not_fully_read(f"{rendered.unread}. {ELSEWHERE}", rendered.may_mend)
        )
    elif forbidden and (is_unfilled or origin(forbidden) == origin(source.url)):
        cause = f"Some may be missing: {_forbids(forbidden)}"
        shown = replace(shown, note=FetchError("forbidden-script", cause).failure)
    elif is_unfilled and rendered.miss and (rendered.failure or _is_loading(shown)):
        cause = f"its scripts asked in vain for {rendered.miss}. Check it in a browser."
        shown = replace(shown, note=_not_fully_read(cause))
    report.rendered = lease.render == "always" or plain.needs_browser
    if template and lease.render == "auto":
        is_hindered = is_unfilled and shown.note
        report.template, report.scripts_add = (
            template.name,
            adds or (None if is_hindered else False),
        )
        is_wanted = adds or lease.templates.get(template.name, False)
        report.rendered |= is_wanted and template.name != lease.plain_template
    if not report.rendered:
        links = shown.links if rendered.redirect else plain.links
        shown = replace(plain, links=links, note=shown.note if is_unfilled else plain.note)
    encoded = pack_conversion(report, download, shown)
    is_pictured = report.rendered or lease.screenshot
    return replace(
        encoded, screenshot=rendered.screenshot if is_pictured else None, scripts_add=adds
    )


def _adds(plain: Conversion, shown: Conversion, rendered: Rendered, url: str) -> bool:
    """Say whether the browser found words, links or pages that the download does not have."""
    is_unfilled = bool(plain.template and plain.template.is_unfilled)
    # A list that asked for its rows and got none may get some tomorrow.
    if rendered.pages > 1 or rendered.unread or (is_unfilled and rendered.got_data):
        return True
    links = set(shown.links) - {url, *plain.links}
    if any(origin(link) == origin(url) or FILE_REFERENCE.search(link) for link in links):
        return True
    margins = plain.document.clutter if plain.document else []
    known = _words(plain) | set(WORD.findall(" ".join(n for c in margins for n in c.lines).lower()))
    return len(_words(shown) - known) >= (1 if is_unfilled else MIN_NEW_WORDS)


def _check_filled(
    plain: Conversion,
    shown: Conversion,
    lease: Lease,
    rendered: Rendered,
    forbidden: str | None,
) -> None:
    """Fail a page that its scripts could not fill, so that it keeps the text that it has."""
    before, after = (len(each.document.text) if each.document else 0 for each in (plain, shown))
    if forbidden and plain.needs_browser and after <= before:
        raise FetchError("forbidden-script", f"It stays unfilled: {_forbids(forbidden)}")
    if (
        rendered.failure
        and lease.was_rendered
        and not rendered.got_data
        and after < before + MAX_NOTICE_CHARACTERS
    ):
        detail = f"It stays unfilled: {rendered.failure}. If this goes on, check it in a browser."
        raise FetchError("script-failed", detail, retry=True)


def _with_links(shown: Conversion, plain: Conversion, more: list[str]) -> Conversion:
    """Scripts can also take links away, as a table does that shows ten of its rows."""
    return replace(
        shown,
        links=list(dict.fromkeys([*shown.links, *plain.links, *more])),
        link_texts=plain.link_texts | shown.link_texts,
    )


def _is_loading(conversion: Conversion) -> bool:
    return has_placeholder(conversion.document.text.split("\n") if conversion.document else [])


def _words(conversion: Conversion) -> set[str]:
    document = conversion.document
    return set(WORD.findall(f"{document.title} {document.text}".lower())) if document else set()


def _forbids(url: str) -> str:
    return f"robots.txt forbids {url[:200]}, which its scripts ask for. Ask its owner to allow it."


def _not_fully_read(cause: str, retry: bool = False) -> Failure:
    return FetchError("not-fully-read", f"This listing was not fully read: {cause}", retry).failure
