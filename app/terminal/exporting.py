"""Prints a list of results as CSV. Progress and notes go to standard error."""

import sys

from hushfind.app.result_export import HEADER, ResultExport
from hushfind.app.terminal import output, reports


def print_csv(export: ResultExport, offset: int) -> bool:
    """Return whether the list is whole. Ctrl-C stops it after a whole row."""
    count, header, notes = 0, HEADER, list[str]()
    try:
        with output.errors.status("Exporting. Ctrl-C stops.") as spinner:
            for lines, done, result in export.batches(offset):
                # As bytes, so that neither the locale nor Windows changes them.
                sys.stdout.buffer.write((header + lines).encode())
                sys.stdout.buffer.flush()
                count, header, notes = done, "", reports.caveats(result)
                total = f"{'up to ' if result.unchecked else ''}{result.total:,}"
                spinner.update(f"Exported {offset + count:,} of {total}. Ctrl-C stops.")
        shortfall = export.shortfall
    except KeyboardInterrupt:
        shortfall = f"It was stopped. Pass --offset {offset + count} for the rest."
    for note in [*notes, f"Exported {output.counted(count, 'result')}."]:
        output.errors.print(output.text(note), soft_wrap=True)
    if shortfall:
        output.complain(f"The list is not whole. {shortfall}")
    return not shortfall
