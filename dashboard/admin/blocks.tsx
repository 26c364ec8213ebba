// Blocks keep work from devices and app versions that give wrong results.

import { Failure } from '../../core/failure.js';
import type { Block, BlockRequest, Preview } from '../../core/protocol/validation.js';
import { path, request } from '../api.js';
import { counted, grouped } from '../format.js';
import { Card, Table } from '../parts/layout.js';
import { Paged } from '../parts/paged.js';
import { type ComponentChildren, Fragment, h } from '../vendor/preact.js';
import { Action, type Fields } from './action.js';
import { Field, filled, Select } from './fields.js';
import { Touched } from './preview.js';
import { RedoButton } from './redo.js';

/** It shows whom the block matches, and asks first. */
export function BlockAction({
  label,
  block,
  children,
}: {
  label: string;
  block: (field: Fields) => BlockRequest;
  children?: ComponentChildren;
}) {
  const ask = async (field: Fields) => (
    <Fragment>
      <p>
        Give these hosts no more work, and cancel the tasks that they hold? Their results and credit stay, unless you
        redo the block.
      </p>
      <Touched {...(await request<Preview>('POST', 'admin/blocks/preview', block(field)))} />
    </Fragment>
  );
  const run = async (field: Fields): Promise<string> =>
    `It matches ${counted((await request<Block>('POST', 'admin/blocks', block(field))).hosts, 'host')}.`;
  return (
    <Action label={label} look="danger" confirm={ask} run={run}>
      {children}
    </Action>
  );
}

function matches({ appVersion, device, exact }: Block): string {
  const parts = Object.entries(device).filter(([, text]) => text !== null);
  const words = parts.map(([part, text]) => `${part} ${exact ? 'is' : 'contains'} "${text}"`);
  return [...words, ...(appVersion === null ? [] : [`app "${appVersion}"`])].join(', ');
}

function typedBlock(field: Fields): BlockRequest {
  const device = filled({ vendor: field('device.vendor'), name: field('device.name'), driver: field('device.driver') });
  if (Object.keys(device).length === 0 && field('appVersion') === '') {
    throw new Failure('Give a vendor, a device, a driver or an app version.');
  }
  return {
    ...filled({ appVersion: field('appVersion'), reason: field('reason') }),
    device,
    exact: field('exact') === 'whole',
  };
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
                style: 'number unnamed',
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
      <BlockAction label="Add block" block={typedBlock}>
        <Field label="Vendor" name="device.vendor" hint="any" />
        <Field label="Device" name="device.name" hint="any" />
        <Field label="Driver" name="device.driver" hint="any, or 31.0.*" />
        <Select
          label="These match"
          name="exact"
          options={[
            ['part', 'in part'],
            ['whole', 'exactly'],
          ]}
        />
        <Field label="App version" name="appVersion" hint="any, or <1.1.0" />
        <Field label="Reason" name="reason" hint="shown to its hosts" />
      </BlockAction>
    </div>
  </Card>
);
