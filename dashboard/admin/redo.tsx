import type { Page } from '../../core/protocol/paging.js';
import type { Redo } from '../../core/protocol/validation.js';
import { request } from '../api.js';
import { counted } from '../format.js';
import { Live } from '../parts/live.js';
import { h } from '../vendor/preact.js';
import { Action } from './action.js';

function progressOf({ finishedAt, voidedTasks }: Redo): string {
  const voided = counted(voidedTasks, 'task');
  return finishedAt ? `Voided ${voided}.` : `The redo is under way, and has voided ${voided} so far.`;
}

/** The list runs from the newest down, so a redo is the first that comes after the next higher id. */
const Progress = ({ id }: { id: string }) => (
  <Live<Page<Redo>> path={`admin/redos?limit=1&after=${BigInt(id) + 1n}`} seconds={2}>
    {({ rows }) => rows.map(progressOf)}
  </Live>
);

export function RedoButton({ kind, id }: { kind: 'user' | 'host' | 'unit' | 'block'; id: string }) {
  const run = async () => {
    const redo = await request<Redo>('POST', 'admin/redos', { [`${kind}Id`]: id });
    return redo.finishedAt ? progressOf(redo) : <Progress id={redo.id} />;
  };
  return (
    <Action
      label="Redo"
      look="danger"
      run={run}
      confirm={() =>
        `Void all results of ${kind} ${id}, take their credit back, and have them done again? This cannot be undone.`
      }
    />
  );
}
