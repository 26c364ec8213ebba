// Runs tests, and names each one that was skipped.
//
//   (nothing)    the quick files: all but those with a line that begins "// Slow:"
//   --all        every file
//   FILE...      those files, quick or slow
//   --no-skips   a skipped test fails the run, as in CI
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const given = process.argv.slice(2);
const noSkips = given.includes('--no-skips');
const forTap = given.filter((argument) => !['--all', '--no-skips'].includes(argument));
const namesFiles = forTap.some((argument) => !argument.startsWith('-'));

const all = readdirSync('test', { recursive: true })
  .filter((name) => name.endsWith('.test.js'))
  .map((name) => join('test', name));
const isSlow = (file) => /^\/\/ Slow:/m.test(readFileSync(file, 'utf8'));
const leftOut = namesFiles || given.includes('--all') ? [] : all.filter(isSlow);
const files = namesFiles ? [] : all.filter((file) => !leftOut.includes(file));

// Left to itself tap keeps a core free, and so runs one file at a time on two.
const options = ['--reporter=tap', `--jobs=${Math.min(availableParallelism(), 4)}`];
const tap = spawn(process.execPath, ['node_modules/tap/dist/esm/run.mjs', ...options, ...forTap, ...files], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
const closed = once(tap, 'close');

const skipped = [];
let counts = {};
let inDiagnostic = false;
for await (const line of createInterface({ input: tap.stdout })) {
  const summary = /^# \{ (total: .*) \}$/.exec(line)?.[1];
  if (summary) counts = Object.fromEntries(summary.split(', ').map((pair) => pair.split(': ')));
  if (/^\s*ok \d+ .*# (SKIP|TODO)/.test(line)) skipped.push(line.replace(/^\s*ok \d+ - /, ''));
  // Shown: each file's verdict, and each failure with its diagnostic.
  if (/^\s*---$/.test(line)) inDiagnostic = true;
  if (inDiagnostic || /^(ok |\s*not ok |Bail out)/.test(line)) console.log(line);
  if (/^\s*\.\.\.$/.test(line)) inDiagnostic = false;
}
const [status] = await closed;

if (skipped.length > 0) console.log(`\nSkipped:\n${skipped.map((name) => `  ${name}`).join('\n')}\n`);
console.log(`${counts.pass ?? 0} passed, ${counts.fail ?? 0} failed, ${skipped.length} skipped`);
if (leftOut.length > 0) console.log(`${leftOut.length} slow files were left out: "npm run test:all" runs them too.`);
process.exitCode = status !== 0 || (noSkips && skipped.length > 0) ? 1 : 0;
