import type { Devices } from '../../core/protocol/overview.js';
import { counted, grouped, rate } from '../format.js';
import { InvalidRate } from '../parts/invalid-rate.js';
import { Card, type Column, Heading, Meter, Table } from '../parts/layout.js';
import { Live } from '../parts/live.js';
import { Fragment, h } from '../vendor/preact.js';

const speedColumn = (
  head: string,
  field: 'fullNumbersPerSecond' | 'sievedNumbersPerSecond',
): Column<Devices['rows'][number]> => ({
  head,
  style: 'number',
  cell: ({ [field]: speed }) => <strong>{speed === null ? '–' : rate(speed)}</strong>,
});

function DeviceTable({ tasks, rows }: Devices) {
  const sieved = rows.some((row) => row.sievedNumbersPerSecond !== null);
  const full = !sieved || rows.some((row) => row.fullNumbersPerSecond !== null);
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
          ...(full ? [speedColumn('Full/s', 'fullNumbersPerSecond')] : []),
          ...(sieved ? [speedColumn('Sieved/s', 'sievedNumbersPerSecond')] : []),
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
        From the latest {counted(tasks, 'task')}. A speed is the median host's valid numbers over the time that it held
        them, so pauses, outages and work of the other kind lower it.{' '}
        {sieved && 'The order counts 16 sieved numbers as one.'} Hosts name their own devices.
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
