/** A path or a name as it must be typed in this system's shells. */
export function shellWord(text: string, platform = process.platform): string {
  if (platform === 'win32') return /^[\w.:/\\-]+$/.test(text) ? text : `"${text}"`;
  return /^[\w.:/@+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
