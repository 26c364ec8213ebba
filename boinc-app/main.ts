// The app that a BOINC client runs. It counts the job on its command line, on the device that the client has assigned,
// and uses no network.
import { fileURLToPath } from 'node:url';
import { unpackJob } from '../core/boinc/job.js';
import { VERSION } from '../core/version.js';
import { takeLock } from '../disk/lock.js';
import { deviceLabel, listDevices } from '../engine/devices.js';
import { messageOf } from '../worker/log.js';
import { assignedCard, assignedCpus, threadsFor, threadVariables } from './assigned-device.js';
import { Channels } from './channels.js';
import { ClientLink } from './client-link.js';
import { JobRun } from './job-run.js';
import { exitWith, postponed, type RunEnd, readSlotTerms, SLOT_LOCK, slotLog } from './slot.js';

/** Beside the unpacked code, in the client's folder for the project. */
const DATA_DIRECTORY = fileURLToPath(new URL('../../../data', import.meta.url));
/** The run of a client that was killed needs a moment to notice, and to save. */
const LOCK_WAIT_SECONDS = 30;

async function run(): Promise<RunEnd> {
  const job = unpackJob(process.argv[2] ?? '');
  const terms = readSlotTerms();
  if (!(await takeLock(SLOT_LOCK, LOCK_WAIT_SECONDS))) return postponed('An earlier run of it has not ended.');
  const link = new ClientLink(await Channels.open(terms.memoryName), terms);

  const { card, checkpointSeconds } = terms;
  if (!card) Object.assign(process.env, threadVariables(threadsFor(terms)));
  const devices = await listDevices(DATA_DIRECTORY).catch((error: unknown) => slotLog.warn({}, messageOf(error)));
  if (!devices) return postponed('OpenCL cannot list its device. Check its driver.');
  const device = card ? assignedCard(devices, card) : assignedCpus(devices, threadsFor(terms));
  // A driver is away during its update, and on Windows during some remote sessions.
  if (!device) return postponed('OpenCL does not list the card that it was given. Check its driver.');
  if (device.unusable) return { name: 'failed', reason: `${device.name} cannot be used: ${device.unusable}.` };
  slotLog.info({}, `collatz-grid ${VERSION} on ${deviceLabel(device)}, driver ${device.driver}.`);
  return new JobRun(job, { device, link, dataDirectory: DATA_DIRECTORY, checkpointSeconds }).run();
}

exitWith(await run().catch((error: unknown) => ({ name: 'failed', reason: messageOf(error) }) as const));
