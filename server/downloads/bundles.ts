// The bundles that the operator has put in a folder. Nothing else in it is listed or served.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { BUNDLE_NAME, type Bundle } from '../../core/protocol/downloads.js';

async function sha256Of(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}

export class BundleFolder {
  /** A file is read again only when its size or its time has changed. */
  private readonly checksums = new Map<string, { stamp: string; sha256: Promise<string> }>();

  constructor(readonly path: string) {}

  /** One that cannot be read is left out, and given to `unreadable`. */
  async list(unreadable: (error: unknown) => void): Promise<Bundle[]> {
    const names = (await readdir(this.path).catch(() => [])).filter((name) => BUNDLE_NAME.test(name));
    const bundles = await Promise.all(names.map((name) => this.describe(name).catch(unreadable)));
    return bundles
      .filter((bundle) => bundle !== undefined)
      .sort((a, b) => b.version.localeCompare(a.version, 'en', { numeric: true }));
  }

  private async describe(name: string): Promise<Bundle> {
    const path = join(this.path, name);
    const { size, ctimeMs } = await stat(path);
    const stamp = `${size} ${ctimeMs}`;
    let known = this.checksums.get(name);
    if (known?.stamp !== stamp) known = { stamp, sha256: sha256Of(path) };
    this.checksums.set(name, known);
    const [, version, system, arch] = BUNDLE_NAME.exec(name) ?? [];
    return { name, version, system, arch, bytes: size, sha256: await known.sha256 } as Bundle;
  }
}
