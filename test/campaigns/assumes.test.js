// Campaigns that go on from a published bound: what the admin may assume, and that it is always said.
import t from 'tap';
import { contains, fits } from '../support/assertions.js';
import { collatz } from '../support/cli.js';
import { ADMIN, testServer } from '../support/server.js';

const BOUND = String(2n ** 71n);
/** The last path record below it, as Barina published it. */
const HOLDER = '2358909599867980429759';

t.test('an assumption is stored as it was typed, and the campaign says it', async (t) => {
  const server = await testServer(t);
  const source = `O'Neil & "Sons" <b>, $1 \\ 2025`;
  const assumes = { source: ` ${source} `, pathRecord: '2^71-2273641566842177089', glideRecord: 27 };
  await server.admin('POST', '/v1/admin/campaigns', { name: 'on', kind: 'glide', start: '2^71', assumes });
  await server.admin('POST', '/v1/admin/campaigns', {
    name: 'bare',
    kind: 'glide',
    start: 2 ** 24,
    assumes: { source },
  });
  await server.admin('POST', '/v1/admin/campaigns', { name: 'none', kind: 'glide', start: '2^80' });
  await server.admin('POST', '/v1/admin/campaigns', { name: 'from 1', kind: 'glide', start: 1 });
  const [on, bare, none, fromOne] = (await server.get('/v1/campaigns')).rows;

  t.strictSame(on.assumes, { source, below: BOUND, pathRecord: HOLDER, glideRecord: '27' });
  t.equal(on.miniSize, String(2 ** 50));
  contains(t, on.restsOn, `It also assumes that every start below ${BOUND} reaches 1 and that`);
  contains(t, on.restsOn, `${HOLDER} is the last path record there`);
  contains(t, on.restsOn, `(source: ${source}).`);
  t.strictSame([bare.assumes, bare.recordKinds], [{ source, below: '16777216' }, []]);
  contains(t, bare.proves, `proves that every start converges, given the bound that it assumes (source: ${source}).`);
  fits(t, none, { assumes: null, recordKinds: [], proves: /only if every smaller start converges/ });
  fits(t, fromOne, { recordKinds: ['glide', 'path'], proves: /converges, and proves the glide and path records\.$/ });
});

t.test('an assumption that cannot hold is refused with the cause, and leaves no campaign', async (t) => {
  const server = await testServer(t);
  const source = 'A paper';
  const cases = [
    [{ start: 1 }, /^assumes: The start must be 2\^24 or more, and is 1/],
    [{ start: 2 ** 24 - 1 }, /^assumes: The start must be 2\^24 or more/],
    [{ kind: 'sieved' }, /^assumes: Only a glide campaign/],
    [{ kind: undefined }, /this one is full/],
    [{ assumes: { source, pathRecord: '2^30' } }, /^assumes.pathRecord: 1073741824 must be below the start/],
    [{ assumes: { source, glideRecord: '2^31' } }, /^assumes.glideRecord: 2147483648 must be below the start/],
    [{ assumes: { source, glideRecord: 1 } }, /^assumes.glideRecord: .* must be 2 or more/],
    [{ assumes: { source, delayRecord: 27 } }, /delayRecord/],
    [{ assumes: { pathRecord: 27 } }, /^assumes.source/],
    [{ assumes: { source: ' \u200b ' } }, /A source needs a visible character/],
    [{ assumes: { source: 'two\nlines' } }, /Control characters are not allowed/],
    [{ assumes: { source: 'x'.repeat(301) } }, /at most 300 characters/],
  ];
  for (const [change, message] of cases) {
    const body = { name: 'on', kind: 'glide', start: '2^30', assumes: { source }, ...change };
    fits(t, await server.call('POST', '/v1/admin/campaigns', ADMIN, body), { status: 400, body: { message } });
  }
  t.strictSame((await server.get('/v1/campaigns')).rows, []);
});

t.test('a record that is mistyped brings a warning, and the true one none', async (t) => {
  const server = await testServer(t);
  const create = (name, start, end, pathRecord) =>
    server.admin('POST', '/v1/admin/campaigns', {
      name,
      kind: 'glide',
      start,
      end,
      assumes: { source: 'B', pathRecord },
    });
  fits(t, await create('true', '2^71', '2^72', HOLDER), { warning: undefined, recordKinds: ['path'] });
  fits(t, await create('mistyped', '2^72', null, HOLDER.replace('86', '68')), {
    warning: /^Its path table cannot grow, because a start could beat 2358909599687980429759/,
  });
});

t.test('beside main, init names a glide campaign glide, and leaves records to the sieved one', async (t) => {
  const server = await testServer(t);
  const env = { COLLATZ_SERVER: server.url, COLLATZ_ADMIN_TOKEN: ADMIN };
  for (const flags of [[], ['--glide'], ['--sieved'], ['--glide']]) await collatz(['admin', 'init', ...flags], env);
  t.strictSame(
    (await server.get('/v1/campaigns')).rows.map(({ name, kind }) => `${name}: ${kind}`),
    ['main: full', 'glide: glide', 'records: sieved'],
  );
});

t.test("admin init --glide goes on from Barina's bound, and assumes it for no other start", async (t) => {
  const server = await testServer(t);
  const admin = (line) =>
    collatz(['admin', ...line.split(' ')], { COLLATZ_SERVER: server.url, COLLATZ_ADMIN_TOKEN: ADMIN });
  const source = 'D. Barina, J. Supercomputing 81, 810, 2025';
  contains(t, (await admin('init --glide')).stdout, `${HOLDER} is the last path record there (source: ${source}).`);
  await admin('init --glide --campaign higher --start 2^72');
  await admin(
    'campaigns create own --glide --start 2^30 --assumes Mine --path-record 319804831 --glide-record 217740015',
  );
  t.strictSame(
    (await server.get('/v1/campaigns')).rows.map(({ start, assumes }) => [start, assumes]),
    [
      [BOUND, { source, below: BOUND, pathRecord: HOLDER }],
      [String(2n ** 72n), null],
      [String(2 ** 30), { source: 'Mine', below: String(2 ** 30), pathRecord: '319804831', glideRecord: '217740015' }],
    ],
  );
  fits(t, await admin('init --glide --assumes Another'), { status: 1, stderr: /exists with another .* assumption/ });
  fits(t, await admin('init --glide --campaign x --glide-record 27'), { status: 2, stderr: /needs its source/ });
});
