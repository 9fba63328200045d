// Times the lines of one check, to say where it was when it was cut short.

class CheckerStopwatch {
  static SLOW = 10000; // milliseconds

  #spent = new Map();
  #line = null;
  #since = 0;

  // `line` is null for work that belongs to no line.
  begin(line) {
    const now = performance.now();
    if (this.#line) this.#spent.set(this.#line, (this.#spent.get(this.#line) ?? 0) + now - this.#since);
    [this.#line, this.#since] = [line, now];
  }

  // Gives sentences for the reader. The line under way need not be the one that used up the time.
  stop() {
    const line = this.#line;
    this.begin(null);
    const [slowest, time] = [...this.#spent].reduce((a, b) => (b[1] > a[1] ? b : a), [null, 0]);
    const isAnother = slowest !== line && time >= CheckerStopwatch.SLOW;
    return [
      ...(line ? [`It was checking line ${line}.`] : []),
      ...(isAnother ? [`The slowest was line ${slowest}.`] : []),
    ];
  }
}
