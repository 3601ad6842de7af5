"""Finds Tesseract on this machine, without loading what reads scans."""

import shutil

PROGRAM = "tesseract"


def has_tesseract() -> bool:
    return shutil.which(PROGRAM) is not None
