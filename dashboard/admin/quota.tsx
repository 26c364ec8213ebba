import type { Quota } from '../../core/protocol/quotas.js';
import { request } from '../api.js';
import { credit as amount, readableCount } from '../format.js';
import { h } from '../vendor/preact.js';
import { Action } from './action.js';
import { Field } from './fields.js';

export const inMinis = (minis: number): string => `${amount(minis)} ${minis === 1 ? 'mini' : 'minis'}`;

export const quotaInWords = ({ dailyNumbers, dailyMinis }: Quota): string =>
  dailyNumbers === null ? 'No limit' : `${readableCount(dailyNumbers)} numbers (${inMinis(dailyMinis ?? 0)})`;

export const QuotaForm = ({ path }: { path: string }) => (
  <Action
    label="Set quota"
    look="primary"
    run={(field) =>
      request('PUT', path, { dailyNumbers: field('dailyNumbers') }).then(() => 'It applies from the next lease.')
    }
  >
    <Field label="New daily quota" name="dailyNumbers" hint="134 mini, or unlimited" required />
  </Action>
);
