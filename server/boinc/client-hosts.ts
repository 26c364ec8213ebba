// Each kind of processor in a BOINC client's computer is one of our hosts.
import { hash, randomInt } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import type { JobOutput } from '../../core/boinc/job.js';
import type { Setup } from '../../core/protocol/results.js';
import type { HostRequest } from '../../core/protocol/work.js';
import { KINDS } from '../../core/tally/kinds.js';
import { admitHost } from '../accounts/registration.js';
import type { HostCaller } from '../auth/access.js';
import type { Context } from '../context.js';
import type { Fragment, Queries } from '../database/connect.js';
import { found } from '../errors.js';
import { type HostSpeeds, speedFieldOf } from '../work/speeds.js';
import type { ClientUser } from './credentials.js';
import type { Processor } from './processors.js';

/** One request of a client whose user is known. */
export interface ClientCall {
  context: Context;
  request: FastifyRequest;
  user: ClientUser;
}

export interface ClientHost extends HostCaller, HostSpeeds, Setup {
  deviceId: string;
  name: string;
  setupId: number;
  requestNumber: number;
  fingerprint: string;
  measuredAt: Date | null;
  failedAt: Date | null;
  startSeconds: number;
}

/** The client keeps a computer's id as a signed 32-bit integer. */
const COMPUTER_IDS = 2 ** 31 - 1;
/** Only a change of a speed by more than this share is registered. */
const SPEED_TOLERANCE = 0.1;
/** The first start on a device includes its compiler's time. */
const LONGEST_START_SECONDS = 60;

/** A computer that adds the project again gets its old id, and with that its credit, quota and standing. */
export const computerIdFor = (crossProjectId: string): number =>
  1 + (hash('sha256', crossProjectId, 'buffer').readUInt32BE() % COMPUTER_IDS);

export const newComputerId = (): number => 1 + randomInt(COMPUTER_IDS);

export const deviceIdOf = (computerId: number, type: string): string => `boinc/${computerId}/${type}`;

const selectHosts = (sql: Queries, condition: Fragment): Promise<ClientHost[]> => sql<ClientHost[]>`
  select 'host' as role, h.*, b.*,
    json_build_object('vendor', h.device_vendor, 'name', h.device_name, 'driver', h.device_driver) as device
  from hosts h join boinc_hosts b on b.host_id = h.id where ${condition} order by h.id`;

export const hostsOfComputer = (sql: Queries, userId: string, computerId: number): Promise<ClientHost[]> =>
  selectHosts(sql, sql`h.user_id = ${userId} and starts_with(h.device_id, ${deviceIdOf(computerId, '')})`);

export async function readClientHost(sql: Queries, id: string): Promise<ClientHost> {
  const [host] = await selectHosts(sql, sql`h.id = ${id}`);
  return found(host, 'host', id);
}

/** A registration needs the speed of the full count. No task is leased to a host until the app has measured it. */
const UNMEASURED = { numbersPerSecond: 1 };

type RegisteredSpeeds = Partial<Record<keyof HostSpeeds, number>>;

/** The host's speeds, with `revised` in their place, as a registration has them. */
function speedsOf(host: HostSpeeds | undefined, revised: JobOutput['speeds'] = {}): RegisteredSpeeds {
  const speeds: RegisteredSpeeds = {};
  for (const kind of KINDS) {
    for (const direct of [false, true]) {
      const field = speedFieldOf(kind, direct);
      const speed = revised[kind]?.[direct ? 'direct' : 'usual'] ?? host?.[field];
      if (speed) speeds[field] = speed;
    }
  }
  return speeds;
}

async function register(
  { context, request, user }: ClientCall,
  deviceId: string,
  { appVersion, device }: Setup,
  speeds: RegisteredSpeeds,
): Promise<string> {
  const name = `${device.name} (BOINC)`;
  const registration: HostRequest = { deviceId, name, appVersion, device, ...UNMEASURED, ...speeds };
  // Its jobs upload while it asks for more, so its token must stay as it is.
  return (await admitHost(context, request, user, registration, true)).id;
}

/** Registers a processor that is new or has changed, or whose app has. Such a one must be measured again. */
export async function introduce(
  call: ClientCall,
  known: ClientHost | undefined,
  { deviceId, requestNumber, processor }: { deviceId: string; requestNumber: number; processor: Processor },
  app: { version: string; versionNumber: number },
): Promise<ClientHost> {
  const { sql } = call.context;
  const fingerprint = hash('sha256', `${app.versionNumber} ${processor.description}`);
  const isSame = known?.fingerprint === fingerprint;
  // An upload by the last version of the app may have registered that version again.
  if (isSame && known.appVersion === app.version) return known;
  const setup = { appVersion: app.version, device: isSame ? known.device : processor.device };
  const hostId = await register(call, deviceId, setup, speedsOf(known));
  if (!isSame) {
    await sql`delete from boinc_jobs where host_id = ${hostId} and task_ids = '{}'`;
    await sql`
      insert into boinc_hosts ${sql({ hostId, requestNumber, fingerprint })}
      on conflict (host_id) do update set fingerprint = ${fingerprint}, measured_at = null, failed_at = null`;
  }
  return readClientHost(sql, hostId);
}

/** Registers what a job says that it ran on, and how fast. It gives that setup's id, by which a block or a redo finds its results. */
export async function noteOutput(
  call: ClientCall,
  host: ClientHost,
  jobName: string,
  output: JobOutput,
): Promise<number> {
  const { sql, now } = call.context;
  const isTest = (await sql`select from boinc_jobs where name = ${jobName} and task_ids = '{}'`).length > 0;
  // A test gives the speeds of all the kinds that the device can count.
  const speeds = speedsOf(isTest ? undefined : host, output.speeds);
  const hasMoved = ([field, speed]: [string, number]): boolean =>
    Math.abs(speed / (host[field as keyof HostSpeeds] ?? 0) - 1) > SPEED_TOLERANCE;
  const textOf = ({ appVersion, device }: Setup): string =>
    [appVersion, device.vendor, device.name, device.driver].join('\n');
  const isSameSetup = textOf(output) === textOf(host);
  if (isTest || !isSameSetup || Object.entries(speeds).some(hasMoved)) {
    await register(call, host.deviceId, output, speeds);
  }
  const startSeconds = Math.min(output.startSeconds, LONGEST_START_SECONDS);
  const columns = { startSeconds, ...(isTest && { measuredAt: now(), failedAt: null }) };
  await sql`update boinc_hosts set ${sql(columns)} where host_id = ${host.id}`;
  if (isSameSetup) return host.setupId;
  // Not the host's present one: another of its cards may have uploaded since.
  const { appVersion, device } = output;
  const [setup] = await sql<{ id: number }[]>`
    select id from setups where (app_version, device_vendor, device_name, device_driver)
      = (${appVersion}, ${device.vendor}, ${device.name}, ${device.driver})`;
  return found(setup, 'host', host.id).id;
}
