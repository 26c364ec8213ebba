import { idParams } from '../../core/protocol/names.js';
import { pageOf, pageQuery, toPage } from '../../core/protocol/paging.js';
import { type Block, blockReply, blockRequest } from '../../core/protocol/validation.js';
import { recordAdminAct } from '../admin-log/record.js';
import { FOR_ADMIN } from '../auth/access.js';
import type { Feature } from '../context.js';
import type { Fragment, Queries } from '../database/connect.js';
import { afterId, rowId } from '../database/ids.js';
import { found } from '../errors.js';

async function selectBlocks(sql: Queries, rest: Fragment): Promise<Block[]> {
  const rows = await sql<(Omit<Block, 'createdAt'> & { createdAt: Date })[]>`
    select id, app_version, reason, created_at,
      jsonb_build_object('vendor', device_vendor, 'name', device_name, 'driver', device_driver) as device,
      (select count(*)::int from hosts join blocked_setups using (setup_id) where block_id = b.id and not retired) as hosts
    from blocks b where ${rest}`;
  return rows.map((row) => ({ ...row, createdAt: row.createdAt.toISOString() }));
}

async function readBlock(sql: Queries, id: string): Promise<Block> {
  const [block] = await selectBlocks(sql, sql`id = ${rowId(id)}`);
  return found(block, 'block', id);
}

export const blockRoutes: Feature = (app, { sql, now }) => {
  const tags = ['admin: validation'];

  app.post(
    '/v1/admin/blocks',
    {
      config: FOR_ADMIN,
      schema: {
        tags,
        summary: 'Block an app version, a kind of device, or that version on that device',
        body: blockRequest,
        response: { 201: blockReply },
      },
    },
    async ({ body }, reply) => {
      const { appVersion = null, reason = null, device: { vendor = null, name = null, driver = null } = {} } = body;
      const block = await sql.begin(async (tx) => {
        const [{ id }] = await tx<[{ id: string }]>`
          insert into blocks (app_version, device_vendor, device_name, device_driver, reason, created_at)
          values (${appVersion}, ${vendor}, ${name}, ${driver}, ${reason}, ${now()}) returning id`;
        await recordAdminAct(tx, now(), 'block.create', `block ${id}`, body);
        return readBlock(tx, id);
      });
      return reply.code(201).send(block);
    },
  );

  app.get(
    '/v1/admin/blocks',
    {
      config: FOR_ADMIN,
      schema: { tags, summary: 'List the blocks', querystring: pageQuery, response: { 200: pageOf(blockReply) } },
    },
    async ({ query }) => {
      const blocks = await selectBlocks(sql, sql`id > ${afterId(query)} order by id limit ${query.limit + 1}`);
      return toPage(blocks, query.limit, (block) => block.id);
    },
  );

  app.delete(
    '/v1/admin/blocks/:id',
    { config: FOR_ADMIN, schema: { tags, summary: 'Lift a block', params: idParams, response: { 200: blockReply } } },
    ({ params }) =>
      sql.begin(async (tx) => {
        const block = await readBlock(tx, params.id);
        await tx`delete from blocks where id = ${block.id}`;
        await recordAdminAct(tx, now(), 'block.lift', `block ${block.id}`);
        return block;
      }),
  );
};
