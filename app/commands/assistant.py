"""`hushfind mcp`."""

from importlib.util import find_spec

from typer import Typer

from hushfind.app.commands.common import Data, Url, hub_address, reader_token, settings_for
from hushfind.app.commands.watching import File
from hushfind.errors import InputError
from hushfind.watching.file import WatchFile

commands = Typer()


@commands.command()
def mcp(file: File = None, data: Data = None, url: Url = None) -> None:
    """Let an AI assistant search, read and list changes, over the Model Context Protocol.

    The hub learns no word, but the assistant's provider sees every query and answer.
    """
    if not find_spec("mcp"):
        raise InputError(
            "This needs the extra `mcp`. Install Hushfind again with it, or add it here with "
            "`pip install 'mcp>=2.4,<3'`."
        )
    import asyncio

    from hushfind.app.assistant.server import serve
    from hushfind.app.assistant.tools import Tools

    settings = settings_for(data, url)
    watches = WatchFile(file) if file else WatchFile.of_hub(settings)
    asyncio.run(serve(Tools(lambda: (hub_address(settings), reader_token(settings)), watches)))
