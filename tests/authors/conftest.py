import re
from io import StringIO
from textwrap import dedent

import pytest
from bs4 import BeautifulSoup
from sphinx.application import Sphinx
from sphinx.util.console import strip_colors
from sphinx.util.docutils import docutils_namespace, patch_docutils


class Project:
    """An author's folder, under Sphinx's default theme."""

    def __init__(self, folder):
        self.folder = folder.resolve()
        self.configure()

    def configure(self, extensions=("myst_parser", "scalebook.sphinx"), **settings):
        settings["extensions"] = list(extensions)
        self.write("conf.py", "".join(f"{key} = {value!r}\n" for key, value in settings.items()))

    def write(self, name, text):
        (self.folder / name).write_text(dedent(text).lstrip("\n"), encoding="utf-8")

    def build(self, builder="html", parallel=1):
        """The warnings, each as `file:line: message`."""
        out, warnings = self.folder / "_build", StringIO()
        with patch_docutils(self.folder), docutils_namespace():
            Sphinx(
                *(self.folder, self.folder, out / builder, out / "doctrees", builder),
                status=None,
                warning=warnings,
                parallel=parallel,
            ).build()
        said = strip_colors(warnings.getvalue()).replace(f"{self.folder}/", "")
        return re.sub(r"WARNING: | \[scalebook.check\]", "", said).splitlines()

    def output(self, name):
        return (self.folder / "_build" / name).read_text(encoding="utf-8")

    def page(self, name="index"):
        return BeautifulSoup(self.output(f"html/{name}.html"), "html.parser")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
