import { Command as Cmdk } from 'cmdk';
import { ArrowRight, ChartArea, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { typedNumber } from '../../shared/model/option-schemas';
import type { Session } from '../../shared/model/session';
import { useCall } from '../app/calls';
import type { Command } from '../app/feature';
import { contributions } from '../app/registry';
import type { Route } from '../app/route';
import { navigate, openSession, openTab, setStep, useRoute } from '../app/router';
import { matchesWords, searchTextOf } from '../library/listing';
import { openSearch } from '../search/places';
import { Dialog, Keys, sessionName, toastError, visibleText } from '../ui';

const MAX_SESSIONS = 8;

type Entry = Omit<Command, 'order'> & { detail?: string };

export async function runCommand({ when, run }: Entry): Promise<void> {
  const route = useRoute.getState();
  try {
    if (when?.(route) ?? true) await run(route);
  } catch (error) {
    toastError(error);
  }
}

/** For "40", "step 40" or "go to step 1,200". */
function stepEntries(search: string, steps: number): Entry[] {
  const asked = typedNumber(search.replace(/^\s*(go to\s*)?(step\s*)?#?/i, ''));
  if (steps === 0 || !Number.isInteger(asked) || asked < 0) return [];
  const step = Math.min(asked, steps - 1);
  const title = step === asked ? `Step ${step}` : `The last step, ${step}`;
  return [{ id: 'step', title, run: () => setStep(step) }];
}

function usePlaces(route: Route, search: string): Entry[] {
  const id = route.screen === 'session' ? route.sessionId : null;
  const overview = useCall('session.overview', id === null ? null : { id }).data;
  const tabs = overview ? contributions('sessionTabs') : [];
  const places: Entry[] = [
    ...tabs.map((tab, index) => ({
      id: `tab ${tab.id}`,
      title: tab.title,
      detail: 'this session',
      run: () => openTab(index === 0 ? null : tab.id),
    })),
    ...contributions('screens')
      .filter((screen) => !screen.hidden)
      .map(({ id: screen, title, icon }) => ({
        id: `screen ${screen}`,
        title,
        icon,
        run: () => navigate({ screen }),
      })),
  ];
  return [
    ...stepEntries(search, overview?.session.steps ?? 0),
    ...places.filter(({ title }) => matchesWords(title, search)),
  ];
}

function sessionEntries(sessions: Session[], search: string): Entry[] {
  return sessions
    .filter((session) => matchesWords(searchTextOf(session), search))
    .sort((a, b) => (b.lastActivityAt ?? 0) - (a.lastActivityAt ?? 0))
    .slice(0, MAX_SESSIONS)
    .map((session) => ({
      id: `session ${session.id}`,
      title: sessionName(session),
      icon: ChartArea,
      detail: visibleText(session.agent),
      run: () => openSession(session.id),
    }));
}

function searchEntries(text: string): Entry[] {
  if (text === '') return [];
  return [
    {
      id: 'search text',
      title: `Search all sessions for “${text}”`,
      icon: Search,
      run: () => openSearch(text),
    },
  ];
}

export function Palette({ onClose }: { onClose(): void }): ReactNode {
  const [search, setSearch] = useState('');
  const route = useRoute();
  const sessions = useCall('library.sessions', {}).data ?? [];
  const matching = (entries: Entry[]): Entry[] =>
    entries.filter(({ title, when }) => (when?.(route) ?? true) && matchesWords(title, search));
  const groups = {
    'Go to': usePlaces(route, search),
    Commands: matching(contributions('commands')),
    Sessions: sessionEntries(sessions, search),
    Search: searchEntries(search.trim()),
  };
  const choose = (entry: Entry): void => {
    onClose();
    void runCommand(entry);
  };
  return (
    <Dialog title="Command palette" width={560} bare onClose={onClose}>
      <Cmdk label="Command palette" shouldFilter={false} loop vimBindings={false}>
        <Cmdk.Input
          className="palette-input"
          placeholder="Type a command, a session, a step number or text to search for"
          value={search}
          onValueChange={setSearch}
        />
        <Cmdk.List className="palette-list">
          {Object.entries(groups).map(
            ([heading, entries]) =>
              entries.length > 0 && (
                <Cmdk.Group key={heading} heading={heading}>
                  {entries.map((entry) => (
                    <PaletteItem key={entry.id} entry={entry} onSelect={() => choose(entry)} />
                  ))}
                </Cmdk.Group>
              ),
          )}
        </Cmdk.List>
      </Cmdk>
    </Dialog>
  );
}

function PaletteItem({ entry, onSelect }: { entry: Entry; onSelect(): void }): ReactNode {
  const { id, icon: Icon = ArrowRight, title, detail, keys } = entry;
  return (
    <Cmdk.Item className="row menu-item" value={id} onSelect={onSelect}>
      <Icon size={14} className="muted" aria-hidden />
      <span className="truncate spacer">{title}</span>
      {detail && <span className="muted small number">{detail}</span>}
      {keys && <Keys keys={keys} />}
    </Cmdk.Item>
  );
}
