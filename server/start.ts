import { setTimeout as sleep } from 'node:timers/promises';
import { type AppOptions, type BuiltApp, buildApp } from './app.js';
import { startJobs } from './background-jobs.js';
import type { App } from './context.js';
import { type DatabaseLocation, openForServing } from './database/open.js';
import { BACKGROUND_JOBS } from './features.js';
import { listen, tryAddress } from './listen.js';

export interface ServerOptions extends Omit<AppOptions, 'sql'> {
  database: DatabaseLocation;
  /** The default is loopback. */
  host?: string;
  /** The default, 0, takes a free port. */
  port?: number;
}

export interface RunningServer extends BuiltApp {
  /** Where this machine reaches it. */
  url: string;
  /** Takes no more requests, answers those under way, and closes the database. */
  close(): Promise<void>;
}

// Docker kills a container 10 seconds after asking it to stop.
const DRAIN_MS = 8000;

async function drain(app: App): Promise<void> {
  // A connection that falls idle after closing began would otherwise be kept alive to the end.
  const sweep = setInterval(() => app.server.closeIdleConnections(), 50);
  await app.close();
  clearInterval(sweep);
}

/** Opens and migrates the database, builds the app, and starts the background jobs. */
export async function buildServer(options: Omit<ServerOptions, 'host' | 'port'>): Promise<Omit<RunningServer, 'url'>> {
  const database = await openForServing(options.database);
  try {
    const built = await buildApp({ ...options, sql: database.sql });
    const stopJobs = startJobs(BACKGROUND_JOBS, built.context);
    const close = async (): Promise<void> => {
      const idle = Promise.all([drain(built.app), stopJobs()]);
      await Promise.race([idle, sleep(DRAIN_MS, undefined, { ref: false })]);
      // Whatever is cut off here was not acknowledged, and its transaction rolls back.
      built.app.server.closeAllConnections();
      await database.close();
    };
    return { ...built, close };
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** `buildServer`, listening. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const address = { host: options.host || '127.0.0.1', port: options.port ?? 0 };
  // Opening a database takes seconds, and migrates it under the older server that may be what holds the port.
  await tryAddress(address);
  const server = await buildServer(options);
  try {
    return { ...server, url: await listen(server.app, address) };
  } catch (error) {
    await server.close();
    throw error;
  }
}
