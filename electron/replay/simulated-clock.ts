import { setImmediate as promisesSettled } from 'node:timers/promises';
import type { Clock } from '../support/clock';

interface Timer {
  at: number;
  run(): void;
}

/** Time passes only when asked to. Timers fire in order of time, and then of setting. */
export class SimulatedClock implements Clock {
  private time: number;
  private timers: Timer[] = [];

  constructor(startTime: number) {
    this.time = startTime;
  }

  now(): number {
    return this.time;
  }

  after(ms: number, run: () => void): () => void {
    const timer = { at: this.time + ms, run };
    this.timers.splice(this.timers.findLastIndex((other) => other.at <= timer.at) + 1, 0, timer);
    return () => {
      this.timers = this.timers.filter((other) => other !== timer);
    };
  }

  /** Whatever a timer sets off has run its course before the next one fires. */
  async advance(ms: number): Promise<void> {
    const end = this.time + ms;
    await promisesSettled();
    for (let timer = this.timers[0]; timer && timer.at <= end; timer = this.timers[0]) {
      this.timers.shift();
      this.time = timer.at;
      timer.run();
      await promisesSettled();
    }
    this.time = end;
  }
}
