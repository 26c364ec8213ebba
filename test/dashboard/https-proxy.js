// An HTTPS proxy that serves a test server under a path prefix, as an operator's nginx would.
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { scratch } from '../support/cli.js';

const PREFIX = '/projects/collatz';

export const needsOpenssl = spawnSync('openssl', ['version']).error
  ? { skip: 'put openssl on PATH to test HTTPS' }
  : {};

/** Gives the proxy's `url`, prefix included, and the file of its self-signed `certificate`. */
export async function httpsProxy(t, target) {
  const folder = scratch(t);
  const [key, certificate] = [join(folder, 'key.pem'), join(folder, 'certificate.pem')];
  const options = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=test';
  execFileSync(
    'openssl',
    [...options.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', key, '-out', certificate],
    { stdio: 'pipe' },
  );
  const server = createServer({ key: readFileSync(key), cert: readFileSync(certificate) }, (asked, reply) => {
    if (!asked.url.startsWith(`${PREFIX}/`)) return reply.writeHead(404).end();
    const { method, headers } = asked;
    const passed = request(target + asked.url.slice(PREFIX.length), { method, headers }, (answer) =>
      answer.pipe(reply.writeHead(answer.statusCode, answer.headers)),
    );
    asked.pipe(passed.on('error', () => reply.destroy()));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.teardown(() => server.close().closeAllConnections());
  return { url: `https://127.0.0.1:${server.address().port}${PREFIX}`, certificate };
}
