// Slow: it starts a browser.
import { createHash } from 'node:crypto';
import t from 'tap';
import {
  needsChromium,
  PHONE,
  press,
  pressAndAgree,
  region,
  sharedBrowser,
  shows,
  visit,
} from '../dashboard/browser.js';
import { contains, fits, lacks } from '../support/assertions.js';
import { scratch } from '../support/cli.js';
import { testServer } from '../support/server.js';
import { textsOf } from './boinc-reader.js';
import { offerApp, ScriptedClient } from './scripted-client.js';

const open = await sharedBrowser(t);
const downloads = scratch(t);
const server = await testServer(t, { downloads });

/** As BOINC Manager asks. */
async function authenticatorFrom(page, email, password) {
  const hash = createHash('md5').update(`${password}${email}`).digest('hex');
  const xml = await server.get(`/${page}_account.php?email_addr=${email}&passwd_hash=${hash}&user_name=Ada+Lovelace`);
  return textsOf(xml, 'authenticator')[0];
}

async function fillLogin(card, email, password) {
  await card.getByLabel('E-mail address').fill(email);
  await card.getByLabel('Password').fill(password);
}

t.test('a BOINC user reaches their page, joins a team, retires a host and erases it all', needsChromium, async (t) => {
  await server.admin('PUT', '/v1/admin/sign-up', { mode: 'open' });
  const { page, problems } = await open(t, server);
  await visit(page, 'join');
  lacks(t, await region(page, 'Join the search').innerText(), 'BOINC');
  offerApp(downloads);
  await visit(page, '');
  contains(t, await region(page, 'Join the search').innerText(), `With BOINC on Windows: choose Add project`);

  const team = await server.ok('POST', '/v1/teams', (await server.addUser('Bob')).key, { name: 'Équipe <b>' });
  const authenticator = await authenticatorFrom('create', 'ada@example.org', ' engine 1843');
  await new ScriptedClient(server, authenticator).ask({ cpuSeconds: 1 });
  await page.goto(`account_finish.php?auth=${authenticator}`);
  t.equal(page.url(), `${server.url}/#/account`);
  await fillLogin(region(page, 'With your BOINC login'), 'Ada@example.org', ' engine 1843');
  await page.keyboard.press('Enter');
  await page.getByLabel('New name').fill('Ada');
  await press(page, 'Rename');
  await page.getByLabel("A team's name").fill('équipe <b>');
  await press(page, 'Join the team');
  await shows(t, page, 'You are in Équipe <b>.');
  await press(page, 'Retire');
  await shows(t, page, 'Bring back');
  const [ada] = (await server.get('/v1/users?name=Ada')).rows;
  fits(
    t,
    [ada, await server.get(`/v1/users/${ada.id}/hosts`)],
    [{ team: { id: team.id } }, { rows: [{ retired: true }] }],
  );
  t.equal(await page.getByRole('link', { name: 'Your public page' }).getAttribute('href'), `#/users/${ada.id}`);
  t.strictSame(problems, []);

  await pressAndAgree(page, 'Erase my account');
  await shows(t, page, 'Your account is erased');
  t.equal(await page.evaluate(() => sessionStorage.getItem('collatz-user-token')), null);
  t.equal((await server.call('GET', `/v1/users/${ada.id}`)).status, 404);
});

t.test('with an invite, a volunteer signs up here and sets a login for the Manager', needsChromium, async (t) => {
  await server.admin('PUT', '/v1/admin/sign-up', { mode: 'invite' });
  const { code } = await server.admin('POST', '/v1/admin/invites', {});
  const { page } = await open(t, server, { viewport: PHONE });
  const fitsThePhone = () => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
  await visit(page, 'account');
  await page.getByLabel('Name', { exact: true }).fill('Cy');
  await page.getByLabel('Invite code').fill(code);
  await press(page, 'Sign up');
  await shows(t, page, 'Your key is');
  t.ok(await fitsThePhone());
  await press(page, 'Go on to your account');
  await fillLogin(region(page, 'BOINC login'), 'cy@example.org', 'my password');
  await press(page, 'Set the login');
  await shows(t, page, 'It is set.');
  t.ok(await fitsThePhone());
  const client = new ScriptedClient(server, await authenticatorFrom('lookup', 'cy@example.org', 'my password'));
  t.strictSame(textsOf((await client.ask()).xml, 'user_name'), ['Cy']);
});
