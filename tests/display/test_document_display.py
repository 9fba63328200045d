"""A document's report, made by hand so that these tests do not depend on what is proved."""

import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scalebook.checker.document.pieces import Kind, Piece
from scalebook.checker.document.text import Text
from scalebook.checker.report import DerivationReport, Report, StepReport, Verdict
from scalebook.checker.report.verdicts import Taken
from scalebook.display import Detail, html, terminal
from scalebook.display.as_page import page
from scalebook.display.document_html import DocumentView
from scalebook.display.mathml import mathml
from scalebook.display.overview import headline
from scalebook.display.rows import rows
from scalebook.display.safe_tex import safe_tex

DISPLAY = "\\begin{aligned}\nq &= 2p/p \\\\\n  &= 3 \\tag{7}\n\\end{aligned}"
TEXT = f"# Odds\n\nLet $p > 0$.\n\n$${DISPLAY}$$\n\nSo $s/s = 1$.\n"


def piece(kind, written, name=""):
    start = TEXT.index(written)
    return Piece(kind, Text.of(written, start), start, name)


PIECES = (
    Piece(Kind.HEADING, Text.of(""), 0, "1"),
    piece(Kind.PROSE, "Odds"),
    Piece(Kind.PARAGRAPH, Text.of(""), TEXT.index("Let")),
    piece(Kind.PROSE, "Let "),
    piece(Kind.INLINE, "p > 0"),
    piece(Kind.DISPLAY, DISPLAY),
    Piece(Kind.PARAGRAPH, Text.of(""), TEXT.index("So")),
    piece(Kind.PROSE, "So "),
    piece(Kind.INLINE, "s/s = 1"),
)
SIDES = {"left_tex": "2p/p", "relation_tex": "=", "right_tex": "3"}
STEPS = (
    StepReport(6, 4, Verdict.ASSUMED, "defines $q$", piece=5),
    StepReport(7, 4, Verdict.REFUTED, "false at $p = 1$", uses=(3,), piece=5, **SIDES),
    StepReport(10, 9, Verdict.CONDITIONAL, unstated=(r"$s \ne 0$",), piece=8),
)


def document(steps=STEPS, pieces=PIECES, text=TEXT, file="odds.md", taken=("$p > 0$",)):
    derivation = DerivationReport(None, None, file, 1, text, (), (), (), tuple(steps))
    return Report(file, text, (derivation,), tuple(pieces), tuple(Taken(3, t) for t in taken))


def parts(markup):
    """Each part's name and HTML."""
    found = re.split(r'<div data-part="(\w+)"', markup)
    return dict(zip(found[1::2], found[2::2], strict=True))


def test_the_terminal_ends_with_the_wrong_line_what_was_taken_and_the_counts():
    assert terminal(document(), detail=Detail.STEPS).split("\n") == [
        "odds.md:6:4: assumed: defines q",
        "odds.md:7:4: refuted: false at p = 1",
        "  7 |   &= 3 \\tag{7}",
        "    |    ^",
        "    rests on: line 3",
        "odds.md:10:9: conditional",
        "     provided that: s \\ne 0",
        "",
        "odds.md:7:4: first wrong line: false at p = 1",
        "  7 |   &= 3 \\tag{7}",
        "    |    ^",
        "",
        "odds.md:3: taken from the text: p > 0",
        "",
        "odds.md: 2 of 3 steps were checked. Not checked: 1 assumed.",
        "odds.md: refuted (1 step conditional, 1 assumed, 1 refuted)",
    ]


def test_a_document_in_which_nothing_was_checked_says_so():
    report = document(STEPS[:1])
    assert "Nothing was checked, so this does not pass." in terminal(report)
    assert "Nothing was checked, so this does not pass." in html(report)


@pytest.mark.parametrize(
    ("verdicts", "words"),
    [
        (["proved"], "Every step is proved."),
        (["proved", "assumed"], "Every derived step is proved."),
        (["conditional"], "Every step is proved, some under conditions that the text leaves out."),
        (["proved", "not shown"], "No wrong line was found, but not every step could be checked."),
        (["unreadable", "refuted"], "Line 2 is refuted."),
        (["unreadable", "assumed"], "No step could be checked."),
    ],
)
def test_the_headline_claims_no_more_than_was_shown(verdicts, words):
    steps = [StepReport(line, 1, Verdict(name)) for line, name in enumerate(verdicts, start=1)]
    assert headline(document(steps)) == words


def test_a_notebook_names_the_cell():
    report = document(pieces=[replace(p, cell=1 + 2 * (n > 4)) for n, p in enumerate(PIECES)])
    assert "odds.md:7:4: cell 3: refuted" in terminal(report)
    assert "odds.md:3: cell 1: taken from the text" in terminal(report)
    assert ">cell 3, line 7</a>" in html(report)


def test_each_verdict_stands_with_its_row_or_sentence():
    blocks = parts(html(document()))
    marks = {name: re.findall('data-verdict="(.*?)"', part) for name, part in blocks.items()}
    assert list(marks.values()) == [[], [], [], ["assumed"], ["refuted"], ["conditional"]]
    assert "= 2p/p" in blocks["2"] and "(7)" in blocks["3"]
    assert r"\(s/s = 1\)" in blocks["4"] and r"\(s \ne 0\)" in blocks["4"]


def test_links_lead_to_the_lines_that_they_name():
    markup = html(document())
    blocks = dict(re.findall(r'data-part="(\d+)" id="(.*?)"', markup))
    links = {words: target for target, words in re.findall('<a href="#(.*?)">(.*?)</a>', markup)}
    assert links == {"line 7": blocks["3"], "line 3": blocks["1"], "line 10": blocks["4"]}


def test_a_step_renews_only_its_own_part_and_an_unfinished_report_says_so():
    view = DocumentView(document(()))
    changed = parts(view.changed_by(STEPS[1], document(STEPS[:2])))
    assert list(changed) == ["overview", "3"]
    assert changed["3"] == parts(html(document()))["3"]
    assert "has not reached the end" in changed["overview"]


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\begin{align*} a &= b \\[2pt] &= c \\ \end{align*}", [("a", "= b"), ("= c",)]),
        (r"{\displaystyle \begin{aligned}a&=b\\&=c\end{aligned}}", [("a", "=b"), ("=c",)]),
        (r"{\displaystyle a} + {b}", [(r"{\displaystyle a} + {b}",)]),
        (r"\begin{alignat}{2} a % \\ b", [("a",)]),
        (r"\begin{cases} 1 & x \\ 0 \end{cases}", [(r"\begin{cases} 1 & x \\ 0 \end{cases}",)]),
        (r"\sum_{\substack{i \\ j}} 5\% \\ b", [(r"\sum_{\substack{i \\ j}} 5\%",), ("b",)]),
    ],
)
def test_a_display_is_cut_only_at_its_own_rows(tex, expected):
    assert [row.cells for row in rows(Text.of(tex))] == expected


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\begin{dcases} 1 & x \\ 0 \end{dcases}", r"\begin{cases} 1 & x \\ 0 \end{cases}"),
        (r"\textcolor{red}{x} \overset{\eqref{a}}{=} y", r"{x} \overset{\text{(a)}}{=} y"),
        (r"\text{if $x$ is} \bm{v}", r"\text{if }{x}\text{ is} \boldsymbol{v}"),
        (r"\begin{cases} x \end{matrix}", None),
        (r"\begin{cases} \href{a}{x} \end{cases}", None),
        (r"\hr\color{red}ef{a}{x}", None),
    ],
)
def test_what_documents_write_is_typeset_where_it_only_draws(tex, expected):
    assert safe_tex(tex) == expected


def test_the_file_holds_its_mathematics_as_mathml():
    written = page([document()])
    assert "<mi>p</mi><mo>&gt;</mo><mn>0</mn>" in written
    assert "\\(" not in written and "<script" not in written and "://" not in written


def test_alphabets_are_letters_and_broken_latex_stays_code():
    assert re.sub("<.*?>", "", mathml(r"\mathbb{R} \mathbf{x} \mathcal{N}")) == "ℝ𝐱𝒩"
    assert "<code>x^</code>" in page([document(taken=["$x^$"])])


class Markup(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.names = set()
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.names |= {tag, *(name for name, _ in attrs)}
        assert dict(attrs).get("href", "#").startswith("#")
        assert "fixed" not in (dict(attrs).get("style") or "")


FRAGMENTS = [
    *("<img src=x onerror=y>", r"\text{<img src=x>}", r"\text{&#x3C;img src=x&#x3E;}", "</title>"),
    *(r"\href{x}{y}", r"\style{position:fixed}{x}", r"\operatorname{<img>}", '" onclick="'),
    *(r"\begin{cases}", r"\end{cases}", r"\left(", r"\tag{<img>}", r"\frac", "\\\\", "\ud800"),
    *"{}$`&%^\n\0x\\",
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=6).map("".join))
def test_a_document_stays_text(text):
    words = f"{text} and ${text}$"
    pieces = [Piece(kind, Text.of(text), 0, text) for kind in Kind]
    fields = {"unstated": (words,), "readings": (words,), "left_tex": text, "relation_tex": "="}
    steps = [StepReport(1, 1, v, words, piece=n - 1, **fields) for n, v in enumerate(Verdict)]
    report = document(steps, pieces, text, text, [words])
    written = page([report])
    assert not Markup(written).names & {"img", "script", "src", "onclick", "onerror"}
    assert written.encode().count(b"</title>") == 1
    assert terminal(report).replace("\n", "").isprintable()
