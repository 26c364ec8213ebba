// The pages of a user and of a team.

import { quoted } from '../../core/numbers.js';
import type { publicUser } from '../../core/protocol/accounts.js';
import type { Team } from '../../core/protocol/credit.js';
import type { Page } from '../../core/protocol/paging.js';
import { AccountControls } from '../admin/account.js';
import { adminToken, path, type Reply } from '../api.js';
import { counted, credit, moment } from '../format.js';
import { CreditCards, Leaderboard } from '../parts/credit.js';
import { LatestUnitsCard } from '../parts/latest-units.js';
import { Card, Heading, HostLink, NameLink, Table } from '../parts/layout.js';
import { Live } from '../parts/live.js';
import { Paged } from '../parts/paged.js';
import { type ComponentChildren, Fragment, h } from '../vendor/preact.js';
import { HostBadges, type ShownHost } from './host.js';
import { MemberList } from './volunteers.js';

type User = Reply<typeof publicUser>;

const Hosts = ({ rows }: { rows: ShownHost[] }) => (
  <Table
    rows={rows}
    empty="A host is listed once a worker uses this user's key, unless the admin hides it."
    columns={[
      {
        head: 'Host',
        cell: (host) => (
          <Fragment>
            <HostLink host={host} /> <HostBadges {...host} />
          </Fragment>
        ),
      },
      { head: 'Device', style: 'extra', cell: (host) => <bdi>{host.device.name}</bdi> },
      { head: 'Last seen', style: 'extra muted', cell: (host) => moment(host.seenAt) },
      { head: 'Pending', style: 'number extra muted', cell: (host) => credit(host.pendingCredit) },
      { head: 'Credit', style: 'number', cell: (host) => credit(host.credit) },
    ]}
  />
);

/** For an address such as #/users/Cleo, which has a name where the id goes. */
export const ByName = ({
  kind,
  name,
  page,
}: {
  kind: 'user' | 'team';
  name: string;
  page: (id: string) => ComponentChildren;
}) => (
  <Live<Page<User | Team>> whole path={path`${kind}s?name=${name}`} seconds={60}>
    {({ rows: [named] }) =>
      named ? (
        page(named.id)
      ) : (
        <Heading title="Not found">
          There is no {kind} {quoted(name)}. <a href={path`#/volunteers?q=${name}`}>Search for it</a>
        </Heading>
      )
    }
  </Live>
);

export const UserPage = ({ id }: { id: string }) => (
  <Live<User> whole path={path`users/${id}`}>
    {(user) => (
      <Fragment>
        <Heading kind="User" title={user.name}>
          Joined {user.createdAt.slice(0, 10)}.{' '}
          {user.team && (
            <Fragment>
              Computes for <NameLink kind="team" of={user.team} />.
            </Fragment>
          )}
        </Heading>
        {adminToken() && <AccountControls kind="user" id={id} />}
        <CreditCards kind="user" of={user} />
        <Card title="Hosts">
          <Paged<ShownHost>
            path={adminToken() ? path`admin/hosts?userId=${id}&limit=25` : path`users/${id}/hosts?limit=25`}
          >
            {(rows) => <Hosts rows={rows} />}
          </Paged>
        </Card>
        <LatestUnitsCard kind="user" id={id} />
      </Fragment>
    )}
  </Live>
);

export const TeamPage = ({ id }: { id: string }) => (
  <Live<Team> whole path={path`teams/${id}`}>
    {(team) => (
      <Fragment>
        <Heading kind="Team" title={team.name}>
          {counted(team.members, 'member')}. Founded by <NameLink kind="user" of={team.founder} /> on{' '}
          {team.createdAt.slice(0, 10)}.
        </Heading>
        <CreditCards kind="team" of={team} />
        <Card title="Earned for this team" aside={<span class="muted small">Credit stays when a member leaves</span>}>
          <Leaderboard key={id} by="user" filter={() => path`&teamId=${id}`} />
        </Card>
        <Card title="Members">
          <MemberList teamId={id} />
        </Card>
      </Fragment>
    )}
  </Live>
);
