"""One address may use what others leave, and no more."""

import asyncio

import pytest

from hushfind.errors import BusyError
from hushfind.hub.api.fair_queue import FairQueue, visitor
from hushfind.hub.api.spools import Quota, Spool


async def served(turns, addresses):
    """Have all ask at once. Return those that ran, in order, and those that were refused."""
    ran, refused = [], []

    async def ask(address):
        visitor.set(address)
        try:
            async with turns.turn():
                ran.append(address)
                await asyncio.sleep(0)
        except BusyError:
            refused.append(address)

    await asyncio.gather(*map(ask, addresses))
    return "".join(ran), "".join(refused)


async def test_addresses_take_turns_however_many_requests_one_has_waiting():
    assert await served(FairQueue(1), "aaaaabbc") == ("aabcabaa", "")


async def test_a_full_queue_refuses_the_address_with_the_most_in_it():
    assert await served(FairQueue(1, most_waiting=3), "aaaaab") == ("aaba", "aa")


async def test_places_past_an_addresss_share_are_kept_for_others():
    turns = FairQueue(2, share=1, wait_seconds=0)
    visitor.set("a")
    async with turns.turn():
        assert await served(turns, "ab") == ("b", "a")


async def test_a_cancelled_request_leaves_the_queue():
    turns = FairQueue(1)
    async with turns.turn():
        waiting = asyncio.create_task(served(turns, "a"))
        await asyncio.sleep(0.01)
        waiting.cancel()
        await asyncio.wait([waiting])
    assert await served(turns, "b") == ("b", "")


async def spool_of(room, address, content):
    visitor.set(address)
    spool = Spool(room)
    await spool.write(content)
    return spool


async def test_a_full_room_costs_the_address_with_the_most_its_idlest_spool():
    room = Quota(100, 100)
    spools = [await spool_of(room, address, bytes(25)) for address in "baaa"]
    spools[1].read()
    spools.append(await spool_of(room, "c", bytes(25)))
    assert [spool.is_closed for spool in spools] == [False, False, True, False, False]
    with pytest.raises(BusyError):
        await spools[2].write(b"more")


async def test_what_does_not_fit_in_memory_is_kept_whole_and_all_room_comes_back():
    room = Quota(100, 10)
    spool = await spool_of(room, "a", b"otters ")
    await spool.write(b"eat urchins")
    assert (spool.read(), room.bytes, room.memory_bytes) == (b"otters eat urchins", 18, 0)
    del spool
    assert (room.bytes, room.memory_bytes) == (0, 0)
