// Answers a client's scheduler request. It becomes registrations, reports and leases, so every rule of those holds.
import type { AppManifest } from '../../core/boinc/app-manifest.js';
import type { XmlFields } from '../../core/boinc/xml.js';
import { listBoincApps } from '../downloads/boinc-apps.js';
import { HttpError } from '../errors.js';
import { readProject } from '../project/routes.js';
import { accountXml } from './account-xml.js';
import {
  type ClientCall,
  type ClientHost,
  computerIdFor,
  deviceIdOf,
  hostsOfComputer,
  introduce,
  newComputerId,
} from './client-hosts.js';
import type { ClientRequest } from './client-request.js';
import { endJob, failureOf } from './ended-jobs.js';
import { forgetJobs, readJobs } from './jobs.js';
import type { Processor } from './processors.js';
import { projectAddress } from './project-address.js';
import { fitted, projectNameOf, TEXT_BYTES } from './replies.js';
import { HostSupply, type NoWork } from './supply.js';
import { type Delivery, workXml } from './work-xml.js';

/** The client waits at least this long between requests. */
const PAUSE_SECONDS = 5;
/** It calls at least this often, so that it hears of cancelled jobs, and counts as active. */
const CALL_SECONDS = 600;
/** It is asked to call again no sooner than this after a refusal. It may do so by itself. */
const RECALL_SECONDS = 60;

const NEEDS_OPENCL =
  "BOINC has found no OpenCL driver for it, so it gets no work. Install its maker's, and restart BOINC.";

/** A notice stays on the Manager's first tab. Other messages go only to its event log. */
export const messagesXml = (notices: readonly string[], remarks: readonly string[] = []): XmlFields => ({
  'message priority="notice"': notices.map((text) => fitted(text, TEXT_BYTES.message)),
  'message priority="low"': remarks.map((text) => fitted(text, TEXT_BYTES.message)),
});

/** The app for this client, or why there is none. */
function chooseApp(apps: readonly AppManifest[], { platforms, publicKey }: ClientRequest): AppManifest | string {
  const [app] = platforms.flatMap((platform) => apps.filter((each) => each.platform === platform));
  if (!app) return `This project has no app for your system (${platforms[0]?.slice(0, 100)}). Its admin can add one.`;
  if (publicKey === '' || publicKey.replace(/\s/g, '') === app.publicKey.replace(/\s/g, '')) return app;
  return "The project's app is signed with a new key. If you trust that, remove the project and add it again.";
}

/** One request, and what its reply will say. */
class Visit {
  private readonly deliveries: Delivery[] = [];
  private readonly kept = new Set<string>();
  private readonly hostIds = new Set<string>();
  private readonly switchedOff: string[] = [];
  private readonly notices: string[] = [];
  private readonly remarks: string[] = [];
  /** For each processor that asked for work and got none, when to ask again. */
  private readonly retrySeconds: number[] = [];
  private readonly computerId: number;

  constructor(
    private readonly call: ClientCall,
    private readonly client: ClientRequest,
  ) {
    this.computerId = client.computerId || computerIdFor(client.crossProjectId);
  }

  async answer(): Promise<XmlFields> {
    const { call, client, computerId } = this;
    const { context, user } = call;
    const known = () => hostsOfComputer(context.sql, user.id, computerId);
    const before = await known();
    // Two computers with one id would be sent each other's jobs. Nothing is stored, since it may only be a late repeat.
    if (client.computerId > 0 && before.some((host) => host.requestNumber > client.requestNumber)) {
      return { hostid: newComputerId(), request_delay: PAUSE_SECONDS, next_rpc_delay: PAUSE_SECONDS };
    }
    for (const host of before) await this.takeReports(host);

    for (const name of client.cardsWithoutOpenCl) this.notices.push(`${name}: ${NEEDS_OPENCL}`);
    const app = chooseApp(await listBoincApps(context), client);
    if (typeof app === 'string') this.refuse({ message: app, retryAfterSeconds: CALL_SECONDS, lasting: true });
    const hosts = new Map((await known()).map((host) => [host.deviceId, host]));
    for (const processor of typeof app === 'string' ? [] : client.processors) {
      const deviceId = deviceIdOf(computerId, processor.type);
      await this.serve(processor, hosts.get(deviceId), app as AppManifest);
      hosts.delete(deviceId);
    }
    for (const host of hosts.values()) if (!host.retired) await this.supply(host, undefined);
    return this.reply(typeof app === 'string' ? undefined : app);
  }

  private async takeReports(host: ClientHost): Promise<void> {
    const { context } = this.call;
    this.hostIds.add(host.id);
    await context.sql`update boinc_hosts set request_number = ${this.client.requestNumber} where host_id = ${host.id}`;
    if (this.client.ended.length === 0) return;
    const reports = new Map(this.client.ended.map((ended) => [ended.name, ended]));
    let failure: string | undefined;
    for (const job of await readJobs(context.sql, host.id)) {
      const ended = reports.get(job.name);
      if (!ended) continue;
      await endJob(context, host, job, ended);
      await forgetJobs(context.sql, [job]);
      failure ??= failureOf(ended);
    }
    if (failure) this.notices.push(`A task failed on ${host.device.name}. ${failure}`);
  }

  private async serve(processor: Processor, known: ClientHost | undefined, app: AppManifest): Promise<void> {
    if (!known && processor.wanted.jobs === 0) return;
    if (known?.retired) {
      this.switchedOff.push(processor.type);
      if (processor.wanted.jobs > 0) this.remarks.push(`${known.device.name}: You retired it on your account's page.`);
      return;
    }
    const { requestNumber } = this.client;
    const deviceId = deviceIdOf(this.computerId, processor.type);
    try {
      const host = await introduce(this.call, known, { deviceId, requestNumber, processor }, app);
      this.hostIds.add(host.id);
      await this.supply(host, processor);
    } catch (error) {
      // Its other processors are still served. What a known host holds is in doubt, so the whole request fails.
      if (known || !(error instanceof HttpError)) throw error;
      const { message, statusCode, retryAfterSeconds = CALL_SECONDS } = error;
      this.refuse({ message, retryAfterSeconds, lasting: statusCode === 403 });
    }
  }

  private async supply(host: ClientHost, processor: Processor | undefined): Promise<void> {
    const { jobs, kept, noWork } = await new HostSupply(this.call.context, this.client, host, processor).supply();
    for (const name of kept) this.kept.add(name);
    if (processor && jobs.length + kept.length > 0) this.deliveries.push({ processor, speeds: host, jobs });
    if (noWork) this.refuse({ ...noWork, message: `${host.device.name}: ${noWork.message}` }, jobs.length > 0);
  }

  private refuse({ message, retryAfterSeconds, lasting }: NoWork, gotSome = false): void {
    (lasting ? this.notices : this.remarks).push(message);
    if (!gotSome) this.retrySeconds.push(retryAfterSeconds);
  }

  private async reply(app: AppManifest | undefined): Promise<XmlFields> {
    const { client, retrySeconds } = this;
    const { context, request, user } = this.call;
    const address = projectAddress(context, request);
    const project = await readProject(context.sql);
    const clockAheadSeconds = client.clockSeconds && client.clockSeconds - context.now().getTime() / 1000;
    const soonest = Math.min(...retrySeconds, CALL_SECONDS);
    // A pause holds for all its processors, so a refusal of one must not keep another idle.
    const isAllRefused = retrySeconds.length >= client.processors.length - this.switchedOff.length;
    return {
      project_name: projectNameOf(project),
      ...messagesXml([...(project.notice ? [project.notice] : []), ...this.notices], this.remarks),
      request_delay: Math.max(isAllRefused ? soonest : 0, PAUSE_SECONDS),
      next_rpc_delay: Math.max(soonest, RECALL_SECONDS),
      // Each estimate is from its own processor's speeds, so one correction for all would spoil them.
      dont_use_dcf: true,
      // A client that is given an id or a key a second time takes it for a fault.
      hostid: client.computerId === 0 && this.computerId,
      code_sign_key: app && client.publicKey === '' && `\n${app.publicKey}`,
      no_rsc_apps: [...this.switchedOff, ...client.phantomTypes],
      ...(await accountXml(context, address, user.id, [...this.hostIds])),
      ...(app && workXml(this.deliveries, app, { user, address, clockAheadSeconds })),
      result_ack: client.ended.map(({ name }) => ({ name })),
      result_abort: [...client.held].filter((name) => !this.kept.has(name)).map((name) => ({ name })),
    };
  }
}

export const answerClient = (call: ClientCall, client: ClientRequest): Promise<XmlFields> =>
  new Visit(call, client).answer();
