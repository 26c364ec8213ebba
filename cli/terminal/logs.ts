// The two forms of a log: JSON for programs, and sentences for people.
import { type Logger, pino } from 'pino';
import { printable } from '../../core/printable.js';

const formatters = { level: (label: string) => ({ level: label }) };

const PREFIXES: Record<string, string> = { warn: 'Warning: ', error: 'Error: ' };

/** One JSON object a line. */
export const jsonLog = (level: string, to: NodeJS.WritableStream = process.stderr): Logger =>
  pino({ level, formatters, timestamp: pino.stdTimeFunctions.isoTime }, to);

/** A log for a terminal. `print` gets each entry as text; `withValues` adds its fields to its sentence. */
export function sentenceLog(level: string, print: (text: string) => void, { withValues = false } = {}): Logger {
  function write(json: string): void {
    const { level, msg, device, err, ...fields } = JSON.parse(json);
    const values = withValues ? Object.values(fields) : [];
    const words = [msg, ...values.map((value) => (typeof value === 'object' ? JSON.stringify(value) : value))];
    const line = printable(`${PREFIXES[level] ?? ''}${device ? `${device}: ` : ''}${words.join(' ')}`);
    print(withValues && err?.stack ? `${line}\n${err.stack}` : line);
  }
  return pino({ level, formatters, base: null, timestamp: false }, { write });
}
