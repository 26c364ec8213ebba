import { Failure } from '../core/failure.js';

export class RequestError extends Failure {
  constructor(
    message: string,
    /** The status with which a collatz-grid server refused. Absent if none answered, as behind a broken proxy. */
    readonly status?: number,
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
  }

  /** Whether the same request may succeed later. */
  get transient(): boolean {
    return this.status === undefined || this.status >= 500 || this.status === 408 || this.status === 429;
  }
}
