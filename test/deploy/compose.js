// Runs the services of docker-compose.yml from replayed images, on a network of their own that has only loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, chownSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../support/worker.js';
import { entering, quote } from './dockerfile.js';
import { run } from './page.js';

/** The compose file in `cwd` as Compose reads it, with the .env beside it. */
export async function composeConfig(cwd, ...flags) {
  const env = { PATH: process.env.PATH };
  return JSON.parse((await run('docker-compose', [...flags, 'config', '--format=json'], { cwd, env })).stdout);
}

// What the official images do at their start, in short.
const OFFICIAL = {
  postgres: {
    user: '65534:65534',
    cmd: [
      'sh',
      '-ec',
      `export PGDATA=/var/lib/postgresql/data
       if [ ! -e $PGDATA ]; then
         echo "$POSTGRES_PASSWORD" > /tmp/password
         initdb --username="$POSTGRES_USER" --pwfile=/tmp/password --auth-host=scram-sha-256 --auth-local=trust -E UTF8
         echo "create database $POSTGRES_USER" | postgres --single postgres
       fi
       exec postgres`,
    ],
  },
  caddy: { cmd: ['env', 'XDG_DATA_HOME=/data', 'caddy', 'run', '--config', '/etc/caddy/Caddyfile'] },
};

export async function composeProject(t, cwd, build) {
  const network = spawn('unshare', ['--net', 'sh', '-c', 'ip link set lo up && echo up && exec cat']);
  await once(network.stdout, 'data');
  const running = new Map();
  const volume = (name) => join(cwd, 'volumes', name);

  async function create(name, { user, mounts: added = [], env } = {}) {
    const { services } = await composeConfig(cwd, '--profile=*');
    const service = services[name];
    const image = service.build
      ? await build(service.build.target, service.build.args)
      : { ...(await build(service.image)), ...OFFICIAL[service.image.split(':')[0]] };
    appendFileSync(join(image.root, 'etc/hosts'), `127.0.0.1 ${Object.keys(services).join(' ')}\n`);
    const mounts = (service.volumes ?? []).map(({ type, source, target }) => {
      if (type === 'bind') return [source, target];
      // A new volume takes the owner of the image's folder.
      const folder = join(image.root, target);
      const owner = existsSync(folder) ? statSync(folder).uid : Number.parseInt(image.user ?? '0', 10);
      if (mkdirSync(volume(source), { recursive: true })) chownSync(volume(source), owner, owner);
      return [volume(source), target];
    });
    const inside = entering(
      { ...image, user: user ?? image.user, env: { ...image.env, ...service.environment, ...env } },
      { mounts: [...mounts, ...added], tmpfs: service.tmpfs, readOnly: service.read_only },
    );
    const prefix = ['--target', String(network.pid), '--net', ...inside];
    const exec = (...words) => run('nsenter', [...prefix, ...words]);
    const check = service.healthcheck?.test.slice(1) ?? image.healthcheck ?? ['true'];
    const healthy = () =>
      exec(...check).then(
        () => true,
        () => false,
      );
    return { image, prefix, exec, healthy };
  }

  /** `{ image, exec, healthy, output, ended }`. `ended` gives the exit status. */
  async function start(name, ...flags) {
    const container = await create(name);
    const { entrypoint = [], cmd } = container.image;
    const child = spawn('nsenter', [...container.prefix, ...entrypoint, ...cmd, ...flags]);
    Object.assign(container, { child, output: '', ended: once(child, 'close').then(([status]) => status) });
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (container.output += text));
    return running.set(name, container).get(name);
  }

  async function startHealthy(name, ...flags) {
    const container = await start(name, ...flags);
    await until(() => {
      if (container.child.exitCode !== null) throw new Error(`${name} ended: ${container.output}`);
      return container.healthy();
    }, `${name} is healthy`);
    return container;
  }

  function stop(name) {
    running.get(name).child.kill('SIGTERM');
    return running.get(name).ended;
  }

  t.teardown(async () => {
    for (const name of [...running.keys()].reverse()) await stop(name);
    network.stdin.end();
  });
  const prefixOf = (name) => ['nsenter', ...running.get(name).prefix].map(quote).join(' ');
  return { create, start, startHealthy, stop, prefixOf, volume, service: (name) => running.get(name) };
}
