// Everyone who takes part, with or without credit: a search, and the full lists.
import type { publicHost, publicUser } from '../../core/protocol/accounts.js';
import type { Credit, Earner, Team } from '../../core/protocol/credit.js';
import type { Named } from '../../core/protocol/names.js';
import type { Found } from '../../core/protocol/overview.js';
import { addressWith } from '../address.js';
import { path, type Reply } from '../api.js';
import { credit, grouped, moment } from '../format.js';
import { EARNERS } from '../parts/credit.js';
import { Card, type Column, Heading, HostAndOwner, NameLink, Table } from '../parts/layout.js';
import { Live } from '../parts/live.js';
import { Paged } from '../parts/paged.js';
import { Tabs } from '../parts/tabs.js';
import { type ComponentChildren, Fragment, h } from '../vendor/preact.js';

const MOST_FOUND = 20;

const CREDIT: Column<Credit>[] = [
  { head: 'Pending', style: 'number extra muted', cell: (row) => credit(row.pendingCredit) },
  { head: 'Credit', style: 'number', cell: (row) => credit(row.credit) },
];

const USERS: Column<Reply<typeof publicUser>>[] = [
  { head: 'User', cell: (user) => <NameLink kind="user" of={user} /> },
  { head: 'Team', style: 'extra', cell: ({ team }) => team && <NameLink kind="team" of={team} /> },
  { head: 'Signed up', style: 'extra muted', cell: ({ createdAt }) => createdAt.slice(0, 10) },
];

const TEAMS: Column<Team>[] = [
  { head: 'Team', cell: (team) => <NameLink kind="team" of={team} /> },
  { head: 'Members', style: 'number extra', cell: ({ members }) => grouped(members) },
];

const HOSTS: Column<Reply<typeof publicHost>>[] = [
  { head: 'Host', cell: (host) => <HostAndOwner host={{ ...host, deviceName: host.device.name }} /> },
  { head: 'Last seen', style: 'extra muted', cell: ({ seenAt }) => moment(seenAt) },
];

const List = <Row extends Credit>({
  route,
  columns,
  empty,
}: {
  route: string;
  columns: Column<Row>[];
  empty: string;
}) => (
  <Paged<Row> name="list" path={`${route}?limit=50`} seconds={30}>
    {(rows) => <Table<Row> rows={rows} columns={[...columns, ...CREDIT]} empty={empty} />}
  </Paged>
);

export const MemberList = ({ teamId }: { teamId: string }) => (
  <List
    route={path`teams/${teamId}/members`}
    columns={USERS.filter(({ head }) => head !== 'Team')}
    empty="This team has no member."
  />
);

const LISTS: Record<Earner, () => ComponentChildren> = {
  user: () => <List route="users" columns={USERS} empty="There is no user yet." />,
  team: () => <List route="teams" columns={TEAMS} empty="There is no team yet." />,
  host: () => <List route="hosts" columns={HOSTS} empty="There is no host yet." />,
};

const Matches = <Row extends Named>({
  by,
  rows,
  show,
}: {
  by: Earner;
  rows: Row[];
  show: (row: Row) => ComponentChildren;
}) => (
  <Card title={EARNERS[by]} span={4}>
    {rows.length === 0 && <p class="muted">No {by}'s name has that in it.</p>}
    <ul class="rows">
      {rows.slice(0, MOST_FOUND).map((row) => (
        <li key={row.id}>{show(row)}</li>
      ))}
    </ul>
    {rows.length > MOST_FOUND && <p class="muted small footnote">There are more. Type more of the name.</p>}
  </Card>
);

const Results = ({ typed }: { typed: string }) => (
  <Live<Found> path={path`search?q=${typed}&limit=${MOST_FOUND + 1}`} seconds={60}>
    {({ users, teams, hosts }) => (
      <Fragment>
        <Matches by="user" rows={users} show={(user) => <NameLink kind="user" of={user} />} />
        <Matches by="team" rows={teams} show={(team) => <NameLink kind="team" of={team} />} />
        <Matches by="host" rows={hosts} show={(host) => <HostAndOwner host={host} />} />
      </Fragment>
    )}
  </Live>
);

function search(event: SubmitEvent): void {
  event.preventDefault();
  const typed = String(new FormData(event.currentTarget as HTMLFormElement).get('q'));
  location.hash = addressWith({ q: typed.replace(/\s+/g, ' ').trim(), list: '' });
}

export const VolunteersPage = ({ by, typed }: { by: Earner; typed: string }) => (
  <Fragment>
    <Heading title="Volunteers">Everyone is here from the moment they join, also before their first credit.</Heading>
    <form class="action" onSubmit={search}>
      <label class="field">
        <span class="label">Find a user, team or host</span>
        <input key={typed} type="search" name="q" defaultValue={typed} maxLength={200} autocomplete="off" />
      </label>
      <button type="submit" class="primary">
        Find
      </button>
    </form>
    {typed ? (
      <Results typed={typed} />
    ) : (
      <Card>
        <header>
          <Tabs label="Lists" options={EARNERS} chosen={by} href={(key) => `#/volunteers/${key}`} />
          <span class="muted small">In the order in which they joined</span>
        </header>
        {LISTS[by]()}
      </Card>
    )}
  </Fragment>
);
