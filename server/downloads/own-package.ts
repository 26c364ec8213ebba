// The package that this server runs, packed again as npm would.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { create } from 'tar';

const ROOT = fileURLToPath(new URL('../../../', import.meta.url));

/** npm packs these whatever "files" says. */
const ALWAYS = ['package.json', 'README.md', 'LICENSE'];

export async function packOwnPackage(): Promise<Buffer> {
  const { files }: { files: string[] } = JSON.parse(await readFile(`${ROOT}package.json`, 'utf8'));
  const leftOut = files.filter((entry) => entry.startsWith('!')).map((entry) => entry.replace(/^!|\*$/g, ''));
  const filter = (path: string): boolean => !leftOut.some((start) => path.startsWith(start));
  // An image is built without the docs and the examples.
  const entries = [...ALWAYS, ...files].filter((entry) => existsSync(ROOT + entry));
  return create({ cwd: ROOT, prefix: 'package', gzip: true, portable: true, filter }, entries).concat();
}
