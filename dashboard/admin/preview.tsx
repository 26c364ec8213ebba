// Whom a block or a redo would touch, shown before it is ordered.
import type { Preview } from '../../core/protocol/validation.js';
import { counted, credit, grouped } from '../format.js';
import { HostAndOwner, Table } from '../parts/layout.js';
import { Fragment, h } from '../vendor/preact.js';
import { SetupName } from './setup.js';

const SHOWN = 8;

export const creditIn = (preview: Preview): string =>
  `${credit(preview.credit)} valid and ${credit(preview.pendingCredit)} pending credit`;

export const Touched = ({ hosts, users, devices, topHosts }: Preview) =>
  hosts === 0 ? (
    <p class="callout">It touches no host now.</p>
  ) : (
    <Fragment>
      <p class="callout">
        It touches {counted(hosts, 'host')} of {counted(users, 'user')}.
        {(hosts > SHOWN || devices.length > SHOWN) && ` Each list has the ${SHOWN} with the most credit.`}
      </p>
      <Table
        rows={devices.slice(0, SHOWN)}
        empty=""
        columns={[
          { head: 'Device', cell: (setup) => <SetupName {...setup} /> },
          { head: 'Hosts', style: 'number', cell: (row) => grouped(row.hosts) },
        ]}
      />
      <Table
        rows={topHosts.slice(0, SHOWN)}
        empty=""
        columns={[
          { head: 'Host', cell: (host) => <HostAndOwner host={host} /> },
          { head: 'Tasks', style: 'number extra', cell: (row) => grouped(row.tasks) },
          { head: 'Credit', style: 'number extra', cell: (row) => credit(row.credit) },
        ]}
      />
    </Fragment>
  );
