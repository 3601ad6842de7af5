"""The short form of `scripts/bench faults`."""

import random
from contextlib import closing

import pytest

from tests.support.editions import Editions
from tests.support.faults import EMPTY_REDIS, FULL_DISK, Cluster, Crawl, small_disk
from tests.support.site import Site

PAGES, MOST_REQUESTS = 12, 5


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    with closing(Site()) as site:
        with Cluster(tmp_path_factory.mktemp("undisturbed")) as cluster:
            crawl = Crawl(cluster, Editions(site, PAGES)).run()
        kinds = {c["kind"] for own in crawl.outcomes[-1]["changes"].values() for c in own}
        assert (kinds, crawl.problems) == ({"new", "changed", "removed"}, [])
        yield crawl


def survives(faults, undisturbed, tmp_path, servers=(), disk=None):
    """A crawl nearly always takes all the faults. Those that it leaves go to another."""
    rng = random.Random(7)
    for name in "abcde":
        with Cluster(tmp_path / name, servers, disk) as cluster:
            crawl = Crawl(cluster, undisturbed.editions, faults, rng, MOST_REQUESTS).run()
        assert crawl.differences(undisturbed) == [], crawl.struck
        if not faults:
            return True
    return False


def test_a_crawl_ends_the_same_though_the_disk_fills_and_hub_and_workers_die(undisturbed, tmp_path):
    kills = ["hub", "worker", "hub"]
    try:
        with small_disk(tmp_path / "disk") as disk:
            assert survives([FULL_DISK, *kills], undisturbed, tmp_path, disk=disk)
    except pytest.skip.Exception:  # Only the disk is skipped.
        assert survives(kills, undisturbed, tmp_path)
        raise


def test_a_crawl_ends_the_same_though_its_servers_die(undisturbed, tmp_path, mariadb, redis):
    faults = ["MariaDB", "worker", "hub", "Redis", EMPTY_REDIS]
    assert survives(faults, undisturbed, tmp_path, [mariadb.start(), redis.start()])
