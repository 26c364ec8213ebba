import type { Find } from '../../core/protocol/results.js';
import { path } from '../api.js';
import { grouped, short } from '../format.js';
import { h } from '../vendor/preact.js';
import { Card, IdLink, Table } from './layout.js';
import { StartLink } from './numbers.js';
import { Paged } from './paged.js';

export const FindsCard = ({ campaign }: { campaign: string }) => (
  <Card title="Finds" aside={<span class="muted small">Climbers that are strong, or peak high, lowest first</span>}>
    <Paged<Find> path={path`campaigns/${campaign}/finds?limit=25`} seconds={15}>
      {(rows) => (
        <Table
          rows={rows}
          empty="No validated unit has a find yet."
          columns={[
            { head: 'Start', cell: ({ start }) => <StartLink start={start} /> },
            { head: 'Steps', style: 'number', cell: ({ steps }) => <strong>{grouped(steps)}</strong> },
            { head: 'Strength', style: 'number extra', cell: ({ strength }) => grouped(strength) },
            { head: 'Peak', style: 'number extra', cell: ({ peak }) => <span title={peak}>{short(peak)}</span> },
            { head: 'Found in', style: 'number extra', cell: ({ unitId }) => <IdLink kind="unit" id={unitId} /> },
          ]}
        />
      )}
    </Paged>
  </Card>
);
