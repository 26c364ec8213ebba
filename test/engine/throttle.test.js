import t from 'tap';
import { slowAllTo, Throttle } from '../../dist/engine/schedule/throttle.js';

t.test('a slowdown scales a throttle that is in use, and owes no rest for the work before it', async (t) => {
  const [full, half] = [new Throttle(), new Throttle(50)];
  slowAllTo(40);
  t.strictSame([full.isOff, full.percent, half.percent], [false, 40, 20]);
  full.worked(3_600_000);
  await t.resolves(full.rest(AbortSignal.timeout(20_000)));
  slowAllTo(100);
  t.ok(full.isOff);
});
