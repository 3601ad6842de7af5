"""The order of the folders, no import cycle, and the engine's twin in JavaScript."""

import ast
import re
from collections import Counter
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCE = ("hushfind", "sql", "hub", "fetcher", "app")
ENGINE = "analysis query index search results snapshot spelling blind watching"
MOST_MODULES = 22

# Lowest first. A module may import from its own entry and from earlier ones.
LAYERS = {
    "hushfind": "errors settings system wire urls robots change_kinds spreadsheet transport "
    f"bitsets structure {ENGINE} language client __init__",
    "hub": "limits compilation postings storage jobs documents analysis search index links meaning "
    "snapshot crawl history auth monitoring maintenance node cluster pipeline hub api",
}


@cache
def python_modules():
    """Return every source file by the name that it is imported under."""
    files = [file.relative_to(ROOT) for folder in SOURCE for file in (ROOT / folder).rglob("*.py")]
    names = (".".join(file.with_suffix("").parts).removesuffix(".__init__") for file in files)
    return {
        name if name.startswith("hushfind") else f"hushfind.{name}": file
        for name, file in zip(names, files, strict=True)
    }


def python_imports(source):
    """Yield the source files that some code imports, wherever in it the import stands."""
    modules = python_modules()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (modules[alias.name] for alias in node.names if alias.name in modules)
        elif isinstance(node, ast.ImportFrom) and node.module in modules:
            for alias in node.names:
                if alias.name != "__version__":
                    yield modules.get(f"{node.module}.{alias.name}", modules[node.module])


@cache
def python_graph():
    files = python_modules().values()
    return {file: set(python_imports((ROOT / file).read_bytes())) for file in files}


def javascript_graph():
    statement = re.compile(r'^(?:import|export)\b[^;]*?"(\.[^"]+)";', re.MULTILINE)
    return {
        file: {(file.parent / path).resolve() for path in statement.findall(file.read_text())}
        for file in (ROOT / "web").rglob("*.js")
    }


def between_children(graph, folder):
    """Return a graph of what stands directly in a folder, each subfolder as one node."""

    def child(file):
        return file.relative_to(folder).parts[0].removesuffix(".py")

    children = {}
    for file, imported in graph.items():
        if file.is_relative_to(folder):
            inside = {child(each) for each in imported if each.is_relative_to(folder)}
            children.setdefault(child(file), set()).update(inside - {child(file)})
    return children


def in_order(graph):
    """Raise `CycleError`, which names the cycle, if there is one."""
    return list(TopologicalSorter(graph).static_order())


FOLDERS = sorted({file.parent for file in python_modules().values()})


@pytest.mark.parametrize("folder", FOLDERS, ids=str)
def test_neither_modules_nor_folders_import_each_other(folder):
    assert in_order(between_children(python_graph(), folder))


def test_no_script_of_the_pages_is_in_a_cycle():
    graph = javascript_graph()
    assert any(graph.values()) and set(in_order(graph)) == set(graph)


def test_the_folders_of_the_search_page_do_not_import_each_other():
    assert "common" in in_order(between_children(javascript_graph(), ROOT / "web" / "page"))


def test_an_import_is_seen_behind_type_checking_and_in_a_function():
    source = "if TYPE_CHECKING:\n from hushfind.hub import hub\ndef f():\n import hushfind.urls"
    assert set(python_imports(source)) == {Path("hub/hub.py"), Path("hushfind/urls.py")}


@pytest.mark.parametrize("folder", LAYERS)
def test_each_layer_imports_only_from_those_below_it(folder):
    order, graph = LAYERS[folder].split(), between_children(python_graph(), Path(folder))
    assert graph.keys() - {"__init__"} == set(order) - {"__init__"}, "Give it a place in LAYERS."
    upward = [
        f"{name} imports {other}"
        for name, imported in graph.items()
        for other in imported
        if order.index(other) > order.index(name)
    ]
    assert upward == []


@pytest.mark.parametrize("folder", ENGINE.split())
def test_each_module_of_the_engine_has_its_twin_at_the_same_path(folder):
    python = {file.stem for file in (ROOT / "hushfind" / folder).glob("*.py")} - {"__init__"}
    javascript = {file.stem for file in (ROOT / "web" / "engine" / folder).glob("*.js")}
    assert python and python == javascript


@pytest.mark.parametrize("folder", [f for f in FOLDERS if "migrations" not in f.parts], ids=str)
def test_a_folder_says_what_it_is_for_and_can_be_taken_in_at_a_glance(folder):
    assert ast.get_docstring(ast.parse((ROOT / folder / "__init__.py").read_bytes()))
    assert len(list((ROOT / folder).glob("*.py"))) <= MOST_MODULES


def test_a_folder_of_scripts_can_be_taken_in_at_a_glance():
    modules = Counter(file.parent.relative_to(ROOT) for file in (ROOT / "web").rglob("*.js"))
    assert modules and {path for path, count in modules.items() if count > MOST_MODULES} == set()
