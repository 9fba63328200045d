"""What an answer comes to."""

from dataclasses import dataclass
from enum import StrEnum

from scalebook.checker.report import Report


class Status(StrEnum):
    DONE = "done"
    UNFINISHED = "unfinished"
    WRONG = "wrong"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Mark:
    file: str
    status: Status
    reason: str  # plain text with maths between dollar signs. It can quote the answer
    report: Report  # on the answer's own lines, under the exercise's hypotheses

    def as_json(self) -> dict[str, str]:
        return {"file": self.file, "status": self.status.value, "reason": self.reason}
