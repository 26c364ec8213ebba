// Why a frontier waits, with a remedy beside each cause.
import type { AdminCampaign, Stall } from '../../core/protocol/campaigns.js';
import { path, request } from '../api.js';
import { counted, moment, withMoments } from '../format.js';
import { HostAndOwner, IdLink } from '../parts/layout.js';
import { type ComponentChildren, Fragment, h } from '../vendor/preact.js';
import { Action } from './action.js';
import { changeCampaign } from './campaign-forms.js';
import { RedoButton } from './redo.js';
import { ReleaseButton, TrustButton } from './user-actions.js';

type Refused = Stall['refusals'][number];

/** A link cannot do this, since the address after the # names the page. */
function GoTo({ card, label }: { card: string; label: string }) {
  const go = (): void => {
    const section = document.querySelector(`section[aria-label="${card}"]`);
    section?.scrollIntoView();
    section?.querySelector<HTMLElement>('input, button')?.focus({ preventScroll: true });
  };
  return (
    <button type="button" onClick={go}>
      {label}
    </button>
  );
}

const Cause = ({ remedy, children }: { remedy?: ComponentChildren; children: ComponentChildren }) => (
  <li>
    <div>{children}</div>
    <div class="actions">{remedy}</div>
  </li>
);

const ADVICE: Partial<Record<Refused['reason'], string>> = {
  quota: "A host's or a user's own quota is set on its page.",
  suspended: 'Reinstate a host or a user on its page.',
  'too-slow': 'Raise the deadline below, or create a campaign with smaller minis.',
  probation: 'That ends by itself. Suspect devices shows what went wrong.',
  upgrade: 'Their users must upgrade the worker.',
};

const REMEDIES: Partial<Record<Refused['reason'], { card: string; label: string }>> = {
  quota: { card: 'Default quota', label: 'Change the default quota' },
  blocked: { card: 'Blocks', label: 'See the blocks' },
};

function Refusal({ reason, hosts, message, examples }: Refused) {
  const remedy = REMEDIES[reason];
  return (
    <Cause remedy={remedy && <GoTo {...remedy} />}>
      <p>
        {counted(hosts, 'host')} asked for work, and {hosts === 1 ? 'was' : 'were'} last told:{' '}
        <q>{withMoments(message)}</q> {ADVICE[reason]}
      </p>
      <div class="names small">
        {examples.map((host) => (
          <HostAndOwner key={host.id} host={host} />
        ))}
        {hosts > examples.length && <span class="muted">and {counted(hosts - examples.length, 'other')}</span>}
      </div>
    </Cause>
  );
}

const WAYS_OUT: Record<Exclude<Stall['needs'], 'redo' | null>, string> = {
  replica: 'If no other user comes, add one, trust one, or lower the quorum below.',
  dispute: 'A third user can break the tie, and so can a check by a trusted one.',
  audit: "Only a trusted user's host may audit. Trust a user on their page, or add one.",
};

const NeedsVoter = ({ needs, voters }: { needs: keyof typeof WAYS_OUT; voters: Stall['voters'] }) => (
  <Cause
    remedy={
      <Fragment>
        {voters
          .filter((user) => !user.trusted)
          .map((user) => (
            <TrustButton key={user.id} user={user} label={`Trust ${user.name}`} />
          ))}
        <GoTo card="Users" label="Add a user" />
      </Fragment>
    }
  >
    {WAYS_OUT[needs]}
  </Cause>
);

async function shareHosts(name: string, other: string): Promise<void> {
  const { priority } = await request<AdminCampaign>('GET', path`admin/campaigns/${other}`);
  await changeCampaign(name, { priority });
}

export function WhyItWaits({ campaign }: { campaign: AdminCampaign }) {
  const { name, state, stall, frontierUnitId, waitsFor } = campaign;
  const { summary, needs, holders, voters, refusals } = stall;
  return (
    <div class="callout">
      <p>
        {state !== 'done' && <strong>Why the frontier waits: </strong>}
        {withMoments(summary)} {frontierUnitId && <IdLink kind="unit" id={frontierUnitId} />}
      </p>
      <ul class="rows causes">
        {refusals.map((refusal) => (
          <Refusal key={refusal.reason} {...refusal} />
        ))}
        {holders.map((host) => (
          <Cause key={host.id} remedy={<ReleaseButton kind="host" of={host} />}>
            <HostAndOwner host={host} />
            <p class="muted small">It holds the unit, and was last seen {moment(host.seenAt)}.</p>
          </Cause>
        ))}
        {needs === 'redo' && frontierUnitId && (
          <Cause remedy={<RedoButton kind="unit" id={frontierUnitId} />}>
            The unit's page has what its hosts said.
          </Cause>
        )}
        {needs !== null && needs !== 'redo' && <NeedsVoter needs={needs} voters={voters} />}
        {waitsFor !== null && (
          <Cause remedy={<Action label="Give it the same priority" run={() => shareHosts(name, waitsFor)} />}>
            Campaigns of equal priority take turns.
          </Cause>
        )}
      </ul>
    </div>
  );
}
