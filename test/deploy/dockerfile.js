// Replays a Dockerfile with no Docker engine. An image is a folder, and its commands run there in a chroot.
// A base image is stood in for by a minimal Debian, with conda-forge's build of its program in /usr/local.
import { appendFileSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { DockerfileParser } from 'dockerfile-ast';
import { run } from './page.js';

const PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
const CONDA_NAMES = { node: 'nodejs', postgres: 'postgresql', caddy: 'caddy' };

export const quote = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/** The command line that runs the words put after it inside an image. Its mounts are seen by nothing else. */
export function entering(
  { root, user = '0:0', workdir = '/', env },
  { mounts = [], tmpfs = [], readOnly = false } = {},
) {
  const script = [
    `mount --bind ${quote(root)} ${quote(root)}`,
    `cd ${quote(root)}`,
    'mount -t proc proc proc',
    'mount --rbind /dev dev',
    'mount --rbind /sys sys',
    ...mounts.map(([from, to]) => `mkdir -p ${quote(`.${to}`)} && mount --bind ${quote(from)} ${quote(`.${to}`)}`),
    ...tmpfs.map((to) => `mount -t tmpfs tmpfs ${quote(`.${to}`)}`),
    ...(readOnly ? ['mount -o remount,bind,ro .'] : []),
    `exec chroot --userspec=${user} . /usr/bin/env -i -C ${quote(workdir)} "$@"`,
  ].join(' && ');
  return ['unshare', '--mount', 'sh', '-c', script, 'sh', ...Object.entries(env).map((pair) => pair.join('='))];
}

/** The lines of the Dockerfile's RUN instructions. */
export const shellCommands = (text) =>
  DockerfileParser.parse(text)
    .getInstructions()
    .filter((instruction) => instruction.getKeyword() === 'RUN')
    .map((instruction) => instruction.getArgumentsContent());

function stagesOf(text) {
  const stages = [{ instructions: [] }];
  for (const instruction of DockerfileParser.parse(text).getInstructions()) {
    if (instruction.getKeyword() !== 'FROM') stages.at(-1).instructions.push(instruction);
    else stages.push({ name: instruction.getBuildStage(), from: instruction.getImage(), instructions: [] });
  }
  return stages;
}

const pairsOf = (instruction) =>
  Object.fromEntries(instruction.getProperties().map((property) => [property.getName(), property.getValue()]));

/** What the build may see: .dockerignore leaves out everything, and then names what it lets in. */
function contextOf(source) {
  const lines = readFileSync(join(source, '.dockerignore'), 'utf8').split('\n');
  const [first, ...rest] = lines.filter((line) => line && !line.startsWith('#'));
  if (first !== '*' || rest.some((line) => !/^![\w.-]+$/.test(line))) throw new Error('.dockerignore has a new form.');
  return rest.map((line) => line.slice(1)).filter((name) => existsSync(join(source, name)));
}

/** The way out to the registries, which a Docker engine would also lend to a build. */
async function lendNetwork(root) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(https?|no)_proxy$/i.test(name)));
  for (const file of ['/etc/resolv.conf', '/etc/hosts']) appendFileSync(join(root, file), readFileSync(file));
  if (process.env.NODE_EXTRA_CA_CERTS) {
    cpSync(process.env.NODE_EXTRA_CA_CERTS, join(root, 'etc/extra-ca.pem'), { dereference: true });
    env.NODE_EXTRA_CA_CERTS = '/etc/extra-ca.pem';
  }
  return { ...env, npm_config_registry: (await run('npm', ['config', 'get', 'registry'])).stdout.trim() };
}

/** Builds the Dockerfile in `source`, with its images under `folder`. Each stage is built once. */
export function builder(source, folder) {
  const [{ instructions: globals }, ...stages] = stagesOf(readFileSync(join(source, 'Dockerfile'), 'utf8'));
  const made = new Map();
  const once = (key, make) => made.get(key) ?? made.set(key, make()).get(key);
  const newRoot = () => join(mkdtempSync(join(folder, 'image-')), 'root');

  async function copyOf(image) {
    const root = newRoot();
    // Hard links spare gigabytes. They are safe here, since apt and npm replace a file and do not write into it.
    await run('cp', ['-al', image.root, root]);
    return { ...image, root, env: { ...image.env } };
  }

  const debian = (suite) =>
    once(suite, async () => {
      const root = newRoot();
      await run('debootstrap', ['--variant=minbase', suite, root]);
      return { root, env: { PATH, HOME: '/root' }, network: await lendNetwork(root) };
    });

  const standIn = (name) =>
    once(name, async () => {
      const [, program, major, suite = 'bookworm'] = /^(\w+):(\d+)(?:-(\w+)-slim)?$/.exec(name);
      const image = await copyOf(await debian(suite));
      const prefix = join(image.root, 'usr/local');
      await run('rm', ['-r', prefix]);
      await run('micromamba', ['create', '-y', '-p', prefix, '-c', 'conda-forge', `${CONDA_NAMES[program]}=${major}`]);
      // conda writes the prefix, as it is seen from outside, into what it installs.
      mkdirSync(join(image.root, dirname(prefix)), { recursive: true });
      symlinkSync('/usr/local', join(image.root, prefix));
      return image;
    });

  async function copy(image, instruction) {
    const words = instruction.getArguments().map((argument) => argument.getValue());
    const to = join(image.root, posix.resolve(image.workdir ?? '/', words.pop()));
    const from = instruction.getFromFlag()?.getValue();
    if (from) return run('cp', ['-aT', join((await build(from)).root, ...words), to]);
    const visible = contextOf(source);
    const names = words.flatMap((word) => (word === '.' ? visible : word));
    for (const name of names) if (!visible.includes(name)) throw new Error(`.dockerignore hides ${name}.`);
    return run('cp', ['-r', ...names, to], { cwd: source });
  }

  async function apply(image, instruction, args, given) {
    const [keyword, text] = [instruction.getKeyword(), instruction.getArgumentsContent()];
    if (keyword === 'RUN') {
      const [program, ...words] = entering({ ...image, env: { ...image.network, ...args, ...image.env } });
      await run(program, [...words, 'sh', '-c', text]);
    } else if (keyword === 'COPY') await copy(image, instruction);
    else if (keyword === 'ENV') Object.assign(image.env, pairsOf(instruction));
    else if (keyword === 'ARG') Object.assign(args, valuesOf([instruction], given));
    else if (keyword === 'USER') image.user = text;
    else if (keyword === 'WORKDIR') {
      image.workdir = text;
      mkdirSync(join(image.root, text), { recursive: true });
    } else if (['ENTRYPOINT', 'CMD', 'HEALTHCHECK'].includes(keyword)) {
      image[keyword.toLowerCase()] = JSON.parse(text.slice(text.indexOf('[')));
    } else if (keyword !== 'EXPOSE') throw new Error(`${keyword} is not replayed.`);
  }

  function valuesOf(declarations, given) {
    const defaults = declarations.flatMap((declaration) => Object.entries(pairsOf(declaration)));
    return Object.fromEntries(defaults.map(([name, value]) => [name, given[name] ?? value]));
  }

  /** `{ root, env, user, entrypoint, cmd, healthcheck }` */
  function build(target, given = {}) {
    const stage = stages.find(({ name }) => name === target);
    if (!stage) return standIn(target.replace(/\$\{(\w+)\}/g, (_, name) => valuesOf(globals, given)[name]));
    return once(JSON.stringify([target, given]), async () => {
      const image = await copyOf(await build(stage.from, valuesOf(globals, given)));
      const args = {};
      for (const instruction of stage.instructions) await apply(image, instruction, args, given);
      return image;
    });
  }

  return build;
}
