import type { AgentServerState } from '../../shared/api/calls/host';
import type { Bundle } from '../host/bundle';
import type { Host } from '../host/host';
import { type LoopbackServer, startServer } from '../host/server/server';
import { readPreferences, savePreferences } from './profile';

/** The loopback server inside the desktop app. It is off until a person turns it on, which is remembered. */
export class AgentServer {
  private server: LoopbackServer | undefined;
  private lastSwitch: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly host: Host,
    private readonly bundle: Bundle,
  ) {}

  get state(): AgentServerState {
    return { on: this.server !== undefined, url: this.server?.url ?? null };
  }

  restore(): Promise<void> {
    return this.switch(readPreferences().agentServer === true);
  }

  async turn(on: boolean): Promise<AgentServerState> {
    await this.switch(on);
    savePreferences({ agentServer: on });
    return this.state;
  }

  close(): Promise<void> {
    return this.switch(false);
  }

  /** One at a time, so that a double click cannot leave a server running unseen. */
  private switch(on: boolean): Promise<void> {
    const switched = this.lastSwitch.then(async () => {
      if (on === this.state.on) return;
      await this.server?.close();
      this.server = on ? await startServer({ host: this.host, bundle: this.bundle }) : undefined;
      this.host.publish({ name: 'shell.agentServerChanged', payload: this.state });
    });
    this.lastSwitch = switched.catch(() => {});
    return switched;
  }
}
