// A volunteer's own account. It does what `collatz account` does, for those who have only BOINC.
import type { SignUpMode, User } from '../../core/protocol/accounts.js';
import { OwnHosts } from '../account/hosts.js';
import { BoincLogin, KeyAndErasure, NameAndTeam } from '../account/settings.js';
import { SignIn, SignUp } from '../account/sign-in.js';
import { setToken, userToken } from '../api.js';
import { Heading } from '../parts/layout.js';
import { Live } from '../parts/live.js';
import { Component, type ComponentChildren, Fragment, h } from '../vendor/preact.js';

const SignOut = () => (
  <button type="button" class="last" onClick={() => setToken('user', null)}>
    Sign out
  </button>
);

const SignedOut = () => (
  <Fragment>
    <Heading title="Your account">Change your name, join a team, or erase your account.</Heading>
    <SignIn />
    <Live<{ mode: SignUpMode }> quiet path="sign-up" seconds={60}>
      {({ mode }) => mode !== 'closed' && <SignUp byInvite={mode === 'invite'} />}
    </Live>
  </Fragment>
);

const SignedIn = ({ onErased }: { onErased(): void }) => (
  <Live<User> whole path="me">
    {(user) => (
      <Fragment>
        <Heading kind="Your account" title={user.name} badges={<SignOut />}>
          <a href={`#/users/${user.id}`}>Your public page</a> has your credit and your rank.
        </Heading>
        <NameAndTeam user={user} />
        <BoincLogin user={user} />
        <OwnHosts />
        <KeyAndErasure onErased={onErased} />
      </Fragment>
    )}
  </Live>
);

const Erased = () => (
  <Heading title="Your account is erased">
    Thank you for your results, which stay with no name. <a href="#/">Go to the front page</a>
  </Heading>
);

export class AccountPage extends Component<object, { isErased: boolean }> {
  override state = { isErased: false };

  private readonly onErased = (): void => {
    this.setState({ isErased: true });
    setToken('user', null);
  };

  override render(): ComponentChildren {
    if (this.state.isErased) return <Erased />;
    return userToken() === null ? <SignedOut /> : <SignedIn onErased={this.onErased} />;
  }
}
