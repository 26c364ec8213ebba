import { type Command, Option } from 'commander';
import { z } from 'zod';
import { serverAddress } from '../../client/address.js';
import { Client } from '../../client/client.js';
import { InputError } from '../../core/failure.js';
import { printable } from '../../core/printable.js';
import { dataOption, defaultDataDirectory, jsonOption } from '../options.js';
import { printJson } from '../terminal/output.js';
import { configOption, configPath, readConfig, remember } from '../worker/config-file.js';

interface Flags {
  key?: string;
  name?: string;
  invite?: string;
  config?: string;
  data: string;
  json?: boolean;
}

const user = z.object({ id: z.string(), name: z.string() });
const newUser = user.extend({ key: z.string() });

async function join(url: string, flags: Flags): Promise<void> {
  const server = serverAddress(url);
  const path = configPath(flags);
  // Read first: a key is shown only once, and must not be lost to a fault in the file.
  const before = (await readConfig(path))?.settings ?? {};
  const remembered = before.server === server ? before.key : undefined;
  const { name, invite, json } = flags;
  if (name !== undefined && remembered) {
    throw new InputError(
      `${path} already holds a key for ${server}. To sign up anew, keep a copy of that key and remove its line.`,
    );
  }
  const key = (flags.key ?? (process.env.COLLATZ_KEY || remembered))?.trim();
  if (name === undefined && key === undefined) {
    throw new InputError('Give --key KEY if you have an account on this server, or --name NAME to sign up.');
  }
  const account =
    name === undefined
      ? { ...(await new Client(server, key).request('GET', '/v1/me', user)), key: key ?? '' }
      : await new Client(server).request('POST', '/v1/users', newUser, { body: { name, invite } });

  const say = json ? console.error : console.log;
  if (name === undefined) say(`Joined ${server} as ${printable(account.name)}.`);
  else say(`Signed up on ${server} as ${printable(account.name)}. Your key is ${printable(account.key)}`);
  if (before.key && before.key !== account.key) {
    // It may be the only copy.
    await remember(`${path}.old`, { server: before.server ?? server, key: before.key });
    say(`The key that was there before is kept in ${path}.old.`);
  }
  await remember(path, { server, key: account.key });
  const where = flags.config
    ? ` --config ${path}`
    : flags.data === defaultDataDirectory()
      ? ''
      : ` --data ${flags.data}`;
  say(`The server and the key are saved in ${path}.`);
  say(`Use the same key on all your machines: collatz join ${server} --key KEY`);
  say(`To start computing: collatz worker${where}`);
  if (json) printJson({ server, ...account, config: path });
}

export function define(command: Command): void {
  command
    .description('Takes your key for a server, or signs you up there, and remembers it for "collatz worker".')
    .argument('<url>', "the server's address")
    .option('--key <key>', 'the key of your account (or set COLLATZ_KEY)')
    .addOption(new Option('--name <name>', 'sign up under this public name').conflicts('key'))
    .addOption(new Option('--invite <code>', 'the invite, if the server asks for one').conflicts('key'))
    .addOption(configOption())
    .addOption(dataOption())
    .addOption(jsonOption())
    .action(join);
}
