// Devices that give wrong results, and how the admin gets rid of those results.
import type { Setup } from '../../core/protocol/results.js';
import type { Block, invalidRatesReply, Redo } from '../../core/protocol/validation.js';
import { path, type Reply, request } from '../api.js';
import { counted, grouped, moment } from '../format.js';
import { InvalidRate } from '../parts/invalid-rate.js';
import { Badge, Card, IdLink, Table } from '../parts/layout.js';
import { Live } from '../parts/live.js';
import { Paged } from '../parts/paged.js';
import { Fragment, h } from '../vendor/preact.js';
import { Action } from './action.js';
import { Field } from './fields.js';
import { RedoButton } from './redo.js';

const filled = (fields: Record<string, string>) =>
  Object.fromEntries(Object.entries(fields).filter(([, text]) => text.trim() !== ''));

async function block({ appVersion, device }: Setup, reason = ''): Promise<string> {
  const { hosts } = await request<Block>('POST', 'admin/blocks', {
    ...filled({ appVersion, reason }),
    device: filled(device),
  });
  return `It matches ${counted(hosts, 'host')}.`;
}

export const SuspectDevices = () => (
  <Card title="Suspect devices" aside={<span class="muted small">In the latest 20,000 tasks, worst first</span>}>
    <Live<Reply<typeof invalidRatesReply>> path="admin/invalid-rates?tasks=20000" seconds={60}>
      {({ rows }) => (
        <Table
          rows={rows.filter((row) => row.invalid + row.errors > 0)}
          empty="No recent task was invalid, or failed."
          columns={[
            {
              head: 'Device',
              cell: ({ device, appVersion }) => (
                <Fragment>
                  <bdi>{device.name}</bdi>
                  <p class="muted small">
                    Driver <bdi>{device.driver}</bdi>, app <bdi>{appVersion}</bdi>
                  </p>
                </Fragment>
              ),
            },
            { head: 'Valid', style: 'number extra', cell: ({ valid }) => grouped(valid) },
            { head: 'Invalid', style: 'number extra', cell: ({ invalid }) => grouped(invalid) },
            { head: 'Failed', style: 'number extra', cell: ({ errors }) => grouped(errors) },
            { head: 'Rate', style: 'number', cell: (row) => <InvalidRate {...row} /> },
            {
              head: 'Action',
              style: 'number',
              cell: (row) => (
                <Action
                  key={JSON.stringify([row.device, row.appVersion])}
                  label="Block"
                  run={() => block(row)}
                  look="danger"
                  confirm={() =>
                    `Give no more work to app ${row.appVersion} on devices whose name contains "${row.device.name}" and whose driver contains "${row.device.driver}"?`
                  }
                />
              ),
            },
          ]}
        />
      )}
    </Live>
  </Card>
);

function matches({ appVersion, device }: Block): string {
  const parts = Object.entries({ ...device, app: appVersion }).filter(([, text]) => text !== null);
  return parts.map(([part, text]) => `${part} "${text}"`).join(', ');
}

export const Blocks = () => (
  <Card title="Blocks">
    <div class="stack">
      <Paged<Block> name="blocks" path="admin/blocks?limit=10">
        {(rows) => (
          <Table
            rows={rows}
            empty="Nothing is blocked."
            keyOf={({ id }) => id}
            columns={[
              {
                head: 'Matches',
                cell: (row) => (
                  <Fragment>
                    <bdi>{matches(row)}</bdi>
                    <p class="muted small">
                      <bdi>{row.reason}</bdi>
                    </p>
                  </Fragment>
                ),
              },
              { head: 'Hosts', style: 'number extra', cell: ({ hosts }) => grouped(hosts) },
              {
                head: 'Action',
                style: 'number',
                cell: ({ id }) => (
                  <div class="actions">
                    <Action label="Lift" run={() => request('DELETE', path`admin/blocks/${id}`)} />
                    <RedoButton kind="block" id={id} />
                  </div>
                ),
              },
            ]}
          />
        )}
      </Paged>
      <Action
        label="Add block"
        look="danger"
        confirm={() => 'Give no more work to the hosts that match?'}
        run={(field) =>
          block(
            {
              appVersion: field('app'),
              device: { vendor: field('vendor'), name: field('device'), driver: field('driver') },
            },
            field('reason'),
          )
        }
      >
        <Field label="Vendor" name="vendor" hint="any" />
        <Field label="Device" name="device" hint="any" />
        <Field label="Driver" name="driver" hint="any, or 31.0.*" />
        <Field label="App version" name="app" hint="any" />
        <Field label="Reason" name="reason" hint="shown to its hosts" />
      </Action>
    </div>
  </Card>
);

function Target({ hostId, userId, unitId, blockId }: Redo) {
  if (hostId) return <IdLink kind="host" id={hostId} />;
  if (userId) return <IdLink kind="user" id={userId} />;
  return unitId ? <IdLink kind="unit" id={unitId} /> : <span>block {blockId}</span>;
}

export const Redos = () => (
  <Card title="Redos" span={6}>
    <Paged<Redo> name="redos" path="admin/redos?limit=5">
      {(rows) => (
        <Table
          rows={rows}
          empty="Nothing has been redone."
          columns={[
            {
              head: 'Of',
              cell: (redo) => (
                <Fragment>
                  <Target {...redo} />
                  <p class="muted small">
                    {redo.overturnedUnitId ? 'After an audit' : 'By the admin'}, {moment(redo.createdAt)}
                  </p>
                </Fragment>
              ),
            },
            { head: 'Voided', style: 'number', cell: ({ voidedTasks }) => counted(voidedTasks, 'task') },
            {
              head: 'State',
              style: 'number',
              cell: ({ finishedAt }) => <Badge state={finishedAt ? 'done' : 'running'} />,
            },
          ]}
        />
      )}
    </Paged>
  </Card>
);
