"""The files in deploy/ keep up with the package."""

import re
import tomllib
from pathlib import Path

from hushfind.settings import Settings

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"


def test_every_variable_that_they_set_is_a_setting():
    files = [file for file in DEPLOY.rglob("*") if file.is_file() and file.name != ".env"]
    named = {name for file in files for name in re.findall(r"HUSHFIND_(\w+)", file.read_text())}

    assert "DATA" in named
    assert {name.lower() for name in named} - set(Settings.model_fields) == set()


def test_the_image_and_the_installer_take_all_that_the_package_is_built_from():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    folders = project["tool"]["setuptools"]["package-dir"].values()
    needed = {"pyproject.toml", "requirements.lock", project["project"]["readme"], *folders}

    assert set(re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.M)) == needed
    assert (
        set(re.search(r"sources=\((.+)\)", (DEPLOY / "install").read_text())[1].split()) == needed
    )


def test_the_installer_offers_each_extra_that_a_server_can_use():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"][
        "optional-dependencies"
    ]
    offered = re.search(r",\$extras =~ .*,\(([\w|]+)\)", (DEPLOY / "install").read_text())[1]

    assert set(offered.split("|")) == set(extras) - {"dev", "bench", "fuzz", "mcp"}
