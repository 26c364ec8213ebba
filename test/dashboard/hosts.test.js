// Slow: it drives a browser.
// Hosts that look alike, or that have no public page.
import t from 'tap';
import { testGrid, wrongTotals } from '../support/grid.js';
import { ADMIN } from '../support/server.js';
import {
  needsChromium,
  press,
  pressAndAgree,
  region,
  sharedBrowser,
  shows,
  signIn,
  textsOf,
  visit,
} from './browser.js';

const open = await sharedBrowser(t);

t.test('the admin finds the bad one of two identical cards, and stops it alone', needsChromium, async (t) => {
  const grid = await testGrid(t, { minis: 3 });
  const sound = await grid.volunteer({ name: 'Card 1', deviceId: 'rig/gpu-0' });
  const bad = await grid.sibling(sound, { name: 'Card 1', deviceId: 'rig/gpu-1' });
  await sound.work();
  await bad.work(wrongTotals);
  for (const other of await grid.volunteers(2)) await other.drain();
  const { page, problems } = await open(t, grid);
  await visit(page, 'users/1');
  for (const card of ['Hosts', 'Latest units']) {
    const names = await textsOf(region(page, card).locator('[data-head=Host]'));
    t.strictSame(names.sort(), ['Card 1 host 1', 'Card 1 host 2'], card);
  }
  await visit(page, 'volunteers?q=card');
  t.strictSame(await textsOf(region(page, 'Hosts').getByRole('listitem')), [
    'Card 1 of user 1 host 1, Card 1',
    'Card 1 of user 1 host 2, Card 1',
  ]);

  await signIn(page, ADMIN);
  const suspects = region(page, 'Suspect hosts');
  await pressAndAgree(suspects, 'Suspend');
  await shows(t, suspects, 'Reinstate');
  await suspects.getByText('Working…').waitFor({ state: 'hidden' });
  t.strictSame(await textsOf(suspects.locator('tbody tr')), [
    'Card 1 of user 1 host 2, Card 1 Id on its machine: rig/gpu-1 0 1 0 100% Reinstate',
  ]);
  const { rows } = await grid.admin('GET', '/v1/admin/hosts?userId=1');
  t.strictSame(
    rows.map((host) => host.suspended),
    [false, true],
  );
  t.strictSame(problems, []);
});

t.test("only the admin has a hidden host's page, and nothing links to an erased one's", needsChromium, async (t) => {
  const grid = await testGrid(t, { kind: 'sieved', start: 1, end: 1025, quorum: 1 });
  const host = await grid.volunteer({ name: 'attic', sievedNumbersPerSecond: 1e12 });
  await grid.ok('POST', '/v1/teams', host.user.key, { name: 'Red' });
  await host.work();
  await grid.runJobs();
  const [admin, visitor] = [await open(t, grid), await open(t, grid)];
  const linksOn = async ({ page }, address) => {
    await visit(page, address);
    const all = await page.locator('main a').evaluateAll((links) => links.map((link) => link.hash));
    return [...new Set(all.filter((hash) => /^#\/(users|hosts)\/\d+$/.test(hash)))];
  };
  await signIn(admin.page, ADMIN);
  await visit(admin.page, 'hosts/1');
  await press(admin.page, 'Hide from the public');
  await shows(t, admin.page.locator('.heading'), /^hidden$/);
  t.strictSame(await linksOn(visitor, 'units/1'), ['#/users/1']);
  t.strictSame(await linksOn(visitor, 'users/1'), []);
  t.strictSame(await textsOf(region(visitor.page, 'Hosts')), [
    "Hosts A host is listed once a worker uses this user's key, unless the admin hides it.",
  ]);
  t.strictSame(await linksOn(admin, 'units/1'), ['#/users/1', '#/hosts/1']);
  await visit(admin.page, 'users/1');
  await region(admin.page, 'Hosts').getByRole('link', { name: 'attic' }).click();
  await shows(t, region(admin.page, 'Device'), 'Card 1');
  await shows(t, region(admin.page, 'Latest units'), 'unit 1');

  // From here on the visitor's page is that of nobody, and its next refresh gets a 404.
  t.strictSame(visitor.problems, []);
  await grid.ok('DELETE', '/v1/me', host.user.key);
  for (const address of ['units/1', 'teams/1', 'records']) {
    t.strictSame(await linksOn(admin, address), [], address);
    await shows(t, admin.page, 'erased user');
  }
  await visit(admin.page, 'units/1');
  await press(admin.page, 'Redo');
  await shows(t, admin.page.getByRole('dialog'), /erased host of erased user\s*host 1/);
  t.equal(await admin.page.getByRole('dialog').getByRole('link').count(), 0);
  await press(admin.page.getByRole('dialog'), 'Cancel');
  for (const target of [{ userId: '1' }, { hostId: '1' }]) await grid.redo(target);
  t.strictSame(await linksOn(admin, 'admin'), []);
});
