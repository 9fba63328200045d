"""Mark each line of a document, with what its own text says as the context."""

from scalebook.checker.proofreading.run import Proofreading

__all__ = ["Proofreading"]
