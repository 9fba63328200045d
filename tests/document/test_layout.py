"""One formula, cut into chains and sides."""

import random

import pytest

from scalebook.checker.document.chains import Chain, Side
from scalebook.checker.document.layout import chains_of, side_of


def spelled(side: Side) -> str:
    return "?" if side.refusal else "".join(token.text for token in side.tokens)


def sketch(chain: Chain) -> str:
    parts = [chain.arrow, chain.words, spelled(chain.sides[0])]
    for link, side in zip(chain.links, chain.sides[1:], strict=True):
        conditions = "; ".join(sketch(condition) for condition in link.conditions)
        parts += [link.sign + f"[{conditions}]" * bool(conditions), spelled(side)]
    return " ".join(part for part in parts if part)


LAYOUTS = [
    (r"a + b", "a+b"),
    (r"\begin{align*} a &= b \\ &\le c. \qed \end{align*}", r"a = b \le c"),
    (r"\begin{eqnarray} a &=& b \\ &=& c \end{eqnarray}", "a = b = c"),
    (r"\begin{IEEEeqnarray}{rCl} a &=& b \\ && + c \\ &=& d \end{IEEEeqnarray}", "a = b+c = d"),
    (r"\begin{array}{rcl} a &=& b \\ c &=& d \end{array}", "a = b | c = d"),
    (r"\begin{gather} a = b \\ -c = d \end{gather}", "a = b | -c = d"),
    (r"\begin{multline} a + b \\ - c = d \\ - e \end{multline}", "a+b-c = d-e"),
    (r"\begin{cases} x + y = 1 \\ x - y = 0 \end{cases}", "x+y = 1 | x-y = 0"),
    (r"\left\{ \begin{aligned} x &= 1 \\ y &= 2 \end{aligned} \right.", "x = 1 | y = 2"),
    (
        r"{\displaystyle {\begin{aligned}a&={\frac {1}{2}}\\&=c\end{aligned}}}",
        r"a = {\frac{1}{2}} = c",
    ),
    (r"& a \\ &= b \\ &\quad - c \\ ={}& d", "a = b-c = d"),
    (r"a &= b + \\ &\hphantom{=} + c \times \\ & d", r"a = b+c\cdotd"),
    (r"a = \\ = b", "a = b"),
    (r"a &= \left( b \right. \\ &\left. + c \right) \\ &= d", "a = (b+c) = d"),
    (r"a = b, \qquad c = d", "a = b | c = d"),
    (r"a = b \quad \text{and} \quad c = d; e = f", "a = b | and c = d | e = f"),
    (r"a &= b & c &= d \\ &= e & &= f", "a = b = e | c = d = f"),
    (r"2x = 2 \\ \Rightarrow \\ x = 1 \iff y = 2", r"2x = 2 | \implies x = 1 | \iff y = 2"),
    (r"\therefore x = 1 \text{ or } x = 2", "so x = 1 | or x = 2"),
    (r"H_0: \mu = 0", r"H_0: \mu = 0"),
    (r"f: \mathbb{R} \to \mathbb{R}", r"f : R\toR"),
    (r"= b", "= b"),
    (r"P(X = 1) = \sum_{i=1}^n p", r"P(X=1) = \sum_{i=1}^np"),
    (r"\boxed{x = 1}", "x = 1"),
    (r"{\color{red} x = 1}", "x = 1"),
    (r"a, b > 0", "a > 0 | b > 0"),
    (r"a > 0, b > 0", "a > 0 | b > 0"),
    (r"X_1, \dots, X_n \sim F", r"X_1,\dots,X_n \sim F"),
    (r"x = 1, 2", "x = 1,2"),
    (r"a = 1,000 + b = c", "a = 1,000+b = c"),
    (r"k = 0, 1, 2, \ldots", r"0 \le k | k \in Z"),
    (r"k = 2, 4, \ldots, n", r"k = 2,4,\dots,n"),
    (r"a = b \quad \text{for } x > 0", "a =[for x > 0] b"),
    (r"a = b \text{ if $x > 0$ and $y > 0$}", "a =[if x > 0; and y > 0] b"),
    (r"a &= b && (x \ne 0) \\ &= c", r"a =[x \ne 0] b = c"),
    (r"a &= b \\ &= c, \quad 0 \le x \le 1", r"a =[0 \le x \le 1] b =[0 \le x \le 1] c"),
    (r"a = b \quad \forall x > 0", "a =[for all x > 0] b"),
    (r"\forall x > 0: a = b", "a =[for all x > 0] b"),
    (r"y_i = 0, \; i = 1,\dots,n", r"y_i =[1 \le i \le n; i \in Z] 0"),
    (r"a = b \quad \text{(since $q = 1-p$)}", "a =[since q = 1-p] b"),
    (r"a = b \tag{as $x > 0$}", "a =[as x > 0] b"),
    (r"a &= b \\ \intertext{and if $x > 0$} &= c", "a = b =[and if x > 0] c"),
    (r"a = b \quad \text{其中} x > 0", "a =[其中 x > 0] b"),
    (
        r"a = b \text{ if } x > 0, \quad a = c \text{ if } x < 0",
        "a =[if x > 0] b | a =[if x < 0] c",
    ),
    (r"a \stackrel{\text{def}}{=} b \coloneqq c \equiv d \simeq e", r"a := b := c := d \approx e"),
    (r"a \equiv b \pmod{3}", r"a \equiv b\pmod{3}"),
    (r"a \overset{!}{=} b \overset{(1)}{+} c", "a != b+c"),
    (
        r"\text{MSE} = \text{bias}^2 + \text{noise}",
        r"\mathrm{MSE} = \mathrm{bias}^2+\mathrm{noise}",
    ),
    (r"a &= (b \\ &= c \\ &= d", "a = ? = c = d"),
    (r"\exists x: x^2 = 2", "?"),
    (r"a =", "a = ?"),
    (r"0 < a, b < 1", "0 < a < 1 | 0 < b < 1"),
    (r"y = x^2 \ (x > 0)", "y =[x > 0] x^2"),
    (r"y = \mathbb{P}\ (x > 0)", "y = P(x>0)"),
    (r"a = b \\ \text{where } c = 1, d = 2", "a =[where c = 1; d = 2] b"),
]


@pytest.mark.parametrize(("formula", "expected"), LAYOUTS)
def test_layout(formula: str, expected: str) -> None:
    assert " | ".join(sketch(chain) for chain in chains_of(formula)) == expected


NOTATION = [
    (r"\displaystyle \sum\limits_i \Big( x \Big) \label{a}", r"\sum_i(x)"),
    (r"2 \underbrace{a + b}_{=c} - \overbrace{d - e}^\text{f}", "2(a+b)-(d-e)"),
    (r"\underbrace{a + b}_{c} + d", "a+b+d"),
    (r"\cancel{a} \cancelto{0}{b} \textcolor{red}{c} \colorbox{red}{$d$} \bbox[red]{e}", "abcde"),
    (r"x^\textcolor{red}{2n}", "x^{2n}"),
    (r"(x-\mu{)}^2 + {\left(y\right)}^2{}", r"(x-\mu)^2+(y)^2"),
    (r"{a \over b} {n \choose k}", r"\frac{a}{b}\binom{n}{k}"),
    (r"12{,}500 + 12\,500 + 0{,}5", "12500+12500+0.5"),
    (r"(0, 1]", "(0,1]"),
    (r"\left| x \right| \bigl\| y \bigr\| |z|", r"\lvertx\rvert\lVerty\rVert|z|"),
    (r"\left. F \right|_0^1 + G \Big|_0^1", r"\left.F\rvert_0^1+G|_0^1"),
    (r"p(\left. y \right| x) p\left(y \middle| x\right)", r"p(y\midx)p(y\midx)"),
    (r"\left< x \right>", r"\langlex\rangle"),
    (r"Var(X) \text{var}(X) \mathbb{V}[X] \mathbf{Var}(X)", r"\Var(X)\Var(X)\Var[X]\Var(X)"),
    (r"\mathrm{trace}(A) \operatorname*{max}_x nlog(x)", r"\tr(A)\max_xn\log(x)"),
    (r"MSE + SD(x_{new})", r"\mathrm{MSE}+\mathrm{SD}(x_{\mathrm{new}})"),
    (r"XAX + np + USV + dx + a_{ijk}", "XAX+np+USV+dx+a_{ijk}"),
    (r"\mathscr{L} \mathcal{MN} \text{log-odds}", r"\mathcal{L}\mathcal{MN}\mathrm{logodds}"),
    (r"A^\mathrm{T} B^{\mathsf T} C^\intercal D^T", r"A^\topB^{\top}C^\topD^T"),
    (r"1 + \cdots + ... + \ldots", r"1+\dots+\dots+\dots"),
    (r"\dv{f}{x} \pdv[2]{x} \dd{x}", r"\frac{df}{dx}\frac{\partial^{2}}{\partialx^{2}}dx"),
    (r"\abs{x} \norm{y} \nicefrac{1}{2}", r"\lvertx\rvert\lVerty\rVert\frac{1}{2}"),
    (
        r"\left[ \begin{array}{cc} a & b \\ c & d \\ \end{array} \right]",
        r"\begin{matrix}a&b\\c&d\end{matrix}",
    ),
    (r"\begin{vmatrix} a \end{vmatrix}", r"\det\begin{matrix}a\end{matrix}"),
    (
        r"2 \left\{ \begin{array}{ll} 1, & \text{if } x > 0 \text{ and } y > 0 \\"
        r" 0 & \text{otherwise.} \end{array} \right.",
        r"2\begin{cases}1&x>0,y>0\\0&\end{cases}",
    ),
]


@pytest.mark.parametrize(("formula", "expected"), NOTATION)
def test_notation(formula: str, expected: str) -> None:
    assert spelled(side_of(formula)) == expected


def test_fonts() -> None:
    tokens = side_of(r"{\rm d}x \E \bm{Ab} \mathbb{1} \text{e}").tokens
    assert [(token.text, token.font) for token in tokens] == [
        ("d", "upright"),
        ("x", ""),
        ("E", "blackboard"),
        ("A", "bold"),
        ("b", "bold"),
        (r"\mathbf{1}", "blackboard"),
        ("e", "upright"),
    ]


def test_a_gap_is_marked_only_within_a_row() -> None:
    side = chains_of(r"a &= b \quad c \\ &\quad + d")[0].sides[1]
    assert [token.text for token in side.tokens if token.after_gap] == ["c"]


def test_citations_remarks_and_labels() -> None:
    (chain,) = chains_of(
        r"a &\overset{(3)}{=} b \\ &\overset{\eqref{eq:x}}{=} c && \text{by linearity} \\"
        r" &\overset{\text{iid}}{\sim} d \label{last}"
    )
    assert [link.cites for link in chain.links] == [("3",), ("eq:x",), ()]
    assert [link.remark for link in chain.links] == ["", "by linearity", "iid"]
    assert chain.label == "last"
    assert [chains_of(f"a = b {tag}")[0].label for tag in (r"\tag{2}", r"\qquad (2)")] == ["2", "2"]


def test_a_reason_belongs_to_the_step_that_ends_on_its_line() -> None:
    formula = "a &= b \\\\ % by: algebra\n &= c % a note\n"
    first, second = chains_of(formula)[0].links
    assert first.reason
    assert formula[slice(*first.reason)] == "algebra"
    assert second.reason is None


def test_each_side_can_be_typeset_alone() -> None:
    (chain,) = chains_of("\\boxed{a = \\left( b \\right. \\\\ & \\left. + c\n\\right)}")
    assert [side.tex for side in chain.sides] == ["a", r"\left( b + c \right)"]


@pytest.mark.parametrize(
    ("formula", "advice"),
    [
        (r"1 + \text{the number of heads so far}", "name that part with a letter"),
        ("(a", "add )"),
        (r"\textcolor{white}{-}1", "does not show"),
        ("(" * 50 + ")" * 50, "limit of 40 levels"),
        ("x" * 5001, "limit of 5,000 symbols"),
        ("a=" * 2001, "limit of 2,000 relations"),
        (r"\text{a", "add }"),
    ],
    ids=range(7),
)
def test_refusals(formula: str, advice: str) -> None:
    assert advice in str(chains_of(formula)[0].sides[0].refusal)


PARTS = r"""a b x 1 12 = = < + - , . ; : & \\ \quad { } { } ( ) [ ] | \| ^ _ \left \right \middle
    \left. \right. \frac \over \text{ \text{if} \text{and} \text{MSE} \text{} $ \mathrm \mathbf
    \mathcal \mathbb \rm \boxed \underbrace \cancelto \overset \color{red} \dots \forall \implies
    \begin{cases} \end{cases} \begin{pmatrix} \end{pmatrix} \begin{aligned} \end{aligned} \{ \}
    \tag{ \tag \intertext{ \label{a} \eqref{a} \dv \abs \dd \substack \not \to \sqrt % 当 ²
    \xrightarrow \text{(a)} \overset{ }{=} \underbrace{ }_{ \mathrm{""".split()


def require_offsets_within(chain: Chain, length: int) -> None:
    assert len(chain.sides) == len(chain.links) + 1
    for side in chain.sides:
        assert 0 <= side.start <= side.last <= length
        assert all(0 <= token.start <= token.end <= length for token in side.tokens)
        assert side.refusal is None or 0 <= side.refusal.offset <= length
    for link in chain.links:
        assert 0 <= link.start < length
        for condition in link.conditions:
            require_offsets_within(condition, length)


def test_any_text_gives_chains_with_offsets_inside_it() -> None:
    chance = random.Random(0)
    for _ in range(3000):
        formula = " ".join(chance.choices(PARTS, k=chance.randint(0, 12)))
        for chain in (*chains_of(formula), Chain((side_of(formula),), ())):
            require_offsets_within(chain, len(formula))
