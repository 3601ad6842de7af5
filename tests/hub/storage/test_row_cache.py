import random

import pytest
from sqlalchemy import create_engine, select

from hushfind.hub.storage import memo, row_cache, write_behind
from hushfind.hub.storage.database import add, change, drop
from hushfind.hub.storage.write_behind import add_later, drop_later
from hushfind.sql.tables import workers
from tests.support.hubs import hub_on

KEYS, TIMES = range(1, 12), range(9)


def write_at_random(connection, rng, rows):
    """Make one write, and the same to `rows`, which has each row's name and time by its id."""
    key, name, seen_at = rng.choice(KEYS), f"worker-{rng.random()}", rng.choice(TIMES)
    if key not in rows:
        values = {"id": key, "name": name, "token_hash": name, "seen_at": seen_at}
        rng.choice([add, add_later])(connection, workers, **values)
        rows[key] = name, seen_at
    elif (choice := rng.random()) < 0.4:
        change(connection, workers, key, name=name, seen_at=seen_at)
        rows[key] = name, seen_at
    elif choice < 0.9:
        rng.choice([drop, drop_later])(connection, workers, key)
        del rows[key]
    else:
        connection.execute(workers.update().values(seen_at=seen_at))
        rows.update({key: (name, seen_at) for key, (name, _) in rows.items()})


def read_at_random(connection, rng, rows, names):
    some, name = rng.sample(KEYS, 3), rng.choice(names)
    found = row_cache.look_up_all(connection, workers.c.id, some, ("id", "name", "seen_at"))
    assert found == [(key, *rows[key]) for key in some if key in rows]
    row = row_cache.look_up(connection, workers.c.id, some[0])
    assert (row and (row.name, row.seen_at)) == rows.get(some[0])
    row = row_cache.look_up(connection, workers.c.name, name)
    assert (row and row.id) == next((key for key in rows if rows[key][0] == name), None)
    row_cache.rule_out(connection, workers.c.seen_at, [time := rng.choice(TIMES)])
    is_used = any(seen_at == time for _, seen_at in rows.values())
    assert row_cache.is_ruled_out(connection, workers.c.seen_at, time) != is_used


async def test_a_batch_sees_and_leaves_the_rows_that_plain_statements_would(tmp_path, deployment):
    rng, rows, names = random.Random(1), {}, ["nobody"]

    def batch(connection):
        with row_cache.holding(connection), write_behind.holding(connection):
            for _ in range(100):
                write_at_random(connection, rng, rows)
                for _, seen_at in rows.values():
                    assert not row_cache.is_ruled_out(connection, workers.c.seen_at, seen_at)
                names.extend(name for name, _ in rows.values() if name not in names)
                if rng.random() < 0.4:
                    read_at_random(connection, rng, rows, names[-8:])

    async with hub_on(tmp_path, **deployment) as hub:
        for _ in range(5):
            await hub.database.write(batch)
            stored = await hub.database.rows(select(workers))
            assert {row.id: (row.name, row.seen_at) for row in stored} == rows


@pytest.mark.parametrize("batch", [row_cache.holding, write_behind.holding, memo.batch])
def test_the_error_that_lost_the_connection_is_the_one_raised(batch):
    engine = create_engine("sqlite://")
    with pytest.raises(ConnectionError), engine.begin() as connection, batch(connection):
        connection.invalidate()
        raise ConnectionError
