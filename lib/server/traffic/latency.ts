import { createHistogram } from 'node:perf_hooks';
import { QUESTIONS } from '@/lib/answers/shapes/questions';
import type { Instant } from '@/lib/model/time';
import type { Measurement } from '@/lib/store/measurements';
import type { FinishedRequest } from './traffic';

/** How long this server has taken to answer questions, since that was last stored. */
export class Latency {
  private readonly microseconds = createHistogram();

  note({ route, status, ms }: Pick<FinishedRequest, 'route' | 'status' | 'ms'>): void {
    // Open pages poll for the overview, which is kept ready and would flatter the rest.
    if (status !== 200 || route === 'overview' || !Object.hasOwn(QUESTIONS, route)) return;
    this.microseconds.record(Math.max(1, Math.round(ms * 1000)));
  }

  measurements(measured_at: Instant): Measurement[] {
    const { count: total } = this.microseconds;
    if (total === 0) return [];
    return [
      { measured_at, name: 'latency_p50', value: this.microseconds.percentile(50), total },
      { measured_at, name: 'latency_p95', value: this.microseconds.percentile(95), total },
    ];
  }

  reset(): void {
    this.microseconds.reset();
  }
}
