const WINDOW_SECONDS = 20;

/** The speed over the last while, gaps between tasks included. */
export class Speedometer {
  /** All the numbers counted so far. */
  total = 0;
  /** When the last of them came in. */
  totalAt = 0;
  private marks: { at: number; total: number }[] = [];

  record(numbers: number, at: number): void {
    this.total += numbers;
    if (numbers > 0) this.totalAt = at;
    this.marks.push({ at, total: this.total });
    while (this.marks.length > 2 && at - (this.marks[1]?.at ?? at) > WINDOW_SECONDS) this.marks.shift();
  }

  /** Forgets the past, so that a wait does not count as slowness. */
  restart(): void {
    this.marks = [];
  }

  get numbersPerSecond(): number | undefined {
    const [first, last] = [this.marks[0], this.marks.at(-1)];
    return first && last && last.total > first.total ? (last.total - first.total) / (last.at - first.at) : undefined;
  }
}
