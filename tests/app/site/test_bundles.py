import re

import pytest

from hushfind.app.site.bundles import ENTRIES, join_modules
from hushfind.app.site.pages import web_files


def test_every_script_that_a_page_or_a_worker_starts_from_is_an_entry():
    starts = re.compile(r'<script type="module" src="(.*?)"|(?:script:|_WORKER =) new URL\("(.*?)"')
    named = {
        f"{path.rpartition('/')[0]}/{in_page or in_script}"
        for path, content in web_files().items()
        if path.endswith((".html", ".js"))
        for in_page, in_script in starts.findall(content.decode())
    }

    assert named == set(ENTRIES) - {"/search.js", "/offline.js"}


def test_comments_and_indentation_go_but_not_from_a_template_string():
    assert b"{\nrun();\n}" in join_modules("/a.js", {"/a.js": b"{\n  // gone\n  run();\n}\n"})
    assert b"`\n  // kept\n`" in join_modules("/a.js", {"/a.js": b"say(`\n  // kept\n`);\n"})


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("export default 1;", "export default"),
        ("export let count = 1;", "export let"),
        ('import other from "./b.js";', "import other"),
        ('import { a } from "./a.js";', "cycle"),
    ],
)
def test_a_module_that_joining_would_change_is_refused(source, reason):
    with pytest.raises(ValueError, match=reason):
        join_modules("/a.js", {"/a.js": source.encode()})
