"""A site whose crawl a test can catch in the middle."""

import threading

from tests.support.running import eventually

PAGES = 6


class HeldSite:
    """A chain of pages. The one in the middle is not answered until `go_on`."""

    def __init__(self, site):
        self._asked, self._free = threading.Event(), threading.Event()
        for n in range(PAGES):
            link = f'<a href="/{n + 1}">next</a>' if n + 1 < PAGES else ""
            site.serve(f"/{n or ''}", f"<title>Page {n}</title><p>otter number{n}</p>{link}")
        self._answer, site.routes["/3"] = site.routes["/3"], self._hold
        self.start = site.url()
        self.urls = {site.url(f"/{n or ''}") for n in range(PAGES)}

    def wait_for_the_middle(self):
        eventually(self._asked.is_set, 120)

    def go_on(self):
        self._free.set()

    def _hold(self, request):
        self._asked.set()
        self._free.wait(300)
        self._answer(request)
