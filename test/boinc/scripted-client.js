// A BOINC client that is played by hand, for what a real one cannot show here: cards, repeats and bad requests.
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateRawSync } from 'node:zlib';
import { KINDS } from '../../dist/core/tally/kinds.js';
import { trueSegments } from '../support/grid.js';
import { partsOf, textsOf } from './boinc-reader.js';

export const CARD = { vendor: 'NVIDIA Corporation', name: 'GeForce <9> & Co', driver: '580.1' };

/** Puts an app into a downloads folder. No client checks its signatures. */
export function offerApp(downloads, fields = {}) {
  const file = (role) => {
    const download = `boinc-${role}-0123456789abcdef.gz`;
    writeFileSync(join(downloads, download), role);
    return [role, { download, downloadBytes: role.length, bytes: 1, signature: '00\n.\n' }];
  };
  const files = Object.fromEntries(['node', 'launcher', 'code'].map(file));
  const app = {
    system: 'windows',
    arch: 'x64',
    platform: 'windows_x86_64',
    version: '2.0.0',
    versionNumber: 1,
    publicKey: '1024\nab\n.\n',
    files,
  };
  writeFileSync(join(downloads, 'boinc-windows-x64.json'), JSON.stringify({ ...app, ...fields }));
}

export async function post(server, path, body) {
  const headers = { 'content-type': 'application/x-www-form-urlencoded' };
  const reply = await fetch(`${server.url}/boinc/${path}`, { method: 'POST', headers, body });
  return reply.ok ? reply.text() : `status ${reply.status}`;
}

const textIn = (xml, tag) => textsOf(xml, tag)[0];
const namesIn = (xml, tag) => partsOf(xml, tag).map((part) => textIn(part, 'name'));

function readReply(xml) {
  const jobs = partsOf(xml, 'result').map((result) => {
    const name = textIn(result, 'name');
    const named = (tag, name) => partsOf(xml, tag).find((part) => textIn(part, 'name') === name);
    const [workunit, file] = [named('workunit', name), textIn(result, 'file_name')];
    return {
      ...JSON.parse(inflateRawSync(Buffer.from(textIn(workunit, 'command_line').split(' ')[1], 'hex'))),
      name,
      file,
      ticket: textIn(named('file_info', file), 'xml_signature'),
      planClass: textIn(result, 'plan_class'),
      deadline: Number(textIn(result, 'report_deadline')),
      seconds: textIn(workunit, 'rsc_fpops_est') / textIn(xml, 'flops'),
    };
  });
  const number = (tag) => Number(textIn(xml, tag));
  const [acks, aborts] = [namesIn(xml, 'result_ack'), namesIn(xml, 'result_abort')];
  return { xml, jobs, acks, aborts, number, messages: textsOf(xml, 'message') };
}

let computers = 0;

export class ScriptedClient {
  hostId = 0;
  requestNumber = 0;
  held = new Map();
  ended = [];
  crossProjectId = `computer ${++computers}`;
  device = CARD;
  cards = 1;

  constructor(server, authenticator, fields) {
    Object.assign(this, { server, authenticator }, fields);
  }

  /** It asks for so many seconds for its NVIDIA cards. A client does not escape a card's name. */
  request({ seconds = 0, idle = 0, cpuSeconds = 0, more = '', otherCards = '' } = {}) {
    const { vendor, name, driver } = this.device;
    return `<scheduler_request>
      <authenticator>${this.authenticator}</authenticator>
      <hostid>${this.hostId}</hostid><rpc_seqno>${this.requestNumber++}</rpc_seqno>${more}
      <cpu_req_secs>${cpuSeconds}</cpu_req_secs>
      <platform_name>windows_arm64</platform_name><alt_platform><name>windows_x86_64</name></alt_platform>
      <host_info><domain_name>R&D</domain_name><host_cpid>${this.crossProjectId}</host_cpid>
        <p_ncpus>8</p_ncpus><p_model>Ath&#195;&#169;na</p_model></host_info>
      <coprocs><coproc_cuda><count>${this.cards}</count><req_secs>${seconds}</req_secs><req_instances>${idle}</req_instances>
        <coproc_opencl><name>${name.replace('<', '&lt;')}</name><vendor>${vendor}</vendor>
        <opencl_driver_version>${driver}</opencl_driver_version></coproc_opencl></coproc_cuda>${otherCards}</coprocs>
      ${this.ended.join('')}
      <other_results>${[...this.held.keys()].map((name) => `<other_result><name>${name}</name></other_result>`).join('')}
      </other_results></scheduler_request>`;
  }

  async send(request) {
    const reply = readReply(await post(this.server, 'scheduler', request));
    if (reply.number('hostid')) Object.assign(this, { hostId: reply.number('hostid'), requestNumber: 0 });
    if (reply.acks.length > 0) this.ended = [];
    for (const job of reply.jobs) this.held.set(job.name, job);
    for (const name of reply.aborts) this.end(this.held.get(name), 202);
    return reply;
  }

  ask(wants) {
    return this.send(this.request(wants));
  }

  end({ name }, status = 0, log = '') {
    this.held.delete(name);
    this.ended.push(`<result><name>${name}</name><exit_status>${status}</exit_status><state>${status ? 3 : 5}</state>
      <stderr_out><![CDATA[<stderr_txt>\n${log}\n</stderr_txt>]]></stderr_out></result>`);
  }

  /** Gives the status of the reply. `damage` changes the file on its way. */
  async upload(job, fields = {}, { server = this.server, damage = (text) => text } = {}) {
    const results =
      fields.results ?? job.tasks.map((task) => ({ id: task.id, result: { segments: trueSegments(task) } }));
    const usual = { appVersion: '2.0.0', device: this.device, speeds: {}, startSeconds: 4, results };
    const file = JSON.stringify({ ...usual, ...fields });
    const header = `<data_server_request>\n<file_upload>\n<file_info>\n<name>${job.file}</name>
      <xml_signature>\n${job.ticket}</xml_signature>\n</file_info>
      <md5_cksum>${createHash('md5').update(file).digest('hex')}</md5_cksum>\n<offset>0</offset>\n<data>\n`;
    return Number(textIn(await post(server, 'upload', header + damage(file)), 'status'));
  }

  async finish(job, fields) {
    const status = await this.upload(job, fields);
    this.end(job);
    return status;
  }

  /** Runs the test that a processor gets first, with this many numbers a second for every kind. */
  async passTest(usual, wants = { seconds: 1 }, fields = {}) {
    const [test] = (await this.ask(wants)).jobs;
    const speeds = Object.fromEntries(KINDS.map((kind) => [kind, { usual, direct: usual }]));
    await this.finish(test, { speeds, ...fields });
    return test;
  }
}
