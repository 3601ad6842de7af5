"""What the start of a file without a magic number shows it to be. `formats` weighs the signs."""

import csv
import re

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.decoding import control_share, narrowed

START_BYTES = 8192
MAX_COLUMN_NAME_LENGTH = 60

_PROLOG = r"(?:\s++|<\?.*?>|<!--.*?-->)*+"
_HTML_TAG = (
    r"<(?:html|head|body|meta|link|script|style|title|div|span|p|br|h[1-6]|table|[uo]l|a|b|font"
    r"|center|pre|img|form|main|nav|header|frameset|iframe)[\s/>]"
)
_HEADER = r"[!-9;-~]++:.*+\n(?:[ \t].*+\n)*+"
_BEFORE_HEADER = rf"(?:\d+ *\r?\n|From .*\n)?(?:{_HEADER})*?"  # Apple Mail puts a length first.

is_html = re.compile(rf"{_PROLOG}<(?:!doctype\s+html|html)[\s>]", re.I | re.S).match
has_html_tags = re.compile(_PROLOG + _HTML_TAG, re.I | re.S).match
has_tags = re.compile(rf"{_PROLOG}<(?:!DOCTYPE\s|[\w:.-]+[\s/>].*(?:</|/>))", re.S).match
is_xml = re.compile(rf"(?=<\?xml\s){_PROLOG}(?!{_HTML_TAG})", re.I | re.S).match
is_mailbox = re.compile(rf"From \S+ .*\d:\d\d.*\n{_HEADER}").match
# A typed memo has `From` and `Subject` too. Only programs write these.
is_mail = re.compile(
    rf"(?={_BEFORE_HEADER}(?:mime-version|message-id|return-path|delivered-to|x-mailer"
    rf"|content-transfer-encoding|received(?=: (?:from|by) \S+\.)):){_BEFORE_HEADER}{_HEADER}",
    re.I,
).match
has_mail_headers = re.compile(rf"{_BEFORE_HEADER}(?:from|to|subject|content-type):", re.I).match
is_cards = re.compile(r"BEGIN:V(?:CALENDAR|CARD)\s", re.I).match
is_subtitles = re.compile(r"WEBVTT\s|\d+\s+[\d:]+,\d+ --> ").match
is_json = re.compile(r'\{\s*"|\[\s*[\[{"]').match


def start_of(source: SourceFile) -> str:
    """Return the ASCII of the first bytes, which is the same in UTF-16 and after any BOM."""
    head = narrowed(source.head(START_BYTES))
    return head.replace(b"\0", b"").decode("ascii", "ignore").lstrip()


def is_binary(head: bytes, content_type: str) -> bool:
    # Exports hold the odd stray NUL.
    return "utf-16" not in content_type.lower() and control_share(narrowed(head)) > 1 / 20


def is_table(start: str) -> bool:
    """Say whether it opens with short column names, and rows that have a cell for each."""
    for separator in "\t;,":
        rows = list(filter(None, csv.reader(start.splitlines(), delimiter=separator)))
        if len(rows) > 1 and len(names := rows[0]) > 1:
            whole = rows[: max(2, len(rows) - 1)]  # The last may be cut short.
            is_prose = any(n.startswith(" ") or len(n) > MAX_COLUMN_NAME_LENGTH for n in names)
            if not is_prose and all(len(row) == len(names) for row in whole):
                return True
    return False
