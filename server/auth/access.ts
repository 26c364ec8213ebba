// How a route is protected: who may call it, and in which lane it is served. Also, who did call it.
import type { FastifyRequest } from 'fastify';

export interface UserCaller {
  role: 'user';
  id: string;
  suspended: boolean;
  /** Whether they signed in with their login, and not with their key. */
  byLogin?: boolean;
}

export interface HostCaller {
  role: 'host';
  id: string;
  userId: string;
  tokenHash: Buffer;
  retired: boolean;
  /** The id of the setup that counted its result, for a host with several cards. Else it is the one that it registered. */
  countedOn?: number;
  /** Set once `confirmHost` has refused it. */
  stale?: boolean;
}

export interface AdminCaller {
  role: 'admin';
  /** Of its named token. Null for the server's own. */
  name: string | null;
}

export type Caller = AdminCaller | { role: 'metrics' } | UserCaller | HostCaller;
export type Role = Caller['role'];
export type Access = 'anyone' | readonly Role[];

/**
 * - `work`: a lease or a report. It is served at once, and the queue gives way to it.
 * - `queued`: it waits for a turn, so that no crowd of callers can starve the work. See server/reading/lanes.ts.
 * - `unqueued`: it is served at once. That is safe only for the admin, a file, or a quick call that must not wait.
 */
export type Lane = 'work' | 'queued' | 'unqueued';

/** The `config` of most routes. Where sign-up is open, anyone can be a user, so users queue too. */
export const FOR_ANYONE = { access: 'anyone', lane: 'queued' } as const;
export const FOR_USER = { access: ['user'], lane: 'queued' } as const;
export const FOR_ADMIN = { access: ['admin'], lane: 'unqueued' } as const;
/** For a file that needs no database. */
export const PUBLIC_FILE = { access: 'anyone', lane: 'unqueued' } as const;

declare module 'fastify' {
  interface FastifyContextConfig {
    access: Access;
    lane: Lane;
    /** Without this, a suspended user may only read. */
    evenIfSuspended?: boolean;
    /** The route reads its host's row anyway, and gives it to `confirmHost` first, so a known token needs no look-up. */
    confirmsHost?: boolean;
  }
  interface FastifyRequest {
    /** Null on a route that is open to anyone. */
    caller: Caller | null;
  }
}

export function adminOf({ caller }: Pick<FastifyRequest, 'caller'>): AdminCaller {
  if (caller?.role !== 'admin') throw new Error('This route must be for the admin only.');
  return caller;
}

export function userOf({ caller }: Pick<FastifyRequest, 'caller'>): UserCaller {
  if (caller?.role !== 'user') throw new Error('This route must be for users only.');
  return caller;
}

export function hostOf({ caller }: Pick<FastifyRequest, 'caller'>): HostCaller {
  if (caller?.role !== 'host') throw new Error('This route must be for hosts only.');
  return caller;
}
