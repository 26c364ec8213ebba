import { addressWith, oneOf, readAddress } from '../address.js';
import { h } from '../vendor/preact.js';

interface Props<Key extends string> {
  label: string;
  options: Record<Key, string>;
  chosen: Key;
  href: (key: Key) => string;
}

/** A row of links, of which one is the present page. */
export const Tabs = <Key extends string>({ label, options, chosen, href }: Props<Key>) => (
  <nav class="tabs" aria-label={label}>
    {(Object.keys(options) as Key[]).map((key) => (
      <a key={key} href={href(key)} aria-current={key === chosen ? 'page' : undefined}>
        <bdi>{options[key]}</bdi>
      </a>
    ))}
  </nav>
);

/** A choice that the address keeps under `name`, and its tabs. Choosing goes back to a list's first page. */
export function choice<Key extends string>(name: string, label: string, options: Record<Key, string>, usual?: Key) {
  const chosen = oneOf(options, readAddress().query.get(name) ?? usual ?? null);
  const href = (key: Key): string => addressWith({ [name]: key, page: '' });
  return { chosen, tabs: <Tabs label={label} options={options} chosen={chosen} href={href} /> };
}
