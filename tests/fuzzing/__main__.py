"""Runs one target under atheris. `scripts/fuzz` is the way in."""

import importlib
import sys
import warnings
from pathlib import Path

import atheris

ROOT = Path(__file__).parents[2]
# Numba cannot compile instrumented code.
COMPILED = [
    ".".join(["hushfind", *file.relative_to(ROOT).with_suffix("").parts])
    for file in ROOT.glob("hub/**/*.py")
    if "@njit" in file.read_text(encoding="utf-8")
]


def main(name, corpus, *options):
    with atheris.instrument_imports(include=["hushfind", "tests"], exclude=COMPILED):
        target = importlib.import_module(f"tests.fuzzing.{name}")
    for number, seed in enumerate(target.seeds()):
        Path(corpus, f"seed-{number}").write_bytes(seed)
    target.check(b"")  # Compiling and setting up must not count as a hang.
    warnings.simplefilter("error")
    atheris.Setup([name, corpus, f"-max_len={target.MAX_BYTES}", *options], target.check)
    atheris.Fuzz()


main(*sys.argv[1:])
