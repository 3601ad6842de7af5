"""All that a hub, a fetcher and their children load, for fork servers. It fills numba's cache."""

import errno
import gc
import os
from importlib import import_module
from multiprocessing import reduction
from pathlib import Path

from hushfind.app.site.bundles import bundled
from hushfind.app.site.pages import web_files
from hushfind.fetcher import encoded_report
from hushfind.hub.analysis.batch import analyse
from hushfind.hub.analysis.features import features
from hushfind.hub.analysis.lexicon import lexicon_of
from hushfind.hub.postings import codec
from hushfind.hub.search import compiled_reader
from hushfind.hub.search.compiled_highlighter import CompiledHighlighter
from hushfind.hub.snapshot import pairs
from hushfind.hub.snapshot.pir import kernel, preparation
from hushfind.hub.storage.local_store import LocalStore
from hushfind.wire.documents import Document


def _receive_request(*arguments, receive=reduction.recvfds):
    """A command may be killed as it asks for a child. Any other error would end the server."""
    try:
        return receive(*arguments)
    except EOFError:
        raise OSError(errno.ECONNABORTED, "The command has gone.") from None


reduction.recvfds = _receive_request
for name in (
    *("history.log", "history.across_pages.sample_reading", "links.pagerank"),
    *("index.redis_store", "snapshot.builder"),
):
    import_module(f"hushfind.hub.{name}")
for name in (
    *("hushfind.system.processes", "hushfind.fetcher.convert.html.page"),
    *("multiprocessing.popen_forkserver", "numpy.ma", "encodings.idna"),
):
    import_module(name)
codec.decode(b"")
codec.encode(analyse(LocalStore(Path()), []).lists, 0)
CompiledHighlighter().find("a", frozenset())
features(Document(text="sea otters eat urchins. " * 9))
for language in ("en", "fr", "de"):
    lexicon_of(language)
for module in (compiled_reader, pairs, kernel, preparation, encoded_report):
    module.warm_up()
bundled(web_files())
# A test waits for its children, which would get a tenth of a core if they gave way to other tests.
os.nice = lambda increment: 0
gc.freeze()  # Or each child's collector would walk over all this, and so copy it.
