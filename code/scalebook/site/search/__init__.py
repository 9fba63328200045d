"""A Sphinx extension that replaces Sphinx's search with one that finds passages."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.config import Config

from scalebook.site.browser import npm
from scalebook.site.search import glossary, index, library

LIBRARY_CACHE = "_build/cache/search"
_HERE = Path(__file__).parent
_PAGE_SCRIPTS = "library passages words vocabulary query ranking excerpts page".split()
_SPHINX_SCRIPTS = ("searchtools.js", "language_data.js", "sphinx_highlight.js")


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", _add_folders)
    app.connect("builder-inited", _turn_off_sphinx_search)
    app.connect("doctree-resolved", glossary.anchor_entries)
    app.connect("html-collect-pages", _search_page)
    app.connect("html-page-context", _choose_scripts)
    app.connect("build-finished", _write_scripts)
    app.add_css_file("search.css", priority=900)
    app.add_js_file("search-arrival.js", loading_method="defer")
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _add_folders(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(_HERE / "static"))
    config.templates_path.append(str(_HERE / "templates"))


def _turn_off_sphinx_search(app: Sphinx) -> None:
    if isinstance(app.builder, StandaloneHTMLBuilder):
        app.builder.search = False


def _search_page(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    yield "search", {"search_scripts": _PAGE_SCRIPTS}, "passage-search.html"


def _choose_scripts(app: Sphinx, _: str, __: str, context: dict[str, Any], ___: Any) -> None:
    scripts = context["script_files"]
    scripts[:] = [each for each in scripts if not str(each.filename).endswith(_SPHINX_SCRIPTS)]


def _write_scripts(app: Sphinx, error: Exception | None) -> None:
    if error is not None or app.builder.format != "html":
        return
    site = Path(app.outdir)
    static = site / "_static"
    for name in _SPHINX_SCRIPTS:
        (static / name).unlink(missing_ok=True)
    code = library.stemmer()
    try:
        code += ";\n" + library.minisearch(Path(app.srcdir, LIBRARY_CACHE))
    except npm.Unavailable as cause:
        # Not a warning, which would fail the build.
        print(f"Left out: search's ranking and its mending of typos, because {cause}", flush=True)
    (static / "search-library.js").write_text(code, encoding="utf-8")
    pages = [app.builder.get_target_uri(page) for page in sorted(app.env.found_docs)]
    index.write(site, pages, static / "search-passages.js")
