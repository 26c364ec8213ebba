import { Failure } from '../../core/failure.js';
import { StepLimitError } from '../../core/reference.js';
import type { Engine } from '../../engine/engine.js';
import type { Cancel, Clock } from '../clock.js';
import { messageOf } from '../log.js';

/** A device hung or crashed, which a restart may cure. A wrong answer is never one of these. */
export class DeviceFault extends Failure {}

/** The same engine, but closed when a scan yields nothing for `seconds`. A scan that breaks throws a DeviceFault. */
export function watched(engine: Engine, seconds: () => number, clock: Clock): Engine {
  return {
    async *scan(ranges, options) {
      let hung: DeviceFault | undefined;
      const arm = (limit = seconds()): Cancel =>
        clock.after(limit, () => {
          hung = new DeviceFault(`It made no progress for ${Math.round(limit)} s.`);
          void engine.close();
        });
      let disarm = arm();
      try {
        for await (const pieces of engine.scan(ranges, options)) {
          disarm();
          disarm = arm();
          yield pieces;
        }
      } catch (error) {
        if (hung) throw hung;
        if (error instanceof StepLimitError || options?.signal?.aborted) throw error;
        throw new DeviceFault(messageOf(error));
      } finally {
        disarm();
      }
    },
    usage: () => engine.usage(),
    close: () => engine.close(),
  };
}
