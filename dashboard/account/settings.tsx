// What a user can change of their own account.
import { Failure } from '../../core/failure.js';
import { quoted } from '../../core/numbers.js';
import type { KeyReply, User } from '../../core/protocol/accounts.js';
import type { Named } from '../../core/protocol/names.js';
import type { Page } from '../../core/protocol/paging.js';
import { Action } from '../admin/action.js';
import { Field } from '../admin/fields.js';
import { path, request, setToken, userToken } from '../api.js';
import { Card, NameLink } from '../parts/layout.js';
import { Fragment, h } from '../vendor/preact.js';
import { askIfUnencrypted, LoginFields, loginIn, NewKey } from './sign-in.js';

async function joinTeam(name: string): Promise<void> {
  const { rows } = await request<Page<Named>>('GET', path`teams?name=${name}`);
  if (!rows[0]) throw new Failure(`There is no team ${quoted(name)}. Check the name, or found it.`);
  await request('PUT', 'me/team', { teamId: rows[0].id });
}

export const NameAndTeam = ({ user: { team } }: { user: User }) => (
  <Card title="Name and team" span={6}>
    <div class="stack">
      <Action label="Rename" run={(field) => request('PATCH', 'me', { name: field('name') })}>
        <Field label="New name, which everyone can see" name="name" required />
      </Action>
      {team ? (
        <Action label="Leave the team" run={() => request('DELETE', 'me/team')}>
          <p>
            You are in <NameLink kind="team" of={team} />.
          </p>
        </Action>
      ) : (
        <Fragment>
          <Action label="Join the team" run={(field) => joinTeam(field('team'))}>
            <Field label="A team's name" name="team" required />
          </Action>
          <Action label="Found a team" run={(field) => request('POST', 'teams', { name: field('name') }, userToken())}>
            <Field label="The new team's name" name="name" required />
          </Action>
        </Fragment>
      )}
    </div>
  </Card>
);

const askBeforeChange = () => <p>Each of your BOINC computers must then remove the project, and add it again.</p>;

export const BoincLogin = ({ user: { hasLogin } }: { user: User }) => (
  <Card title="BOINC login" span={6}>
    <div class="stack">
      <p class="muted">
        {hasLogin ? 'You have a login. A new one replaces it.' : 'Set one, and give it to BOINC Manager.'} We keep only
        hashes of the address and the password.
      </p>
      <Action
        label="Set the login"
        confirm={() => askIfUnencrypted('password')() || (hasLogin && askBeforeChange())}
        run={(field) => request('PUT', 'me/login', loginIn(field)).then(() => 'It is set.')}
      >
        <LoginFields password="new-password" />
      </Action>
    </div>
  </Card>
);

const isByKey = (): boolean => userToken()?.startsWith('cgu_') ?? false;

async function replaceKey() {
  const { key } = await request<KeyReply>('POST', 'me/key');
  if (isByKey()) setToken('user', key);
  return <NewKey text={key} />;
}

const askBeforeNewKey = () => (
  <p>A key that you already have stops working{isByKey() && ', and so does your BOINC login'}.</p>
);

const askBeforeErasure = () => (
  <p>Your name, your login, your keys and your hosts are erased for good. Your results stay, with no name.</p>
);

export const KeyAndErasure = ({ onErased }: { onErased(): void }) => (
  <Fragment>
    <Card title="Key" span={6}>
      <Action label="Get a new key" confirm={askBeforeNewKey} run={replaceKey}>
        <p class="muted">Our own worker needs one.</p>
      </Action>
    </Card>
    <Card title="Erasure" span={6}>
      <Action
        label="Erase my account"
        look="danger"
        confirm={askBeforeErasure}
        run={() => request('DELETE', 'me').then(onErased)}
      />
    </Card>
  </Fragment>
);
