"""Read an exercise: its hypotheses, names and goals, and what an answer may use."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property

from scalebook.checker import Library, Verdict, check
from scalebook.checker.kernel.replay import Replay
from scalebook.checker.kernel.work import NotShown, metered
from scalebook.checker.library import Citable
from scalebook.checker.syntax.annotations import formula, let_head
from scalebook.checker.syntax.document import Source
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tree import Step
from scalebook.checker.tactics.rules.catalogue import RULES

TERMS = re.compile(r"^[^\S\n]*%+[^\S\n]*(goal|find|allow|limit)[^\S\n]*[:：](.*)", re.I | re.M)
_NEARLY = re.compile(r"^[^\S\n]*%+[^\S\n]*(goals|allow(?:s|ed)|limits)[^\S\n]*:", re.I | re.M)


class BadExercise(ValueError):
    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


class Question:
    """`opening` is its hypotheses, names and goals as a derivation, one to a line."""

    has_values = False  # whether an answer's values were put in, which it then only has to confirm

    def __init__(self, text: str, file: str, library: Library) -> None:
        self._source = source = Source(text, file)
        self.text, self.file, self.library = source.text, file, library
        self._terms = [(m[1].lower(), m[2].strip(), m.start(1)) for m in TERMS.finditer(self.text)]
        if near := _NEARLY.search(self.text):
            raise self._bad("write % goal:, % find:, % allow: or % limit:", near.start(1))
        for note in source.notes:
            if note.refusal:
                raise self._bad(str(note.refusal), note.mark)
        notes = [note for note in source.notes if note.keyword in ("given", "let")]
        written = [(note.keyword, self.text[note.start : note.end].strip()) for note in notes]
        self.givens_tex = tuple(tex for keyword, tex in written if keyword == "given")
        self.lets_tex = tuple(tex for keyword, tex in written if keyword == "let")
        goals = [(tex.split(" % ")[0].strip(" $"), at) for tex, at in self._written("goal")]
        if not goals:
            raise BadExercise("an exercise needs a line such as % goal: a + a = 2a")
        self.goals_tex = tuple(tex for tex, _ in goals)
        self.header = "".join(f"% {keyword}: {tex}\n" for keyword, tex in written)
        self.opening = self.header + "".join(f"\\[ {tex} \\]\n" for tex in self.goals_tex)
        self.goals = self._read([*(note.mark for note in notes), *(at for _, at in goals)])
        self.allowed, self.limit = self._allowed(), self._limit()
        self.sought_tex = tuple(self._sought())
        self._gives_a_goal: dict[str, bool] = {}

    @property
    def goal_tex(self) -> str:
        return r", \qquad ".join(self.goals_tex)

    @cached_property
    def declared(self) -> set[str]:
        """The names in its hypotheses and definitions, without the mark of a sequence."""
        names = self.steps[-1].names
        nodes = [node for given in self.goals.derivation.hypotheses for node in given.args]
        used = set(names.lets).union(*map(names.letters, nodes))
        return {x.rstrip("_") for x in used.union(*(let.letters for let in names.lets.values()))}

    @cached_property
    def letters(self) -> set[str]:
        """Those, and the names in its goals."""
        sides = (step.names.letters(x) for step in self.steps for x in (step.left, step.right))
        return self.declared | {name.rstrip("_") for side in sides for name in side}

    def name_in(self, let: str) -> str:
        """The name that a definition gives. Empty if it gives none."""
        try:
            tokens = formula(let, 0, len(let))
            name = let_head(tokens, len(let), self.goals.derivation.names)[0]
        except Unreadable:
            return ""
        return name.rstrip("_")

    @cached_property
    def sought(self) -> dict[str, str]:
        """The names that an answer must define, each with its LaTeX."""
        return {self.name_in(f"{tex} = 0"): tex for tex in self.sought_tex}

    def with_values(self, lets: Sequence[str]) -> str:
        """The text of the same exercise, with nothing left to find, and so no work to limit."""
        text = TERMS.sub(lambda t: "" if t[1].lower() in ("find", "limit") else t[0], self.text)
        return text + "".join(f"\n% let: {let}" for let in lets) + "\n"

    def may_cite(self, name: str) -> bool:
        if self.allowed is not None:
            return name in self.allowed
        if name not in self._gives_a_goal:
            texts = (f"{self.header}{goal} % by: lemma {name}" for goal in self.goals_tex)
            reports = (check(text, library=self.library, diagnose=False) for text in texts)
            self._gives_a_goal[name] = any(each.verdict is Verdict.PROVED for each in reports)
        return not self._gives_a_goal[name]

    def _bad(self, message: str, offset: int) -> BadExercise:
        return BadExercise(message, self._source.place(offset)[0])

    def _written(self, keyword: str) -> list[tuple[str, int]]:
        return [(text, at) for own, text, at in self._terms if own == keyword]

    def _read(self, origins: list[int]) -> Replay:
        source = Source(self.opening, self.file)
        derivation = source.sections()[0].derivation
        try:
            for unreadable in (step for step in derivation.steps if isinstance(step, Unreadable)):
                raise unreadable
            self.steps = [step for step in derivation.steps if isinstance(step, Step)]
            if len(self.steps) != len(self.goals_tex) or any(step.cases for step in self.steps):
                raise self._bad("a goal is one relation between two sides", origins[-1])
            replay = Replay(derivation, Citable(Library(), 0).result)
            with metered():
                for step, setting in zip(self.steps, replay.settings, strict=True):
                    _ = setting.premises, setting.statement(step)
        except Unreadable as error:
            line = min(source.place(error.offset)[0], len(origins))
            raise self._bad(str(error), origins[line - 1]) from None
        except NotShown as error:
            raise self._bad(f"it has no meaning: {error}", origins[0]) from None
        return replay

    def _allowed(self) -> tuple[str, ...] | None:
        known, library = list(RULES), self.library
        for each in (library, *filter(None, [library.parent])):
            known += [entry.section.name for entry in each.entries if entry.section.name]
        names = []
        for text, at in self._written("allow"):
            for item in filter(None, (" ".join(x.split()) for x in re.split("[,;]", text))):
                name = item.removeprefix("lemma ")
                name = name.lower() if name.lower() in RULES else name
                if name not in known and not name.startswith("definition "):
                    close = "".join(
                        f"; did you mean '{x}'?" for x in get_close_matches(name, known, 1)
                    )
                    raise self._bad(f"no rule or result is called '{name}'{close}", at)
                names.append(name)
        return tuple(names) if self._written("allow") else None

    def _sought(self) -> Iterator[str]:
        """A value that entered a hypothesis could make it false, and then anything follows."""
        for text, at in self._written("find"):
            for tex in (item.strip(" $") for item in text.split(",")):
                if self.name_in(f"{tex} = 0") not in self.letters - self.declared:
                    raise self._bad("% find: takes letters that only a goal uses", at)
                yield tex

    def _limit(self) -> int | None:
        for text, at in self._written("limit"):
            if not re.fullmatch("[1-9][0-9]?", text):
                raise self._bad("% limit: takes the most rules for one step, such as 1", at)
        return min((int(text) for text, _ in self._written("limit")), default=None)
