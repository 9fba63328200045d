"""What a symbol or an accented letter in LaTeX prose looks like."""

from functools import lru_cache

from pylatexenc import latex2text, latexwalker

_COMMANDS = latexwalker.get_default_latex_context_db()
_PRINTS = latex2text.get_default_latex_context_db()
_CONVERTER = latex2text.LatexNodes2Text(_PRINTS)


@lru_cache(maxsize=1024)
def printed(command: str) -> str:
    """A command that only arranges its arguments prints nothing, and they are read as prose."""
    name = command[1:]
    if name.isalpha():
        spec = _PRINTS.get_macro_spec(name)
        symbol = spec.simplify_repl if spec and name != "today" else ""
        return symbol if isinstance(symbol, str) and "%" not in symbol else ""
    nodes = latexwalker.LatexWalker(command, _COMMANDS).get_latex_nodes()[0]
    return str(_CONVERTER.nodelist_to_text(nodes))
