import type { Records } from '../../core/protocol/records.js';
import { RECORD_KINDS } from '../../core/records/table.js';
import { path } from '../api.js';
import { counted, short } from '../format.js';
import { Card } from '../parts/layout.js';
import { Live } from '../parts/live.js';
import { Readable, StartLink } from '../parts/numbers.js';
import { Fragment, h } from '../vendor/preact.js';
import { TITLES, tableAddress, tableRoute } from './kinds.js';

const SHOWN = 3;

/** A table grows with the frontier, so its highest starts are its newest. */
function Newest({ kind, rows, provedBelow }: Records) {
  if (rows.length === 0) return <p class="muted">None is proved yet.</p>;
  const newest = rows.toSorted((a, b) => Number(BigInt(b.start) - BigInt(a.start))).slice(0, SHOWN);
  return (
    <Fragment>
      <p class="muted small">
        {counted(rows.length, 'record')} below <Readable n={provedBelow} />
      </p>
      <ul class="rows">
        {newest.map(({ start, steps, peak }) => (
          <li key={start}>
            <StartLink start={start} />
            <span class="small" title={kind === 'path' ? peak : undefined}>
              {kind === 'path' ? `peak ${short(peak)}` : counted(steps, 'step')}
            </span>
          </li>
        ))}
      </ul>
    </Fragment>
  );
}

export const NewestRecordsCard = ({ campaign }: { campaign: string }) => (
  <Card title="Newest records" aside={<a href={path`#/records/${campaign}`}>All records</a>}>
    <div class="thirds">
      {RECORD_KINDS.map((kind) => (
        <section key={kind} aria-label={TITLES[kind]}>
          <h3>
            <a href={tableAddress(campaign, kind)}>{TITLES[kind]}</a>
          </h3>
          <Live<Records> path={tableRoute(campaign, kind)} seconds={kind === 'class' ? 30 : 10}>
            {(table) => <Newest {...table} />}
          </Live>
        </section>
      ))}
    </div>
  </Card>
);
