// Files that may be lost at any time, such as caches: one that is missing or damaged reads as nothing.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';

const CHECKSUM_BYTES = 32;
const checksumOf = (content: Uint8Array): Buffer => createHash('sha256').update(content).digest();

export function readChecksummed(path: string): Buffer | undefined {
  try {
    const file = readFileSync(path);
    const content = file.subarray(CHECKSUM_BYTES);
    return checksumOf(content).equals(file.subarray(0, CHECKSUM_BYTES)) ? content : undefined;
  } catch {
    return undefined;
  }
}

export function writeChecksummed(path: string, content: Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(path, Buffer.concat([checksumOf(content), content]), { fsync: false });
}
