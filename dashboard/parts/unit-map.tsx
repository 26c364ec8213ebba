import type { Campaign } from '../../core/protocol/campaigns.js';
import type { Stage, UnitMap } from '../../core/protocol/overview.js';
import { path } from '../api.js';
import { counted, grouped, readableStart } from '../format.js';
import { Fragment, h } from '../vendor/preact.js';
import { Live } from './live.js';

const STAGES: Record<Stage, string> = {
  validated: 'Its replicas agree',
  pending: 'It has a result, and waits for a replica',
  leased: 'A host is computing it',
  open: 'It waits for a host',
  disputed: 'Its replicas differ',
  stuck: 'It needs the admin',
};
/** So few units get larger cells. */
const FEW = 60;
const [UNITS, UNITS_ON_A_PHONE] = [240, 60];
const PHONE = matchMedia('(max-width: 699px)');
const RARE: Stage[] = ['open', 'stuck'];

/** The map is one stop for the Tab key, and the arrows move within it. */
function move(event: KeyboardEvent): void {
  const map = event.currentTarget as HTMLElement;
  const cells = [...map.querySelectorAll('a')];
  const columns = getComputedStyle(map).gridTemplateColumns.split(' ').length;
  const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (!by) return;
  event.preventDefault();
  cells[cells.indexOf(event.target as HTMLAnchorElement) + by]?.focus();
}

function Cells({ campaign, rows }: UnitMap & { campaign: Campaign }) {
  if (rows.length === 0) return <p class="note">No unit has been cut yet.</p>;
  const frontier = rows.find((unit) => unit.stage !== 'validated');
  const counts = (Object.keys(STAGES) as Stage[]).map((stage) => ({
    stage,
    count: rows.filter((unit) => unit.stage === stage).length,
  }));
  return (
    <Fragment>
      <p class="label">
        {rows.length < campaign.units
          ? `The ${rows.length} units around the frontier, of ${grouped(campaign.units)}`
          : `${counted(rows.length, 'unit')} so far`}
      </p>
      <nav class={rows.length > FEW ? 'map' : 'map few'} aria-label="Units" onKeyDown={move}>
        {rows.map((unit) => {
          const words = `Unit ${unit.id}, ${unit.size}, from ${readableStart(unit.start)}: ${unit.stage}`;
          return (
            <a
              key={unit.id}
              href={path`#/units/${unit.id}`}
              title={words}
              data-state={unit.stage}
              aria-current={unit === frontier ? 'step' : undefined}
              tabIndex={unit === (frontier ?? rows[0]) ? 0 : -1}
            >
              <span class="unseen">{words}</span>
            </a>
          );
        })}
      </nav>
      <ul class="legend">
        {counts
          .filter(({ stage, count }) => count > 0 || !RARE.includes(stage))
          .map(({ stage, count }) => (
            <li key={stage} title={STAGES[stage]}>
              <i data-state={stage} />
              {stage} <b>{count}</b>
            </li>
          ))}
        {frontier && (
          <li title="The first unit that is not validated">
            <i class="frontier" />
            frontier
          </li>
        )}
      </ul>
    </Fragment>
  );
}

export const MapOfUnits = ({ campaign }: { campaign: Campaign }) => (
  <Live<UnitMap>
    path={path`campaigns/${campaign.name}/map?limit=${PHONE.matches ? UNITS_ON_A_PHONE : UNITS}`}
    seconds={3}
  >
    {({ rows }) => <Cells campaign={campaign} rows={rows} />}
  </Live>
);
