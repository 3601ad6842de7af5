"""Documents named by letters in a running hub, and searches that both modes must agree on."""


class SnapshotStore:
    def __init__(self, up):
        self.up = up

    def holds(self, **documents):
        self.up.push(
            {"url": f"https://docs.example/{name}"} | ({"text": d} if isinstance(d, str) else d)
            for name, d in documents.items()
        )

    def search(self, query, **options):
        hashed, blind = (self.up.client.search(query, m, **options) for m in ("hashed", "blind"))
        assert blind == hashed
        return hashed

    def __call__(self, query, **options):
        hits = self.search(query, **options).hits
        return "".join(hit.url.rpartition("/")[2] for hit in hits)
