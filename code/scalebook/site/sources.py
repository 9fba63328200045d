"""The book's sources, which travel inside the installed package."""

import re
import shutil
from pathlib import Path

import scalebook

# pyproject.toml puts the same names into the wheel.
SOURCES = ("_config.yml", "_toc.yml", "CITATION.cff", "LICENSE", "LICENSE-TEXT", "chapters")


def home() -> Path:
    """A wheel holds them in `scalebook/book`; an editable install leaves them in the checkout."""
    package = Path(scalebook.__file__).parent
    return package / "book" if (package / "book").is_dir() else package.parents[1]


def configured_site() -> str:
    """`html.baseurl` of the book's `_config.yml`, read without YAML, which a reader may lack."""
    file = home() / "_config.yml"
    settings = file.read_text(encoding="utf-8") if file.is_file() else ""
    found = re.search(r"""^ +baseurl: *["']?([^\s"'#]*)""", settings, re.MULTILINE)
    return found[1] if found else ""


def copy(target: Path) -> None:
    """Write the sources into `target`. Nothing that is already there is overwritten."""
    if taken := [name for name in SOURCES if (target / name).exists()]:
        raise FileExistsError(f"{target} already holds {', '.join(taken)}; choose a new folder")
    target.mkdir(parents=True, exist_ok=True)
    for name in SOURCES:
        if (home() / name).is_dir():
            shutil.copytree(home() / name, target / name, ignore=shutil.ignore_patterns(".*"))
        else:
            shutil.copyfile(home() / name, target / name)
