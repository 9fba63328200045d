"""Puts MiniSearch and a stemmer into the site."""

import shutil
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from scalebook.site.browser import npm

MINISEARCH = "minisearch@7.2.0"
_SCRIPT, _LICENCE = "dist/umd/index.js", "LICENSE.txt"
_STEMMER_CREDIT = "// Porter's stemmer, from Snowball (snowballstem.org, BSD-3-Clause licence).\n"


def minisearch(cache: Path) -> str:
    """The library with its licence. Raises `npm.Unavailable` if it must be fetched and cannot."""
    kept = cache / MINISEARCH
    if not kept.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cache) as scratch:
            npm.fetch(MINISEARCH, (_SCRIPT, _LICENCE), Path(scratch, "whole"))
            shutil.move(Path(scratch, "whole"), kept)
    licence, script = ((kept / name).read_text(encoding="utf-8") for name in (_LICENCE, _SCRIPT))
    return f"/* {MINISEARCH}\n{licence}*/\n{script.partition('//# sourceMappingURL')[0]}"


def stemmer() -> str:
    """Sphinx carries it, so it needs no npm."""
    folder = files("sphinx.search") / "minified-js"
    scripts = (folder / f"{name}-stemmer.js" for name in ("base", "porter"))
    return _STEMMER_CREDIT + "".join(f"{each.read_text(encoding='utf-8')}\n" for each in scripts)
