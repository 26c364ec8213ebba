// A module hook that takes one rule out of the built server as it loads, to show that the simulation would notice.

/** By name: the file, and what is replaced in it. */
export const REMOVALS = {
  totals: [['core/tally/kind.js', '!same(a[field], b[field])', "field !== 'totalSteps' && $&"]],
  finds: [['core/tally/kind.js', '!same(a[field], b[field])', "field !== 'finds' && $&"]],
  'one-vote': [
    ['server/units/voters.js', 'export function sameVoter(a, b) {', '$& return false;'],
    ['server/units/voters.js', /export function barringMarks\(.*\) \{/, '$& return [];'],
  ],
  audits: [
    [
      'server/validation/audits.js',
      /export function drawAudits\(.*\) \{/,
      '$& return { auditSegments: [], newcomers: [] };',
    ],
  ],
};

let edits = [];

export function initialize(name) {
  edits = REMOVALS[name];
}

export async function load(url, context, next) {
  const module = await next(url, context);
  for (const [file, rule, replacement] of edits) {
    if (!url.endsWith(`/dist/${file}`)) continue;
    const source = String(module.source).replace(rule, replacement);
    if (source === String(module.source)) throw new Error(`${file} no longer has ${rule}: update removals.js.`);
    module.source = source;
  }
  return module;
}
