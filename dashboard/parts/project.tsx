// What the admin has said about the project. All of it is plain text.
import type { Project } from '../../core/protocol/project.js';
import { Fragment, h } from '../vendor/preact.js';

/** Shown until the server has answered. */
export const UNNAMED: Project = { name: 'collatz-grid', description: '', contact: '', notice: '' };

function linkTo(contact: string): string | undefined {
  if (/^https?:\/\/\S+$/i.test(contact)) return contact;
  return /^[\w.+-]+@[\w-]+(\.[\w-]+)+$/.test(contact) ? `mailto:${contact}` : undefined;
}

export function Contact({ contact }: Project) {
  if (contact === '') return null;
  const [href, text] = [linkTo(contact), <bdi key="text">{contact}</bdi>];
  return (
    <Fragment>
      Contact the admin:{' '}
      {href ? (
        <a href={href} rel="noreferrer">
          {text}
        </a>
      ) : (
        text
      )}
    </Fragment>
  );
}

export const Notice = ({ notice }: Project) =>
  notice === '' ? null : (
    <aside class="notice paragraphs" aria-label="Notice" dir="auto">
      {notice}
    </aside>
  );

export const Description = ({ description }: Project) =>
  description === '' ? null : (
    <p class="muted paragraphs" dir="auto">
      {description}
    </p>
  );
