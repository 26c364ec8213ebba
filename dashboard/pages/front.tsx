import type { Campaign } from '../../core/protocol/campaigns.js';
import type { Standing } from '../../core/protocol/credit.js';
import type { Page } from '../../core/protocol/paging.js';
import type { Project } from '../../core/protocol/project.js';
import { path } from '../api.js';
import { grouped, short } from '../format.js';
import { ActiveHostsCard } from '../parts/active-hosts.js';
import { CampaignCard, CampaignLink, Longest, longestTitle } from '../parts/campaign.js';
import { Standings } from '../parts/credit.js';
import { Join } from '../parts/join.js';
import { Badge, Card, Table } from '../parts/layout.js';
import { Live } from '../parts/live.js';
import { Readable } from '../parts/numbers.js';
import { Description } from '../parts/project.js';
import { SpeedCard } from '../parts/speed.js';
import { longestOf } from '../parts/tally.js';
import { withRecords } from '../records/kinds.js';
import { NewestRecordsCard } from '../records/newest.js';
import { Fragment, h } from '../vendor/preact.js';

/** Each card polls for its own map, so further campaigns get a row in a table. */
const MOST_CARDS = 3;
const TOP = 8;

const Top = ({ by }: { by: 'user' | 'team' }) => (
  <Card
    title={`Top ${by}s`}
    aside={
      <a href={`#/leaderboard/${by}`} aria-label={`All ${by}s`}>
        All
      </a>
    }
    span={6}
  >
    <Live<Page<Standing>> path={`leaderboard?by=${by}&limit=${TOP}`} seconds={10}>
      {({ rows }) => <Standings by={by} rows={rows} brief />}
    </Live>
  </Card>
);

const Others = ({ campaigns }: { campaigns: Campaign[] }) => (
  <Card title="Other campaigns">
    <Table
      rows={campaigns}
      empty=""
      columns={[
        { head: 'Campaign', cell: ({ name }) => <CampaignLink name={name} /> },
        {
          head: 'State',
          cell: ({ state, waitsFor }) => (
            <Fragment>
              <Badge state={state} />
              {waitsFor !== null && (
                <p class="muted small">
                  Waits for <CampaignLink name={waitsFor} />
                </p>
              )}
            </Fragment>
          ),
        },
        { head: 'Kind', style: 'extra', cell: ({ kind }) => kind },
        { head: 'Frontier', style: 'extra', cell: ({ frontier }) => <Readable n={frontier} /> },
        { head: 'Numbers validated', style: 'number extra', cell: ({ validatedNumbers }) => short(validatedNumbers) },
        { head: 'Most steps', style: 'number extra', cell: (campaign) => grouped(longestOf(campaign)?.steps ?? 0) },
      ]}
    />
  </Card>
);

const NoCampaign = () => (
  <Card title="Waiting for the first campaign">
    <p class="muted">
      A campaign is a range of starts to search, and appears here by itself. <code>npm start</code> and{' '}
      <code>collatz local</code> begin one when they have tested the device. On a server, the admin{' '}
      <a href="#/admin">creates one</a>.
    </p>
  </Card>
);

function Overview({ campaigns }: { campaigns: Campaign[] }) {
  const [oldest] = campaigns;
  if (!oldest) return <NoCampaign />;
  const unfinished = campaigns.filter(({ state }) => state !== 'done').sort((a, b) => b.priority - a.priority);
  const shown = unfinished.length > 0 ? unfinished.slice(0, MOST_CARDS) : campaigns.slice(-1);
  const others = campaigns.filter((campaign) => !shown.includes(campaign));
  const first = shown[0] ?? oldest;
  const { name } = first;
  const [recordSearch] = withRecords(campaigns);
  return (
    <Fragment>
      {shown.map((campaign) => (
        <CampaignCard key={campaign.name} campaign={campaign} />
      ))}
      {recordSearch && <NewestRecordsCard campaign={recordSearch.name} />}
      <SpeedCard campaigns={campaigns} />
      <ActiveHostsCard />
      <Card
        title={longestTitle(first)}
        aside={
          <a href={path`#/campaigns/${name}`}>
            More from <bdi>{name}</bdi>
          </a>
        }
        span={5}
      >
        <Longest name={name} limit={TOP} />
      </Card>
      <div class="grid span-7">
        <Top by="user" />
        <Top by="team" />
      </div>
      {others.length > 0 && <Others campaigns={others} />}
    </Fragment>
  );
}

export function FrontPage({ project }: { project: Project }) {
  document.title = project.name;
  return (
    <Fragment>
      <h1 class="unseen">Overview</h1>
      <Description {...project} />
      <Live<Page<Campaign>> path="campaigns?limit=1000" seconds={3}>
        {({ rows }) => <Overview campaigns={rows} />}
      </Live>
      <Join />
    </Fragment>
  );
}
