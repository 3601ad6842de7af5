import asyncio

from hushfind.errors import UnavailableError
from hushfind.hub.jobs.scheduler import Job, Scheduler

HOUR = 3600


async def fail():
    raise UnavailableError("It is down.")


async def test_a_failure_is_shown_and_logged_once_until_the_retry_works(caplog):
    recovered = asyncio.Event()

    async def retry():
        if not recovered.is_set():
            await fail()

    scheduler = Scheduler(job := Job("Publishing", fail, HOUR, retry_step=retry))
    await job.run_once()
    await job.run_once()
    assert (scheduler.problem, scheduler.is_healthy) == (
        "Publishing is held up. It is down.",
        False,
    )
    assert caplog.messages == [scheduler.problem]

    recovered.set()
    await job.run_once()
    assert (scheduler.problem, scheduler.is_healthy) == (None, True)


async def test_a_job_that_is_not_essential_fails_without_making_the_hub_unhealthy():
    scheduler = Scheduler(job := Job("Sampling", fail, HOUR, is_essential=False))
    await job.run_once()
    assert scheduler.problem and scheduler.is_healthy


async def test_a_woken_job_runs_at_once_and_is_not_stopped_while_it_holds_its_lock():
    lock, begun, steps = asyncio.Lock(), asyncio.Event(), []

    async def step():
        async with lock:
            begun.set()
            await asyncio.sleep(0.01)
            steps.append("whole")

    job = Job("Indexing", step, HOUR, starts_with_pause=True, stop_lock=lock)
    async with asyncio.timeout(60), Scheduler(job).running():
        await asyncio.sleep(0)
        assert not begun.is_set()
        job.woken.set()
        await begun.wait()
    assert steps == ["whole"]
