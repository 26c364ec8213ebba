import type { Block, BlockRequest } from '../../core/protocol/validation.js';
import type { Fragment, Queries, Tx } from '../database/connect.js';
import { rowId } from '../database/ids.js';
import { found, HttpError } from '../errors.js';
import { versionsIn } from './version-range.js';

export async function selectBlocks(sql: Queries, rest: Fragment): Promise<Block[]> {
  const rows = await sql<(Omit<Block, 'createdAt'> & { createdAt: Date })[]>`
    select id, app_version, exact, reason, created_at,
      jsonb_build_object('vendor', device_vendor, 'name', device_name, 'driver', device_driver) as device,
      (select count(*)::int from hosts join blocked_setups using (setup_id) where block_id = b.id and not retired) as hosts
    from blocks b where ${rest}`;
  return rows.map((row) => ({ ...row, createdAt: row.createdAt.toISOString() }));
}

export async function readBlock(sql: Queries, id: string): Promise<Block> {
  const [block] = await selectBlocks(sql, sql`id = ${rowId(id)}`);
  return found(block, 'block', id);
}

/** `id` is SQL for the new row's id. */
async function insertBlock(tx: Tx, request: BlockRequest, now: Date, id: Fragment): Promise<string> {
  const { appVersion = null, reason = null, device: { vendor = null, name = null, driver = null } = {} } = request;
  const exact = request.exact === true && (vendor ?? name ?? driver) !== null;
  const [block] = await tx<[{ id: string }]>`
    insert into blocks (id, app_version, versions, device_vendor, device_name, device_driver, exact, reason, created_at)
    overriding system value
    values (${id}, ${appVersion}, ${appVersion && versionsIn(appVersion)}::text::nummultirange, ${vendor}, ${name}, ${driver},
      ${exact}, ${reason}, ${now})
    returning id`;
  return block.id;
}

/** Gives the new block's id, or refuses one that says the same as another. */
export async function createBlock(tx: Tx, request: BlockRequest, now: Date): Promise<string> {
  // A unique index would not do, since a database from 1.0.0 may hold duplicates. Readers do not wait for this lock.
  await tx`lock table blocks in share row exclusive mode`;
  const id = await insertBlock(tx, request, now, tx`default`);
  const [twin] = await tx<{ id: string }[]>`
    with meanings as (
      select id, jsonb_build_array(versions, case when versions is null then app_version end,
        lower(device_vendor), lower(device_name), lower(device_driver), exact) as meaning
      from blocks
    )
    select id from meanings where id <> ${id} and meaning = (select meaning from meanings where id = ${id})`;
  if (twin) throw new HttpError(409, `Block ${twin.id} already blocks the same. To change its reason, lift it first.`);
  return id;
}

/** The setups that a block would match. Only this transaction ever sees its row, which uses up no id. */
export async function setupsMatching(tx: Tx, request: BlockRequest, now: Date): Promise<number[]> {
  const id = await insertBlock(tx, request, now, tx`-pg_backend_pid()`);
  const setups = await setupsOfBlock(tx, id);
  await tx`delete from blocks where id = ${id}`;
  return setups;
}

export async function setupsOfBlock(sql: Queries, id: string): Promise<number[]> {
  const rows = await sql<{ setupId: number }[]>`select setup_id from blocked_setups where block_id = ${id}`;
  return rows.map((row) => row.setupId);
}
