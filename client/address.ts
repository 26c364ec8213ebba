import { InputError } from '../core/failure.js';
import { quoted } from '../core/numbers.js';

/** Whether a host's name or address means this machine. */
export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d+){3}|::1|\[::1\])$/.test(host);

/** A server's address as people type it, in its one form: with a scheme, and no slash at the end. */
export function serverAddress(typed: string): string {
  const text = typed.trim();
  const bare = !text.includes('://');
  const url = URL.parse(bare ? `http://${text}` : text);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new InputError(`${quoted(typed)} is not a server's address, such as https://collatz.example.org.`);
  }
  // A key must not cross a network in the clear just because the scheme was left out.
  if (bare && !isLoopback(url.hostname)) {
    throw new InputError(`The server's address ${quoted(typed)} must begin with https:// or http://.`);
  }
  // A browser's address bar adds the dashboard's page after a #, and a link may add a query.
  return url.origin + url.pathname.replace(/(\/index\.html|\/+)$/, '');
}

/** A user's or a host's page on the server's dashboard. */
export const pageAddress = (server: string, kind: 'user' | 'host', id: string): string =>
  `${server}/#/${kind}s/${encodeURIComponent(id)}`;
