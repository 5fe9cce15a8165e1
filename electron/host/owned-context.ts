import type { HostContext, Service } from './context';
import { replyOf } from './reply';

/** A context as its maker sees it. */
export interface OwnedContext extends HostContext {
  storeChanged(): void;
  viewersChanged(count: number): void;
  /** Cancels the jobs and closes the services. The store stays open. */
  close(): Promise<void>;
}

export function createContext(parts: Omit<HostContext, 'service'>): OwnedContext {
  const services = new Map<unknown, Service>();
  let viewers = 0;

  /** One service's fault must not keep the news from the others. */
  const eachService = (visit: (service: Service) => unknown): Promise<unknown> =>
    Promise.all([...services.values()].map((service) => replyOf(() => visit(service))));

  const context: OwnedContext = {
    ...parts,
    service<Instance extends object>(start: (context: HostContext) => Instance): Instance {
      if (!services.has(start)) {
        const service: Service = start(context);
        services.set(start, service);
        if (viewers > 0) service.onViewersChanged?.(viewers);
      }
      return services.get(start) as Instance;
    },
    storeChanged: () => void eachService((service) => service.onStoreChanged?.()),
    viewersChanged(count) {
      if (count === viewers) return;
      viewers = count;
      void eachService((service) => service.onViewersChanged?.(count));
    },
    async close() {
      // Services go first, so that none starts a job after the others have been cancelled.
      const closing = eachService((service) => service.close?.());
      services.clear();
      const jobs = context.jobs.list();
      for (const job of jobs) context.jobs.cancel(job.id);
      await Promise.all([closing, ...jobs.map((job) => context.jobs.settled(job))]);
    },
  };
  return context;
}
