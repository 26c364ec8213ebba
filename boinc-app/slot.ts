// The files by which a BOINC client and its app talk, in the job's folder, which is the working directory. BOINC calls
// it a slot. Its lib/app_ipc.cpp and client/app_control.cpp define them.
import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { readXml } from '../core/boinc/xml.js';
import { printable } from '../core/printable.js';
import type { Log } from '../worker/log.js';

export const SLOT_LOCK = 'boinc_lockfile';
const LOG = 'stderr.txt';
/** The client sends the log with its report, and may report a thousand jobs at once. */
const LOG_BYTES = 4096;
const LINE_LENGTH = 600;
const POSTPONE_SECONDS = 600;

/** What the client has decided for this run. */
export interface SlotTerms {
  /** Without one, the job is for the CPUs. */
  card?: {
    /** The maker, in BOINC's words. */
    type: string;
    /** Its place in its OpenCL platform. For a maker that BOINC has no word for, its place among that maker's cards. */
    index: number;
    /** What the volunteer's settings call it: its place among its maker's cards. */
    number: number;
  };
  cpus: number;
  checkpointSeconds: number;
  /** The CPU time at the last checkpoint. */
  earlierCpuSeconds: number;
  clientPid: number;
  /** The name of the shared memory, on Windows. */
  memoryName: string;
}

export function readSlotTerms(): SlotTerms {
  const { element } = readXml(readFileSync('init_data.xml'), 'app_init_data');
  const type = element.text('gpu_type');
  const card = { type, index: element.number('gpu_opencl_dev_index'), number: element.number('gpu_device_num') };
  return {
    card: type === '' ? undefined : card,
    cpus: element.number('ncpus'),
    checkpointSeconds: Math.max(element.number('checkpoint_period'), 1),
    earlierCpuSeconds: element.number('wu_cpu_time'),
    clientPid: element.number('client_pid'),
    memoryName: element.text('comm_obj_name'),
  };
}

function writeLine(sentence: string): void {
  try {
    appendFileSync(LOG, `${printable(sentence).slice(0, LINE_LENGTH)}\n`);
    if (statSync(LOG).size > LOG_BYTES) writeFileSync(LOG, readFileSync(LOG).subarray(-LOG_BYTES / 2));
  } catch {
    // A full disk must not end the count.
  }
}

export const slotLog: Log = {
  debug: () => {},
  info: (_, sentence) => writeLine(sentence),
  warn: (_, sentence) => writeLine(`Warning: ${sentence}`),
  error: (_, sentence) => writeLine(`Error: ${sentence}`),
};

/** How a run ends. */
export type RunEnd =
  | { name: 'finished' }
  /** The client asked for it, or has gone. It starts the job again when it wants. */
  | { name: 'interrupted' }
  | { name: 'postponed'; seconds: number; reason: string }
  | { name: 'failed'; reason: string };

/** The client gives the processor to other jobs meanwhile. */
export const postponed = (reason: string): RunEnd => ({ name: 'postponed', seconds: POSTPONE_SECONDS, reason });

export function exitWith(end: RunEnd): never {
  if (end.name === 'finished') writeFileSync('boinc_finish_called', '0\n');
  if (end.name === 'failed') slotLog.error({}, end.reason);
  if (end.name === 'postponed') {
    slotLog.warn({}, end.reason);
    writeFileSync('boinc_temporary_exit', `${end.seconds}\n${printable(end.reason).slice(0, 200)}\n`);
  }
  process.exit(end.name === 'failed' ? 1 : 0);
}
