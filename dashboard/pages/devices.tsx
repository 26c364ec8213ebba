import type { Devices } from '../../core/protocol/overview.js';
import { grouped, rate } from '../format.js';
import { InvalidRate } from '../parts/invalid-rate.js';
import { Card, Heading, Meter, Table } from '../parts/layout.js';
import { Live } from '../parts/live.js';
import { Fragment, h } from '../vendor/preact.js';

function DeviceTable({ tasks, rows }: Devices) {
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
          {
            head: 'Numbers/s',
            style: 'number',
            cell: ({ numbersPerSecond }) => <strong>{numbersPerSecond === null ? '–' : rate(numbersPerSecond)}</strong>,
          },
          {
            head: 'Against the first',
            style: 'bar',
            cell: ({ numbersPerSecond }) => <Meter share={(numbersPerSecond ?? 0) / best} />,
          },
          { head: 'Hosts', style: 'number extra', cell: ({ hosts }) => grouped(hosts) },
          { head: 'Tasks', style: 'number extra', cell: ({ valid, invalid }) => grouped(valid + invalid) },
          { head: 'Invalid', style: 'number', cell: (row) => <InvalidRate {...row} /> },
        ]}
      />
      <p class="muted small footnote">
        From the latest {grouped(tasks)} tasks. The speed is that of the median host while it held work, so pauses and
        throttling lower it. Hosts name their own devices.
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
