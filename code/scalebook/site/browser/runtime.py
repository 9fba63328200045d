"""Puts Python into the site: Pyodide, and archives of the checker and its libraries."""

import shutil
from collections.abc import Iterator
from hashlib import sha256
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import scalebook
from scalebook.site.browser import npm

PYODIDE = "pyodide@314.0.8"
PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
    "package.json",  # names Pyodide's licence and where its source is
)
# Each distribution, with the package that it installs.
LIBRARIES = {"sympy": "sympy", "mpmath": "mpmath"}
DOCUMENT_LIBRARIES = {"markdown-it-py": "markdown_it", "mdurl": "mdurl", "pylatexenc": "pylatexenc"}
SUBPACKAGES = ("checker", "derivations", "display", "exercises")
ARCHIVE = "checker.zip"
DOCUMENT_ARCHIVE = "documents.zip"  # fetched only when a document is checked
_HERE = Path(__file__).parent
_RECIPE = ("runtime.py", "npm.py", "precompile.mjs", "precompile.py")
_Archives = dict[str, list[tuple[Path, str]]]


def install(folder: Path, cache: Path | None = None) -> None:
    """Write everything that the page's worker loads, or raise `npm.Unavailable` and leave none.

    `cache` keeps the latest result, which serves until the content of an input changes.
    """
    shutil.rmtree(folder, ignore_errors=True)
    archives = {
        ARCHIVE: [*_own_files(), *_library_files(LIBRARIES)],
        DOCUMENT_ARCHIVE: list(_library_files(DOCUMENT_LIBRARIES)),
    }
    if cache is None:
        _make(folder, archives)
        return
    kept = cache / _fingerprint([file for files in archives.values() for file in files])
    if not all((kept / name).is_file() for name in (*PYODIDE_FILES, *archives)):
        shutil.rmtree(cache, ignore_errors=True)
        _make(kept, archives)
    shutil.copytree(kept, folder)


def _make(folder: Path, archives: _Archives) -> None:
    """The folder appears only when it is finished, so an interrupted build leaves no half."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        unfinished = Path(scratch, "python").resolve()
        npm.fetch(PYODIDE, PYODIDE_FILES, unfinished)
        for archive_name, files in archives.items():
            with ZipFile(unfinished / archive_name, "w", strict_timestamps=False) as archive:
                for path, name in files:
                    archive.write(path, name)
        npm.run("node", str(_HERE / "precompile.mjs"), str(unfinished), folder=unfinished)
        unfinished.rename(folder)


def _fingerprint(files: list[tuple[Path, str]]) -> str:
    digest = sha256(PYODIDE.encode())
    for path, name in (*files, *((_HERE / name, name) for name in _RECIPE)):
        digest.update(name.encode() + sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]


def _own_files() -> Iterator[tuple[Path, str]]:
    root = Path(scalebook.__file__).parent
    for module in ("answer.py", "marking.py"):
        yield _HERE / module, module
    # Without the `__init__.py` of its two packages, which need Sphinx.
    yield _HERE / "reply.py", "scalebook/site/browser/reply.py"
    for module in ("__init__.py", "caching.py"):
        yield root / module, f"scalebook/{module}"
    for subpackage in SUBPACKAGES:
        for path in sorted((root / subpackage).rglob("*")):
            if path.is_file() and path.suffix != ".pyc":
                yield path, path.relative_to(root.parent).as_posix()


def _library_files(libraries: dict[str, str]) -> Iterator[tuple[Path, str]]:
    """The installed libraries, so the browser runs the very versions that checked the book."""
    for library, package in libraries.items():
        for file in distribution(library).files or ():
            is_source = file.parts[0] == package and file.suffix == ".py"
            if (is_source and "tests" not in file.parts) or file.name.startswith("LICENSE"):
                yield Path(str(file.locate())), file.as_posix()
