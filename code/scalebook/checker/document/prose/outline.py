"""Find where problems, theorems, proofs and cases start, and which sentences state a theorem."""

from dataclasses import dataclass, field
from enum import Enum, auto

from scalebook.checker.document.passages import Cue
from scalebook.checker.document.pieces import Kind, Piece
from scalebook.checker.document.prose.sentences import Mark, Sentence
from scalebook.checker.document.prose.words import Phrase, phrases

_LABEL = r"(?: (?:\d[\d.]*|[a-z]|[ivx]+|#)){0,2}(?: \((?: [^ )]+){1,12} \))?"
_LEADS = {
    "theorem": phrases(rf"(?:theorem|lemma|proposition|corollary|claim|thm|lem|prop|cor){_LABEL}"),
    "problem": phrases(rf"(?:problem|exercise|question|example|task|prob|ex|q(?= \d)){_LABEL}"),
    "proof": phrases(rf"(?:proof(?: of(?: the)? \w+| sketch)?|pf|show that(?= [:.]|$)){_LABEL}"),
    "solution": phrases(rf"(?:solution|answer|sol|soln)(?: (?:to|of) \w+)?{_LABEL}"),
    "definition": phrases(rf"(?:definition|defn?|assumption|notation|let(?= :| \d)){_LABEL}"),
    "remark": phrases(rf"(?:remark|note){_LABEL}"),
}
_SECTION_NUMBER = phrases(r"\d[\d.]*(?: \.)?")
_NUMBERED = phrases(r"\d{1,2} [.)]")
_LETTERED = phrases(r"(?:\( )?(?:[a-h]|[ivx]{1,4}|\d{1,2}) \)|part (?:\( )?\w(?: \))?(?: [.:])?")
_CASE = phrases(
    r"case (?:\d+|[a-z]|[ivx]+|R)|otherwise|conversely|base case"
    r"|induct(?:ive|ion) step|in the (?:other|second|third|remaining) case"
)
_SETS_UP = phrases(r"let|suppose|assume|consider")
_WORK = phrases(r"D|show|prove|find|compute|derive|then")
_FINISHED = phrases(r"qed|q e d|[∎□■◻]|(?:this|which) (?:completes|concludes|finishes) the proof")
_STATES_MORE = phrases(r"then|let|suppose|assume|moreover|further(?:more)?|also|if|in particular")


class Mode(Enum):
    TEXT = auto()
    STATEMENT = auto()  # of a theorem
    DEFINITION = auto()


@dataclass(frozen=True)
class Line:
    """A sentence without its lead word or label."""

    phrase: Phrase
    opens_paragraph: bool
    is_item: bool
    is_title: bool = False


@dataclass
class Stretch:
    """What stands between two leads."""

    mode: Mode
    entries: list[Line | Cue | Mark] = field(default_factory=list)
    is_bounded: bool = False  # the document shows where it ends


def stretches_of(sentences: list[Sentence | Mark]) -> list[Stretch]:
    outline = _Outline()
    for sentence in sentences:
        if isinstance(sentence, Mark):
            outline.add_mark(sentence)
        else:
            outline.add_sentence(sentence)
    return [part for stretch in outline.stretches for part in _bounded(stretch)]


def _bounded(stretch: Stretch) -> list[Stretch]:
    """A statement with no proof after it ends with its paragraph."""
    if stretch.mode == Mode.TEXT or stretch.is_bounded:
        return [stretch]
    lines = [
        (i, e) for i, e in enumerate(stretch.entries) if isinstance(e, Line) and not e.is_title
    ]
    for index, line in lines[1:]:
        if line.opens_paragraph and not line.is_item and not line.phrase.match(_STATES_MORE):
            before, after = stretch.entries[:index], stretch.entries[index:]
            return [Stretch(stretch.mode, before), Stretch(Mode.TEXT, after)]
    return [stretch]


class _Outline:
    def __init__(self) -> None:
        self.stretches = [Stretch(Mode.TEXT)]
        self._lead = ""  # the last one, which numbered items are read under
        self._blocks: list[str] = []
        self._is_announced = False  # the sentence before leads into a list
        self._has_work = False  # since the last item

    def add_mark(self, mark: Mark) -> None:
        piece = mark.piece
        if piece.kind == Kind.NOTE:
            self.stretches[-1].entries.append(mark)
            return
        lead = _lead_of_block(piece)
        if piece.kind == Kind.BEGIN:
            self._blocks.append(lead)
            if lead:
                self._open(lead, piece.start)
            return
        if self._blocks:
            self._blocks.pop()
        if lead:
            self.stretches[-1].is_bounded = True
            self.stretches.append(Stretch(Mode.TEXT))
        if lead == "proof":
            self._cue("end of proof", piece.start)

    def add_sentence(self, sentence: Sentence) -> None:
        phrase, opening = Phrase(sentence.words), sentence.opening
        start = sentence.words[0].start
        is_heading = opening is not None and opening.kind == Kind.HEADING
        is_item = opening is not None and opening.name == "item"
        lead, length = _lead_of(phrase, is_heading, opening is not None)
        if lead:
            self._open(lead, start)
            if any(word.formula for word in phrase.words[:length]):
                self.stretches[-1].entries.append(Line(phrase[:length], False, False, True))
            phrase = phrase[length:]
        elif is_heading:
            self._lead = ""
            self.stretches.append(Stretch(Mode.TEXT))
            self._cue(
                "case" if phrase.match(_CASE) or phrase.match(_LETTERED) else "section", start
            )
        label = phrase.after(_NUMBERED) or phrase.after(_LETTERED)
        if not is_heading and self.stretches[-1].mode == Mode.TEXT:
            self._divide(phrase, opening if is_item else None, start)
        is_item = is_item or label > 0
        if not is_item and opening or phrase.spelling(len(phrase) - 1) == ":":
            self._is_announced = phrase.spelling(len(phrase) - 1) in (":", "that", "where")
        if len(phrase) > label and not (is_heading and not any(w.formula for w in phrase.words)):
            self.stretches[-1].entries.append(Line(phrase[label:], opening is not None, is_item))
        if phrase.find(_FINISHED) < len(phrase):
            self._cue("end of proof", sentence.words[-1].start)

    def _divide(self, phrase: Phrase, item: Piece | None, start: int) -> None:
        """A numbered item is a problem of its own in a sheet, and a case anywhere else."""
        is_numbered = bool(phrase.match(_NUMBERED))
        if item:
            # Where the marker is lost, an item that follows finished work starts afresh.
            is_afresh = self._has_work and (self._lead == "proof" or bool(phrase.match(_SETS_UP)))
            is_numbered |= item.text.string.strip()[:1].isdigit() or is_afresh
        if is_numbered and not (self._lead or self._is_announced):
            self._cue("part", start)
        elif phrase.match(_CASE) or (
            (is_numbered or phrase.match(_LETTERED)) and not self._is_announced
        ):
            self._cue("case", start)
        self._has_work = (self._has_work and not item) or bool(_WORK.search(phrase.string))

    def _open(self, lead: str, start: int) -> None:
        if lead == "proof":
            self.stretches[-1].is_bounded = True
        modes = {"theorem": Mode.STATEMENT, "definition": Mode.DEFINITION}
        self.stretches.append(Stretch(modes.get(lead, Mode.TEXT)))
        self._lead, self._is_announced = lead, False
        if lead == "proof":
            self._cue("proof", start)
        elif lead in ("theorem", "problem") and "proof" not in self._blocks[:-1]:
            self._cue("part", start)

    def _cue(self, kind: str, start: int) -> None:
        self.stretches[-1].entries.append(Cue(kind, start))


def _lead_of_block(block: Piece) -> str:
    name = block.name.rstrip("*") + " "
    return next((lead for lead, pattern in _LEADS.items() if pattern.fullmatch(name)), "")


def _lead_of(phrase: Phrase, is_heading: bool, opens_paragraph: bool) -> tuple[str, int]:
    """A lead is set off from what follows, unlike "Theorem 2" in "Theorem 2 shows that"."""
    first = phrase.after(_SECTION_NUMBER) if is_heading else 0
    if phrase.string == "show that ":  # 证明, alone on its line
        return "proof", 2
    for lead, pattern in _LEADS.items():
        end = phrase.after(pattern, first)
        if end == first:
            continue
        if is_heading or end == len(phrase):
            return lead, end
        if phrase.spelling(end) in (":", ".", ")", "—"):
            is_reference = not opens_paragraph and phrase.spelling(end) != ":"
            if phrase.words[0].is_marked or not is_reference or lead in ("proof", "solution"):
                return lead, end + 1
        is_chinese = opens_paragraph and not phrase.words[0].is_capital and end > 1
        if phrase.words[0].is_marked and phrase.words[0].is_capital or is_chinese:
            return lead, end
    return "", 0
