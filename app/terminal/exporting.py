"""Prints a list of results as CSV. Progress and notes go to standard error."""

import signal
import sys

from rich.prompt import Confirm

from hushfind.app.result_export import HEADER, ResultExport
from hushfind.app.terminal import output, reports


def print_csv(export: ResultExport, size: int) -> bool:
    """Take a step, and more if a user at a terminal asks. Return whether the list is whole."""
    _print_step(export, size, HEADER)
    while export.can_go_on and not export.is_stopped and _wants_more(export):
        _print_step(export, size, "")
    notes = reports.caveats(export.result) if export.result else []
    for note in [*notes, f"Exported {output.counted(export.count, 'result')}."]:
        output.errors.print(output.text(note), soft_wrap=True)
    if export.shortfall:
        remedy = f" Pass a larger --limit, or --offset {export.offset} for the rest."
        output.complain(f"The list is not whole. {export.shortfall}{remedy * export.can_go_on}")
    return not export.shortfall


def _print_step(export: ResultExport, size: int, header: str) -> None:
    """Ctrl-C ends the step after the request that is under way. A second one ends it at once."""

    def stop(*_: object) -> None:
        export.is_stopped = True
        signal.signal(signal.SIGINT, before)

    before = signal.signal(signal.SIGINT, stop)
    try:
        with output.errors.status("Exporting. Ctrl-C stops.") as spinner:
            for status, lines in export.step(size):
                spinner.update(f"{status} Ctrl-C stops.")
                if export.result:
                    # As bytes, so that neither the locale nor Windows changes them.
                    sys.stdout.buffer.write((header + lines).encode())
                    sys.stdout.buffer.flush()
                    header = ""
    finally:
        signal.signal(signal.SIGINT, before)


def _wants_more(export: ResultExport) -> bool:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    question = f"Exported {output.counted(export.count, 'result')}. {export.shortfall} Go on?"
    try:
        return Confirm.ask(question, console=output.errors, default=False)
    except (EOFError, KeyboardInterrupt):
        return False
