// A quota in words, and the form that says what one means before it is saved.
import type { Campaign } from '../../core/protocol/campaigns.js';
import type { Page } from '../../core/protocol/paging.js';
import type { Quota, QuotaPreview } from '../../core/protocol/quotas.js';
import { request } from '../api.js';
import { credit as amount, readableCount } from '../format.js';
import { Live } from '../parts/live.js';
import { Component, type ComponentChildren, h } from '../vendor/preact.js';
import { Action, type Fields, fieldsOf } from './action.js';
import { Field, filled, Select } from './fields.js';

const TYPING_PAUSE_MS = 300;

export const inMinis = (minis: number, campaign?: string | null): string =>
  `${amount(minis)} ${minis === 1 ? 'mini' : 'minis'}${campaign ? ` of ${campaign}` : ''}`;

export const quotaInWords = ({ dailyNumbers, dailyMinis, campaign }: Quota): string =>
  dailyNumbers === null ? 'No limit' : `${readableCount(dailyNumbers)} numbers (${inMinis(dailyMinis ?? 0, campaign)})`;

const bodyOf = (field: Fields) => filled({ dailyNumbers: field('dailyNumbers'), campaign: field('campaign') });
const preview = (field: Fields): Promise<QuotaPreview> => request('POST', 'admin/quotas/preview', bodyOf(field));

function meaningOf(quota: QuotaPreview): string {
  if (quota.dailyNumbers === null) return 'That is no limit.';
  const others = quota.campaigns.filter(({ name }) => name !== quota.campaign);
  const also = others.map(({ name, minis }) => `, or ${inMinis(minis, name)}`).join('');
  return `That is ${quotaInWords(quota)}${also} a day. ${quota.warning ?? ''}`;
}

async function askIfTooSmall(field: Fields): Promise<string | undefined> {
  const quota = await preview(field);
  return quota.warning && meaningOf(quota);
}

/** `usual` is the campaign by whose minis the server goes, unless another is chosen. */
export class QuotaForm extends Component<{ path: string; usual: string | null }, { meaning?: QuotaPreview }> {
  private timer = 0;

  private readonly forget = (): void => {
    clearTimeout(this.timer);
    this.timer = 0;
    this.setState({ meaning: undefined });
  };

  private readonly explain = (event: Event): void => {
    const field = fieldsOf((event.target as HTMLInputElement).form as HTMLFormElement);
    this.forget();
    if (field('dailyNumbers') === '') return;
    const timer = setTimeout(async () => {
      // Text that is half typed is no fault yet. Saving it says what is wrong.
      const meaning = await preview(field).catch(() => undefined);
      if (timer === this.timer) this.setState({ meaning });
    }, TYPING_PAUSE_MS);
    this.timer = timer;
  };

  private readonly save = async (field: Fields): Promise<string> => {
    await request('PUT', this.props.path, bodyOf(field));
    this.forget();
    return 'It applies from the next lease.';
  };

  override render(): ComponentChildren {
    const [{ usual }, { meaning }] = [this.props, this.state];
    const choices = ({ rows }: Page<Campaign>): string[] => [
      ...new Set([usual ?? [], rows.filter(({ state }) => state !== 'done').map(({ name }) => name)].flat()),
    ];
    return (
      <div onInput={this.explain}>
        <Action label="Set quota" look="primary" confirm={askIfTooSmall} run={this.save}>
          <Field label="New daily quota" name="dailyNumbers" hint="134 mini, or unlimited" required />
          <Live<Page<Campaign>> path="campaigns?limit=1000" seconds={60} initial={{ rows: [], next: null }}>
            {(page) =>
              choices(page).length > 1 && (
                <Select label="In the units of" name="campaign" options={choices(page).map((name) => [name, name])} />
              )
            }
          </Live>
        </Action>
        <p class={meaning?.warning ? 'bad small' : 'muted small'} aria-live="polite">
          {meaning && meaningOf(meaning)}
        </p>
      </div>
    );
  }
}
