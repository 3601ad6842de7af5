"""A local folder and a bucket keep the same contract."""

import io
import pickle
import time

import pytest

from hushfind.hub.storage.bucket import S3Store
from hushfind.hub.storage.local_store import LocalStore

BLOBS = {"top": b"", "1/ab/deep": b"otter", "1/near": b"mink", "10/other": b"beaver"}


@pytest.fixture(params=["folder", "bucket"])
def store(request, tmp_path):
    if request.param == "folder":
        return LocalStore(tmp_path) / "blobs"
    return S3Store(request.getfixturevalue("seaweedfs").new_url()) / "blobs"


def contents(store):
    return {name: store.read(name) for name in store.list()}


def test_a_new_store_is_empty_and_deleting_from_it_is_harmless(store):
    store.delete("absent")
    store.clear()

    assert (contents(store), store.children(), store.exists("absent")) == ({}, set(), False)
    for method in (store.read, store.open, store.stat):
        with pytest.raises(FileNotFoundError):
            method("absent")


def test_a_blob_is_replaced_whole_and_read_back_in_another_process(store):
    store.write("a/b", b"the first, which is longer")
    store.write("a/b", io.BytesIO(b"second"))

    file, info = pickle.loads(pickle.dumps(store)).open("a/b")
    with file:
        assert (file.read(), info.size) == (b"second", 6)
    assert store.stat("a/b") == info == (6, pytest.approx(time.time(), abs=600))


def test_a_prefix_covers_whole_parts_of_names(store):
    store.write_all(BLOBS)
    assert (contents(store), store.children()) == (BLOBS, {"top", "1", "10"})
    assert contents(store / "1") == {"ab/deep": b"otter", "near": b"mink"}
    assert (store / "1").size() == 9

    (store / "1").clear()

    assert contents(store).keys() == {"top", "10/other"}


def test_keep_only_deletes_the_rest(store):
    store.write_all(dict.fromkeys("abc", b"x"))
    store.keep_only({"b", "absent"})

    assert contents(store) == {"b": b"x"}


def test_a_store_is_filled_from_a_folder(store, tmp_path):
    LocalStore(tmp_path / "extracted").write_all(BLOBS)
    store.fill_from(tmp_path / "extracted")

    assert contents(store) == BLOBS


def test_the_first_hub_to_create_a_blob_wins(seaweedfs):
    bucket = S3Store(seaweedfs.new_url())

    assert [bucket.create("token", each) for each in (b"first", b"second")] == [b"first"] * 2
