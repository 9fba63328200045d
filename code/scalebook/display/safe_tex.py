r"""Decides which of a reader's LaTeX may go to MathJax.

MathJax can make links, set styles, load extensions and redefine commands for the rest of the
page (`\href`, `\style`, `\require`, `\def` and more). So only commands that draw a symbol pass.
"""

import re

LONGEST = 2000
DEEPEST = 30

_COMMANDS = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi
    pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega ell
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    frac dfrac tfrac cfrac over binom dbinom tbinom choose sqrt cdot times div ast pm mp prime
    int iint sum prod lim limits nolimits partial infty to rightarrow uparrow downarrow mapsto
    exp ln log lg sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh max min Pr
    le leq leqslant ge geq geqslant ne neq lt gt in notin sim approx equiv
    left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr
    lvert rvert vert mid lbrack rbrack lbrace rbrace lfloor rfloor lceil rceil
    bar overline hat widehat tilde widetilde dots ldots cdots
    mathrm mathit mathbb mathbf mathcal mathsf mathop operatorname text textrm rm
    varGamma intop longrightarrow not it boxed underset overset stackrel bigm Bigm
    implies iff Rightarrow Longrightarrow Leftrightarrow therefore forall propto simeq
    lVert rVert Vert langle rangle succ succeq prec preceq perp intercal boldsymbol colon
    land lor wedge vee Longleftrightarrow
    vec nabla det top bmod iiint oint
    displaystyle textstyle quad qquad thinspace enspace
    varkappa digamma hbar imath jmath aleph Re Im wp emptyset varnothing
    varDelta varTheta varLambda varXi varPi varSigma varPhi varPsi varOmega
    arg deg dim gcd hom inf sup ker liminf limsup coth mod pmod coprod
    cup cap bigcup bigcap sqcup bigsqcup uplus setminus smallsetminus backslash complement
    subset subseteq subsetneq supset supseteq supsetneq ni nsubseteq exists nexists neg lnot
    circ bullet star dagger odot otimes oplus ominus oslash bigotimes bigoplus bigodot
    bigvee bigwedge bot angle triangle square Box blacksquare diamond checkmark because
    ll gg cong asymp doteq triangleq lesssim gtrsim nless ngtr nleq ngeq leqq geqq nsim
    parallel nmid models vdash leftarrow gets leftrightarrow longleftarrow longleftrightarrow
    Leftarrow Longleftarrow impliedby longmapsto hookrightarrow nearrow searrow rightsquigarrow
    Uparrow Downarrow nRightarrow xrightarrow xleftarrow overrightarrow overleftarrow
    dot ddot check breve acute grave mathring underline underbrace overbrace cancel bcancel xcancel
    vdots ddots dotsb dotsc dotsm cdotp ldotp Biggm biggm substack atop hline
    mathscr mathfrak mathtt mathbin mathrel mathord textbf textit textsf texttt mbox bf cal sf tt
    scriptstyle scriptscriptstyle phantom vphantom hphantom mathstrut negthinspace
"""
ALLOWED = frozenset([*_COMMANDS.split(), *",;:!> {}|%#&_"])
_GRIDS = frozenset(
    """cases array aligned gathered
    matrix pmatrix bmatrix Bmatrix vmatrix Vmatrix smallmatrix""".split()
)
ROW_END = r"\\\\\*?(?:\[[-.\d\s]+[a-z]{2}\s*\])?"
_TOKEN = re.compile(
    rf"(?P<layout>{ROW_END}|&|\\(?:newline|cr)\b)"
    r"|\\(?P<edge>begin|end)\s*\{(?P<grid>[a-zA-Z]*)\}"
    r"|\\(?P<command>[a-zA-Z]+|.?)|[{}$%#]",
    re.DOTALL,
)
_HOME_MADE = re.compile(
    r"\\(Var|Cov|tr|Tr|diag)(?![a-zA-Z])"
)  # common in preambles, unknown to MathJax
_UNSEEN = re.compile(
    r"\\(?:nonumber|notag|hfill|qedhere|allowbreak)\b|\\(?:label|tag|hspace)\*?\{[^{}]*\}"
    r"|\\(?:text)?color\s*(?:\[\w+\])?\{[^{}]*\}|(?<!\\)%.*"
)
_REFERENCE = re.compile(r"\\(eq)?ref\{([^{}\\$%#&]*)\}")
_MATHS_IN_TEXT = re.compile(r"\\(?:text|mbox)\{([^{}$]*)\$([^$]+)\$")
_SPELLINGS = {
    "bm": r"\boldsymbol",
    "pmb": r"\boldsymbol",
    "mathbbm": r"\mathbb",
    "mathds": r"\mathbb",
    "coloneqq": r"\mathrel{:=}",
    "eqqcolon": r"\mathrel{=:}",
    "textnormal": r"\text",
    "intertext": r"\text",
    "emph": r"\textit",
}
_GRID_SPELLINGS = {"dcases": "cases", "split": "aligned", "align": "aligned"}


def standard_tex(tex: str) -> str:
    """The same, in commands that need no preamble."""
    return _HOME_MADE.sub(r"\\operatorname{\1}", tex)


def safe_tex(tex: str) -> str | None:
    """The formula without labels, colours and stray alignment, or None if it must stay text."""
    if len(tex) > LONGEST:
        return None
    tex = standard_tex(" ".join(_UNSEEN.sub(" ", tex).split()))
    tex = _REFERENCE.sub(lambda to: rf"\text{{({to[2]})}}" if to[1] else rf"\text{{{to[2]}}}", tex)
    while _MATHS_IN_TEXT.search(tex):
        tex = _MATHS_IN_TEXT.sub(r"\\text{\1}{\2}\\text{", tex)
    opened: list[str] = []
    try:
        tex = _TOKEN.sub(lambda token: _admitted(token, opened), tex)
    except _Unsafe:
        return None
    return " ".join(tex.split()) if not opened and tex.isprintable() else None


class _Unsafe(Exception):
    pass


def _admitted(token: re.Match[str], opened: list[str]) -> str:
    """What stands for a token. `opened` holds the braces and grids that it lies within."""
    if token["layout"]:
        in_stack = opened and r"\substack" in token.string
        return token[0] if in_stack or _GRIDS.intersection(opened) else " "
    if token["command"] in ALLOWED:
        return token[0]
    if token["command"] in _SPELLINGS:
        return _SPELLINGS[token["command"]]
    grid = _GRID_SPELLINGS.get(token["grid"], token["grid"])
    if token[0] not in ("{", "}") and grid not in _GRIDS:
        raise _Unsafe
    if token[0] == "{" or token["edge"] == "begin":
        opened.append(grid or "{")
    elif not opened or opened.pop() != (grid or "{"):
        raise _Unsafe
    if len(opened) > DEEPEST:
        raise _Unsafe
    return rf"\{token['edge']}{{{grid}}}" if grid else token[0]
