import type { Setup } from '../../core/protocol/results.js';
import { h } from '../vendor/preact.js';

export const SetupName = ({ device, appVersion }: Setup) => (
  <div>
    <bdi>{device.name}</bdi>
    <p class="muted small">
      <bdi>{device.vendor}</bdi>, driver <bdi>{device.driver}</bdi>, app <bdi>{appVersion}</bdi>
    </p>
  </div>
);
