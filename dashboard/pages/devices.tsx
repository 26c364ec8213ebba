import type { Devices } from '../../core/protocol/overview.js';
import type { Kind } from '../../core/tally/kinds.js';
import { BASIC_KIND, capitalized, prefixed } from '../../core/tally/names.js';
import { SHOWN_KINDS, WEIGHTS_IN_WORDS } from '../count-words.js';
import { counted, grouped, rate } from '../format.js';
import { InvalidRate } from '../parts/invalid-rate.js';
import { Card, type Column, Heading, Meter, Table } from '../parts/layout.js';
import { Live } from '../parts/live.js';
import { Fragment, h } from '../vendor/preact.js';

type Row = Devices['rows'][number];

const speedIn = (row: Row, kind: Kind): number | null => row[prefixed(kind, 'numbersPerSecond')];

const speedColumn = (kind: Kind): Column<Row> => ({
  head: `${capitalized(kind)}/s`,
  style: 'number',
  cell(row) {
    const speed = speedIn(row, kind);
    return <strong>{speed === null ? '–' : rate(speed)}</strong>;
  },
});

function DeviceTable({ tasks, rows }: Devices) {
  const timed = SHOWN_KINDS.filter((kind) => rows.some((row) => speedIn(row, kind) !== null));
  const best = rows[0]?.numbersPerSecond || 1;
  return (
    <Fragment>
      <Table
        rows={rows}
        empty="A device is listed once one of its tasks is settled."
        columns={[
          {
            head: 'Device',
            cell: ({ name, vendor }) => (
              <Fragment>
                <bdi>{name}</bdi>
                <p class="muted small">
                  <bdi>{vendor}</bdi>
                </p>
              </Fragment>
            ),
          },
          ...(timed.length > 0 ? timed : [BASIC_KIND as Kind]).map(speedColumn),
          {
            head: 'Against the first',
            style: 'bar',
            cell: ({ numbersPerSecond }) => <Meter share={(numbersPerSecond ?? 0) / best} />,
          },
          { head: 'Hosts', style: 'number extra', cell: ({ hosts }) => grouped(hosts) },
          { head: 'Tasks', style: 'number extra', cell: ({ valid, invalid }) => grouped(valid + invalid) },
          { head: 'Invalid', style: 'number extra', cell: (row) => <InvalidRate {...row} /> },
        ]}
      />
      <p class="muted small footnote">
        From the latest {counted(tasks, 'task')}. Those that are not settled, or of a hidden host, are left out. A speed
        is the median host's valid numbers over the time that it held them, so pauses, outages and work of another kind
        lower it. {timed.some((kind) => kind !== BASIC_KIND) && `In the order, ${WEIGHTS_IN_WORDS}.`} Hosts name their
        own devices.
      </p>
    </Fragment>
  );
}

export const DevicesPage = () => (
  <Fragment>
    <Heading title="Devices">Valid numbers a second, timed by the server.</Heading>
    <Card>
      <Live<Devices> path="devices" seconds={30}>
        {(devices) => <DeviceTable {...devices} />}
      </Live>
    </Card>
  </Fragment>
);
