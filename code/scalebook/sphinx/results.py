"""What a page may cite: the book, then the files in `scalebook_results`, then the page so far.

A page never cites another, so pages can be read in any order, or at once, and there is no cycle.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.errors import ConfigError

from scalebook import derivations
from scalebook.checker import Library, Report
from scalebook.sphinx.passages import Passage, Unusable


@dataclass
class PageResults:
    shared: Library
    shared_files: tuple[Passage, ...]
    own: Library
    anchors: dict[str, str] = field(default_factory=dict)  # of the results shown so far
    _added: set[str] = field(default_factory=set)

    def check(self, passage: Passage) -> Report:
        """The passage's derivations can be cited from here on."""
        if passage in self.shared_files:
            return self.shared.file_report(passage.file)
        # A file may be shown piece by piece, and its names must be taken only once.
        key = f"{passage.file}:{passage.first_line}:{passage.text}"
        if key not in self._added:
            self._added.add(key)
            self.own.add(passage.text, key)
        return self.own.file_report(key)

    def citable(self) -> Library:
        return _joined(derivations.library(), self.shared, self.own)


def of_page(env: BuildEnvironment) -> PageResults:
    if "scalebook_results" not in env.temp_data:
        files = _shared_files(env)
        for passage in files:
            env.note_dependency(passage.file)
        shared = _shared_library(files)
        own = Library(_joined(derivations.library(), shared))
        env.temp_data["scalebook_results"] = PageResults(shared, files, own)
    return env.temp_data["scalebook_results"]


def _joined(*libraries: Library) -> Library:
    """One library, since a derivation sees its parent's results and not its grandparent's."""
    joined = Library()
    joined.entries = [entry for library in libraries for entry in library.entries]
    return joined


def _shared_files(env: BuildEnvironment) -> tuple[Passage, ...]:
    paths = (Path(env.srcdir, name) for name in env.config.scalebook_results)
    try:
        return tuple(dict.fromkeys(map(Passage.of_file, paths)))
    except Unusable as error:
        raise ConfigError(f"scalebook_results: {error}") from None


@lru_cache(maxsize=1)
def _shared_library(files: tuple[Passage, ...]) -> Library:
    library = Library(derivations.library())
    for passage in files:
        library.add(passage.text, passage.file)
    return library


def _require_list(app: Sphinx, config: Config) -> None:
    names = config.scalebook_results
    if not isinstance(names, list | tuple) or not all(isinstance(n, str | Path) for n in names):
        raise ConfigError('scalebook_results must be a list of files, such as ["results.tex"]')


def _check_shared(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    """In every build, whether or not a page shows them."""
    files = _shared_files(env)
    for passage in files:
        passage.warn_of_unproved(_shared_library(files).file_report(passage.file).steps)


def register(app: Sphinx) -> None:
    app.add_config_value("scalebook_results", [], "env", types=(list, tuple))
    app.connect("config-inited", _require_list)
    app.connect("env-before-read-docs", _check_shared)
