"""Hubs of the first release that share a bucket are upgraded one after another."""

import json

import pytest

from hushfind.errors import InputError
from hushfind.hub.storage.bucket import S3Store
from hushfind.hub.storage.home import occupy
from hushfind.system.data_folder import DataFolder

RELEASED = b'{"format": 1, "identity": 7, "bucket": true}'


def test_each_folder_still_belongs_with_the_bucket(tmp_path, seaweedfs):
    S3Store(s3_url := seaweedfs.new_url()).create("hub.json", RELEASED)
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "hub.json").write_bytes(RELEASED)

    for name in ("first", "second", "first", "new"):
        with occupy(DataFolder(tmp_path / name), s3_url) as home:
            assert home.identity == 7
        assert json.loads((tmp_path / name / "hub.json").read_bytes())["format"] > 1

    stranger = occupy(DataFolder(tmp_path / "first"), seaweedfs.new_url())
    with pytest.raises(InputError, match="not keep its documents in that bucket"), stranger:
        pass
