import type { Fragment, Queries } from '../database/connect.js';

/** SQL for the stage of unit `u`: its state, but for an open one how far along it is. */
export const stageOfUnit = (sql: Queries): Fragment => sql`
  case when u.state <> 'open' then u.state else (
    select case when bool_or(t.votes is not null) then 'pending' when bool_or(t.state = 'leased') then 'leased' else 'open' end
    from tasks t where unit_id = u.id) end`;
