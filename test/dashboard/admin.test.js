// Slow: it drives a browser.
import t from 'tap';
import { MINI, testGrid, wrongTotals } from '../support/grid.js';
import { ADMIN } from '../support/server.js';
import { needsChromium, press, pressAndAgree, region, sharedBrowser, shows, signIn, visit } from './browser.js';

const open = await sharedBrowser(t);

t.test('the admin changes a quota, and the token stays in its tab', needsChromium, async (t) => {
  const grid = await testGrid(t, { minis: 5 });
  const host = await grid.volunteer();
  const { page, context, problems } = await open(t, grid);
  const sentTo = new Set();
  page.on(
    'request',
    (request) => request.headers().authorization && sentTo.add(new URL(request.url()).pathname.split('/')[2]),
  );
  await signIn(page, ADMIN);
  await shows(t, region(page, 'Users'), 'These are minis of main.');
  await region(page, 'Users').getByRole('link', { name: 'user 1' }).click();
  const controls = region(page, 'Admin');
  await controls.getByLabel('New daily quota').fill('2 mini');
  await press(controls, 'Set quota');
  await shows(t, controls, '2,048 numbers (2 minis of main)');
  t.equal((await grid.admin('GET', '/v1/admin/quotas/users/1')).dailyNumbers, String(2 * MINI));
  t.equal((await host.lease({ max: 5 })).tasks.length, 2, 'the next lease keeps to it');
  await page.reload();
  await press(controls, 'Inherit the quota');
  await shows(t, controls, 'No limit, inherited');
  t.strictSame(problems, []);
  t.strictSame([...sentTo], ['admin'], 'only admin routes get the token');

  await controls.getByLabel('New daily quota').fill('1.5');
  await press(controls, 'Set quota');
  await shows(t, controls, '"1.5" is not a whole number');
  t.equal(await controls.getByLabel('New daily quota').inputValue(), '1.5', 'what was typed stays');

  const other = await context.newPage();
  await visit(other, 'admin');
  await other.getByLabel('Admin token').fill('a wrong token');
  await press(other, 'Sign in');
  await shows(t, other, 'That is not the admin token');
  t.strictSame(
    [await other.evaluate(() => localStorage.length + sessionStorage.length), await context.cookies()],
    [0, []],
  );

  await page.evaluate(() => sessionStorage.setItem(sessionStorage.key(0), 'one that was replaced'));
  await page.getByRole('link', { name: 'Admin' }).click();
  await t.resolves(page.getByLabel('Admin token').waitFor(), 'a replaced token signs the tab out');
});

t.test('the admin sees a dispute and its suspect, and blocks, suspends and redoes', needsChromium, async (t) => {
  const grid = await testGrid(t, { minis: 2 });
  const [honest, judge] = await grid.volunteers(2);
  const faulty = await grid.volunteer({ device: { vendor: 'Acme', name: 'Card 13', driver: '6.6' } });
  await honest.drain();
  await faulty.work((task) => wrongTotals(task, [7]));
  await faulty.work();
  const { page, problems } = await open(t, grid);
  await signIn(page, ADMIN);
  await shows(t, page, 'Why the frontier waits: Unit 1 waits for a tie-break on segment 7.');
  await judge.work();
  await region(page, 'Disputed').getByRole('link', { name: 'unit 1' }).click();
  await shows(t, page, 'Wrong total steps in segment 7');

  await visit(page, 'admin');
  const suspect = region(page, 'Suspect devices').getByRole('row').filter({ hasText: 'Card 13' });
  await shows(t, suspect, '50%');
  await press(suspect, 'Block');
  await press(page.getByRole('dialog'), 'Cancel');
  t.strictSame((await grid.admin('GET', '/v1/admin/blocks')).rows, [], 'it asks first');
  await pressAndAgree(suspect, 'Block');
  await shows(t, suspect, /^blocked$/);
  t.equal((await faulty.lease()).reason, 'blocked');
  await pressAndAgree(region(page, 'Blocks'), 'Redo');
  await shows(t, region(page, 'Redos'), 'Card 13');
  t.equal((await faulty.account()).validNumbers, '0');
  await press(page, 'Lift');
  await shows(t, page, 'Nothing is blocked.');
  await region(page, 'Blocks').getByLabel('App version').fill('0.9.0');
  await pressAndAgree(page, 'Add block');
  await shows(t, page, 'app "0.9.0"');

  await visit(page, `hosts/${faulty.id}`);
  await pressAndAgree(page, 'Suspend');
  await shows(t, page, /^suspended$/);
  t.equal((await faulty.lease()).reason, 'suspended');
  t.strictSame(problems, []);
});

t.test('a double click or a held key acts once, whatever has come under it', needsChromium, async (t) => {
  const grid = await testGrid(t);
  await grid.volunteer();
  for (const appVersion of ['0.0.1', '0.0.2']) await grid.admin('POST', '/v1/admin/blocks', { appVersion });
  const { page } = await open(t, grid);
  await signIn(page, ADMIN);
  const sent = [];
  page.on('request', (request) => request.method() === 'GET' || sent.push(request.method()));
  const button = (name) => page.getByRole('button', { name, exact: true, disabled: false }).first();

  /** The second click comes only when the page has changed, as it does with a quick server. */
  async function doubleClick(target, changed) {
    await target.click();
    await changed();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  }
  await doubleClick(button('Pause'), () => button('Resume').waitFor());
  await doubleClick(button('Lift'), () => page.getByText('0.0.1').waitFor({ state: 'detached' }));
  await button('Resume').focus();
  await page.keyboard.down('Enter');
  await button('Pause').waitFor();
  await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await visit(page, 'devices');
  t.strictSame(sent, ['PATCH', 'DELETE', 'PATCH']);
});

t.test('the token does not cross plain HTTP unasked', needsChromium, async (t) => {
  const grid = await testGrid(t);
  const { page } = await open(t, grid);
  // A browser counts loopback as secure. This is what it says of a server on a LAN.
  await page.addInitScript(() => Object.defineProperty(globalThis, 'isSecureContext', { value: false }));
  const tokens = [];
  page.on('request', (request) => tokens.push(request.headers().authorization ?? []));
  await visit(page, 'admin');
  await page.getByLabel('Admin token').fill(ADMIN);
  await press(page, 'Sign in');
  await shows(t, page.getByRole('dialog'), 'anyone on the way to the server could read the token');
  t.strictSame(tokens.flat(), []);
  await press(page.getByRole('dialog'), 'Sign in');
  await shows(t, page, 'Sign out');
});
