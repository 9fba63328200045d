"""Swaps each module that a check loads for its bytecode. This runs in Pyodide, at build time.

Compiling sympy takes most of the time to start, and would otherwise be done on every visit.
"""

import sys
from importlib import import_module
from importlib.util import cache_from_source
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

ARCHIVES = ("/runtime/checker.zip", "/runtime/documents.zip")


def precompile() -> None:
    contents = {}
    for archive in ARCHIVES:
        with ZipFile(archive) as sources:
            sources.extractall()
            contents[archive] = sources.namelist()
    sys.dont_write_bytecode = False
    checker = import_module("answer")
    for text in checker.WARM_UP:
        checker.answer(text)
    for file, text in checker.DOCUMENTS.items():
        checker.answer_to_document(text, file)
    import_module("marking")
    for archive, names in contents.items():
        _pack(archive, names)


def _pack(path: str, names: list[str]) -> None:
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name in names:
            bytecode = Path(cache_from_source(name))
            if name.endswith(".py") and bytecode.exists():
                archive.write(bytecode, name + "c")
            else:
                archive.write(name)


if __name__ == "__main__":
    precompile()
