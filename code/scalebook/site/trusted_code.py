"""The part of "What is checked" that is read off the trusted code, and the book's certificates."""

import ast
import inspect
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from scalebook import checker
from scalebook.checker.kernel import rules
from scalebook.derivations import page_certificate, sources

FOLDER = "certificates"

_CHECKER = Path(checker.__file__).parent
_TRUSTED = {
    "syntax": "reads the LaTeX, and refuses what could be read in two ways",
    "kernel": "terms, algebra, orders of growth, bounds on constants, the rules, and replay",
}


def lines_in(folder: Path) -> tuple[int, int]:
    """All its lines, and those of code: not blank, a comment, a docstring or an import."""
    every = code = 0
    for path in folder.rglob("*.py"):
        text = path.read_text(encoding="utf-8")
        lines = dict(enumerate(text.splitlines(), start=1))
        every += len(lines)
        for node in ast.walk(ast.parse(text)):
            is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            if isinstance(node, ast.Import | ast.ImportFrom) or is_docstring:
                for number in range(node.lineno, node.end_lineno + 1):  # type: ignore[attr-defined]
                    lines.pop(number, None)
        code += sum(bool(line.strip()) and line.strip()[0] != "#" for line in lines.values())
    return every, code


def _sizes() -> list[str]:
    sizes = {name: lines_in(_CHECKER / name) for name in _TRUSTED}
    rest = (total - sum(s[n] for s in sizes.values()) for n, total in enumerate(lines_in(_CHECKER)))
    return [
        "| part | trusted | lines | of them code |",
        "| :-- | :-- | --: | --: |",
        *(f"| `{n}/`: {_TRUSTED[n]} | yes | {a:,} | {b:,} |" for n, (a, b) in sizes.items()),
        "| the rest: searches, reads documents, writes messages | no | "
        + "{:,} | {:,} |".format(*rest),
    ]


def _rules() -> list[str]:
    lines = []
    for family in rules.FAMILIES:
        own = (rule for name, rule in vars(family).items() if name in family.__all__)
        lines += ["", f"**{family.__doc__}**", ""]
        lines += (f"- `{r.__name__}`. {' '.join((inspect.getdoc(r) or '').split())}" for r in own)
    return lines


def _downloads() -> list[str]:
    def link(name: str) -> str:
        return f'<a href="../{FOLDER}/{name}" download>{name}</a>'

    return [f"- {link(path.name)} and {link(f'{path.stem}.json')}" for path in sources()]


class TrustedCode(SphinxDirective):
    """Its argument names the part: `sizes`, `rules` or `downloads`."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        parts = {"sizes": _sizes, "rules": _rules, "downloads": _downloads}
        if self.arguments[0] not in parts:
            raise self.error(f"there is no part called {self.arguments[0]!r}")
        if self.arguments[0] == "downloads" and self.env.app.builder.format != "html":
            return self.parse_text_to_nodes("The book's website has them for download.")
        return self.parse_text_to_nodes("\n".join(parts[self.arguments[0]]()))


def _write_certificates(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        folder = Path(app.outdir, FOLDER)
        folder.mkdir(exist_ok=True)
        for path in sources():
            (folder / path.name).write_bytes(path.read_bytes())
            (folder / f"{path.stem}.json").write_text(page_certificate(path.stem), encoding="utf-8")


def register(app: Sphinx) -> None:
    app.add_directive("trusted-code", TrustedCode)
    app.connect("build-finished", _write_certificates)
