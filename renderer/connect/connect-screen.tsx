import type { ReactNode } from 'react';
import type { AgentConnection } from '../../shared/model/connect';
import { useCall } from '../app/calls';
import { PinList } from '../pins/pin-list';
import { Loaded, ScrollArea, Section, Toolbar } from '../ui';
import { AgentCard } from './agent-card';
import { useChange } from './change';
import { ChangeDialog } from './change-dialog';

/** Hooks report through files, of which the store says nothing. */
const POLL_MS = 3000;
const NAMES = new Intl.ListFormat('en');

function headline(agents: AgentConnection[]): string {
  const said = (health: AgentConnection['health'], predicate: string): string[] => {
    const names = agents.filter((agent) => agent.health === health).map(({ name }) => name);
    return names.length === 0
      ? []
      : [`${NAMES.format(names)} ${names.length === 1 ? 'is' : 'are'} ${predicate}.`];
  };
  const sentences = [
    ...said('failing', 'connected, but not working'),
    ...said('working', 'connected and working'),
    ...said('waiting', 'connected, and no hook has run yet'),
  ];
  if (sentences.length > 0) return sentences.join(' ');
  return agents.some(({ found }) => found)
    ? 'No agent is connected yet.'
    : 'None of these agents was found on this machine.';
}

export function ConnectScreen(): ReactNode {
  const status = useCall('connect.status', {}, { pollMs: POLL_MS });
  const change = useChange();
  return (
    <>
      <Toolbar>
        <h1>Connect</h1>
      </Toolbar>
      <Loaded query={status}>
        {({ agents }) => (
          <ScrollArea label="Agents">
            <div className="connect">
              <div className="section">
                <h2 className="connect-headline" role="status">
                  {headline(agents)}
                </h2>
                <p className="muted">
                  After each compaction, a connected agent gets back the pins, rules and findings that its
                  summary dropped, and it can look up the rest with the <code>recall</code> tool. Memscope
                  need not be running.
                </p>
                <div className="box connect-agents">
                  {agents
                    .toSorted((a, b) => Number(b.found) - Number(a.found))
                    .map((agent) => (
                      <AgentCard key={agent.agent} connection={agent} />
                    ))}
                </div>
              </div>
              <AllPins />
            </div>
          </ScrollArea>
        )}
      </Loaded>
      {change && <ChangeDialog key={`${change.action} ${change.agent}`} change={change} />}
    </>
  );
}

function AllPins(): ReactNode {
  const pins = useCall('pins.list', {}).data?.pins;
  if (!pins) return null;
  return (
    <Section title="Pins">
      <p className="muted">
        {pins.length === 0
          ? 'Nothing is pinned. To have a message or a fact given back word for word after every compaction, open its session and press the pin beside it.'
          : 'These are given back word for word after every compaction.'}
      </p>
      <PinList pins={pins} linksSessions />
    </Section>
  );
}
