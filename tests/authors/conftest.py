import re
import subprocess
import sys
from textwrap import dedent

import pytest
from bs4 import BeautifulSoup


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
        """The warnings, each as `file:line: message`.

        In a process of its own, since docutils keeps what any earlier build has registered.
        """
        out = self.folder / "_build"
        options = ["-q", "--no-color", "-b", builder, "-j", parallel, "-d", out / "doctrees"]
        command = [sys.executable, "-m", "sphinx", *options, self.folder, out / builder]
        done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8")
        if done.returncode:
            raise RuntimeError(done.stderr)
        said = done.stderr.replace(f"{self.folder}/", "")
        return re.sub(r"WARNING: | \[scalebook.check\]", "", said).splitlines()

    def output(self, name):
        return (self.folder / "_build" / name).read_text(encoding="utf-8")

    def page(self, name="index"):
        return BeautifulSoup(self.output(f"html/{name}.html"), "html.parser")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
