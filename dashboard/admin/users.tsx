import type { User } from '../../core/protocol/accounts.js';
import type { Quota } from '../../core/protocol/quotas.js';
import { Card, NameLink, Table } from '../parts/layout.js';
import { Live } from '../parts/live.js';
import { Paged } from '../parts/paged.js';
import { Fragment, h } from '../vendor/preact.js';
import { AccountState } from './account.js';
import { inMinis, QuotaForm, quotaInWords } from './quota.js';
import { AddUserForm } from './user-actions.js';

export const Users = () => (
  <Card
    title="Users"
    span={8}
    aside={
      <span class="muted small">
        To trust, limit, suspend or redo one, <a href="#/volunteers">find their page</a>
      </span>
    }
  >
    <div class="stack">
      <AddUserForm />
      <Paged<User> name="users" path="admin/users?limit=10" seconds={30}>
        {(rows) => (
          <Fragment>
            <Table
              rows={rows}
              empty="There is no user yet."
              columns={[
                { head: 'User', cell: (user) => <NameLink kind="user" of={user} /> },
                { head: 'Standing', style: 'extra unnamed', cell: (user) => <AccountState account={user} /> },
                { head: 'Used today', style: 'number extra', cell: ({ quota }) => inMinis(quota.usedMinis) },
                {
                  head: 'Quota',
                  style: 'number',
                  cell: ({ quota }) => (quota.dailyMinis === null ? 'No limit' : inMinis(quota.dailyMinis)),
                },
              ]}
            />
            {rows[0]?.quota.campaign && (
              <p class="muted small footnote">
                These are minis of <bdi>{rows[0].quota.campaign}</bdi>.
              </p>
            )}
          </Fragment>
        )}
      </Paged>
    </div>
  </Card>
);

export const DefaultQuota = () => (
  <Card title="Default quota">
    <Live<Quota> path="admin/quotas/default" seconds={30}>
      {(quota) => (
        <div class="stack">
          <p>
            <strong>{quotaInWords(quota)}</strong>{' '}
            <span class="muted">for a UTC day, for each host with no quota of its own.</span>
          </p>
          <QuotaForm path="admin/quotas/default" usual={quota.campaign} />
        </div>
      )}
    </Live>
  </Card>
);
