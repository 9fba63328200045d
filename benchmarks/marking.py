"""Mark 200 different answers, beside checking them: python benchmarks/marking.py"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

HEADER = "% given: X \\sim N(\\mu, \\sigma^2), \\sigma > 0\n% let: Z = \\frac{X - \\mu}{\\sigma}\n"
GOAL = "% goal: \\operatorname{Var}(Z) = 1\n% limit: 3\n"
CHAIN = r"""\begin{align*}
\operatorname{Var}(Z) &= \operatorname{Var}\left(\frac{X - \mu}{\sigma}\right) \\
&= \frac{K \operatorname{Var}(X)}{K \sigma^2} \\
&= \frac{K \sigma^2}{K \sigma^POWER} \\
&= 1
\end{align*}"""


def timed(*arguments: str | Path) -> tuple[float, str]:
    began = time.monotonic()
    command = [sys.executable, "-m", "scalebook", *map(str, arguments)]
    printed = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return time.monotonic() - began, printed.splitlines()[-1]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        (exercise := Path(name, "exercise.tex")).write_text(HEADER + GOAL)
        (answers := Path(name, "answers")).mkdir()
        for n in range(200):
            chain = CHAIN.replace("K", str(n + 2)).replace("POWER", "3" if n % 4 == 0 else "2")
            text, suffix = (HEADER + chain, "tex") if n % 2 else (f"We have\n\n{chain}\n", "md")
            (answers / f"{n}.{suffix}").write_text(text)
        (marking, counts), (checking, _) = timed("mark", exercise, answers), timed("check", answers)
    print(f"{counts} in {marking:.1f} s: {marking / checking:.2f} of the time of `check`")
