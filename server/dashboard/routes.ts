import { campaignParams } from '../../core/protocol/campaigns.js';
import { idParams } from '../../core/protocol/names.js';
import {
  activeHostsQuery,
  activeHostsReply,
  devicesReply,
  mapQuery,
  mapReply,
  speedQuery,
  speedReply,
  unitTasksQuery,
  unitTasksReply,
} from '../../core/protocol/overview.js';
import { FOR_ANYONE } from '../auth/access.js';
import { campaignIdOf } from '../campaigns/progress.js';
import type { Feature } from '../context.js';
import { readActiveHosts } from './active-hosts.js';
import { compareDevices } from './devices.js';
import { readSpeed } from './speed.js';
import { TIMING } from './timing.js';
import { readUnitMap } from './unit-map.js';
import { readUnitTasks } from './unit-tasks.js';

export const overviewRoutes: Feature = (app, context) => {
  const { sql } = context;
  const tags = ['overview'];

  app.get(
    '/v1/campaigns/:name/map',
    {
      config: FOR_ANYONE,
      schema: {
        tags,
        summary: "The units around a campaign's frontier",
        params: campaignParams,
        querystring: mapQuery,
        response: { 200: mapReply },
      },
    },
    async ({ params, query }) => readUnitMap(sql, await campaignIdOf(sql, params.name), query.limit),
  );

  app.get(
    '/v1/units/:id/tasks',
    {
      config: FOR_ANYONE,
      schema: {
        tags,
        summary: 'Who computed a unit, and how it was settled',
        params: idParams,
        querystring: unitTasksQuery,
        response: { 200: unitTasksReply },
      },
    },
    ({ params, query }) => readUnitTasks(sql, params.id, query),
  );

  app.get(
    '/v1/speed',
    {
      config: FOR_ANYONE,
      schema: {
        tags,
        summary: 'The numbers validated a second, over time',
        querystring: speedQuery,
        response: { 200: speedReply },
      },
    },
    ({ query }) => readSpeed(context, query.period),
  );

  app.get(
    '/v1/active-hosts',
    {
      config: FOR_ANYONE,
      schema: {
        tags,
        summary: "The hosts heard from in the last 15 minutes, fastest first by the server's clock",
        querystring: activeHostsQuery,
        response: { 200: activeHostsReply },
      },
    },
    ({ query, share }) => readActiveHosts(context, share, query.limit),
  );

  app.get(
    '/v1/devices',
    {
      config: FOR_ANYONE,
      schema: {
        tags,
        summary: 'Kinds of device by validated speed, with their invalid rates',
        response: { 200: devicesReply },
      },
    },
    async ({ share }) => compareDevices(await share(TIMING)),
  );
};
