"""The search page of a static site. It is the box, with a few styles of its own."""

from html import escape

from hushfind.app.static.out_folder import MARK, SCRIPT_NAME

_PHRASES = {
    "en": ("Search", "Searching needs JavaScript, and a web server: it cannot run from a file."),
    "fr": ("Recherche", "La recherche demande JavaScript, et un serveur web plutôt qu’un fichier."),
}
_STYLE = """
:root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif; }
body { max-width: 44rem; margin: 2rem auto; padding: 0 1rem; }
h1 { margin: 0.25rem 0 1rem; font-size: 1.75rem; }
a { color: #1a56b0; text-decoration: none; }
a:hover { text-decoration: underline; }
@media (prefers-color-scheme: dark) { a { color: #8ab8ff; } }
"""


def search_page(site_name: str, home: str, language: str) -> bytes:
    """Return the page, in French for a French site and otherwise in English."""
    language = language if language in _PHRASES else "en"
    heading, needs = _PHRASES[language]
    return f"""<!doctype html>
<!-- {MARK}. -->
<html lang="{language}">
<meta charset="utf-8" />
<meta name="viewport" content="width=device-width, initial-scale=1" />
<meta name="robots" content="noindex" />
<title>{escape(" · ".join(filter(None, [heading, site_name])))}</title>
<link rel="icon" href="data:," />
<style>{_STYLE}</style>
<main>
{f'<a href="{escape(home)}">{escape(site_name)}</a>' if site_name else ""}
<h1>{heading}</h1>
<hushfind-search page>{needs}</hushfind-search>
</main>
<script type="module" src="{SCRIPT_NAME}"></script>
</html>
""".encode()
