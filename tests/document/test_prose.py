"""What the words of a document make of its formulas."""

import random

import pytest

from scalebook.checker.document.formats import pieces_of
from scalebook.checker.document.passages import Cue, Description, Formula, Passage
from scalebook.checker.document.pieces import Kind
from scalebook.checker.document.prose import passages_of
from scalebook.checker.document.prose.traits import TRAITS


def read(text: str, file: str = "notes.md") -> list[Passage]:
    return passages_of(pieces_of(text, file))


def roles(text: str, file: str = "notes.md") -> str:
    """The cues and the relations, in order."""
    return "; ".join(
        f"<{p.kind}>" if isinstance(p, Cue) else f"{p.role} {p.text.string.strip(' .')}"
        for p in read(text, file)
        if isinstance(p, Cue) or (isinstance(p, Formula) and set(p.text.string) & set("=<>"))
    )


def traits(text: str) -> str:
    return "; ".join(
        " ".join(["&".join(s.string for s in p.subjects), p.trait, *(v.string for v in p.values)])
        for p in read(text)
        if isinstance(p, Description)
    )


ROLES = [
    ("Let $a=1$, $b=2$ and $$c=3.$$", "introduced a=1; introduced b=2; introduced c=3"),
    ("With $a=2b$ we have $$c=d$$", "introduced a=2b; claim c=d"),
    ("With $a=2b$,\n\n$$c=d$$", "introduced a=2b; claim c=d"),
    ("So\n\n$$c=d$$\n\nwhere $d=2e$.", "introduced d=2e; consequence c=d"),
    ("$$y=ax$$\n\nwhere:\n\n- $a=2b$\n- $b>0$", "introduced a=2b; introduced b>0; claim y=ax"),
    ("Let $f(x)=1/x$ for $x>0$.", "condition x>0; introduced f(x)=1/x"),
    ("This can be written as $$a=b$$", "claim a=b"),
    ("Recall that $$a=b.$$ Hence $$c=d.$$", "quoted a=b; consequence c=d"),
    ("Substituting $u=2x$, $$a=b$$", "substitution u=2x; claim a=b"),
    ("Setting the slope to zero, $$a=0$$ which gives $$b=c$$", "equation a=0; consequence b=c"),
    ("Setting it equal to $0$ gives $$b=c$$", "<zero>; consequence b=c"),
    ("The point $x=0$ is left out.", "mention x=0"),
    ("It is not true that $a+b=c$.", "mention a+b=c"),
    ("A common error is $$a=b$$", "mention a=b"),
    ("Now $x+y=0$ if and only if $x=-y$.", "mention x+y=0; mention x=-y"),
    ("Show that $a=b$, where $b=2c$.", "introduced b=2c; goal a=b"),
    ("**Lemma.** If $a>0$, then $2a>a$.", "<part>; introduced a>0; goal 2a>a"),
    (
        "**Lemma.** We have $$a=b$$ with $a-b=0$ iff $c=0$.",
        "<part>; goal a=b; goal a-b=0; goal c=0",
    ),
    (
        "**Lemma.** If $a>0$, then $s=1$. If $a<0$, then $s=-1$.",
        "<part>; condition a>0; goal s=1; condition a<0; goal s=-1",
    ),
    (
        "*Proof.* Suppose, for contradiction, that $a<0$. Then $a=b$. QED\n\nSo $c=d$.",
        "<proof>; mention a<0; mention a=b; <end of proof>; consequence c=d",
    ),
    ("设 $a=2b$，则 $$c=d$$ 其中 $d>0$。", "introduced a=2b; introduced d>0; consequence c=d"),
    ("第2题 已知 $a>0$，求证：$2a>a$。", "<part>; introduced a>0; goal 2a>a"),
    ("Expanding, we find $$a=b$$", "consequence a=b"),
    ("It is least when the slope vanishes: $$a=b$$", "claim a=b"),
    ("If we define the total as $$t=a+b$$ then $t>a$.", "introduced t=a+b; consequence t>a"),
    ("1. Let $a=1$. Find $2a$.\n2. Let $a=2$.", "introduced a=1; <part>; introduced a=2"),
    ("*Proof.* $a^2>-1$.", "<proof>; claim a^2>-1"),
    ("Take the square root of both sides: $$a=b$$", "claim a=b"),
    ("By independence, $$a=b$$", "<independence>; claim a=b"),
]


@pytest.mark.parametrize(("text", "expected"), ROLES)
def test_roles(text: str, expected: str) -> None:
    assert roles(text) == expected


TRAIT_CASES = [
    ("Let $a, b$ be positive constants.", "a&b positive; a&b constant"),
    (r"Take an $n \times p$ design matrix $X$.", "X matrix n p"),
    ("Let $Z$ be standard normal.", "Z law N(0,1)"),
    ("Let $K$ be Poisson with parameter $t$.", r"K law \mathrm{Poisson}(t)"),
    ("Let $U$ have mean zero and unit variance.", "U mean 0; U variance 1"),
    (r"Let $u_1,\dots,u_n$ be i.i.d.", r"u_1,\dots,u_n iid"),
    ("Here $m$ is the mean of $X$.", "X mean m"),
    ("Here $m$ and $s$ are the mean and standard deviation.", "m&s described"),
    ("Let $L$ be the negative log-likelihood.", "L described"),
    ("Suppose the entries of $A$ are positive.", "A described"),
    ("Suppose $f$ is increasing on $[0,1]$.", "f described"),
    ("设 $X$ 与 $Y$ 相互独立，$a$ 为常数。", "X&Y independent; a constant"),
    ("Then $X$ and $Y$ are independent.", ""),
    ("Show that $P$ is symmetric.", ""),
    ("**Theorem.** The matrix $P$ is symmetric.", ""),
    ("$X$ and $Y$ are not independent.", ""),
    ("$A$ need not be symmetric.", ""),
    ("Suppose not. Is it true that $x$ is positive?", ""),
]


@pytest.mark.parametrize(("text", "expected"), TRAIT_CASES)
def test_descriptions(text: str, expected: str) -> None:
    assert traits(text) == expected


def test_blocks_bound_a_statement() -> None:
    text = r"\begin{lemma}Let $a>0$. Then $b>0$.\end{lemma}\begin{proof}\[b=a\]\end{proof}"
    expected = "<part>; introduced a>0; goal b>0; <proof>; claim b=a; <end of proof>"
    assert roles(text, "notes.tex") == expected


def test_an_opening_condition_covers_its_paragraph() -> None:
    passages = read("For $x>0$, $|x|=x$. So $y=x$.\n\nNext, $z=2y$.")
    numbers = [p.sentence for p in passages if isinstance(p, Formula)]
    assert numbers[0] == numbers[1] == numbers[2] != numbers[3]


def test_every_formula_is_given_once_whatever_the_words() -> None:
    chance = random.Random(1)
    words = " ".join(text for text, _ in ROLES + TRAIT_CASES).split(" ")
    words += ["\n\n", "\n\n# ", "\n\n1. ", "**Theorem ($p$).**"]
    for _ in range(200):
        pieces = pieces_of(" ".join(chance.choices(words, k=25)), "notes.md")
        passages = passages_of(pieces)
        formulas = [i for i, p in enumerate(pieces) if p.kind in (Kind.INLINE, Kind.DISPLAY)]
        assert sorted(p.piece for p in passages if isinstance(p, Formula)) == formulas
        assert all(p.trait in TRAITS for p in passages if isinstance(p, Description))
