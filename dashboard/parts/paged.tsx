// A list, a page at a time. The address keeps the cursors that lead to the page.
import type { Page } from '../../core/protocol/paging.js';
import { addressWith, readAddress } from '../address.js';
import { Component, type ComponentChildren, createRef, Fragment, h } from '../vendor/preact.js';
import { Live, type LiveProps } from './live.js';

interface Props<Row> extends LiveProps<Row[]> {
  /** What the address calls its page. Each list on a page needs its own. */
  name?: string;
  /** The rows on a page, if the route's cursor is the count of rows before it. One cursor is then enough. */
  countsBy?: number;
}

/** Its path must have a query. */
export class Paged<Row> extends Component<Props<Row>> {
  private readonly top = createRef<HTMLDivElement>();

  private cursors(): string[] {
    const kept = readAddress().query.get(this.props.name ?? 'page') ?? '';
    return kept.split('.').filter((cursor) => /^\d{1,40}$/.test(cursor));
  }

  private addressOf(cursors: string[]): string {
    return addressWith({ [this.props.name ?? 'page']: cursors.join('.') });
  }

  private previous(): string {
    const [cursors, { countsBy }] = [this.cursors(), this.props];
    if (!countsBy) return this.addressOf(cursors.slice(0, -1));
    const before = Number(cursors.at(-1)) - countsBy;
    return this.addressOf(before > 0 ? [String(before)] : []);
  }

  private next(cursor: string): string {
    return this.addressOf(this.props.countsBy ? [cursor] : [...this.cursors(), cursor]);
  }

  /** The new page is read from its top, also by a keyboard. */
  private turnTo(address: string): void {
    location.hash = address;
    this.top.current?.focus({ preventScroll: true });
    this.top.current?.scrollIntoView({ block: 'nearest' });
  }

  private draw({ rows, next }: Page<Row>): ComponentChildren {
    const later = this.cursors().length > 0;
    if (later && rows.length === 0) {
      // Its last row has gone, which does not make the list empty.
      location.replace(this.props.countsBy ? this.addressOf([]) : this.previous());
      return null;
    }
    return (
      <Fragment>
        {this.props.children(rows)}
        {(next || later) && (
          <div class="actions pager">
            <button type="button" disabled={!later} onClick={() => this.turnTo(this.previous())}>
              Previous
            </button>
            <button type="button" disabled={!next} onClick={() => next && this.turnTo(this.next(next))}>
              Next
            </button>
          </div>
        )}
      </Fragment>
    );
  }

  override render(): ComponentChildren {
    const { path, seconds, query } = this.props;
    const after = this.cursors().at(-1);
    return (
      <div>
        <div class="list-top" ref={this.top} tabIndex={-1} />
        <Live<Page<Row>> path={after ? `${path}&after=${after}` : path} seconds={seconds} query={query}>
          {(page) => this.draw(page)}
        </Live>
      </div>
    );
  }
}
