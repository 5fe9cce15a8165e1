import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { InputOf } from '../../shared/api/contract';
import { HARM_LABELS, type HarmKind } from '../../shared/model/diagnosis';
import { carriedName, MISS_LABELS } from '../../shared/model/insight-words';
import { isDay } from '../../shared/model/local-day';
import type { MissCause } from '../../shared/model/usage';
import { useCall } from '../app/calls';
import { useHotkeys } from '../app/hotkeys';
import { updateRoute } from '../app/router';
import {
  Button,
  IconButton,
  Loaded,
  lastPathPart,
  plural,
  SafeText,
  ScrollArea,
  Tokens,
  Toolbar,
} from '../ui';
import { daysLabel } from './day-chart';
import { PlaceLink, Usd } from './parts';
import { changeFilters, type Focus, useFilters } from './view';

const close = (): void => updateRoute({ selection: null });

/** A day, a project, a model or an agent narrows the filters. Any other figure is an item. */
function questionOf({ kind, name }: Focus): { title: string; asked: InputOf<'insights.breakdown'> } {
  if (kind === 'days') {
    const [since = '', until = ''] = name.split('..');
    const isRange = isDay(since) && isDay(until) && since <= until;
    return isRange
      ? { title: daysLabel(since, until), asked: { since, until } }
      : { title: 'All days', asked: {} };
  }
  if (kind === 'project') return { title: lastPathPart(name), asked: { project: name } };
  if (kind === 'model' || kind === 'agent') return { title: name, asked: { [kind]: name } };
  const titles: Partial<Record<Focus['kind'], string>> = {
    miss: MISS_LABELS[name as MissCause],
    harm: HARM_LABELS[name as HarmKind],
    content: carriedName('content', name),
    file: lastPathPart(name),
  };
  return { title: String(titles[kind] ?? name), asked: { item: { kind, name } } };
}

/** The sessions behind the selected figure. */
export function BreakdownPane({ focus }: { focus: Focus }): ReactNode {
  const { title, asked } = questionOf(focus);
  const { item, ...narrowed } = asked;
  const query = useCall('insights.breakdown', { ...useFilters(), ...asked }, { keepPrevious: false });
  useHotkeys('Insights', [{ keys: 'Escape', label: 'Close the list of sessions', run: close }]);
  return (
    <aside className="pane insights-breakdown" aria-label="Sessions behind the figure">
      <Toolbar>
        <SafeText as="h2" className="spacer truncate" text={title} max={200} />
        {!item && (
          <Button small onClick={() => changeFilters(narrowed)}>
            Filter by it
          </Button>
        )}
        <IconButton small icon={X} label="Close" keys="Escape" onClick={close} />
      </Toolbar>
      <ScrollArea label="Sessions" className="padded stack">
        <Loaded query={query}>
          {({ sessions, evidence }) => (
            <>
              <p className="muted">
                {plural(sessions, 'session')}
                {sessions > evidence.length && `, of which these are the dearest ${evidence.length}`}.
              </p>
              {evidence.map((one) => (
                <div key={one.session}>
                  <PlaceLink place={one} />
                  <span className="muted small">
                    {item?.kind !== 'harm' && (
                      <>
                        <Usd value={one.costUsd} estimated={Boolean(item)} />,{' '}
                      </>
                    )}
                    <Tokens value={one.tokens} provenance={item ? 'estimated' : 'recorded'} compact /> tokens
                  </span>
                </div>
              ))}
            </>
          )}
        </Loaded>
      </ScrollArea>
    </aside>
  );
}
