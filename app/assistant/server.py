"""Serves the tools on standard input and output, where the SDK lets nothing else be printed."""

import inspect
import logging
import traceback
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError
from mcp.types import ToolAnnotations
from pydantic import ValidationError

from hushfind import __version__
from hushfind.app.assistant.quoting import WARNING, quoted
from hushfind.app.assistant.tools import Tools
from hushfind.errors import HushfindError

INSTRUCTIONS = (
    "Hushfind searches the sites and files that the user has chosen, and reports what changed in "
    f"them. Read a result's section before relying on it, and give its citation. {WARNING}"
)

logger = logging.getLogger(__name__)


class _Server(MCPServer[None]):
    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """Refuse an argument that the SDK would ignore, and explain each failure."""
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and arguments.keys() - known:
                raise ToolError(f"`{name}` takes only {', '.join(known)}. Filters go in a query.")
        try:
            return await super().call_tool(name, arguments, context)
        except UnexpectedToolError as error:
            raise ToolError(_explained(error.__cause__ or error)) from None
        except ToolError as error:
            if not isinstance(error.__cause__, ValidationError):
                raise
            faults = (f"`{each['loc'][0]}`: {each['msg']}." for each in error.__cause__.errors())
            raise ToolError(" ".join(faults)) from None


async def serve(tools: Tools) -> None:
    """Answer an assistant until it closes standard input."""
    logging.getLogger("mcp").setLevel(logging.CRITICAL + 1)  # Its messages can repeat a request.
    server = _Server("hushfind", instructions=INSTRUCTIONS, version=__version__, log_level=None)
    for tool in (tools.search, tools.read, tools.list_changes, tools.check_watches):
        server.add_tool(
            tool,
            description=inspect.getdoc(tool),
            annotations=ToolAnnotations(read_only_hint=True),
            structured_output=False,  # It would repeat the text.
        )
    try:
        await server.run_stdio_async()
    finally:
        await tools.close()


def _explained(error: BaseException) -> str:
    if isinstance(error, HushfindError):
        return (
            f"That failed. The reason is quoted, as the hub may have written it:\n{quoted(error)}"
        )
    kind, where = type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
    logger.error("A tool failed with %s at:\n%s", kind, where)  # Its message could hold a word.
    return f"Hushfind failed with {kind}. That is a bug, and its log says where."
