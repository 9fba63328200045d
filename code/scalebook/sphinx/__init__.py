"""Checked derivations and exercises for any Sphinx project. docs/authors.md shows their use."""

from pathlib import Path
from zlib import crc32

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

from scalebook import __version__
from scalebook.sphinx import folding, results
from scalebook.sphinx.derivation import DerivationDirective
from scalebook.sphinx.exercise import ExerciseDirective


def _add_static(app: Sphinx, config: Config) -> None:
    config.html_static_path = [*config.html_static_path, str(Path(__file__).with_name("static"))]


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_directive("scalebook-derivation", DerivationDirective)
    app.add_directive("scalebook-exercise", ExerciseDirective)
    folding.register(app)
    results.register(app)
    app.connect("config-inited", _add_static)
    app.add_css_file("scalebook-directives.css")
    return {
        "version": __version__,
        "env_version": crc32(__version__.encode()),  # a new checker reads every page again
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
