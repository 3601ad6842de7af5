"""Joins each page's and each worker's modules into one script, so that it loads in one request.

The files of `web/` also run as they are, and the other modules are still served one by one. This
reads only the plain forms of `import` and `export` that they use, and refuses any other.
"""

import posixpath
import re
from functools import cache
from typing import NamedTuple

ENTRIES = (
    "/search.js",
    "/offline.js",
    "/page/french-markup.js",
    "/page/site/first_searcher.js",
    "/page/main.js",
    "/changes/french-markup.js",
    "/changes/main.js",
    "/admin/main.js",
    "/box.js",
    "/engine/runtime/search_worker.js",
    "/engine/runtime/speller_worker.js",
    "/watch/worker.js",
)
# An entry that imports an earlier one, which its page runs first. Their modules must run only once.
_RUNS_AFTER = {"/page/main.js": "/page/site/first_searcher.js"}
_SERVICE_WORKERS = ("/service-worker.js", "/needs-network.js")

_COMMENT = re.compile(r"^ *(?://.*|/\*(?s:.*?)\*/)\n?", re.MULTILINE)
# Indentation, empty lines, and a comment after a statement.
_LAYOUT = re.compile(r"""^ +|^\n|(?<=[;,]) // [^"'`\n]*$""", re.MULTILINE)
_IMPORT = re.compile(r'^import (?:\* as (\w+)|(\{[^}]*\})) from "(\.[^"]+)";', re.MULTILINE)
_DECLARATION = re.compile(r"^export ((?:const|class|(?:async )?function\*?) (\w+))", re.MULTILINE)
_EXPORT_LIST = re.compile(r"^export \{([^}]*)\};", re.MULTILINE)
_LATE_IMPORT = re.compile(r'\bimport\("(\.[^"]+)"\)')
_UNREAD = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)
_STYLESHEETS = re.compile(rb'(?:<link rel="stylesheet" href="style/\w+\.css" />\s*){2,}')


class _Module(NamedTuple):
    """`exports` gives each exported name's own name in `code`."""

    imports: list[str]
    exports: dict[str, str]
    code: str


def bundled(files: dict[str, bytes]) -> dict[str, bytes]:
    """Return the files with each entry holding all its modules, and one stylesheet for a page."""
    own = {entry: join_modules(entry, files) for entry in ENTRIES}
    for path, page in files.items():
        if path.endswith(".html") and (links := _STYLESHEETS.search(page)):
            sheet = f"style{path.removesuffix('.html')}-page.css"
            names = re.findall(r'href="(.*?)"', links[0].decode())
            own[f"/{sheet}"] = b"".join(files[f"/{name}"] for name in names)
            own[path] = page.replace(links[0], f'<link rel="stylesheet" href="{sheet}" />'.encode())
    return files | own


def is_joined(path: str) -> bool:
    """Say whether this is a module that no page asks for, as it comes inside an entry."""
    return path.endswith(".js") and path not in ENTRIES and path not in _SERVICE_WORKERS


def join_modules(entry: str, files: dict[str, bytes]) -> bytes:
    """Return one module that does what `entry` does. Each of its modules keeps its own scope."""
    parts = _parts(entry, files)
    opening = ending = ""
    if earlier := _RUNS_AFTER.get(entry):
        shared = _parts(earlier, files)
        parts = {path: code for path, code in parts.items() if path not in shared}
        address = posixpath.relpath(earlier, posixpath.dirname(entry))
        opening = f'import {{ {", ".join(map(_variable, shared))} }} from "./{address}";\n'
    if entry in _RUNS_AFTER.values():
        ending = f"export {{ {', '.join(map(_variable, parts))} }};\n"
    if names := ", ".join(_read(entry, files[entry]).exports):
        ending += f"export const {{ {names} }} = {_variable(entry)};\n"
    return "".join([opening, *parts.values(), ending]).encode()


def _parts(entry: str, files: dict[str, bytes]) -> dict[str, str]:
    """Return the code of each module that an entry needs, those that it imports first."""
    parts: dict[str, str] = {}
    root = posixpath.relpath("/", posixpath.dirname(entry))

    def add(path: str, importers: tuple[str, ...]) -> None:
        if path in importers:
            raise ValueError(f"{path} imports itself, through {importers[-1]}. Break the cycle.")
        if path in parts:
            return
        imports, exports, code = _read(path, files[path])
        for imported in imports:
            add(imported, (*importers, path))
        code = code.replace("import.meta.url", f'new URL("{root}{path}", import.meta.url).href')
        code = code.replace('import("/', f'import("{root}/')
        given = ", ".join(
            name if name == own else f"{name}: {own}" for name, own in exports.items()
        )
        parts[path] = f"const {_variable(path)} = (() => {{\n{code}return {{ {given} }};\n}})();\n"

    add(entry, ())
    return parts


@cache
def _read(path: str, source: bytes) -> _Module:
    imports: list[str] = []
    exports: dict[str, str] = {}

    def resolved(relative: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))

    def take_import(found: re.Match[str]) -> str:
        imports.append(resolved(found[3]))
        return f"const {found[1] or found[2].replace(' as ', ': ')} = {_variable(imports[-1])};"

    def take_declaration(found: re.Match[str]) -> str:
        exports[found[2]] = found[2]
        return found[1]

    def take_list(found: re.Match[str]) -> str:
        for own, name in re.findall(r"(\w+)(?: as (\w+))?", found[1]):
            exports[name or own] = own
        return ""

    code = _IMPORT.sub(take_import, _without_comments(source.decode()))
    code = _DECLARATION.sub(take_declaration, code)
    code = _EXPORT_LIST.sub(take_list, code)
    if unread := _UNREAD.search(code):
        raise ValueError(
            f"{path} cannot be joined at `{unread[0]}`. Use named imports and constants."
        )
    code = _LATE_IMPORT.sub(lambda found: f'import("{resolved(found[1])}")', code)
    return _Module(imports, exports, code if _has_long_template(code) else _LAYOUT.sub("", code))


def _without_comments(code: str) -> str:
    """Only those that start a line go, and none where a line may be inside a template string."""
    bare = _COMMENT.sub("", code)
    return code if _has_long_template(bare) else bare


def _has_long_template(code: str) -> bool:
    """Say whether a template string may span lines."""
    return any(line.count("`") % 2 for line in code.splitlines())


def _variable(path: str) -> str:
    return path.removesuffix(".js").replace("/", "$").replace("-", "_")
