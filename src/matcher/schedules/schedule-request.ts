import type { Recurrence } from './recurrence.js';

export interface AlertThreshold {
  readonly side: 'below' | 'above';
  /** Whether a value equal to the threshold triggers the alert. */
  readonly inclusive: boolean;
  readonly value: number;
}

/**
 * What someone asked to have repeated. With a threshold it is an alert, which sends a message only when the threshold
 * is crossed.
 */
export interface ScheduleRequest {
  readonly recurrence: Recurrence;
  readonly threshold?: AlertThreshold;
}
