from contextlib import closing

from hushfind.hub.index.sqlite_store import SqliteStore
from hushfind.hub.index.store import CATALOGUE, LIVE


def test_sqlite_keeps_additions_in_order_as_they_move_between_its_tables(tmp_path):
    wanted = {}
    with closing(SqliteStore(tmp_path / "1.sqlite3", recent_rows=5)) as store:
        for count in range(1, 9):
            additions = dict.fromkeys([16, count % 3, CATALOGUE], b"\0%d" % count)
            assert store.commit(additions, b"%d" % count) == count
            wanted |= {key: wanted.get(key, b"") + data for key, data in additions.items()}
            assert store.read([*wanted, LIVE]) == wanted | {LIVE: b"%d" % count}
            assert store.keys().tolist() == sorted(key for key in wanted if key >= 0)
