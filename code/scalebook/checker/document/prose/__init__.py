"""Read what the words of a document say of its formulas."""

from scalebook.checker.document.prose.reading import passages_of

__all__ = ["passages_of"]
