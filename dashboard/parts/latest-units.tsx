import type { LatestUnits } from '../../core/protocol/overview.js';
import { path } from '../api.js';
import { moment, withMoments } from '../format.js';
import { Fragment, h } from '../vendor/preact.js';
import { CampaignLink } from './campaign.js';
import { Badge, Card, type Column, IdLink, NameLink, Table } from './layout.js';
import { Live } from './live.js';

type Row = LatestUnits['rows'][number];

const COLUMNS: Column<Row>[] = [
  {
    head: 'Unit',
    cell: ({ id, stage, size, campaign, waiting }) => (
      <Fragment>
        <IdLink kind="unit" id={id} /> <Badge state={stage} />{' '}
        <span class="muted small">
          {size}, of <CampaignLink name={campaign} />
        </span>
        {waiting && <p class="muted small">{withMoments(waiting)}</p>}
      </Fragment>
    ),
  },
  { head: 'Host', style: 'extra name', cell: ({ host }) => <NameLink kind="host" of={host} /> },
  { head: 'Leased', style: 'extra muted nowrap', cell: ({ leasedAt }) => moment(leasedAt) },
  { head: 'Its task', style: 'extra', cell: ({ taskState }) => <Badge state={taskState} /> },
];

export const LatestUnitsCard = ({ kind, id }: { kind: 'user' | 'host'; id: string }) => (
  <Card title="Latest units">
    <Live<LatestUnits> path={path`${kind}s/${id}/units`} seconds={10}>
      {({ rows }) => (
        <Table
          rows={rows}
          columns={COLUMNS.filter(({ head }) => kind === 'user' || head !== 'Host')}
          empty={`This ${kind} has had no task lately.`}
        />
      )}
    </Live>
  </Card>
);
