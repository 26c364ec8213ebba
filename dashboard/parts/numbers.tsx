// Big numbers: exact, with a readable form beside them.
import { path } from '../api.js';
import { readableCount, readableStart, SHORT_DIGITS } from '../format.js';
import { Component, type ComponentChildren, h } from '../vendor/preact.js';

type Big = bigint | string;

interface Shown {
  n: Big;
  /** It is a count or a total, not a start. */
  count?: boolean;
}

/** The caret is hidden but still there, or a copied 2^71 would read 271. */
export function Readable({ n, count }: Shown) {
  const parts = (count ? readableCount : readableStart)(n).split(/\^(\d+)/);
  return (
    <span class="nowrap" title={String(n)}>
      {parts.map((part, i) =>
        i % 2 === 0 ? (
          part
        ) : (
          <sup key={i}>
            <span class="unseen">^</span>
            {part}
          </sup>
        ),
      )}
    </span>
  );
}

/** The gaps between the groups are margins, so a selection holds digits only. */
export const Digits = ({ n }: { n: Big }) => (
  <span class="digits">
    {String(n)
      .split(/(?=(?:\d{3})+$)/)
      .map((group, i) => (
        <span key={i}>{group}</span>
      ))}
  </span>
);

/** The clipboard API needs HTTPS, which a server on a LAN often lacks. This way does not. */
function copy(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill);
  const done = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  return done;
}

export class Copy extends Component<{ text: Big; what: string }, { outcome?: string }> {
  private readonly press = (): void => {
    this.setState({ outcome: copy(String(this.props.text)) ? 'Copied' : 'Select it to copy' });
    setTimeout(() => this.setState({ outcome: undefined }), 1500);
  };

  override render(): ComponentChildren {
    return (
      <button type="button" class="copy" aria-label={`Copy ${this.props.what}`} aria-live="polite" onClick={this.press}>
        {this.state.outcome ?? 'Copy'}
      </button>
    );
  }
}

export const Exact = ({ n, what }: { n: Big; what: string }) => (
  <span class="exact">
    <Digits n={n} /> <Copy text={n} what={what} />
  </span>
);

export const Both = ({ n, count, what }: Shown & { what: string }) => (
  <span class="both">
    {String(n).length > SHORT_DIGITS && (
      <strong>
        <Readable n={n} count={count} />
      </strong>
    )}
    <Exact n={n} what={what} />
  </span>
);

export const StartLink = ({ start, children }: { start: string; children?: ComponentChildren }) => (
  <a href={path`#/start/${start}`}>{children ?? <Digits n={start} />}</a>
);
