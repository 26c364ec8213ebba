// The tail: every path ends a trajectory by looking up the steps of a value below 2^TAIL_BITS.

export const TAIL_BITS = 22;

/** The steps of each start below 2^bits. */
export function tailSteps(bits: number): Uint16Array {
  const tail = new Uint16Array(new SharedArrayBuffer(2 << bits));
  for (let start = 2; start < tail.length; start++) {
    let steps = 0;
    let value = start;
    while (value >= start) {
      steps += 1 + (value & 1);
      value = (value & 1 ? 3 * value + 1 : value) / 2;
    }
    tail[start] = steps + (tail[value] as number);
  }
  return tail;
}
