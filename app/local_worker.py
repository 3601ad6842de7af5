"""The entry point of the worker that `up` starts. It is apart so that the child imports no hub."""

from hushfind.app import output


def work(hub_url: str, token: str) -> None:
    """Run a worker until it is told to stop or its parent dies."""
    from hushfind.fetcher.worker import run  # The parent has no use for the converters.

    output.start_logging()
    run(hub_url, token)
