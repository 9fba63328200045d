"""What is found in each format, and where it is said to be."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

import scalebook
from scalebook.checker.document.formats import is_document, pieces_of
from scalebook.checker.document.pieces import Kind


def outline(text, file):
    """Each piece but the plain breaks, as `kind/name:text` with single spaces."""
    return [
        f"{p.kind}{'/' + p.name if p.name and p.kind != 'refusal' else ''}:"
        + " ".join(p.text.string.split())
        for p in pieces_of(text, file)
        if p.name or (p.kind is not Kind.PARAGRAPH and p.text.string.strip())
    ]


def formulas(text, file):
    return [p.text.string for p in pieces_of(text, file) if p.kind in (Kind.INLINE, Kind.DISPLAY)]


def refusals(text, file):
    return [p.name for p in pieces_of(text, file) if p.kind is Kind.REFUSAL]


def notebook(*cells, **options):
    listed = [{"cell_type": kind, "source": source, "outputs": ["$1=2$"]} for kind, source in cells]
    return json.dumps({"cells": listed, "nbformat": 4}, **options)


MARKDOWN = [
    ("So $a_1 * b_2 * c$ is", ["prose:So", "inline:a_1 * b_2 * c", "prose:is"]),
    ("$$ \\label{e}\na\n=\nb\n\n+ c\n- d\n$$", [r"display/e:\label{e} a = b + c - d"]),
    ("$$a=b$$ (one)", ["display/one:a=b"]),
    ("so $$a=b$$ holds", ["prose:so", "display:a=b", "prose:holds"]),
    ("Let $$x > 0$$.", ["prose:Let", "inline:x > 0", "prose:."]),
    ("$a$$b$", ["inline:a", "inline:b"]),
    ("> $$\n> a\n> > b\n> $$", ["display:a > b"]),
    ("- one\n\n      $$a=b$$", ["paragraph/item:", "prose:one", "display:a=b"]),
    (r"\(a\) \[b=c\] \[1\]", ["inline:a", "display:b=c", "prose:[1]"]),
    (r"\\(x\_1\\) \\[a=\\frac12 \\\\ =c\\]", ["inline:x_1", r"display:a=\frac12 \\ =c"]),
    (r"$$a=b\\cd=e$$", [r"display:a=b\\cd=e"]),
    (r"\begin{align}a&amp;=b<br>&lt;c\end{align}", [r"display:\begin{align}a&=b <c\end{align}"]),
    ("```math\na=b\n```", ["display:a=b"]),
    ("```{math}\n:label: e\na=b\n```", ["display/e:a=b"]),
    (":::{math}\na=b\n:::", ["display:a=b"]),
    ("{math}`a` $`b`$ $latex c&s=2$", ["inline:a", "inline:b", "inline:c"]),
    ("```{prf:lemma}\n:label: l\n$a$\n```", ["begin/lemma:", "inline:a", "end/lemma:"]),
    (":::{prf:proof}\n$a$\n:::", ["begin/proof:", "inline:a", "end/proof:"]),
    ("if <math>a<b</math>", ["prose:if", "inline:a<b"]),
    (r"is a x 2 {\displaystyle x^{2}} too", ["prose:is a", "inline:x^{2}", "prose:too"]),
    ("Thus\n\nx\n=\n1\n{\\displaystyle x=1}\n", ["prose:Thus", "display:x=1"]),
    ("Pay $5 and $10 for $x$", ["prose:Pay $5 and $10 for", "inline:x"]),
    ("$5-$10, $ 2x $", ["prose:$5-$10,", "inline:2x"]),
    ("---\ntitle: 'On $'\nx: $a$\n---\nHi", ["heading/1:", "prose:On $", "prose:Hi"]),
    ("## A [link](u) `$a$`", ["heading/2:", "prose:A link", "code:$a$"]),
    ("```python\n$a=b$\n```\n\n    x = '$c$'", ["code:$a=b$", "code:x = '$c$'"]),
    ("<script>f('$a$')</script>", ["code:<script>f('$a$')</script>"]),
    (
        "<!-- let: a = 1 -->\n% given: b > 0\nHello",
        ["note/let:a = 1", "note/given:b > 0", "prose:Hello"],
    ),
    (r"**Proof:** by \eqref{a_b}", ["prose/strong:Proof:", r"prose:by \eqref{a_b}"]),
    ("**证明：**设 $x$", ["prose/strong:证明：", "prose:设", "inline:x"]),
    ("$$a=b\n\nThen we have\n\n$$c=d$$", ["refusal:$$a=b", "prose:Then we have", "display:c=d"]),
    ("|a|b|\n|-|-|\n|$|x|$|c|", ["prose:a", "prose:b", "inline:|x|", "prose:c"]),
    ("\\newcommand{\\R}{y}\n\nSo $\\R$", ["prose:So", "inline:y"]),
]

LATEX = [
    ("\\title{T}\\def\\a{b}\\begin{document}$\\a$\\end{document}$c$", ["inline:b"]),
    (r"\subsection*{On $x$} Hi", ["heading/2:", "prose:On", "inline:x", "prose:Hi"]),
    (
        r"\newtheorem{t}{Lemma}\begin{t}[Euler]$a$\end{t}",
        ["begin/lemma:", "prose:Euler", "inline:a", "end/lemma:"],
    ),
    (r"\begin{itemize}\item[(a)] $x$\end{itemize}", ["paragraph/item:", "prose:(a)", "inline:x"]),
    (r"\question[5] Find $x$", ["paragraph/item:", "prose:Find", "inline:x"]),
    (r"\begin{verbatim}$a$\end{verbatim}\verb|$|$b$", ["code:$a$", "code:$", "inline:b"]),
    (r"\begin{comment}$a$\end{comment}\iffalse $b \iff c$\fi $d$", ["inline:d"]),
    (
        r"\begin{tabular}{cc}$a$&$b$\end{tabular}\footnote{$c$}",
        ["inline:a", "inline:b", "inline:c"],
    ),
    (r"\input{other} $a$", [r"refusal:\input{other}", "inline:a"]),
    ("\\textbf{Oh $a\n\nThen $b$", ["prose/strong:Oh", "refusal:$a", "prose:Then", "inline:b"]),
    ("Let $a and then $b$", ["prose:Let", "refusal:$a and then", "inline:b"]),
    (
        "Then \\[a % given: a > 0 $\n=b\\]",
        ["prose:Then", "note/given:a > 0 $", "display:a % given: a > 0 $ =b"],
    ),
    (
        r"H\"older, 5\% by~\eqref{e} $a \text{ if $b$}$",
        [r"prose:Hölder, 5% by \eqref{e}", r"inline:a \text{ if $b$}"],
    ),
    ("% let: c = 1\na = b % by: x\n\n = c\n", ["note/let:c = 1", r"display:a = b \\ % by: x = c"]),
    ("a = b\n% derivation: two\nc = d", ["display:a = b", "note/derivation:two", "display:c = d"]),
    (
        r"\def\be{\begin{equation}}\def\ee{\end{equation}}\be a=b \ee",
        [r"display:\begin{equation} a=b \end{equation}"],
    ),
    (r"\newcommand{\eq}[1]{\[#1\]}So \eq{a=b}", ["prose:So", "display:a=b"]),
]

MACROS = [
    (r"\newcommand*{\p}[2][2]{#2^{#1}}", r"\p{x}+\p[3]y", "x^{2}+y^{3}"),
    (r"\def\f#1#2{#2-#1}", r"\f a{\f bc}", "c-b-a"),
    (r"\def\a{1}\providecommand{\a}{2}\let\b=\a\renewcommand\a{3}", r"\b\a", "13"),
    (r"\let\old\sin\def\sin{\old}", r"\sin", r"\sin"),
    (r"\DeclareMathOperator*{\am}{arg\,max}", r"\am_x", r"\operatorname*{arg\,max}_x"),
    (r"\DeclarePairedDelimiter\abs{|}{|}", r"\abs*{x}", r"\left| x \right|"),
    (r"\def\a{x+1}", r"\frac\a\a\a", r"\frac{x+1}{x+1}x+1"),
    (r"\def\f#1{\alpha#1}", r"\f{x}", r"\alpha x"),
]


@pytest.mark.parametrize(("text", "expected"), MARKDOWN)
def test_markdown(text, expected):
    assert outline(text, "a.md") == expected


@pytest.mark.parametrize(("text", "expected"), LATEX)
def test_latex(text, expected):
    assert outline(text, "a.tex") == expected


@pytest.mark.parametrize(("definitions", "use", "expected"), MACROS)
def test_macros(definitions, use, expected):
    assert formulas(f"{definitions} Then ${use}$", "a.tex") == [expected]
    assert formulas(f"${definitions}$ Then ${use}$", "a.md") == [expected]


def test_a_macro_holds_from_its_definition_on():
    assert formulas(r"So $\a$ $\def\a{b}$ $\a$", "a.md") == [r"\a", "b"]


def test_an_expansion_stands_at_its_use_and_an_argument_at_its_own_place():
    text = r"\def\f#1{2#1} So $\f{x}$"
    assert list(pieces_of(text, "a.tex")[-1].text.origins) == [text.rindex("\\"), text.index("x")]


@pytest.mark.parametrize("file", ["a.md", "a.tex"])
def test_every_letter_keeps_its_place(file):
    text = "Let **us** see $a+b$ and [see](see) see\n\n> - so $$c\n>   =d$$ *too*\n"
    for piece in pieces_of(text, file):
        for character, origin in zip(piece.text.string, piece.text.origins, strict=True):
            assert character.isspace() or text[origin] == character


@pytest.mark.parametrize("body", [r"\a", r"\a\a", r"x\a", r"\b\b"])
def test_an_endless_macro_costs_only_its_formulas(body):
    text = rf"\def\b#1{{#1#1}}\def\a{{{body}}}\def\c{{y}} So " + r"$\a$ " * 30 + r"\a $\c$"
    assert formulas(text, "a.tex") == ["y"]
    assert len(refusals(text, "a.tex")) == 31


def test_a_definition_that_cannot_be_followed_is_refused_at_its_use():
    assert refusals(r"\def\a(#1){#1} So $\a(x)$", "a.tex") == [
        r"the definition of \a cannot be followed; use \newcommand"
    ]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("source", ["😀 σ\r\n$\\pi = q$", ["😀 σ\n", "$\\pi", " = q$"]])
def test_a_notebook_points_into_its_json(source, indent):
    text = notebook(("code", "'$a$'"), ("markdown", source), indent=indent)
    assert outline(text, "-") == ["code:'$a$'", "prose:😀 σ", r"inline:\pi = q"]
    formula = pieces_of(text, "a.ipynb")[-1]
    assert (formula.cell, formula.start) == (2, text.index(r"\\pi"))
    assert formula.text.origins[-1] == text.index("q$")


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ('{"cells": [}', 11, "not valid JSON"),
        ("[]", 0, "no list of cells"),
        ('{"cells": [1]}', 0, "no type"),
        pytest.param("[" * 100_000, 0, "too deep", id="deep"),
    ],
)
def test_a_broken_notebook_is_refused(text, place, cause):
    [piece] = pieces_of(text, "a.ipynb")
    assert (piece.kind, piece.start) == (Kind.REFUSAL, place)
    assert cause in piece.name


@pytest.mark.parametrize(
    ("text", "file", "expected"),
    [
        ("a + a = 2a", "-", False),
        ("% Some words\n$$a = b \\text{ by parts}$$", "a.tex", False),
        ("\\documentclass{article}\\begin{document}\\[a=b\\]\\end{document}", "a.tex", False),
        ("```latex\n% given: a > 0\na = a\n```", "a.md", False),
        ("a = b \\\\[2pt]\n= c", "-", False),
        ("$$a = b$$", "a.md", True),
        ("Let $a = b$.", "-", True),
        ("设 $a = b$", "-", True),
        (r"\newcommand{\a}{b} $\a = b$", "a.tex", True),
        (r"\begin{proof}$a = b$\end{proof}", "a.tex", True),
        (r"Then {\displaystyle a=b}", "-", True),
        (notebook(), "-", True),
    ],
)
def test_what_is_a_document(text, file, expected):
    assert is_document(text, file) is expected


def test_the_books_derivations_are_strict():
    files = list((Path(scalebook.__file__).parent / "derivations").glob("*.tex"))
    assert files
    assert [f.name for f in files if is_document(f.read_text("utf-8"), f.name)] == []


def test_pasted_text_is_told_by_its_content():
    assert outline(r"\textbf{Proof} $a$", "-") == ["prose/strong:Proof", "inline:a"]
    assert outline("**Proof** $a$", "-") == ["prose/strong:Proof", "inline:a"]


def test_telling_a_document_loads_no_library():
    program = (
        "import sys; from scalebook.checker.document.formats import is_document;"
        "is_document('Let $a$', '-'); print({'markdown_it', 'pylatexenc'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


FRAGMENTS = [
    *r"""$ $$ \[ \] \( \) \\ \\[ { } [ ] ( ) % # #1 & * ** _ ` ``` ```math ```{prf:proof} ::: > - |
    :::{math} <!-- --> <math> </math> <br> &amp; &#0; {\displaystyle \begin{align} \end{align} \def
    \begin{proof} \begin{document} \end{document} \begin{verbatim} \newcommand \let \a \a \item \
    \iffalse \text{ \section \verb \" \ensuremath x = 1 Then 设 --- ![ ](
    &#11808;7&#11809;""".split(),
    *["\n", "\n", "\n\n", " ", "    ", "\t", "\0", "% given:"] * 3,
]


@pytest.mark.parametrize("file", ["a.md", "a.tex", "a.ipynb", "-"])
def test_any_text_is_read_with_places_inside_it(file):
    choose = random.Random(file)
    for _ in range(600):
        text = "".join(choose.choices(FRAGMENTS, k=choose.randint(0, 30)))
        if file == "a.ipynb":
            text = notebook(("markdown", text.splitlines(keepends=True)))
            cut = choose.randrange(4 * len(text))
            text = text[:cut] + text[cut + 1 :]
        is_document(text, file)
        for piece in pieces_of(text, file):
            assert len(piece.text.string) == len(piece.text.origins), text
            assert all(0 <= at < max(1, len(text)) for at in [piece.start, *piece.text.origins])
