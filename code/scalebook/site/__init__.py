"""The Sphinx extension that turns plain notebooks into the book."""

from importlib import import_module
from typing import Any

from scalebook import __version__

# Imported when Sphinx asks, so that `scalebook copy` works without the extra `[book]`.
_PARTS = (
    "markup",
    "incremental",
    "execution",
    "derivation",
    "pictures",
    "marks",
    "anchors",
    "terms",
    "account",
    "chains",
    "trusted_code",
    "citing",
    "run_note",
    "notebook_links",
    "theme",
    "latex",
    "printed_solutions",
    "tables",
    "printed_report",
)


def _is_the_book(config: Any) -> bool:
    """The book lists its checker page, and `scalebook build` always makes this setting."""
    return (
        f"{__name__}.browser" in config.extensions or "scalebook_stored_outputs" in config.overrides
    )


def setup(app: Any) -> dict[str, Any]:
    if not _is_the_book(app.config):
        # The parts need the book's theme and files. Another project gets the authors' directives.
        app.setup_extension("scalebook.sphinx")
        return {"version": __version__, "parallel_read_safe": True}
    for part in _PARTS:
        import_module(f"{__name__}.{part}").register(app)
    return {"version": __version__, "parallel_read_safe": False}
