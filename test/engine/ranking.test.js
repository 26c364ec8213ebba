// Machines that cannot be had here, as their drivers describe them.
import t from 'tap';
import { chooseDevices } from '../../dist/engine/devices.js';

const gpu = (platform, vendor, name, computeUnits, clockMHz, uuid) => ({
  kind: 'gpu',
  platform,
  vendor,
  name,
  computeUnits,
  clockMHz,
  uuid,
});
const on12 = (name) => gpu('OpenCLOn12', 'Microsoft', name, 1, 12);
const RTX = gpu('NVIDIA CUDA', 'NVIDIA Corporation', 'NVIDIA GeForce RTX 3060 Laptop GPU', 30, 1425, 'aa');
const IRIS = gpu('Intel(R) OpenCL HD Graphics', 'Intel(R) Corporation', 'Intel(R) Iris(R) Xe Graphics', 96, 1450, 'bb');
const RADEON = gpu('AMD Accelerated Parallel Processing', 'Advanced Micro Devices, Inc.', 'gfx1032', 14, 2491);
const CPU = { kind: 'threads', platform: 'Node.js', vendor: 'CPU engine', name: 'CPU', computeUnits: 16, clockMHz: 0 };

const chosen = (devices, selector = 'auto') =>
  chooseDevices(
    [...devices, CPU].map((device, index) => ({ ...device, index })),
    selector,
  ).devices.map(({ index }) => index);

t.test('a gaming card beats the graphics in the processor, whatever clock that reports', async (t) => {
  t.strictSame(chosen([IRIS, RTX]), [1, 0]);
  t.strictSame(chosen([IRIS, RADEON], 'opencl'), [1]);
  t.strictSame(chosen([{ ...IRIS, clockMHz: 42949672 }, RTX]), [1, 0]);
});

t.test('a card that two drivers offer is used once, through the better', async (t) => {
  const software = on12('Microsoft Basic Render Driver');
  t.strictSame(chosen([on12(RTX.name), on12(IRIS.name), software, IRIS, RTX]), [4, 3]);
  t.strictSame(chosen([on12('AMD Radeon RX 6600'), RADEON]), [1]);
  t.strictSame(chosen([gpu('rusticl', 'AMD', 'AMD Radeon RX 6600 (radeonsi)', 28, 2750, 'cc'), RADEON]), [1]);
  t.strictSame(chosen([RTX, RTX]), [0]);
  t.strictSame(chosen([RTX, { ...RTX, uuid: 'dd' }, RADEON, RADEON]), [0, 1, 2, 3], 'two of a model are two');
  t.strictSame(chosen([on12(IRIS.name), RTX]), [1, 0], 'a card with no other driver is used');
  t.strictSame(chosen([{ ...RTX, unusable: 'it has no compiler' }, on12(RTX.name)]), [1]);
  t.strictSame(chosen([software]), [1]);
  t.strictSame(chosen([on12(RTX.name), RTX], '0'), [0], 'an index takes any');
});
