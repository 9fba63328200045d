"""A Sphinx extension for what runs in the reader's browser: live figures and the checker."""

import json
import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError

from scalebook.site.browser import notation, npm, questions, runtime, stored_reports

STATIC = Path(__file__).with_name("static")
CHECKER_PAGE = "chapters/checker"
RUNTIME_FOLDER = "_static/python"
RUNTIME_CACHE = "_build/cache/python"
REPORTS_FILE = "_static/checker-reports.json"
QUESTIONS_FILE = "_static/checker-exercises.json"
_SCRIPTS = """
    link draft earlier editor reading files layout preview output outdated verdicts python reports
    exercise transfer controls sheet stopwatch checking arrival main
""".split()


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("builder-inited", _add_theme_repairs)
    app.connect("builder-inited", _add_reading_aids)
    app.connect("env-updated", _rewrite_checker)
    app.connect("html-page-context", _add_live_figures)
    app.connect("html-page-context", _add_exercise_marks)
    app.connect("html-page-context", _add_checker)
    app.connect("build-finished", _store_questions)
    app.connect("build-finished", _store_reports)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _add_theme_repairs(app: Sphinx) -> None:
    app.config.html_static_path.append(str(STATIC))
    app.config.html_context.setdefault("default_mode", "auto")  # or the theme logs an error
    app.add_css_file("theme-repairs.css", priority=900)
    app.add_js_file("theme-repairs.js", loading_method="defer")


def _add_reading_aids(app: Sphinx) -> None:
    app.add_css_file("sideways.css", priority=900)
    for name in ("sideways", "folds", "history-entry", "place"):
        app.add_js_file(f"{name}.js", loading_method="defer")


def _add_live_figures(app: Sphinx, page: str, _: str, context: dict[str, Any], __: Any) -> None:
    names = sorted(set(re.findall(r'<[^<>]* data-live="([^"]*)"', context.get("body", ""))))
    if names:
        app.add_css_file("live.css")
        app.add_js_file("live.js", loading_method="defer")
    for name in names:
        if not (STATIC / f"live-{name}.js").exists():
            raise ExtensionError(f"{page} asks for the live figure {name!r}, which does not exist")
        app.add_js_file(f"live-{name}.js", loading_method="defer")


def _add_exercise_marks(app: Sphinx, _: str, __: str, context: dict[str, Any], ___: Any) -> None:
    if "data-exercise=" in context.get("body", ""):
        app.add_js_file("exercise-record.js", loading_method="defer")
        app.add_js_file("exercise-marks.js", loading_method="defer")


def _has_checker(app: Sphinx) -> bool:
    return app.builder.format == "html" and CHECKER_PAGE in app.env.found_docs


def _rewrite_checker(app: Sphinx, _: BuildEnvironment) -> list[str]:
    """On every build, since npm or a library may have come or gone while no source changed."""
    return [CHECKER_PAGE] if _has_checker(app) else []


def _add_checker(app: Sphinx, page: str, _: str, context: dict[str, Any], __: Any) -> None:
    if page != CHECKER_PAGE:
        return
    folder = None
    try:
        runtime.install(Path(app.outdir, RUNTIME_FOLDER), cache=Path(app.srcdir, RUNTIME_CACHE))
        folder = context["pathto"](RUNTIME_FOLDER, resource=True) + "/"
    except npm.Unavailable as cause:
        # Not a warning, which would fail the build: the rest of the book does not need npm.
        print(f"Left out: the checker in the browser, because {cause}", flush=True)
    settings = {
        "runtime": folder,
        "worker": context["pathto"]("_static/checker-worker.js", resource=True),
        "reports": context["pathto"](REPORTS_FILE, resource=True),
        "exercises": context["pathto"](QUESTIONS_FILE, resource=True),
        "notation": notation.for_preview(),
    }
    app.add_js_file(None, body=json.dumps(settings), type="application/json", id="checker-settings")
    app.add_css_file("checker.css")
    context["body"] += _checker_script()


def _checker_script() -> str:
    """Part of the page itself, so it waits for no other script and no download can lose it."""
    folder = Path(__file__).with_name("page")
    scripts = [STATIC / "exercise-record.js", *(folder / f"{name}.js" for name in _SCRIPTS)]
    code = "\n".join(script.read_text(encoding="utf-8") for script in scripts)
    return f'<script>\n"use strict";\n{{\n{code}}}\n</script>\n'


def _store_questions(app: Sphinx, error: Exception | None) -> None:
    if error is None and _has_checker(app):
        questions.write(Path(app.outdir, CHECKER_PAGE).parent, Path(app.outdir, QUESTIONS_FILE))


def _store_reports(app: Sphinx, error: Exception | None) -> None:
    site = Path(app.outdir)
    if error is None and _has_checker(app) and (site / RUNTIME_FOLDER).exists():
        stored_reports.write(site / f"{CHECKER_PAGE}.html", site / REPORTS_FILE)
