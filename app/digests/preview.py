"""What a new watch would have caught. The files that are read depend on the log alone."""

from hushfind.app.digests import notices
from hushfind.app.digests.digest import TEXT
from hushfind.app.digests.items import items
from hushfind.app.digests.receipts import Receipts
from hushfind.app.terminal import output
from hushfind.transport import Transport
from hushfind.watching.alerts import find_alerts
from hushfind.watching.file import Watch, WatchFile, read_json, write_json
from hushfind.watching.log import LogReader
from hushfind.watching.progress import remembering

RECENT_BYTES = 1_000_000
SHOWN = 3


class Preview:
    """A query matched against the newest files of the log."""

    def __init__(self, transport: Transport, query: str) -> None:
        reader = LogReader(transport)
        found = find_alerts(reader, {query: reader.recent(RECENT_BYTES)})
        self._alerts, self._keys = found.alerts, found.keys
        self.log, self._unread_files, self._hub = reader.log, len(reader.failures), transport.url

    def text(self) -> str:
        """Return a count, and the latest matches."""
        latest = items(self._alerts, self._hub)[: -SHOWN - 1 : -1]
        count = output.counted(len(self._alerts), "change") if latest else "nothing"
        summary = f"In the recent log it would have caught {count}."
        if self._unread_files:
            summary += f" {output.counted(self._unread_files, 'file')} of that could not be read."
        summary += " The latest:" * (len(latest) == SHOWN < len(self._alerts))
        return "\n\n".join([summary, *(TEXT.item(each, True) for each in latest)])

    def note_as_past(self, file: WatchFile, others: list[Watch]) -> None:
        """Keep what came before the watch out of its digests, also if a backup is restored."""
        receipts = read_json(path := file.beside("receipts"), Receipts) or Receipts()
        past = {
            key: change
            for key, change in self._keys.items()
            if all(each.progress.has_read(change, change) for each in others)
        }
        receipts.keys = remembering(receipts.keys, past)
        if not others:
            receipts.outages_until = notices.outages(self.log.sites, None)[1]
        write_json(path, receipts)
