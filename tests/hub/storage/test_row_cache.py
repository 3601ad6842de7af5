import random

import pytest
from sqlalchemy import create_engine, select

from hushfind.hub.storage import memo, row_cache
from hushfind.hub.storage.database import add, change, drop
from hushfind.sql.tables import workers
from tests.support.hubs import hub_on


def write_at_random(connection, rng):
    key, name = rng.randrange(1, 9), f"worker-{rng.random()}"
    values = {"name": name, "token_hash": name}
    if not connection.scalar(select(workers.c.id).filter_by(id=key)):
        add(connection, workers, id=key, **values)
        return name
    rng.choice(
        [
            lambda: add(connection, workers, **values),
            lambda: change(connection, workers, key, name=name),
            lambda: drop(connection, workers, key),
            lambda: connection.execute(workers.update().values(seen_at=rng.randrange(99))),
            lambda: connection.execute(workers.delete().where(workers.c.id > key)),
        ]
    )()
    return name


async def test_held_rows_are_always_those_of_the_table(tmp_path, deployment):
    def check(connection):
        rng, names = random.Random(1), []
        with row_cache.holding(connection):
            row_cache.read_ahead(connection, workers.c.id, range(12))
            for _ in range(100):
                names.append(write_at_random(connection, rng))
                rows = connection.execute(select(workers)).all()
                for column, values in ((workers.c.id, range(12)), (workers.c.name, names[-5:])):
                    stored = {getattr(row, column.name): row for row in rows}
                    held = [row_cache.look_up(connection, column, value) for value in values]
                    assert held == list(map(stored.get, values))

    async with hub_on(tmp_path, **deployment) as hub:
        await hub.database.write(check)


@pytest.mark.parametrize("batch", [row_cache.holding, memo.batch])
def test_the_error_that_lost_the_connection_is_the_one_raised(batch):
    engine = create_engine("sqlite://")
    with pytest.raises(ConnectionError), engine.begin() as connection, batch(connection):
        connection.invalidate()
        raise ConnectionError
