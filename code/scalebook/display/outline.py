"""Groups a document's pieces into the blocks of a page, and finds where each step belongs."""

from bisect import bisect_right
from dataclasses import dataclass, field
from zlib import crc32

from scalebook.checker.document.pieces import Kind, Piece
from scalebook.checker.report import Report, StepReport
from scalebook.display.places import Places
from scalebook.display.rows import Row, rows

_WITHIN_A_PARAGRAPH = (Kind.PROSE, Kind.INLINE)
_STARTS_A_PARAGRAPH = (Kind.PARAGRAPH, Kind.HEADING, Kind.BEGIN)


@dataclass
class Block:
    """A paragraph, one row of a display, or a piece that stands alone."""

    place: tuple[int, int]
    opener: Piece
    row: Row | None = None
    contents: list[int] = field(default_factory=list)  # a paragraph's pieces, by position


class Outline:
    def __init__(self, report: Report) -> None:
        self.pieces = report.pieces
        self.places = Places(report)
        self.blocks: list[Block] = []
        self._blocks_of: list[range] = []  # for each piece
        # Several reports can share a page, so each has its own names for its anchors.
        named = f"{report.file} {report.text}".encode(errors="replace")
        self._name = f"part-{crc32(named):08x}"
        for position, piece in enumerate(report.pieces):
            self._add(position, piece)
        self._in_order = sorted((block.place, n) for n, block in enumerate(self.blocks))

    def block_of(self, step: StepReport) -> int:
        place = (step.line, step.column)
        if not 0 <= step.piece < len(self.pieces):
            return self._block_at(place)
        own = self._blocks_of[step.piece]
        return own[max(bisect_right(own, place, key=lambda n: self.blocks[n].place) - 1, 0)]

    def block_on(self, line: int) -> int:
        """The first block that starts on a line, or else the one that runs through it."""
        earlier = bisect_right(self._in_order, (line, 0), key=lambda entry: entry[0])
        if earlier < len(self._in_order) and self._in_order[earlier][0][0] == line:
            return self._in_order[earlier][1]
        return self._block_at((line, 0))

    def anchor(self, block: int) -> str:
        return f"{self._name}-{block}"

    def link(self, block: int, words: str) -> str:
        return f'<a href="#{self.anchor(block)}">{words}</a>'

    def link_to_line(self, line: int) -> str:
        return self.link(self.block_on(line), self.places.name(line))

    def _block_at(self, place: tuple[int, int]) -> int:
        before = bisect_right(self._in_order, place, key=lambda entry: entry[0])
        return self._in_order[max(before - 1, 0)][1]

    def _add(self, position: int, piece: Piece) -> None:
        first = len(self.blocks)
        place = self.places.of(piece.start)
        last = self.blocks[-1] if self.blocks else None
        is_open = last is not None and (
            bool(last.contents) or last.opener.kind in _STARTS_A_PARAGRAPH
        )
        is_words = piece.kind in _WITHIN_A_PARAGRAPH or _is_short_code(piece)
        # "Proof." runs into the words that follow it.
        follows_label = last and last.opener.kind is Kind.BEGIN and not last.contents
        if last and is_open and is_words:
            last.contents.append(position)
            first -= 1
        elif follows_label and piece.kind is Kind.PARAGRAPH and not piece.name:
            first -= 1
        elif piece.kind is Kind.DISPLAY and (found := rows(piece.text)):
            self.blocks += [Block(self.places.of(row.start), piece, row) for row in found]
        else:
            self.blocks.append(Block(place, piece, contents=[position] if is_words else []))
        self._blocks_of.append(range(first, len(self.blocks)))


def _is_short_code(piece: Piece) -> bool:
    return piece.kind is Kind.CODE and "\n" not in piece.text.string
