// Slow: each run of the app tests its device.
// The app in a job's folder, with this test in the client's place. client.ci.js runs it under a real one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { assignedCard, assignedCpus } from '../../dist/boinc-app/assigned-device.js';
import { packJob } from '../../dist/core/boinc/job.js';
import { ROOT } from '../deploy/page.js';
import { fits, matches } from '../support/assertions.js';
import { scratch } from '../support/cli.js';
import { tabledTally, until } from '../support/worker.js';

const START = 2n ** 71n;

// A copy of the code, whose device adds 1 to each total while its job's folder has the file "hot". Its driver crashes at
// any request that has a file there, such as "crash-open".
const project = scratch(t);
const code = join(project, 'code.unpacked');
for (const part of ['dist', 'package.json']) fs.cpSync(join(ROOT, part), join(code, part), { recursive: true });
fs.symlinkSync(join(ROOT, 'node_modules'), join(code, 'node_modules'), 'junction');
fs.appendFileSync(
  join(code, 'dist/engine/process/child.js'),
  `import { existsSync } from 'node:fs';
  const send = process.send.bind(process);
  process.send = (reply, done) => {
    if (existsSync('hot')) for (const piece of reply.pieces ?? []) piece.tally.totalSteps++;
    return send(reply, done);
  };
  process.prependListener('message', ({ type }) => existsSync('crash-' + type) && process.exit(9));`,
);

/** A job of one task of so many numbers, in a folder of its own. It has one thread of the CPU engine. */
function slotFor(t, count, more = '') {
  const folder = scratch(t);
  const path = (name) => join(folder, name);
  const range = { start: String(START), count: String(count), segmentSize: String(count), segments: [0] };
  const task = { id: '1', unitId: '1', kind: 'full', size: 'mini', ...range, check: false };
  const job = { tasks: [{ ...task, deadline: '2030-01-01T00:00:00Z' }], speeds: { full: { usual: 1e6, direct: 1e6 } } };
  fs.writeFileSync(
    path('init_data.xml'),
    `<app_init_data><project_dir>/R&D</project_dir><client_pid>${process.pid}</client_pid>
    <checkpoint_period>1</checkpoint_period><ncpus>1</ncpus>${more}</app_init_data>`,
  );
  const read = (name) => (fs.existsSync(path(name)) ? fs.readFileSync(path(name), 'utf8') : undefined);
  let memory;
  return {
    read,
    setHot: (hot) => (hot ? fs.writeFileSync(path('hot'), '') : fs.rmSync(path('hot'))),
    crashAt: (request) => fs.writeFileSync(path(`crash-${request}`), ''),
    /** Gives the exit status. */
    async run() {
      fs.writeFileSync(path('stderr.txt'), '');
      fs.writeFileSync(path('boinc_mmap_file'), Buffer.alloc(8192));
      memory = fs.openSync(path('boinc_mmap_file'), 'r+');
      const heartbeats = setInterval(() => fs.writeSync(memory, '\x01<heartbeat/>', 4096), 1000);
      const env = { OCL_ICD_VENDORS: scratch(t) };
      const app = spawn(process.execPath, [join(code, 'dist/boinc-app/main.js'), packJob(job)], { cwd: folder, env });
      t.teardown(() => app.kill('SIGKILL'));
      const [status] = await once(app, 'exit');
      clearInterval(heartbeats);
      return status;
    },
    send: (order) => fs.writeSync(memory, `\x01<${order}/>\0`, 0),
    isReady: () => /Ready/.test(read('stderr.txt')),
    pieces: () => JSON.parse(read('checkpoint.json') ?? '{}').data?.tasks[0].pieces.length ?? 0,
  };
}

const onUnix = { skip: process.platform === 'win32' && 'its shared memory is a file only on Linux and macOS' };

t.test('a wrong number in a checkpoint does not outlive a failed check, also in another job', onUnix, async (t) => {
  const count = 2n ** 24n;
  const [first, second] = [slotFor(t, count), slotFor(t, count)];
  /** It goes wrong after its self-test, and is told to quit once it has saved a piece. */
  async function spoil(slot) {
    const ended = slot.run();
    await until(slot.isReady);
    slot.setHot(true);
    await until(slot.pieces);
    slot.send('quit');
    t.strictSame([await ended, slot.read('boinc_finish_called'), slot.pieces() > 0], [0, undefined, true]);
    slot.setHot(false);
  }
  await Promise.all([spoil(first), spoil(second)]);

  const ended = second.run();
  await until(second.isReady);
  matches(t, second.read('stderr.txt'), /with [1-9]\d*% done/, 'until then a checkpoint is used');
  second.setHot(true);
  t.strictSame([await ended, second.read('checkpoint.json'), second.read('output.json')], [1, undefined, undefined]);
  matches(t, second.read('stderr.txt'), /Error: A wrong answer came from the CPU engine/);

  t.strictSame([await first.run(), first.read('boinc_finish_called')], [0, '0\n']);
  t.strictSame(JSON.parse(first.read('output.json')).results, [
    { id: '1', result: { segments: [{ index: 0, ...tabledTally(START, count) }] } },
  ]);
});

t.test('a device that fails the self-test counts nothing', onUnix, async (t) => {
  const slot = slotFor(t, 2n ** 14n);
  slot.setHot(true);
  t.strictSame([await slot.run(), slot.read('output.json')], [1, undefined]);
  matches(t, slot.read('stderr.txt'), /Error: The self-test failed/);
});

t.test('a job whose card is away waits for it, and does not take the CPU', onUnix, async (t) => {
  const slot = slotFor(t, 2n ** 14n, '<gpu_type>NVIDIA</gpu_type><gpu_opencl_dev_index>0</gpu_opencl_dev_index>');
  t.strictSame([await slot.run(), slot.read('output.json')], [0, undefined]);
  matches(t, slot.read('boinc_temporary_exit'), /600\nOpenCL does not list the card/);
});

for (const request of ['list', 'open', 'scan']) {
  t.test(`a job whose driver crashes at the first "${request}" waits, and frees its processor`, onUnix, async (t) => {
    const slot = slotFor(t, 2n ** 14n);
    slot.crashAt(request);
    t.strictSame([await slot.run(), slot.read('output.json')], [0, undefined]);
    matches(t, slot.read('boinc_temporary_exit'), /^600\n.*Check its driver/);
    matches(t, slot.read('stderr.txt'), /ended with status 9/);
  });
}

const listed = (...devices) =>
  devices.map(([platform, vendor, kind = 'gpu', computeUnits = 16], index) => {
    return { index, platform, vendor, kind, computeUnits, name: vendor };
  });
/** `index` is the card's place in its platform, and `number` its place among its maker's cards. */
const indexOf = (devices, type, index, number = index) => assignedCard(devices, { type, index, number })?.index;

t.test("the card is the one that BOINC's client/gpu_opencl.cpp has numbered", async (t) => {
  const pc = listed(
    ['Portable Computing Language', 'AuthenticAMD', 'cpu'],
    ['Intel(R) OpenCL Graphics', 'Intel(R) Corporation'],
    ['NVIDIA CUDA', 'NVIDIA Corporation'],
    ['NVIDIA CUDA', 'NVIDIA Corporation'],
    ['AMD Accelerated Parallel Processing', 'Advanced Micro Devices, Inc.'],
    ['Node.js', 'CPU engine', 'threads'],
  );
  const mac = listed(['Apple', 'Intel', 'cpu'], ['Apple', 'Intel Inc.'], ['Apple', 'AMD'], ['Apple', 'Apple']);
  t.strictSame(
    [indexOf(pc, 'NVIDIA', 1, 0), indexOf(pc, 'ATI', 0), indexOf(pc, 'intel_gpu', 0), indexOf(pc, 'NVIDIA', 2)],
    [3, 4, 1, undefined],
  );
  t.strictSame(
    [indexOf(mac, 'ATI', 1, 0), indexOf(mac, 'NVIDIA', 0), indexOf(mac, 'apple_gpu', 2, 0), indexOf(mac, 'Apple', 0)],
    [2, undefined, 3, 3],
  );
  fits(t, assignedCpus(pc, 16), { kind: 'cpu' });
  fits(t, assignedCpus(pc, 4), { kind: 'threads', computeUnits: 4 }, 'a driver that would take more CPUs is left out');
});

t.test('a maker with two platforms has two cards at place 0, or one card with two drivers', async (t) => {
  const intel = ['Intel(R) OpenCL Graphics', 'Intel(R) Corporation'];
  const twoCards = listed(intel, intel);
  t.strictSame([indexOf(twoCards, 'intel_gpu', 0, 0), indexOf(twoCards, 'intel_gpu', 0, 1)], [0, 1]);
  const twoDrivers = listed(
    ['Clover', 'AMD'],
    ['AMD Accelerated Parallel Processing', 'Advanced Micro Devices, Inc.'],
    ['rusticl', 'NVIDIA'],
    ['NVIDIA CUDA', 'NVIDIA Corporation'],
  );
  t.strictSame(
    [indexOf(twoDrivers, 'ATI', 0, 0), indexOf(twoDrivers, 'ATI', 0, 1), indexOf(twoDrivers, 'NVIDIA', 0)],
    [0, 1, 3],
  );
});
