"""The sizes and intervals that the hub works by. They are not settings: only tests pass others."""

from dataclasses import dataclass

from hushfind.wire.work import LEASE_SECONDS


@dataclass(frozen=True)
class Limits:
    """`open_hub` takes one of these, and hands it to the parts."""

    # The pause between two runs of each background job.
    index_seconds: float = 3  # A new document wakes the indexer sooner.
    publish_seconds: float = 1
    detect_changes_seconds: float = 2

    # How long a changed page may wait to be logged: for the rest of its site's recrawl, and then
    # as long again for a look at a few other pages.
    settle_seconds: float = 60

    # A commit's cost grows with its terms, and twice the documents have only 60% more terms.
    batch_documents: int = 3000
    # An import that runs further ahead of the index pushes its own files out of the page cache.
    ahead_documents: int = 12_000
    pace_seconds: float = 0.2  # How often a waiting import checks the index's backlog.

    # Up to this, there is room for a child process on each core.
    helped_passages: int = 100_000
    # Above this, a snapshot build and an indexing batch together would come near 1 GB.
    exclusive_build_passages: int = 200_000
    # Above this, an idle child process's memory is worth the second that a new one takes to start.
    large_passages: int = 500_000
    # Below this, a visitor can cheaply download a whole snapshot again, so no base is kept.
    min_base_passages: int = 2000
    recent_download_bytes: int = 150_000  # What a recent segment may add to any first visit.
    # A recent segment may take a search up to this, which is 1 MB with its headers, and not past.
    light_search_bytes: int = 990_000
    packed_documents: int = 2000  # A site with this many has its small files put in packs.
    packed_files: int = 8  # Fewer small files than this are not worth rewriting a pack for.

    # From this many, a word that is in over half of the documents counts only in titles.
    large_documents: int = 50_000
    few_matches: int = 500  # Up to this many, a search skips top-k selection and scores them all.
    sparse_matches: int = 60  # If under one document in this many matches, they are gathered first.

    # Without a model, so many documents get hints from their neighbours, if they are this short.
    hinted_documents: range = range(1000, 10_001)
    hinted_mean_bytes: int = 4000

    lease_seconds: float = LEASE_SECONDS
    restart_grace_seconds: float = 12  # For workers to renew their leases after the hub restarts.


DEFAULT_LIMITS = Limits()
