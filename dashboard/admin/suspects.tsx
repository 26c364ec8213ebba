// The devices whose tasks go wrong.
import type { invalidRatesReply } from '../../core/protocol/validation.js';
import type { Reply } from '../api.js';
import { grouped, percent } from '../format.js';
import { Badge, Card, Table } from '../parts/layout.js';
import { Live } from '../parts/live.js';
import { h } from '../vendor/preact.js';
import { BlockAction } from './blocks.js';
import { filled } from './fields.js';
import { SetupName } from './setup.js';

type Rates = Reply<typeof invalidRatesReply>;
type Row = Rates['rows'][number];

const wrong = ({ invalid, errors }: Row): number => invalid + errors;
const share = (row: Row): number => wrong(row) / (row.valid + wrong(row));

const Remedy = ({ appVersion, device, blocked }: Row) =>
  blocked ? (
    <Badge state="blocked" />
  ) : (
    <BlockAction label="Block" block={() => ({ appVersion, device: filled(device), exact: true })} />
  );

export const SuspectDevices = () => (
  <Card title="Suspect devices" aside={<span class="muted small">In recent tasks, worst first</span>}>
    <Live<Rates> path="admin/invalid-rates?tasks=20000" seconds={60}>
      {({ rows }) => (
        <Table
          rows={rows.filter((row) => wrong(row) > 0).sort((a, b) => share(b) - share(a))}
          keyOf={({ device, appVersion }) => JSON.stringify([device, appVersion])}
          empty="No recent task was invalid, or failed."
          columns={[
            { head: 'Device', cell: (row) => <SetupName {...row} /> },
            { head: 'Valid', style: 'number extra', cell: ({ valid }) => grouped(valid) },
            { head: 'Invalid', style: 'number extra', cell: ({ invalid }) => grouped(invalid) },
            { head: 'Failed', style: 'number extra', cell: ({ errors }) => grouped(errors) },
            {
              head: 'Invalid or failed',
              style: 'number extra',
              cell: (row) => <span class="bad">{percent(BigInt(wrong(row)), BigInt(row.valid + wrong(row)))}</span>,
            },
            { head: 'Action', style: 'number unnamed', cell: (row) => <Remedy {...row} /> },
          ]}
        />
      )}
    </Live>
  </Card>
);
