import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Logger } from 'pino';
import { collectDefaultMetrics } from 'prom-client';
import { z } from 'zod';
import { isLoopback } from '../../client/address.js';
import { InputError } from '../../core/failure.js';
import { moveDatabase } from '../../server/database/move.js';
import { type RunningServer, startServer } from '../../server/start.js';
import { adminTokenFile, createAdminToken, DEFAULT_PORT, givenAdminToken, savedAdminToken } from '../admin-token.js';
import { dataOption, jsonOption } from '../options.js';
import { onStopSignal } from '../stop-signals.js';
import { jsonLog, sentenceLog } from '../terminal/logs.js';
import { printJson } from '../terminal/output.js';
import { print } from '../terminal/stdout.js';
import { wholeNumber } from '../whole-number.js';

interface Options {
  host: string;
  port: number;
  data: string;
  poolSize: number;
  trustProxy?: string;
  downloads?: string;
  publicUrl?: string;
  logLevel: string;
}

const SHORTEST_PUBLIC_TOKEN = 16;

const databaseUrl = (): string | undefined => process.env.DATABASE_URL?.trim();
const embeddedDirectory = (data: string): string => join(data, 'database');

const proxyAddress = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6(), z.enum(['loopback', 'uniquelocal'])]);

function proxyList(text: string): string | undefined {
  if (text.trim() === '') return undefined;
  if (text.split(',').every((part) => proxyAddress.safeParse(part.trim()).success && !/\/0\s*$/.test(part)))
    return text;
  throw new InvalidArgumentError('Expected addresses, CIDR ranges, "loopback" or "uniquelocal", with commas.');
}

function webAddress(text: string): string | undefined {
  if (text.trim() === '') return undefined;
  const url = URL.parse(text.trim());
  if (url && /^https?:$/.test(url.protocol)) return url.origin + url.pathname;
  throw new InvalidArgumentError('Expected an address that begins with https:// or http://.');
}

/** Logs go to standard error: sentences on a terminal, and one JSON object a line elsewhere. */
const createLog = (level: string): Logger =>
  process.stderr.isTTY ? sentenceLog(level, console.error, { withValues: true }) : jsonLog(level);

async function greet({ url, context: { log, sql } }: RunningServer, options: Options): Promise<void> {
  if (!databaseUrl()) {
    log.warn(
      `The embedded database in ${options.data} is for trials: it runs one query at a time. Set DATABASE_URL for real work.`,
    );
  }
  if (!givenAdminToken()) {
    log.info(`COLLATZ_ADMIN_TOKEN is not set, so the admin token is the one in ${adminTokenFile(options.data)}.`);
  }
  if ((await sql`select from campaigns limit 1`).length === 0) {
    log.info(
      `There is no campaign yet. Create one, and the operator's account, with: collatz admin init --server ${url}`,
    );
  }
  log.info(`Serving on ${url}${isLoopback(options.host) ? ' for this machine only (see --host)' : ''}`);
}

/**
 * V8 learns that some of the database driver's objects live long, and then creates them in its old generation. There each
 * one keeps its query and its rows alive until a full collection. Without that guess, leases are about a tenth faster.
 */
const keepQueriesYoung = (): void => setFlagsFromString('--no-allocation-site-pretenuring');

async function serve(options: Options): Promise<void> {
  const { host, port, data, poolSize, trustProxy, publicUrl } = options;
  const adminToken = givenAdminToken() ?? savedAdminToken(data) ?? createAdminToken(data);
  if (adminToken.length < SHORTEST_PUBLIC_TOKEN && (!isLoopback(host) || trustProxy !== undefined)) {
    throw new InputError(
      `The admin token is too short for a server that others can reach: use ${SHORTEST_PUBLIC_TOKEN} characters or more.`,
    );
  }
  const downloads = options.downloads || join(data, 'downloads');
  const url = databaseUrl();
  const database = url ? { url, poolSize } : { directory: embeddedDirectory(data) };
  const log = createLog(options.logLevel);
  keepQueriesYoung();
  const server = await startServer({ database, host, port, adminToken, log, trustProxy, downloads, publicUrl });
  const stopped = new Promise((resolve) => onStopSignal(resolve));
  try {
    collectDefaultMetrics({ register: server.context.metrics });
    await greet(server, options);
    await stopped;
    log.info('Stopping: answering the requests under way.');
  } finally {
    await server.close();
  }
}

async function move({ data, json }: { data: string; json?: boolean }): Promise<void> {
  const url = databaseUrl();
  if (!url) throw new InputError('Set DATABASE_URL to the PostgreSQL database that is to take the data.');
  const rows = await moveDatabase(embeddedDirectory(data), url);
  if (json) return printJson({ rows });
  const total = Object.values(rows).reduce((sum, count) => sum + count, 0);
  print(`Copied and checked ${total} rows of ${Object.keys(rows).length} tables.`);
  print(`From now on, start the server with this DATABASE_URL. ${embeddedDirectory(data)} can be deleted.`);
}

export function define(command: Command): void {
  command
    .description(
      'Migrates the database, then hands out work and validates results.\n\n' +
        'DATABASE_URL names a PostgreSQL database; without it, an embedded one is kept in --data.\n' +
        'COLLATZ_ADMIN_TOKEN is the admin token; without it, a random one is kept in --data.',
    )
    .addOption(
      new Option('--host <address>', 'the address to listen on: 0.0.0.0 for all')
        .env('COLLATZ_HOST')
        .default('127.0.0.1'),
    )
    .addOption(
      new Option('--port <port>', 'the port to listen on: 0 for any free one')
        .env('COLLATZ_PORT')
        .argParser(wholeNumber(0, 65_535))
        .default(DEFAULT_PORT),
    )
    .addOption(dataOption())
    .addOption(
      new Option('--downloads <dir>', 'offer the bundles in this folder (default: downloads in --data)').env(
        'COLLATZ_DOWNLOADS',
      ),
    )
    .addOption(
      new Option('--public-url <url>', "the server's address for BOINC clients, if a proxy hides it")
        .env('COLLATZ_PUBLIC_URL')
        .argParser(webAddress),
    )
    .addOption(
      new Option('--trust-proxy <addresses>', 'believe X-Forwarded-For from these addresses or CIDR ranges')
        .env('COLLATZ_TRUST_PROXY')
        .argParser(proxyList),
    )
    .addOption(
      new Option('--pool-size <n>', 'the most connections to PostgreSQL')
        .env('COLLATZ_POOL_SIZE')
        .argParser(wholeNumber(1, 1000))
        .default(10),
    )
    .addOption(
      new Option('--log-level <level>', 'debug logs every request')
        .env('COLLATZ_LOG_LEVEL')
        .choices(['debug', 'info', 'warn', 'error', 'silent'])
        .default('info'),
    )
    .action(serve);
  command
    .command('move-database')
    .description('Copies the embedded database in --data, whole, into the empty PostgreSQL database at DATABASE_URL.')
    .addOption(dataOption())
    .addOption(jsonOption())
    .action((options: { data: string; json?: boolean }) =>
      // --data may also stand before the subcommand's name.
      move(command.getOptionValueSource('data') === 'cli' ? { ...options, data: command.opts().data } : options),
    );
}
