import { Failure } from '../../core/failure.js';
import { StepLimitError } from '../../core/reference.js';
import type { Engine } from '../../engine/engine.js';
import { messageOf } from '../log.js';

/** A device hung or crashed, which a restart may cure. A wrong answer is never one of these. */
export class DeviceFault extends Failure {}

/** The same engine, but closed when a scan yields nothing for `seconds`. A scan that breaks throws a DeviceFault. */
export function watched(engine: Engine, seconds: () => number): Engine {
  return {
    async *scan(ranges, options) {
      const limit = seconds();
      let hung = false;
      const timer = setTimeout(() => {
        hung = true;
        void engine.close();
      }, limit * 1000);
      try {
        for await (const pieces of engine.scan(ranges, options)) {
          timer.refresh();
          yield pieces;
        }
      } catch (error) {
        if (hung) throw new DeviceFault(`It made no progress for ${Math.round(limit)} s.`);
        if (error instanceof StepLimitError || options?.signal?.aborted) throw error;
        throw new DeviceFault(messageOf(error));
      } finally {
        clearTimeout(timer);
      }
    },
    usage: () => engine.usage(),
    close: () => engine.close(),
  };
}
