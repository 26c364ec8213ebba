// The service's files are read back by programs that know their formats. No real service manager is touched.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { launchdAgent, scheduledTask } from '../../dist/cli/service/definitions.js';
import { remember } from '../../dist/cli/worker/config-file.js';
import { collatz, scratch } from '../support/cli.js';

const needs = (program) => ({ skip: spawnSync(program, ['--version']).error && `needs ${program}` });

t.test('service install gives systemd a unit that keeps odd paths whole', needs('systemd-analyze'), async (t) => {
  const home = scratch(t);
  const data = join(home, '100% "Ada" & co');
  const unit = join(home, 'systemd/user/collatz-grid-worker.service');
  const service = (verb) => collatz(['service', verb], { PATH: home, XDG_CONFIG_HOME: home, COLLATZ_DATA: data });
  t.match(await service('install'), { status: 2, stderr: /collatz join URL/ });
  await remember(join(data, 'config.toml'), { server: 'https://grid.example', key: 'secret' });
  t.match(await service('install'), { status: 1, stderr: /this machine has no systemctl/ });
  t.notOk(existsSync(unit));

  writeFileSync(join(home, 'systemctl'), `#!/bin/sh\necho "$@" >> '${home}/calls'`, { mode: 0o755 });
  t.match(await service('install'), { status: 0, stdout: /will start whenever you log in/ });
  t.notMatch(readFileSync(unit, 'utf8'), 'secret');
  const env = { ...process.env, SYSTEMD_LOG_LEVEL: 'debug' };
  const { status, stdout } = spawnSync('systemd-analyze', ['verify', unit], { env, encoding: 'utf8' });
  t.equal(status, 0);
  t.match(stdout, `main.js worker --data ${JSON.stringify(data)} --config`);

  t.match(await service('remove'), { status: 0, stdout: /stopped and removed/ });
  t.notOk(existsSync(unit));
  t.match(readFileSync(join(home, 'calls'), 'utf8'), /--user enable .*--user restart .*--user disable --now/s);
  t.match(await service('remove'), { status: 0, stdout: /No service is installed/ });
});

t.test('the launchd agent and the scheduled task keep odd paths whole', needs('python3'), async (t) => {
  const python = (code, input) => spawnSync('python3', ['-c', `import sys\n${code}`], { input }).stdout.toString();
  const command = ['/opt/R&D <1>/node', '--data', '/Users/Zoë "Z"'];
  const plist = python(
    'import json, plistlib\nprint(json.dumps(plistlib.loads(sys.stdin.buffer.read())))',
    launchdAgent('x', command),
  );
  t.has(JSON.parse(plist), { ProgramArguments: command, RunAtLoad: true, KeepAlive: { SuccessfulExit: false } });

  const xml = Buffer.from(`\ufeff${scheduledTask('PC\\R&D', ['C:\\R&D files\\node.exe', 'D:\\'])}`, 'utf16le');
  const read = `import xml.etree.ElementTree as x\nprint(x.fromstring(sys.stdin.buffer.read()).find('.//{*}Arguments').text)`;
  t.equal(python(read, xml).trim(), '--headless "C:\\R&D files\\node.exe" "D:\\\\"');
});
