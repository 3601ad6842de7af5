"""Keeps back the files of a folder that are plainly secrets, as every visitor could read them.

What a web site serves is public already, and is not looked at.
"""

import re
from urllib.parse import unquote

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.decoding import narrowed
from hushfind.fetcher.failures import FetchError
from hushfind.system.archives import FIRST_MEMBER
from hushfind.urls import is_folder_url

HEAD_BYTES = 32_768  # A key may follow a chain of certificates.

_NAME = re.compile(
    r"(.*\.)?(env|env\.\w+|token|tfstate|tfvars|ovpn|htpasswd|netrc|pgpass)"
    r"|(credentials|secrets?|client_secret.*)(\.(json|ya?ml|toml|ini|xml|cfg|conf))?"
    r"|g?shadow|kubeconfig|wp-config\.php"
)
_DOCUMENT_NAME = re.compile(r".*\.(pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|x?html?|md|txt|csv)")
_CONTENTS = {
    # With its body, so that a text that only speaks of keys is read.
    "a private key": rb"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY( BLOCK)?-----.{0,300}?[\w+/]{60}"
    rb"|PuTTY-User-Key-File-\d: .*?Private-Lines: |AGE-SECRET-KEY-1[A-Z0-9]{58}",
    "a Hushfind backup": rb"\A" + re.escape(FIRST_MEMBER).encode() + rb"\0",
    "someone's watches": rb'\A[^{]{0,4}\{\s*("format": ?"?\d+"?,\s*)?"watches": ?\[\s*\{\s*"query"',
}


def check(source: SourceFile) -> None:
    """Refuse a secret."""
    if not is_folder_url(source.url):
        return
    name = unquote(source.url).rpartition("/")[2].lower()
    if _NAME.fullmatch(name) and not _DOCUMENT_NAME.fullmatch(name):
        detail = "Files of this name hold passwords or tokens. If visitors may read it, rename it."
        raise FetchError("secret", detail)
    head = narrowed(source.head(HEAD_BYTES))
    for what, pattern in _CONTENTS.items():
        if re.search(pattern, head, re.DOTALL):
            detail = f"It holds {what}, which visitors must not read. Import any other text of it."
            raise FetchError("secret", detail)
