// Jobs, and the app that runs them, as a scheduler's reply gives them. BOINC's client/client_types.cpp reads these.
import type { AppFile, AppManifest } from '../../core/boinc/app-manifest.js';
import { type BoincJob, MAX_OUTPUT_BYTES, packJob, SLOT_FILES } from '../../core/boinc/job.js';
import type { XmlFields } from '../../core/boinc/xml.js';
import { KINDS } from '../../core/tally/kinds.js';
import { canCount, type HostSpeeds, speedOf } from '../work/speeds.js';
import { type ClientUser, ticketFor } from './credentials.js';
import { outputNameOf } from './jobs.js';
import { CPU, type Processor } from './processors.js';
import { BOINC_PATHS } from './project-address.js';
import type { NewJob } from './supply.js';

const APP_NAME = 'collatz';
/** From 7.5 on, the client names the card in init_data.xml alone, and adds nothing to the command line. */
const API_VERSION = '7.20.0';
/** The client divides a job's operations by its app's speed. We know the seconds, so any speed will do for both. */
const NOMINAL_FLOPS = 1e9;
/** The client aborts a job that runs for so many times its estimate, and for a day. */
const OVERRUN = { times: 50, leastSeconds: 86_400 };
const BOUNDS = { rsc_memory_bound: 5e8, rsc_disk_bound: 1e8 };

/** The new jobs for one processor. With none it only gets its app again, which says how many CPUs its jobs now take. */
export interface Delivery {
  processor: Processor;
  speeds: HostSpeeds;
  jobs: NewJob[];
}

export interface Recipient {
  user: ClientUser;
  /** The project's, as the client knows it. */
  address: string;
  /** A client aborts a job whose deadline has passed by its own clock, which may be hours off. */
  clockAheadSeconds: number;
}

/** The client takes "opencl" in this to mean that the card needs it, and "mt" is its name for a job of many threads. */
const planClassOf = ({ type }: Processor): string =>
  type === CPU ? 'mt' : `opencl_${type.toLowerCase().replace(/\W+/g, '_').slice(0, 40)}`;

const nameOf = ({ download }: AppFile): string => download.replace(/\.gz$/, '');

const appFileOf = (file: AppFile, address: string, executable: boolean): XmlFields => ({
  name: nameOf(file),
  gzipped_url: `${address}download/${file.download}`,
  gzipped_nbytes: file.downloadBytes,
  nbytes: file.bytes,
  executable,
  file_signature: `\n${file.signature}`,
});

const appVersionOf = ({ platform, versionNumber, files }: AppManifest, processor: Processor): XmlFields => ({
  app_name: APP_NAME,
  version_num: versionNumber,
  api_version: API_VERSION,
  platform,
  plan_class: planClassOf(processor),
  avg_ncpus: processor.cpus,
  flops: NOMINAL_FLOPS,
  coproc: processor.type !== CPU && { type: processor.type, count: 1 },
  file_ref: [
    { file_name: nameOf(files.node), main_program: true },
    { file_name: nameOf(files.launcher), open_name: SLOT_FILES.launcher, copy_file: true },
    { file_name: nameOf(files.code), open_name: SLOT_FILES.code },
  ],
});

function workunitOf({ name, tasks, seconds }: NewJob, host: HostSpeeds): XmlFields {
  const speeds: BoincJob['speeds'] = {};
  for (const kind of tasks.length > 0 ? KINDS : []) {
    if (canCount(host, { kind }))
      speeds[kind] = { usual: speedOf(host, kind, false), direct: speedOf(host, kind, true) };
  }
  return {
    name,
    app_name: APP_NAME,
    command_line: `${SLOT_FILES.launcher} ${packJob({ tasks, speeds })}`,
    rsc_fpops_est: Math.ceil(seconds * NOMINAL_FLOPS),
    rsc_fpops_bound: Math.ceil(Math.max(OVERRUN.times * seconds, OVERRUN.leastSeconds) * NOMINAL_FLOPS),
    ...BOUNDS,
  };
}

const resultOf = (job: NewJob, app: AppManifest, processor: Processor, to: Recipient): XmlFields => ({
  name: job.name,
  wu_name: job.name,
  report_deadline: Math.floor(job.deadline.getTime() / 1000 + to.clockAheadSeconds),
  platform: app.platform,
  version_num: app.versionNumber,
  plan_class: planClassOf(processor),
  report_immediately: job.tasks.length === 0,
  file_ref: { file_name: outputNameOf(job.name), open_name: SLOT_FILES.output, copy_file: true },
});

export function workXml(deliveries: readonly Delivery[], app: AppManifest, to: Recipient): XmlFields {
  if (deliveries.length === 0) return {};
  const { address, user } = to;
  const outputOf = ({ name }: NewJob): XmlFields => ({
    name: outputNameOf(name),
    max_nbytes: MAX_OUTPUT_BYTES,
    upload_url: address + BOINC_PATHS.upload,
    xml_signature: ticketFor(user.credentialHash, name),
  });
  return {
    app: { name: APP_NAME, user_friendly_name: 'Collatz search', fraction_done_exact: true },
    file_info: [
      ...Object.values(app.files).map((file) => appFileOf(file, address, file === app.files.node)),
      ...deliveries.flatMap(({ jobs }) => jobs.map(outputOf)),
    ],
    app_version: deliveries.map(({ processor }) => appVersionOf(app, processor)),
    workunit: deliveries.flatMap(({ jobs, speeds }) => jobs.map((job) => workunitOf(job, speeds))),
    result: deliveries.flatMap(({ jobs, processor }) => jobs.map((job) => resultOf(job, app, processor, to))),
  };
}
