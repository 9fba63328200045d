"""Text that remembers where each of its characters stands in the user's file."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Text:
    """What a macro expands to stands where the macro was used. Its arguments keep their places."""

    string: str
    origins: Sequence[int]  # an offset into the file for each character

    @staticmethod
    def of(string: str, start: int = 0) -> Text:
        return Text(string, range(start, start + len(string)))

    @staticmethod
    def at(string: str, origin: int) -> Text:
        """Text that the file does not spell out."""
        return Text(string, [origin] * len(string))

    @staticmethod
    def joined(parts: Iterable[Text]) -> Text:
        parts = list(parts)
        return Text("".join(p.string for p in parts), [o for p in parts for o in p.origins])

    def __getitem__(self, span: slice) -> Text:
        return Text(self.string[span], self.origins[span])

    def origin(self, position: int = 0) -> int:
        """A position past the end counts as the last character's."""
        return self.origins[min(position, len(self.origins) - 1)] if self.origins else 0
