// The questions of a worker that is started on a terminal with no server or no key.
import { createInterface } from 'node:readline';
import { serverAddress } from '../../client/address.js';
import { Client } from '../../client/client.js';
import { Failure, InputError } from '../../core/failure.js';
import { signUpPolicy } from '../../core/protocol/accounts.js';
import { configPath, readConfig } from './config-file.js';
import { type Credentials, joinServer } from './joining.js';
import { type Orders, serverAndKey } from './setup.js';

/** The input has ended, so no question can be asked again. */
class NoAnswer extends InputError {}

type Ask = (question: string) => Promise<string>;

async function untilItWorks<T>(attempt: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Failure) || error instanceof NoAnswer) throw error;
      console.error(error.message);
    }
  }
}

async function askCredentials(ask: Ask, mode: string): Promise<Credentials> {
  if (mode === 'closed') return { key: await ask("Your key, from the server's admin: ") };
  const key = await ask('Your key, if you have one. To sign up, just press Enter: ');
  if (key) return { key };
  const name = await ask('A name for the leaderboard, which anyone can see: ');
  return { name, invite: mode === 'invite' ? await ask("Your invite code, from the server's admin: ") : undefined };
}

async function interview(ask: Ask, known: string | undefined, path: string): Promise<void> {
  const reach = async (typed: string): Promise<{ server: string; mode: string }> => {
    const server = serverAddress(typed);
    return { server, ...(await new Client(server).request('GET', '/v1/sign-up', signUpPolicy)) };
  };
  const { server, mode } = await (known
    ? reach(known)
    : untilItWorks(async () => reach(await ask("The address of the project's web page: "))));
  await untilItWorks(async () => joinServer(server, await askCredentials(ask, mode), path, console.error));
}

export async function askForWhatIsMissing(orders: Orders): Promise<void> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return;
  const path = configPath(orders);
  const { server, key } = serverAndKey((await readConfig(path))?.settings ?? {}, orders.given);
  if (server && key) return;
  console.error('This worker has not joined a project yet. It asks once, and remembers the answers.');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const lines = terminal[Symbol.asyncIterator]();
  const ask: Ask = async (question) => {
    terminal.setPrompt(question);
    terminal.prompt();
    const { done, value } = await lines.next();
    if (done) throw new NoAnswer('\nNothing was saved. Start again, or run "collatz join URL".');
    return value.trim();
  };
  await interview(ask, server, path).finally(() => terminal.close());
}
