// The jump table of the direct path, which the CPU engine uses too.

/** For each r below 2^bits, the pair (3^c, d) for which `bits` halvings take h * 2^bits + r to 3^c * h + d. */
export function directJumps(bits: number): Uint32Array {
  const table = new Uint32Array(new SharedArrayBuffer(8 << bits));
  table[0] = 1;
  // Built by doubling: the residues r and r + 2^j share j halvings, after which they lie 3^c apart.
  for (let size = 1; size < 1 << bits; size *= 2) {
    for (let r = 2 * size - 1; r >= 0; r--) {
      const power = table[2 * (r & (size - 1))] as number;
      const value = (table[2 * (r & (size - 1)) + 1] as number) + (r >= size ? power : 0);
      table[2 * r] = value & 1 ? 3 * power : power;
      table[2 * r + 1] = value & 1 ? (3 * value + 1) / 2 : value / 2;
    }
  }
  return table;
}
