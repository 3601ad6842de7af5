"""Listing and reading a folder, without a hub."""

import os
from contextlib import closing

import pytest

from hushfind.fetcher.convert import secrets
from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.folder import list_folder, read_file
from hushfind.fetcher.http.body import Body

BODY = "A" * 64
KEY = f"-----BEGIN PRIVATE KEY-----\n{BODY}\n-----END PRIVATE KEY-----\n"


@pytest.mark.parametrize("size", [3_000_000, 600_000_000])
def test_a_video_is_refused_as_such_without_being_copied(tmp_path, size):
    with (tmp_path / "hearing").open("wb") as file:
        file.write(b"\0\0\0\x18ftypmp42")
        file.truncate(size)
    with closing(Body()) as body, pytest.raises(FetchError) as refusal:
        read_file(tmp_path, "folder://1/papers/hearing", body)
    assert (refusal.value.failure.reason, body.size) == ("unsupported-type", 0)


def test_a_subfolder_that_cannot_be_listed_is_named(tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):  # Permissions would not stop root.
        if path == tmp_path / "hr":
            raise PermissionError
        return real(path)

    (tmp_path / "hr").mkdir()
    monkeypatch.setattr(os, "scandir", scandir)
    assert list_folder(tmp_path).unread == {"hr/": "unreadable-folder"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("id_ed25519", KEY.replace("PRIVATE", "OPENSSH PRIVATE")),
        ("site.pem", f"-----BEGIN CERTIFICATE-----\n{BODY * 100}\n{KEY}"),
        ("project-4711.json", '{"private_key": "' + KEY.replace("\n", "\\n") + '"}'),
        ("me.ppk", "PuTTY-User-Key-File-3: ssh-rsa\r\nPrivate-Lines: 14\r\n"),
        ("mine.json", '{\n  "format": 1,\n  "watches": [\n    {\n      "query": "merger"}]}'),
        ("friday.tar", "hushfind-backup.json\0\0\0"),
        ("app/Prod.env", "PASSWORD=otter"),
        ("secrets.yml", "password: otter"),
    ],
)
def test_a_secret_is_kept_back_in_a_folder_but_not_on_the_web(name, text):
    secrets.check(SourceFile(f"https://example.org/{name}", "", text.encode()))
    with pytest.raises(FetchError, match="secret"):
        secrets.check(SourceFile(f"folder://1/papers/{name}", "", text.encode()))


def test_a_key_that_powershell_saved_as_utf_16_is_kept_back():
    with pytest.raises(FetchError, match="secret"):
        secrets.check(SourceFile("folder://1/papers/key.txt", "", KEY.encode("utf-16")))


def test_a_document_that_only_speaks_of_secrets_is_read():
    text = b"A key begins with -----BEGIN PRIVATE KEY----- and must be kept safe."
    for name in ("keys.md", "secrets.txt", "Trade%20secrets", "env.pdf", "credentials.docx"):
        assert secrets.check(SourceFile(f"folder://1/papers/{name}", "", text)) is None
