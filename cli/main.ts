#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { Failure, InputError } from '../core/failure.js';
import { VERSION } from '../core/version.js';
import { echoNumbers } from './echo-numbers.js';
import { dataAdvice } from './options.js';
import { heedNohup } from './stop-signals.js';
import { OutputCut, printRaw } from './terminal/stdout.js';

/** Each is `commands/NAME.ts`. Only the one that runs is loaded: a worker has no Fastify, a server no OpenCL. */
const COMMANDS = {
  local: 'run the whole system on this machine until a range is validated',
  scan: 'count the steps of every number in a range, with no server',
  records: 'list the delay, path, glide or other records of a range',
  candidates: 'list starts above a sieved count that beat its delay table',
  verify: 'check result folders, lists of records or CSV files of tallies',
  export: "write a campaign's validated units as CSV, JSON or a folder to cite",
  steps: 'count the steps of one number',
  server: 'hand out work and validate results',
  admin: 'manage a server: users, hosts, campaigns, quotas',
  join: 'remember a server and a key for the worker',
  account: 'show and change your account: credit, hosts, team, key',
  worker: 'compute for a server',
  status: 'show what the worker is doing, or why it is not',
  pause: 'pause the running worker',
  resume: 'resume the paused worker',
  service: 'have the system start the worker at each login',
  devices: "list this machine's devices",
  bench: 'measure the devices',
  tune: 'find and save the fastest settings for the devices',
};

/** The data directory of the command that runs, if it has one. */
let dataDirectory: string | undefined;

async function main(): Promise<void> {
  heedNohup();
  const program = new Command('collatz')
    .description('Counts the Collatz steps of every number in a range.')
    .configureOutput({ writeOut: printRaw })
    .version(VERSION)
    .enablePositionalOptions()
    .hook('preAction', (_, command) => {
      dataDirectory = command.optsWithGlobals().data;
      echoNumbers(command);
    })
    .exitOverride();
  const chosen = process.argv.slice(2).find((word) => Object.hasOwn(COMMANDS, word));
  for (const [name, summary] of Object.entries(COMMANDS)) {
    // A bundle leaves out the commands that need a server.
    if (!existsSync(new URL(`./commands/${name}.js`, import.meta.url))) continue;
    const command = program.command(name).summary(summary);
    if (name !== chosen) continue;
    const { define }: { define(command: Command): void } = await import(`./commands/${name}.js`);
    define(command);
  }
  await program.parseAsync();
}

try {
  await main();
} catch (error) {
  if (error instanceof CommanderError) {
    if (error.exitCode !== 0) process.exitCode = 2;
  } else if (!(error instanceof OutputCut)) {
    // An error of the operating system, such as a full disk, names its cause and its path.
    const explained = error instanceof Failure || (error instanceof Error && 'syscall' in error);
    console.error(explained ? error.message + dataAdvice(error as NodeJS.ErrnoException, dataDirectory) : error);
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
}
