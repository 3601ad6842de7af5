import gc
import multiprocessing
import os
from contextlib import suppress
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import httpcore2
import pytest

from tests.support.clusters import SeaweedFS
from tests.support.running import Running
from tests.support.services import MariaDB, Redis
from tests.support.site import Site

QUICK_FOLDERS = [Path(__file__).parent / name for name in ("fetcher/convert", "hushfind")]


def pytest_configure():
    gc.set_threshold(20_000)  # By default, a quarter of the tests' own time goes on collecting.


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node):
    """All workers share one SeaweedFS, which warms up while they run their first tests."""
    with suppress(pytest.skip.Exception):  # Its tests say why.
        node.workerinput["seaweedfs_ports"] = _launched_seaweedfs(node.config.add_cleanup).ports


@cache
def _launched_seaweedfs(add_cleanup):
    folder = TemporaryDirectory(prefix="seaweedfs-")
    add_cleanup(folder.cleanup)
    server = SeaweedFS(folder.name)
    add_cleanup(server.kill)
    server.launch()
    return server


def pytest_make_parametrize_id(val, argname):
    """Bytes may hold the time, as gzip's do, and every worker must give a test the same name."""
    return argname if isinstance(val, bytes) else None


def pytest_collection_finish():
    gc.collect()
    gc.freeze()  # The libraries and the tests stay to the end.


def pytest_collection_modifyitems(items):
    """Leave the quick files for last, so that all workers finish together."""
    items.sort(key=lambda item: any(map(item.path.is_relative_to, QUICK_FOLDERS)))


@pytest.fixture(scope="session", autouse=True)
def private_settings(tmp_path_factory):
    """No test may reach the folder or the servers of a real hub."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("HUSHFIND_")]:
            patch.delenv(name)
        patch.setenv("HUSHFIND_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def certificates_loaded_once():
    """Each `httpx2.get` would load all those of the system, even for plain HTTP."""
    load = httpcore2.default_ssl_context
    kept = cache(lambda *variables, **options: load(**options))

    def load_once(**options):
        return kept(os.getenv("SSL_CERT_FILE"), os.getenv("SSL_CERT_DIR"), **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(httpcore2, "default_ssl_context", load_once)
        yield


@pytest.fixture(scope="session", autouse=True)
def quick_children():
    """Pools fork their children ready-loaded, which saves a second on each."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.support.preloaded"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(multiprocessing, "get_context", lambda method: context)
        yield


@pytest.fixture
def spawned_children(monkeypatch):
    """Pools start their children as they do for users."""
    monkeypatch.setattr(multiprocessing, "get_context", get_context)


@pytest.fixture
def make_site():
    sites = []

    def make(**options):
        sites.append(Site(**options))
        return sites[-1]

    yield make
    for site in sites:
        site.close()


@pytest.fixture
def site(make_site):
    return make_site()


@pytest.fixture(scope="session")
def shared_up(tmp_path_factory):
    with Running(tmp_path_factory.mktemp("up") / "data") as running:
        yield running


@pytest.fixture
def up(shared_up):
    """An empty `hushfind up`. Tests take turns with one process, unless they stop it."""
    yield shared_up
    if shared_up.process.poll() is not None:
        shared_up.start()
    shared_up.clear()


@pytest.fixture(scope="session")
def mariadb(tmp_path_factory):
    with MariaDB(tmp_path_factory.mktemp("mariadb")) as server:
        yield server


@pytest.fixture(scope="session")
def redis(tmp_path_factory):
    with Redis(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(scope="session")
def seaweedfs(tmp_path_factory, pytestconfig):
    server = SeaweedFS(tmp_path_factory.mktemp("seaweedfs"))
    if ports := getattr(pytestconfig, "workerinput", {}).get("seaweedfs_ports"):
        yield server.join(ports)
    else:
        with server:
            yield server


@pytest.fixture(params=["embedded", "servers"])
def deployment(request):
    """The settings of each deployment, with empty tables."""
    if request.param == "embedded":
        return {}
    mariadb, redis = (request.getfixturevalue(name).start() for name in ("mariadb", "redis"))
    return {"database_url": mariadb.new_database(), "redis_url": redis.url}
