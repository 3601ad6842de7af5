import asyncio
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from hushfind.system.processes import ProcessDiedError, ProcessPool

pytestmark = pytest.mark.usefixtures("spawned_children")


@pytest.fixture
async def pool():
    pool = ProcessPool(1)
    yield pool
    await pool.close()


async def test_one_child_answers_many_calls_and_survives_exceptions_and_ctrl_c(pool):
    child = await pool.run(os.getpid)

    with pytest.raises(ValueError, match="invalid literal"):
        await pool.run(int, "otter")
    await pool.run(signal.raise_signal, signal.SIGINT)

    assert child != os.getpid()
    assert await asyncio.gather(*(pool.run(os.getpid) for _ in range(5))) == [child] * 5


async def test_a_call_that_overruns_ends_its_child(pool):
    child = await pool.run(os.getpid)

    with pytest.raises(TimeoutError):
        await pool.run(time.sleep, 600, timeout_seconds=0.05)

    assert not psutil.pid_exists(child)
    assert await pool.run(abs, -3) == 3


async def test_cancelling_a_call_ends_its_child(pool):
    child = await pool.run(os.getpid)
    call = asyncio.create_task(pool.run(time.sleep, 600))
    await asyncio.sleep(0.05)

    call.cancel()
    await asyncio.wait([call])

    assert not psutil.pid_exists(child)


async def test_a_crash_costs_one_call(pool):
    crashed, answer = await asyncio.gather(
        pool.run(os._exit, 1), pool.run(abs, -3), return_exceptions=True
    )

    assert isinstance(crashed, ProcessDiedError)
    assert answer == 3


async def test_an_idle_child_is_ended_but_not_a_busy_one():
    pool = ProcessPool(1, keep_seconds=0.05)
    child = await pool.run(os.getpid)
    await pool.run(time.sleep, 0.1)
    assert psutil.pid_exists(child)

    await asyncio.sleep(0.1)

    assert not psutil.pid_exists(child)
    await pool.close()


async def test_closing_ends_the_children(pool):
    child = await pool.run(os.getpid)

    await pool.close()

    assert not psutil.pid_exists(child)


BUSY_PARENT = """
import asyncio, os, time
from hushfind.system.processes import ProcessPool

async def main():
    pool = ProcessPool(1)
    child = await pool.run(os.getpid)
    asyncio.get_running_loop().call_later(0.1, lambda: print(child, flush=True))
    await pool.run(time.sleep, 600)

asyncio.run(main())
"""


def test_a_busy_child_leaves_when_its_parent_is_killed():
    with subprocess.Popen([sys.executable, "-c", BUSY_PARENT], stdout=subprocess.PIPE) as parent:
        assert int(parent.stdout.readline()) != parent.pid

        parent.kill()

        # The child shares the pipe, which therefore ends only when both have gone.
        assert parent.communicate(timeout=30)[0] == b""
