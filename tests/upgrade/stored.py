"""What a user of the first release has stored, put back where the current code finds it."""

import json
import shutil
import tarfile
from pathlib import Path

import pymysql
from sqlalchemy import make_url

FORMAT_1 = Path(__file__).with_name("format-1")


def connect(database_url):
    login = make_url(database_url).translate_connect_args(username="user")
    return pymysql.connect(**login, autocommit=True)


class Stored:
    """The fixtures of one deployment, `embedded` or `servers`."""

    def __init__(self, deployment):
        self.folder = FORMAT_1 / deployment
        self.backup = self.folder / "backup.tar.gz"
        self.expected = json.loads((self.folder / "expected.json").read_bytes())

    def data_folder(self, parent):
        with tarfile.open(self.folder / "data.tar.gz") as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(parent)
        return parent / "data"

    def database(self, mariadb):
        """Return the URL of a new database that holds the release's tables."""
        url = mariadb.start().new_database()
        with connect(url) as connection, connection.cursor() as cursor:
            for statement in (self.folder / "tables.sql").read_bytes().splitlines():
                cursor.execute(statement)
        return url

    def watch_file(self, parent):
        return shutil.copytree(self.folder / "watches", parent / "watches") / "watches.json"

    def browser_storage(self, origin):
        """Return it as Playwright's `storage_state`, moved to the origin of the test's site."""
        text = (self.folder / "browser.json").read_text(encoding="utf-8")
        (stored,) = json.loads(text)["origins"]
        return json.loads(text.replace(stored["origin"], origin))
