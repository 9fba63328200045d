"""The `scalebook` command. Each subcommand imports only what it needs, so `check` starts fast."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from scalebook import __version__, checker_commands


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        status: int = options.run(options)
    except ModuleNotFoundError as error:
        if options.run in (checker_commands.check, checker_commands.replay, _mark):
            raise
        options.refuse(f"{error.name} is missing; install scalebook with its extra [book]")
    except BrokenPipeError:
        # Whoever reads the output has had enough. Python would try once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="scalebook", description="Check derivations, and build Feature Scaling, Verified."
    )
    parser.add_argument("--version", action="version", version=f"scalebook {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    check = commands.add_parser(
        "check",
        help="check derivations and documents step by step",
        epilog="Exit status: 0 all proved or conditional, 1 something refuted or not shown, "
        "or nothing checked, 2 unreadable.",
    )
    check.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="a .tex, .md or .ipynb file, or a folder of them; - is standard input",
    )
    check.add_argument(
        "--assume",
        action=argparse.BooleanOptionalAction,
        help="read conditions and definitions from the prose, and supply the usual conditions "
        "that are left out (default: for a document, and not for the strict format)",
    )
    check.add_argument("--strict", action="store_true", help="a conditional step exits with 1")
    check.add_argument(
        "--html", type=Path, metavar="OUT", help="also write the report as one web page"
    )
    check.add_argument("--book", action="store_true", help="check the book's own derivations")
    check.add_argument("--json", action="store_true", help="print one JSON object for each file")
    check.add_argument(
        "-v",
        "--verbose",
        action="store_true",
        help="list every step, with how it was read and its conditions",
    )
    check.add_argument(
        "--certificate", type=Path, metavar="OUT", help="write the proofs of one FILE, for `replay`"
    )
    check.set_defaults(run=checker_commands.check, refuse=check.error)

    mark = commands.add_parser(
        "mark",
        help="say of each answer whether it does an exercise",
        epilog="Exit status: 0 every answer is done, 1 one is not, 2 the exercise cannot be read.",
    )
    mark.add_argument("exercise", metavar="EXERCISE", help="a file with a %% goal: line")
    mark.add_argument("paths", nargs="+", metavar="PATH", help="an answer, or a folder of them")
    style = mark.add_mutually_exclusive_group()
    style.add_argument("--json", action="store_true", help="print one JSON object for each file")
    style.add_argument("--csv", action="store_true", help="print rows for a spreadsheet")
    mark.set_defaults(run=_mark, refuse=mark.error)

    replay = commands.add_parser(
        "replay",
        help="check a certificate with the kernel alone",
        epilog="Exit status: 0 it proves every step, 1 it does not, 2 a file cannot be read.",
    )
    replay.add_argument("file", metavar="FILE", help="LaTeX; - is standard input")
    replay.add_argument("certificate", metavar="CERT", help="from `check --certificate`")
    replay.set_defaults(run=checker_commands.replay, refuse=replay.error)

    refresh = commands.add_parser("refresh", help="run notebooks and store their outputs")
    refresh.add_argument(
        "notebooks", nargs="*", type=Path, metavar="NOTEBOOK", help="default: chapters/*.ipynb"
    )
    refresh.set_defaults(run=_refresh, refuse=refresh.error)

    copy = commands.add_parser("copy", help="write the book's sources into a folder")
    copy.add_argument("folder", type=Path, metavar="DIR")
    copy.set_defaults(run=_copy, refuse=copy.error)

    build = commands.add_parser("build", help="build the website into DIR/_build/html")
    build.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="DIR")
    build.add_argument("--pdf", action="store_true", help="build the PDF in its place")
    build.add_argument(
        "--stored", action="store_true", help="use the stored outputs; do not run the notebooks"
    )
    build.set_defaults(run=_build, refuse=build.error)

    serve = commands.add_parser("serve", help="serve DIR/_build/html to this computer")
    serve.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="DIR")
    serve.add_argument("--port", type=int, default=8000, help="default: 8000; 0 picks a free one")
    serve.set_defaults(run=_serve, refuse=serve.error)
    return parser


def _mark(options: argparse.Namespace) -> int:
    from scalebook.mark_command import mark

    return mark(options)


def _refresh(options: argparse.Namespace) -> int:
    from scalebook.notebook.running import NotebookError, refresh
    from scalebook.site import package_check
    from scalebook.site.repository import RepositoryError

    notebooks = options.notebooks or sorted(Path("chapters").glob("*.ipynb"))
    if not notebooks:
        options.refuse("there is no chapters/*.ipynb here; name the notebooks")
    try:
        for notebook in notebooks:
            with suppress(NotebookError):  # `refresh` reports it below
                package_check.write(notebook)
    except RepositoryError as error:
        options.refuse(str(error))
    failures = refresh(notebooks)
    for failure in failures:
        print(failure, file=sys.stderr)
    print(f"Stored the outputs of {len(notebooks) - len(failures)} of {len(notebooks)} notebooks.")
    return 1 if failures else 0


def _copy(options: argparse.Namespace) -> int:
    from scalebook.site.sources import copy

    try:
        copy(options.folder)
    except OSError as error:
        options.refuse(str(error))
    print(f"The book's sources are in {options.folder}. Next: scalebook build {options.folder}")
    return 0


def _build(options: argparse.Namespace) -> int:
    book = options.folder
    for name in ("_config.yml", "_toc.yml"):
        if not (book / name).is_file():
            options.refuse(f"there is no {book / name}; `scalebook copy DIR` writes the sources")
    # jsonschema spends over a second on this optional grammar of addresses, which no build uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    from scalebook.site.build import build
    from scalebook.site.pdf import PdfError, build_pdf

    if options.pdf:
        try:
            print(f"The book is in {build_pdf(book, stored_outputs=options.stored)}")
        except PdfError as error:
            print(error, file=sys.stderr)
            return 1
        return 0
    if not build(book, stored_outputs=options.stored):
        print("The book did not build; see the messages above.", file=sys.stderr)
        return 1
    print(f"Open {book / '_build' / 'html' / 'index.html'}")
    print(f"The checker's page needs a server: scalebook serve {book}")
    return 0


def _serve(options: argparse.Namespace) -> int:
    from scalebook.site.serving import HOST, ServeError, open_server

    try:
        server = open_server(options.folder, options.port)
    except ServeError as error:
        options.refuse(str(error))
    with server, suppress(KeyboardInterrupt):
        print(f"The book is at http://{HOST}:{server.server_port}/ (Ctrl+C stops it)", flush=True)
        server.serve_forever()
    return 0
