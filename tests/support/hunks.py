"""The labelled hunks between two pages or two texts."""

from datetime import UTC, datetime

from hushfind.hub.history.classification import classify
from hushfind.hub.history.comparison import compare
from hushfind.wire.documents import Document
from tests.support.edits import converted

TODAY = datetime(2027, 3, 5, 9, tzinfo=UTC).timestamp()
INTRODUCTION = (
    "<p>This page gives the rules that apply to all who hold a licence from the board.</p>"
)


def page(main, outside="", title="Rules", **options):
    content = f"<main><h1>Rules</h1>{INTRODUCTION}{main}</main>"
    return converted(f"<title>{title}</title><body>{outside}{content}</body>", **options)


def document(source):
    """Return a document for markup, for plain text, or as it is."""
    if isinstance(source, Document):
        return source
    return page(source) if source.startswith("<") else Document(text=source)


def hunks(old, new, **rules):
    return classify(compare(document(old), document(new)), TODAY, **rules)


def table(*rows):
    head, *body = (row.split(",") for row in rows)
    cells = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in body)
    return f"<table><tr><th>{'</th><th>'.join(head)}</th></tr>{cells}</table>"


def listed(*items, tag="ul"):
    return f"<{tag}>{''.join(f'<li>{item}</li>' for item in items)}</{tag.split()[0]}>"
