// Whole numbers as big-endian bytes, in hexadecimal: what stored tallies are made of.

export const bytesFor = (value: bigint): number => Math.ceil(value.toString(16).length / 2);

export const toHex = (value: number | bigint, bytes: number): string => value.toString(16).padStart(2 * bytes, '0');

/** A byte for the length, and then the value. */
export const withLength = (value: bigint): string => toHex(bytesFor(value), 1) + toHex(value, bytesFor(value));

export class HexReader {
  #at = 0;

  /** The first byte is the version of the format. */
  constructor(
    private readonly hex: string,
    version: number,
  ) {
    const found = this.number(1);
    if (found !== version) throw new Error(`Stored votes have version ${found}, which this server cannot read.`);
  }

  get isDone(): boolean {
    return this.#at >= this.hex.length;
  }

  #take(bytes: number): string {
    this.#at += 2 * bytes;
    return this.hex.slice(this.#at - 2 * bytes, this.#at);
  }

  number(bytes: number): number {
    return Number.parseInt(this.#take(bytes), 16);
  }

  bigint(bytes: number): bigint {
    return BigInt(`0x${this.#take(bytes)}`);
  }
}
