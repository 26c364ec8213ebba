/** A number as kernels take it: its low `count` 32-bit limbs, lowest first. */
export const limbsOf = (n: bigint, count: number): number[] =>
  Array.from({ length: count }, (_, i) => Number(BigInt.asUintN(32, n >> BigInt(32 * i))));
