// Reads kernel files as one text. The driver never sees an #include: drivers disagree on how to find a file, and a
// cached program must be keyed by all of its text.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';

const PACKAGE_KERNELS = fileURLToPath(new URL('../../../kernels', import.meta.url));

/** The files with all that they include, each file once. An included path is relative to the file that names it. */
export function readSource(files: readonly string[], directory = PACKAGE_KERNELS): string {
  const included = new Set<string>();
  const expand = (file: string): string => {
    if (included.has(file)) return '';
    included.add(file);
    const lines = readFileSync(join(directory, file), 'utf8').split('\n');
    const expanded = lines.map((line, index) => {
      const name = /^#include "(.+)"/.exec(line)?.[1];
      return name ? `${expand(posix.join(file, '..', name))}\n#line ${index + 2} "${file}"` : line;
    });
    return [`#line 1 "${file}"`, ...expanded].join('\n');
  };
  return files.map(expand).join('\n');
}
