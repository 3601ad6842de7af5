"""The package that `npm pack` builds, installed in an empty project."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from packaging.version import Version

from hushfind import __version__
from hushfind.analysis.terms import term_hash
from tests.support import needs
from tests.support.running import Running
from tests.web.library import REPORT

ROOT = Path(__file__).parents[2]
TSC = ROOT / "node_modules" / ".bin" / "tsc"
MANUAL = (ROOT / "docs" / "javascript.md").read_text(encoding="utf-8")
EXAMPLE = re.findall(r"^```js\n(.*?)^```$", MANUAL, re.MULTILINE | re.DOTALL)[0]
KEY = "a-reader-key-of-some-length"

MISUSES = """
import { SearchError, type Hit } from "hushfind";
const hits: Hit[] = result.hits;
const failure: Error = new SearchError("");
// @ts-expect-error
const title: number = hits[0].title;
// @ts-expect-error
(await searcher.browse({ url: "" })).passages[0].txet;
// @ts-expect-error
new Searcher("", { mode: "plain" });
// @ts-expect-error
new Searcher("", { worker: () => "worker.js" });
new Searcher("", { worker: () => new Worker("worker.js") });
"""


def run(*command, cwd):
    offline = {"npm_config_offline": "true", "npm_config_update_notifier": "false"}
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | offline, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def node(project, code):
    return run(needs.program("node"), "--input-type=module", "--eval", code, cwd=project)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    npm = needs.program("npm")
    if not TSC.exists():
        needs.missing("TypeScript")
    source, project = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("project")
    shutil.copytree(ROOT / "web", source / "web")
    for name in ("package.json", "tsconfig.json", "tsconfig.package.json", ".gitignore"):
        shutil.copy(ROOT / name, source)
    (source / "node_modules").symlink_to(ROOT / "node_modules")
    run(npm, "pack", cwd=source)
    (project / "package.json").write_text('{"type": "module"}')
    run(npm, "install", "--no-audit", *source.glob("*.tgz"), cwd=project)
    return project


def test_it_has_the_version_of_the_python_package():
    version = json.loads((ROOT / "package.json").read_text())["version"]

    assert re.fullmatch(r"\d+\.\d+\.\d+(-\w+)?", version), "npm needs a semantic version."
    assert Version(version) == Version(__version__)


def test_the_manuals_example_searches_and_reads_blindly(project, archive, make_proxy):
    proxy = make_proxy(archive.url, prefix="/search/")
    code = EXAMPLE.replace("http://127.0.0.1:8000", proxy.url).replace("mooring", "reserves")

    found, passage = node(project, code).split("\n", 1)

    assert found.startswith(REPORT["url"]) and found.endswith(REPORT["title"])
    assert "reserves" in passage.lower()
    assert {post.path.rpartition("/")[2] for post in proxy.posts} == {"reads"}
    said = " ".join(exchange.text for exchange in proxy.exchanges)
    assert "reserves" not in said and f"{term_hash('reserves'):012x}" not in said


def test_no_wait_outlasts_a_search_and_delays_the_exit(project, library):
    code = f"""
        import {{ Searcher }} from "hushfind";
        for (const mode of ["blind", "hashed"]) {{
          const searcher = new Searcher("{library.url}", {{ mode }});
          await searcher.load();
          await searcher.search("qzxqzxqzx");
          await new Promise((resolve) => setTimeout(resolve));
          await new Promise(setImmediate);
          console.log(process.getActiveResourcesInfo().includes("Timeout"));
        }}
    """

    assert node(project, code).split() == ["false", "false"]


def test_a_private_site_takes_its_key_and_mistakes_are_named(project, tmp_path):
    with Running(tmp_path / "data", command="hub", reader_key=KEY, whole_cards_bytes=0) as hub:
        hub.push([REPORT])
        tries = [(hub.url, token) for token in ("", "wrong", "“quoted”", f"{KEY}\n")]
        code = f"""
            import {{ Searcher, SearchError }} from "hushfind";
            for (const [url, token] of {json.dumps([*tries, ("localhost:8000", "")])}) {{
              try {{
                const {{ result }} = await new Searcher(url, {{ token }}).search("reserves");
                console.log(result.hits[0].title);
              }} catch (error) {{
                console.log(error instanceof SearchError && error.message);
              }}
            }}
        """
        without, wrong, quoted, right, bare = node(project, code).splitlines()

    assert "needs its reader key" in without and "needs its reader key" in wrong
    assert "only ASCII" in quoted
    assert right == REPORT["title"]
    assert "address in full" in bare


def test_strict_typescript_accepts_the_example_and_refuses_misuse(project):
    (project / "main.ts").write_text(EXAMPLE + MISUSES)

    assert run(TSC, "--strict", "--noEmit", "--module", "nodenext", "main.ts", cwd=project) == ""
