"""A change log on a test site, for histories and faults that a hub would take weeks to give."""

import hashlib
import json
import zlib


class ServedLog:
    def __init__(self, site):
        self.site, self.url = site, site.origin
        self.name, self.files, self.changes = "served", [], []
        self.report()

    def path(self, index):
        return f"/api/v1/changes/files/{self.files[index]['name']}"

    def publish(self, *documents, title="Notice", padding_bytes=0):
        """Add one file, in which each list of lines is a new document."""
        first = self._latest() + 1
        changes = [
            new_document(number, title, lines) for number, lines in enumerate(documents, first)
        ]
        self.changes.append(changes)
        self.files.append(self._file(changes, padding_bytes))
        self.report()

    def rewrite(self, index, **fields):
        """Replace a file with one whose changes have the same ids, and these fields."""
        self.site.serve(self.path(index), body=b'{"error": "Replaced."}', status=404)
        self.files[index] = self._file([change | fields for change in self.changes[index]])
        self.report()

    def report(self, **state):
        """Serve the listing, with its one site in this state."""
        site = {"id": 1, "label": "Board", "crawled": True, "paused": False, "health": "ok"}
        log = {"format": 1, "name": self.name, "latest": self._latest(), "files": self.files}
        log["sites"] = [site | {"checked": None} | state]
        self.site.serve("/api/v1/changes/log", body=json.dumps(log).encode())

    def _file(self, changes, padding_bytes=0):
        part = json.dumps({"format": 1, "changes": changes, "families": []}) + " " * padding_bytes
        body = zlib.compress(part.encode(), level=0 if padding_bytes else -1, wbits=-15)
        name, ids = hashlib.sha256(body).hexdigest(), [change["id"] for change in changes]
        self.site.serve(f"/api/v1/changes/files/{name}", body=body)
        return {"name": name, "bytes": len(body), "first": ids[0], "last": ids[-1]}

    def _latest(self):
        return self.files[-1]["last"] if self.files else 0


def new_document(number, title, lines):
    return dict.fromkeys(["published", "language", "category", "previous"]) | {
        "id": number,
        "url": f"https://board.example/{number}.html",
        "kind": "new",
        "title": title,
        "site": 1,
        "seen": "2025-03-04T10:00:00Z",
        "type": "html",
        "version": number,
        "added_lines": len(lines),
        "removed_lines": 0,
        "excerpt": "",
        "hunks": [{"added": lines}],
    }
