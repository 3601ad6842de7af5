"""The `hushfind` command. An error that Hushfind can explain is one line and exit status 1."""

import atexit
import gc
import sys
from importlib.util import find_spec

from hushfind.errors import HushfindError
from hushfind.system.garbage import loading_libraries

NEEDS_FULL_PACKAGE = (
    "This needs the full Hushfind, and only its client is installed. Install it from the same "
    'address without "#subdirectory=deploy/client", or run `pip install .` in a checkout.'
)


def main() -> None:
    """Run the command that the arguments name."""
    # Child processes import this module again, and need none of the commands.
    with loading_libraries():
        from hushfind.app.commands.tree import command_tree
        from hushfind.app.terminal import output

    atexit.register(gc.freeze)  # Taking the libraries apart would be a fifth of a short command.
    output.start_logging()
    try:
        command_tree()(prog_name="hushfind")
    except HushfindError as error:
        output.complain(error)
        sys.exit(1)
    except ModuleNotFoundError:
        if find_spec("hushfind.hub"):
            raise
        output.complain(NEEDS_FULL_PACKAGE)
        sys.exit(1)
