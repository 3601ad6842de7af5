"""A change log on a test site, for histories and faults that a hub would take weeks to give."""

import hashlib
import json
import zlib


class ServedLog:
    def __init__(self, site):
        self.site, self.url = site, site.origin
        self.files = []
        self.report()

    def path(self, index):
        return f"/api/v1/changes/files/{self.files[index]['name']}"

    def publish(self, *documents, title="Notice"):
        """Add one file, in which each list of lines is a new document."""
        first = self._latest() + 1
        changes = [_change(number, title, lines) for number, lines in enumerate(documents, first)]
        part = json.dumps({"format": 1, "changes": changes, "families": []})
        body = zlib.compress(part.encode(), wbits=-15)
        name, last = hashlib.sha256(body).hexdigest(), changes[-1]["id"]
        self.files.append({"name": name, "bytes": len(body), "first": first, "last": last})
        self.site.serve(self.path(-1), body=body)
        self.report()

    def report(self, **state):
        """Serve the listing, with its one site in this state."""
        site = {"id": 1, "label": "Board", "crawled": True, "paused": False, "health": "ok"}
        log = {"format": 1, "name": "served", "latest": self._latest(), "files": self.files}
        log["sites"] = [site | {"checked": None} | state]
        self.site.serve("/api/v1/changes/log", body=json.dumps(log).encode())

    def _latest(self):
        return self.files[-1]["last"] if self.files else 0


def _change(number, title, lines):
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
