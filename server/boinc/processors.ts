// Reads a client's CPUs and cards from its request. BOINC's lib/hostinfo.cpp and lib/coproc.cpp write them.
import type { XmlElement } from '../../core/boinc/xml.js';
import { printable } from '../../core/printable.js';
import type { Setup } from '../../core/protocol/results.js';

/** A client's own limits. */
const MAX_CARDS = 64;
const MAX_CARD_TYPES = 7;

/** The processors of one kind in a computer: its CPUs, or its cards of one maker. */
export interface Processor {
  /** BOINC's name for the kind. */
  type: string;
  device: Setup['device'];
  /** Changes when the processor or its driver does. */
  description: string;
  /** How many jobs it runs at once. One job takes all the CPUs. */
  jobsAtOnce: number;
  /** What one job takes of the CPUs. */
  cpus: number;
  /** The counting time that it asks for, in all, and for how many jobs at least. */
  wanted: { seconds: number; jobs: number };
  /** The share of the time in which it may compute. */
  availability: number;
  /** How long it is busy with urgent work. */
  delaySeconds: number;
}

export interface Hardware {
  processors: Processor[];
  /** The cards that ask for work, but for which the client has found no OpenCL driver. */
  cardsWithoutOpenCl: string[];
  /** The types of the cards that are only another card once more, or the CPUs. */
  phantomTypes: string[];
}

export const CPU = 'CPU';
/** By tag. Any other card has the tag `coproc`, and names its type. */
const CARD_TYPES = new Map([
  ['coproc_cuda', 'NVIDIA'],
  ['coproc_ati', 'ATI'],
  ['coproc_intel_gpu', 'intel_gpu'],
  ['coproc_apple_gpu', 'apple_gpu'],
]);
const CPUS_FOR_A_CARD = 0.1;

const within = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);
/** Cut as a worker cuts them, so that a block of a device fits both. */
const shortText = (element: XmlElement | undefined, name: string): string =>
  [...printable(element?.text(name).slice(0, 200) ?? '')].slice(0, 100).join('');

/** It is 0 if the client has no such preference. */
export const preferenceIn = (request: XmlElement, name: string): number =>
  request.first('working_global_preferences')?.first('global_preferences')?.number(name) ?? 0;

function availabilityOf(request: XmlElement, active: 'active_frac' | 'gpu_active_frac'): number {
  const times = request.first('time_stats');
  return within((times?.number('on_frac') || 1) * (times?.number(active) || 1), 0.1, 1);
}

/** From 8.3 on, a client starts no job that would take it past its user's limit on CPUs, not even by a tenth of one. */
function keepsToCpuLimit(request: XmlElement): boolean {
  const [major, minor] = [request.number('core_client_major_version'), request.number('core_client_minor_version')];
  return major > 8 || (major === 8 && minor >= 3);
}

/** The user has one limit for when the computer is in use, and one for when it is not. A job must fit both. */
function cpusForAJob(request: XmlElement, cards: readonly Processor[]): number {
  const limits = ['max_ncpus_pct', 'niu_max_ncpus_pct'].map((name) => preferenceIn(request, name));
  const percent = Math.min(100, ...limits.filter((limit) => limit > 0));
  const allowed = ((request.first('host_info')?.number('p_ncpus') ?? 1) * percent) / 100;
  // An earlier client would fill the room with a second job, and so pass the limit by far.
  const forCards =
    percent < 100 && keepsToCpuLimit(request) ? cards.reduce((sum, card) => sum + card.jobsAtOnce, 0) : 0;
  return Math.floor(within(allowed - forCards, 1, 1024));
}

function cpusOf(request: XmlElement, cards: readonly Processor[]): Processor {
  const host = request.first('host_info');
  const cpus = cpusForAJob(request, cards);
  const device = { vendor: shortText(host, 'p_vendor'), name: shortText(host, 'p_model') || CPU, driver: '' };
  const drivers = host?.all('opencl_cpu_prop').map((each) => each.first('opencl_cpu_info'));
  const availability = availabilityOf(request, 'active_frac');
  const seconds = (Math.max(request.number('cpu_req_secs'), 0) * availability) / cpus;
  return {
    type: CPU,
    device,
    description: JSON.stringify([device, cpus, drivers?.map((driver) => driver?.text('opencl_driver_version'))]),
    jobsAtOnce: 1,
    cpus,
    wanted: { seconds, jobs: seconds > 0 ? 1 : 0 },
    availability,
    delaySeconds: request.number('estimated_delay'),
  };
}

/** Nothing for a card without OpenCL. */
function cardsOf(request: XmlElement, cards: XmlElement): Processor[] {
  const type = CARD_TYPES.get(cards.name) ?? shortText(cards, 'type');
  const openCl = cards.first('coproc_opencl');
  if (!openCl || type === '') return [];
  const device = {
    vendor: shortText(openCl, 'vendor'),
    name: shortText(openCl, 'name') || type,
    driver: shortText(openCl, 'opencl_driver_version'),
  };
  const jobsAtOnce = Math.floor(within(cards.number('count'), 1, MAX_CARDS));
  const availability = availabilityOf(request, 'gpu_active_frac');
  const seconds = Math.max(cards.number('req_secs'), 0) * availability;
  const jobs = seconds > 0 ? Math.ceil(within(cards.number('req_instances'), 1, jobsAtOnce)) : 0;
  const terms = { jobsAtOnce, cpus: CPUS_FOR_A_CARD, wanted: { seconds, jobs }, availability };
  return [
    { type, device, description: JSON.stringify(device), ...terms, delaySeconds: cards.number('estimated_delay') },
  ];
}

/** Windows can offer every card a second time through Direct3D, and also a card that is only software. */
function isPhantom({ device }: Processor, cards: readonly Processor[]): boolean {
  if (device.vendor !== 'Microsoft') return false;
  return /Basic Render/i.test(device.name) || cards.some((card) => card.device.vendor !== 'Microsoft');
}

export function hardwareIn(request: XmlElement): Hardware {
  const elements = request.first('coprocs')?.children.slice(0, MAX_CARD_TYPES) ?? [];
  const listed = elements.flatMap((each) => cardsOf(request, each));
  const cards = listed.filter((card) => !isPhantom(card, listed));
  const processors = [...cards, cpusOf(request, cards)];
  return {
    processors: [...new Map(processors.map((processor) => [processor.type, processor])).values()],
    cardsWithoutOpenCl: elements
      .filter((each) => !each.first('coproc_opencl') && each.number('req_secs') > 0)
      .map((each) => shortText(each, 'name') || 'A card'),
    phantomTypes: listed.filter((card) => !cards.includes(card)).map(({ type }) => type),
  };
}
