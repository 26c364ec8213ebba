import { systemClock } from '../../dist/worker/clock.js';

/** A worker's clock that runs as the real one does, and jumps ahead on `skip(seconds)`. */
export function skippingClock() {
  let skipped = 0;
  const timers = new Set();
  const now = () => systemClock.now() + skipped;
  function arm(timer) {
    clearTimeout(timer.handle);
    timer.handle = setTimeout(() => timers.delete(timer) && timer.act(), Math.max(timer.at - now(), 0) * 1000);
  }
  return {
    now,
    after(seconds, act) {
      const timer = { at: now() + seconds, act };
      timers.add(timer);
      arm(timer);
      return () => {
        timers.delete(timer);
        clearTimeout(timer.handle);
      };
    },
    skip(seconds) {
      skipped += seconds;
      for (const timer of timers) arm(timer);
    },
  };
}
