"""The entry point of the worker that `up` starts. It is apart so that the child imports no hub."""

from hushfind.app.terminal import output
from hushfind.settings import Settings
from hushfind.system.garbage import loading_libraries


def work(hub_url: str, token: str, settings: Settings) -> None:
    """Run a worker until it is told to stop or its parent dies."""
    with loading_libraries():  # Here, as the parent has no use for the converters.
        from hushfind.fetcher.worker import Options, run

    output.start_logging()
    run(hub_url, token, Options(local=True, chromium=settings.chromium, proxy=settings.proxy))
