"""An answer as lines of the strict format."""

from dataclasses import dataclass, field


@dataclass
class Answer:
    """`origins` has the line in the file for each of `lines`."""

    lines: list[str] = field(default_factory=list)
    origins: list[int] = field(default_factory=list)
    supposed: set[int] = field(default_factory=set)  # which of its lines the text only assumes
    fouls: list[tuple[int, str]] = field(default_factory=list)  # with their lines in the file
    found: dict[str, str] = field(default_factory=dict)  # values sought, and names that they use
    is_rewritten: bool = False

    def add(self, line: str, origin: int) -> None:
        self.lines.append(line)
        self.origins.append(origin)
