"""Pages a second from a folder of text PDFs to searchable, beside pdftotext; memory; screenshots.

The folder holds the text pages of the sample PDFs many times over. Each copy ends in a page of its
own, so that none is recognised and passed over. The clock runs from `site add` until a search finds
every copy's last page, which may be before OCR has read their figures. pdftotext, which reads no
figures, takes the same files one after another. Memory is the worker's with all its
children, as proportional set size (PSS, so Linux only), over that run and then the sample scans.
"""

import json
import os
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import fmean

import psutil
from pypdfium2 import PdfDocument

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.pdf.reading import draft_pdf
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import (
    PATIENCE_SECONDS,
    START_SECONDS,
    Bench,
    BenchError,
    Hushfind,
    run,
)
from tests.support.needs import program
from tests.support.pdfs import text_pdf

COPIES = 20
SAMPLE_SECONDS = 0.2


def measure(bench: Bench) -> Iterator[Figure]:
    pdftotext, _ = program("pdftotext"), program("tesseract")
    texts, scans = sample_pdfs(bench, needs_ocr=False), sample_pdfs(bench, needs_ocr=True)
    text_folder, scan_folder = bench.folder(), bench.folder()
    pages = sum(write_copies(sample, text_folder) for sample in texts)
    for scan in scans:
        shutil.copy(scan, scan_folder)

    with bench.hushfind() as hushfind, watching_memory(find_worker(hushfind)) as megabytes:
        ours = pages / seconds_until_found(hushfind, text_folder, len(texts) * COPIES)
        hushfind.run("site", "add", scan_folder)
        hushfind.run("wait")
        expect_hits(hushfind, '"vieux whisky"', 1)
    started = time.monotonic()
    for file in text_folder.iterdir():
        run([pdftotext, file, os.devnull])
    theirs = pages / (time.monotonic() - started)
    screenshots = [draft_pdf(SourceFile("", "", file)).screenshot for file in texts + scans]
    kilobytes = fmean(len(each) for each in screenshots if each) / 1000

    yield Figure("Text PDFs, pages a second", ours, "pdftotext", theirs, at_least=theirs)
    yield Figure("Worker with children and OCR, peak PSS MB", max(megabytes), at_most=300)
    yield Figure("PDF screenshot, mean kB", kilobytes, decimals=1, at_most=15)


def sample_pdfs(bench: Bench, needs_ocr: bool) -> list[Path]:
    samples = json.loads(bench.sample("documents/expected.json").read_text())
    names = (name for name, sample in samples.items() if sample.get("needs_ocr") is needs_ocr)
    return [bench.sample(f"documents/{name}") for name in names]


def write_copies(sample: Path, folder: Path) -> int:
    """Write different copies of a PDF's text pages, and return how many pages they make."""
    draft = draft_pdf(SourceFile("", "", sample))
    scans = draft.unread - draft.figures.keys()
    indexes = [index for index in range(len(draft.pages)) if index not in scans]
    for copy in range(COPIES):
        name = f"{sample.stem}-{copy}.pdf"
        with (
            PdfDocument(sample) as original,
            PdfDocument(text_pdf([f"Colophon of {name}"])) as colophon,
            PdfDocument.new() as pdf,
        ):
            pdf.import_pages(original, indexes)
            pdf.import_pages(colophon)
            pdf.save(folder / name)
    return COPIES * (len(indexes) + 1)


def seconds_until_found(hushfind: Hushfind, folder: Path, count: int) -> float:
    started = time.monotonic()
    hushfind.run("site", "add", folder)
    with hushfind.client() as client:
        while client.search("colophon", mode="hashed").total < count:
            if time.monotonic() > started + PATIENCE_SECONDS:
                raise BenchError(f"not all of the {count} files became searchable")
            time.sleep(SAMPLE_SECONDS)
    return time.monotonic() - started


def expect_hits(hushfind: Hushfind, query: str, count: int) -> None:
    with hushfind.client() as client:
        if (total := client.search(query, mode="hashed").total) != count:
            raise BenchError(f"{query} should be in {count} documents, but is in {total}")


def find_worker(hushfind: Hushfind) -> psutil.Process:
    """Return the one process below this one that calls the hub."""
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if any(
                    c.raddr and c.raddr.port == hushfind.port for c in process.net_connections()
                ):
                    return process
        time.sleep(SAMPLE_SECONDS)
    raise BenchError("the worker did not start")


@contextmanager
def watching_memory(root: psutil.Process) -> Iterator[list[float]]:
    """Give a list that fills with the PSS of a process and its children, in megabytes."""
    megabytes: list[float] = []
    stop = threading.Event()

    def watch() -> None:
        while not stop.wait(SAMPLE_SECONDS):
            with suppress(psutil.NoSuchProcess):
                family = [root, *root.children(recursive=True)]
                megabytes.append(sum(member.memory_full_info().pss for member in family) / 1e6)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield megabytes
    finally:
        stop.set()
        watcher.join()
