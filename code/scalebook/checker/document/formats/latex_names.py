"""What the commands and environments of LaTeX prose are for."""

HEADING_LEVELS = {
    "title": "1",
    "chapter": "1",
    "section": "1",
    "subsection": "2",
    "subsubsection": "3",
    "paragraph": "4",
    "subparagraph": "5",
    "frametitle": "2",
}
STYLES = {"textbf": "strong", "textsc": "strong", "emph": "emphasis", "textit": "emphasis"}
STYLE_SWITCHES = {"bf": "strong", "bfseries": "strong", "em": "emphasis", "it": "emphasis"}
ITEMS = frozenset("item question part subpart subsubpart choice bibitem".split())
BREAKS = frozenset("par newpage clearpage bigskip medskip smallskip hline midrule".split())
REFERENCES = frozenset("ref eqref cref Cref autoref".split())
INCLUSIONS = frozenset("input include subfile import subimport".split())
CODE_ENVIRONMENTS = frozenset(
    """verbatim Verbatim lstlisting minted alltt tikzpicture tikzcd pgfpicture picture algorithmic
    asy pycode filecontents thebibliography""".split()
)

# How many arguments in braces are settings, and not words of the text.
COMMAND_SETTINGS = {
    **dict.fromkeys(
        """documentclass usepackage label vspace hspace includegraphics color textcolor colorbox
        href pagestyle thispagestyle bibliography bibliographystyle author date cite citep citet
        index geometry hypersetup theoremstyle lstset tikzset usetikzlibrary graphicspath cline
        parbox phantom lhead chead rhead lfoot cfoot rfoot fancyhead fancyfoot linespread
        newcounter stepcounter setlist bibitem""".split(),
        1,
    ),
    **dict.fromkeys(
        """setlength addtolength setcounter addtocounter numberwithin multicolumn multirow rule
        resizebox fontsize""".split(),
        2,
    ),
    **dict.fromkeys("newenvironment renewenvironment definecolor addcontentsline".split(), 3),
}
ENVIRONMENT_SETTINGS = {
    **dict.fromkeys("tabular longtable minipage multicols subfigure spacing".split(), 1),
    **dict.fromkeys("tabularx wrapfigure list".split(), 2),
}
