"""Time a page of homework beside one ten times as long: python benchmarks/documents.py"""

import time

from scalebook.derivations import check

PROBLEM = r"""
## Problem {n}

Let $X \sim N(\mu, \sigma^2)$ and $Y = {n}X + b$. Then
$$\operatorname{{Var}}(Y) = {n}^2 \operatorname{{Var}}(X) = {n}^2 \sigma^2.$$
For the data,
$$\sum_{{i=1}}^n (x_i - {n})^2 = \sum_{{i=1}}^n x_i^2 - 2 \cdot {n} \sum_{{i=1}}^n x_i + {n}^2 n,$$
and the area is
$$\int_0^\infty x e^{{-{n}x}}\,dx = \frac{{1}}{{{n}^2}}.$$
"""
PAGE = 5  # problems


def timed(first: int, count: int) -> tuple[int, float]:
    """Each problem has its own numbers, so that no cache can answer for it."""
    text = "".join(PROBLEM.format(n=n) for n in range(first, first + count))
    began = time.process_time()
    report = check(text, "homework.md", assume=True)
    assert report.verdict.exit_status == 0
    return len(report.steps), time.process_time() - began


if __name__ == "__main__":
    timed(2, 1)  # loads the book's results
    (steps, page), (more, long) = timed(10, PAGE), timed(20, 10 * PAGE)
    print(f"{steps} steps in {page:.2f} s; {more} steps take {long / page:.1f} times as long")
