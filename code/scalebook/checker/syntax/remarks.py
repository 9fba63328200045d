"""Words beside a formula. They are dropped only if they are known to state no condition."""

import re
from dataclasses import replace

from scalebook.checker.syntax.errors import UnreadRemark
from scalebook.checker.syntax.tidy import is_operator_name
from scalebook.checker.syntax.tokens import (
    ARROWS,
    BLANK,
    GAP,
    JOINERS,
    RELATIONS,
    WORDS,
    Token,
    brace_end,
    outermost,
)

# None of these can say that a letter is positive, whole, small or anything else.
_METHOD_WORDS = frozenset(
    """a above add again algebra an and antiderivative apply arithmetic as before below
    binomial both bracket by calculus cancel chain change collect combine common complete compute
    constant def definition denominator derivative difference differentiate distribute
    distributive divide eq equation evaluate expand expansion expectation exponent expression
    factor factorise factorize finally formula fraction from fundamental gamma geometric get give
    given group have hence hypothesis identity in index inequality integral integrate integration
    into law lemma like limit linearity log logarithm mean multiply next now numerator obtain of
    out part power product properties property pull qed quotient rearrange regroup reindex result
    rewrite rule series side simplification simplify so split square step substitute substitution
    subtract sum swap symmetry telescope term the then theorem therefore thus to triangle use
    variable variance we""".split()
)
_METHOD_PHRASES = re.compile(
    r"\b(?:odd|even) (?:function|integrand)|\b[A-Z][\w-]+['’]s\b|\b[Ll]['’]H[oô]pital(?:['’]s)?"
    r"|\bwith respect to\b|\bw\.r\.t\b|\b(?:[Bb]ase case|[Ii]nducti(?:on|ve) step)\b"
    r"|\b(?:Pythagoras|Euler|Gauss|Fubini|Taylor|Leibniz|Jensen|Cauchy(?:[-–]+Schwarz)?)\b"
    r"|(?<=\b[Bb]y )[A-Z][a-z]+(?:[-–]+[A-Z][a-z]+)?(?=\W*$)"
    r"|展开|化简|整理|合并同类项|因式分解|配方|通分|约分|代入|换元|分部积分|求导|定义|由"
)
_MARKUP = re.compile(
    "|".join(re.escape(command) + r"\b\*?" for command in sorted(WORDS))
    + r"|\\(?:eqref|ref|label)\{[^{}]*\}|\\(?:q?quad|star|ast|dagger)\b"
    + r"|\\[,; ]|%.*|[][{}()$&~.,:*'（）]"
)
_BASE_TEN = re.compile(r"\b(?:common|decimal|decadic)[ ~]+log|常用对数", re.IGNORECASE)
_CONDITION_WORD = re.compile(
    r"\b(?:for|if|when(?:ever)?|where|provided|assum|suppos|since|because|given|let|with|only)|当|若",
    re.IGNORECASE,
)
_REASON_WORD = re.compile(r"\b(?:by|using|from|as)\b|因为|由", re.IGNORECASE)
# These can give a reason or a condition, but cannot change what the step says.
_HARMLESS_WORDS = _METHOD_WORDS | frozenset(
    """according after all also always any are assume assumption be because but case cf chapter
    class clearly deviation each earlier even every first for here hint hold if integer is it its
    last lecture let line natural negative non nonnegative nonzero note notes number obvious
    obviously odd on our page positive positivity previous provided real recall same second
    section see since standard suppose that their these they this trivial true twice valid via
    when whenever where whole with zero 为正数 当 若 因为""".split()
)
# Harmless words that are not so in this company.
_OTHER_SETTING = re.compile(
    r"\b(?:an?|any|every|each|the) group|\b(?:integer|whole|real|positive|negative) part"
    r"|the power (?!rule|law|series)|(?<!\\)\bin[\s$]+(?:\\(?!eq|ref)|[A-Z](?![a-z]))"
    r"|(?:\\in\b|∈)(?!\s*(?:\\mathbb\s*(?:\{[RZN]\}|[RZN])|[ℝℤℕ])\s*[$,)}])"
)
# These say no more than the reading does already.
_HELD_CONSTANT = re.compile(
    r"(?<![\w\\])\$?(?:[a-zA-Z]|\\[a-z]+)\$? (?:is (?:a )?constant"
    r"|(?:does not depend on|is independent of) \$?[a-zA-Z]\b\$?)(?=[\s.)}]*$)"
)
# Words that go on with the formula, as in "divided by 2" or "is positive".
_GOES_ON = re.compile(
    r"(?:and )?(?:is|are|divided|multiplied|squared|added|subtracted|differentiated|integrated)\b"
    r"|(?:and |always )?(?:non-?)?(?:positive|negative|zero|odd|even)$"
)
# Signs that would change what the step says: a base, a value for e or π, a term to add, or i.
_OTHER_MEANING = re.compile(
    r"log\s*[_\d]|\b(?:e|pi)\W*(?:=|is\b|be\b)|\\text\w*\{[\s$(]*[-+]"
    r"|[-+]\s*(?:\w\s*i|i\s*\w?)\s*\$|\\(?:b?mod|pmod|circ|approx|vec|mathbf|neg|lnot)\b"
)
_LETTER = re.compile(r"\\[a-zA-Z]+|(?<![a-zA-Z])[b-zA-Z](?![a-zA-Z])|(?<=[$])a\b|\ba(?=\s*[=$])")
_PLAIN_BOUND = re.compile(r"\\?[a-zA-Z]+\s*(?:[<>≤≥≠]|\\[lgn]eq?\b)\s*-?[0-9.]+(?=\s*[$,)}])")
_CONDITIONS = {*RELATIONS, r"\in", r"\forall"} - {"="}
_REFUSAL = "this remark may state a condition; put conditions in % given: and remarks in % why:"


def without_remarks(row: list[Token], text: str) -> list[Token]:
    """A remark that cannot be dropped makes each step of its row unreadable."""
    kept, refusal = _without_tags(_with_connectives(row), text)
    if _BASE_TEN.search(text, row[0].start, row[-1].end):
        refusal = row[0].refused(r"\log is the natural logarithm; write \log_{10} for base ten")
    start = _margin(kept, text)
    if start is not None:
        remark = kept[start:]
        if not _names_a_method(remark, text):
            if not any(token.text in RELATIONS for token in kept[:start]):
                return _refusing(kept, refusal)  # it may be a name, as in \text{MSE} = …
            refusal = _graver(refusal, _refused(remark, text))
        del kept[start:]
    return _refusing(kept, refusal)


def _with_connectives(row: list[Token]) -> list[Token]:
    """Before the first arrow or after the last, "and" and "or" join parts of a statement."""
    arrows = [position for position, token in enumerate(row) if token.text in ARROWS]
    row = list(row)
    for position in reversed(range(len(row))) if arrows else ():
        if row[position].text == r"\text" and not arrows[0] < position < arrows[-1]:
            end = brace_end(row, position + 1) or position
            word = "".join(token.text for token in row[position + 2 : end - 1])
            if word in ("and", "or"):
                row[position:end] = [Token(rf"\l{word}", row[position].start, row[end - 1].end)]
    return row


def opens_a_condition(row: list[Token], text: str) -> bool:
    """Whether a word such as "for" or "if" stands at the start of these tokens."""
    return bool(row and _CONDITION_WORD.search(text, row[0].start, row[:12][-1].end))


def _refused(remark: list[Token], text: str) -> Token:
    """Plain words can at most add a condition, so a proof that needs none may still stand."""
    token, written = remark[0].refused(_REFUSAL), text[remark[0].start : remark[-1].end]
    written = _HELD_CONSTANT.sub("since", written)
    inside = remark[1:-1] if remark[0].text == "(" else remark
    around = {*WORDS, *BLANK, "{", ".", ",", r"\tag", r"\intertext"}
    is_words = all(inside[position].text in around for position in outermost(inside))
    is_a_claim = any(t.text in RELATIONS for t in remark) and not (
        _CONDITION_WORD.search(written) or _REASON_WORD.search(written)
    )
    if not is_words or is_a_claim or _OTHER_MEANING.search(written) or not is_aside(written):
        return token
    unread = UnreadRemark(_REFUSAL, token.start)
    unread.letters = frozenset(_LETTER.findall(_PLAIN_BOUND.sub(" ", written)))
    return replace(token, refusal=unread)


def is_aside(written: str) -> bool:
    """Whether a remark is known to leave the claim as it is."""
    plain = " ".join(_MARKUP.sub(" ", written).lower().split())
    if _GOES_ON.match(plain) or _OTHER_SETTING.search(written):
        return False
    prose = re.sub(r"\$[^$]*\$|\\[a-zA-Z]+", " ", _METHOD_PHRASES.sub(" ", written))
    words = re.findall(r"[^\W\d_]{2,}", prose.lower())
    return all(not _HARMLESS_WORDS.isdisjoint(_stems(word)) for word in words)


def _graver(first: Token | None, second: Token) -> Token:
    return second if first is None or isinstance(first.refusal, UnreadRemark) else first


def _refusing(row: list[Token], remark: Token | None) -> list[Token]:
    if remark is None:
        return row
    signs = {position for position in outermost(row) if row[position].text in RELATIONS}
    marked = [replace(t, refusal=remark.refusal) if n in signs else t for n, t in enumerate(row)]
    return marked if signs else [*row, remark]


def _without_tags(row: list[Token], text: str) -> tuple[list[Token], Token | None]:
    kept: list[Token] = []
    position, refusal = 0, None
    while position < len(row):
        token, end = row[position], position + 1
        if token.text in (r"\tag", r"\intertext"):
            end = brace_end(row, end) or len(row)
            if not _names_a_method(row[position:end], text, may_be_a_number=True):
                refusal = _graver(refusal, _refused(row[position:end], text))
        else:
            kept.append(token)
        position = end
    return kept, refusal


def _margin(row: list[Token], text: str) -> int | None:
    """Where words, a condition or a note such as `&& /2` begin, beside the formula."""
    last_condition = max((n for n, t in enumerate(row) if t.text in _CONDITIONS), default=-1)
    last_sign = max((n for n in outermost(row) if row[n].text in RELATIONS), default=-1)
    previous, apart, has_relation = "", "", False
    for position in outermost(row):
        first = row[position].text
        if first in BLANK or first in (",", ";"):
            apart += GAP * (first in (GAP, ",", ";"))
            continue
        if previous in RELATIONS | JOINERS or first in RELATIONS:
            is_margin = False
        elif _opens_words(row, position + (first == "(")):
            words = row[position : brace_end(row, position + 1)]
            is_margin = bool(apart) or (has_relation and opens_a_condition(words, text))
        elif first in JOINERS:
            is_margin = has_relation and len(apart) > 1 and len(row) - position < 4
            is_margin |= bool(apart) and first in (r"\cdot", "/") and 0 <= last_sign < position
        else:
            is_condition = bool(apart) and has_relation and position <= last_condition
            is_margin = is_condition and first not in ("d", r"\mathrm", *WORDS)
        if is_margin:
            return position
        previous, apart = first, ""
        has_relation |= first in RELATIONS
    return None


def _opens_words(row: list[Token], position: int) -> bool:
    if position >= len(row) or row[position].text not in WORDS:
        return False
    inside = row[position + 2 : (brace_end(row, position + 1) or len(row)) - 1]
    word = "".join(token.text for token in inside)
    return not (re.fullmatch("d?[a-zA-Z]?", word) or is_operator_name(word))


def _names_a_method(remark: list[Token], text: str, may_be_a_number: bool = False) -> bool:
    if remark[-1].end - remark[0].start > 500 or any(t.text in RELATIONS for t in remark):
        return False
    if _OTHER_SETTING.search(text, remark[0].start, remark[-1].end):
        return False
    written = _MARKUP.sub(" ", _METHOD_PHRASES.sub(" by ", text[remark[0].start : remark[-1].end]))
    words = written.lower().split()
    if _GOES_ON.match(" ".join(words)):
        return False
    if may_be_a_number and all(re.fullmatch(r"[a-z]?[-\d]*[a-z]?|[ivx]+", w) for w in words):
        return True
    named = [word for word in words if not re.fullmatch(r"[a-z]|\d+[a-z]?", word)]
    return bool(named) and all(not _METHOD_WORDS.isdisjoint(_stems(word)) for word in named)


def _stems(word: str) -> set[str]:
    cut = [word.removesuffix(ending) for ending in ("s", "ing", "ed", "ling")]
    return {word, *cut, *(stem + "e" for stem in cut[1:])}
