/** "1 row", "2 rows". `digits` is the count as it is to be shown. */
export const plural = (count: number | bigint, noun: string, digits = String(count)): string =>
  `${digits} ${noun}${Number(count) === 1 ? '' : 's'}`;
