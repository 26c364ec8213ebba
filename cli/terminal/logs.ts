import { type Logger, pino } from 'pino';
import { printable } from '../../core/printable.js';
import type { Log } from '../../worker/log.js';

/** One JSON object a line, on standard error. */
export function jsonLog(level: string): Logger {
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino({ level, formatters, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
}

/** A log of plain sentences. `print` gets each as a line. */
export function sentenceLog(print: (line: string) => void, least: keyof Log): Log {
  const levels = ['debug', 'info', 'warn', 'error'] as const;
  const at =
    (level: keyof Log, prefix = '') =>
    (fields: { device?: string }, sentence: string) => {
      if (levels.indexOf(level) < levels.indexOf(least)) return;
      print(printable(`${prefix}${fields.device ? `${fields.device}: ` : ''}${sentence}`));
    };
  return { debug: at('debug'), info: at('info'), warn: at('warn', 'Warning: '), error: at('error', 'Error: ') };
}
