import { ShieldCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type GuardStatus, guardsInForce } from '../../shared/model/guard-history';
import { useCall } from '../app/calls';
import { useHotkeys } from '../app/hotkeys';
import { openSession, sessionHref, updateRoute, useParam, useRoute } from '../app/router';
import {
  Button,
  type Column,
  Count,
  EmptyState,
  Loaded,
  plural,
  SafeText,
  ScrollArea,
  Segmented,
  Spacer,
  Split,
  sessionName,
  Table,
  Time,
  Toolbar,
  useNow,
  useVisitState,
} from '../ui';
import { BreakerCell, CooldownCell, LockCell } from './cells';
import { OutcomeBadge } from './outcomes';
import { GUARDS_TAB, LIVENESS_POLL_MS, SessionGuards } from './session-guards';

const PAGE = 100;

function columnsAt(now: number): Column<GuardStatus>[] {
  return [
    {
      title: 'Session',
      cell: ({ session }) => (
        <>
          <div className="truncate">{sessionName(session)}</div>
          <div className="muted small truncate">
            <SafeText text={session.agent} max={60} />, {session.origin}
            {session.relation === 'continuation' && ', rotated'}
          </div>
        </>
      ),
    },
    { title: 'Lock', width: '21%', cell: (status) => <LockCell status={status} now={now} /> },
    { title: 'Cooldown', width: '19%', cell: (status) => <CooldownCell status={status} now={now} /> },
    { title: 'Breaker', width: '17%', cell: (status) => <BreakerCell status={status} now={now} /> },
    {
      title: 'Last attempt',
      width: '19%',
      cell: ({ last }) =>
        last ? (
          <div className="row">
            <OutcomeBadge outcome={last.outcome} />
            <span className="muted small">{last.time !== null && <Time value={last.time} as="ago" />}</span>
          </div>
        ) : (
          <span className="muted">none</span>
        ),
    },
  ];
}

const select = (id: string): void => updateRoute({ selection: id });

function Board({ all, onlyInForce }: { all: GuardStatus[]; onlyInForce: boolean }): ReactNode {
  const now = useNow();
  const [shown, setShown] = useVisitState('sessions shown', PAGE);
  const selection = useRoute((route) => route.selection);
  const isHeld = (status: GuardStatus): boolean => guardsInForce(status, now).length > 0;
  const rows = all
    .filter((status) => (onlyInForce ? isHeld(status) : !status.hasEnded))
    .sort((a, b) => Number(isHeld(b)) - Number(isHeld(a)));
  // Kept, so that the pane below stays on its session when a guard ends and the rows change places.
  const [firstId] = useState(rows[0]?.session.id);
  const selected =
    all.find(({ session }) => session.id === selection) ??
    rows.find(({ session }) => session.id === firstId) ??
    rows[0];
  const move = (by: number) => (): void => {
    const next = selected && rows.slice(0, shown)[rows.indexOf(selected) + by];
    if (next) select(next.session.id);
  };
  useHotkeys('Guards', [
    { keys: ['ArrowDown', 'j'], label: 'Next session', run: move(1) },
    { keys: ['ArrowUp', 'k'], label: 'Previous session', run: move(-1) },
  ]);
  if (!selected) {
    return (
      <EmptyState
        icon={ShieldCheck}
        title={onlyInForce ? 'No guard is in force' : 'No guards to show yet'}
        action={!onlyInForce && <a href="#/library">Go to the Library</a>}
      >
        {onlyInForce
          ? 'No session is locked, cooling down, resting or stopped by its breaker.'
          : 'A session appears here once it has a lock, a cooldown or a breaker: when you fork it, when Memscope compacts it or holds its summary for review, or when its log records one.'}
      </EmptyState>
    );
  }
  const { id } = selected.session;
  return (
    <Split id="guards" direction="vertical" initial="42%" min={140}>
      <ScrollArea label="Sessions" className="guard-table guard-board">
        <Table
          label="Guards of all sessions"
          columns={columnsAt(now)}
          rows={rows.slice(0, shown)}
          rowKey={({ session }) => session.id}
          selectedKey={id}
          onSelect={({ session }) => select(session.id)}
        />
        {rows.length > shown && (
          <div className="padded">
            <Button small onClick={() => setShown(shown + PAGE)}>
              Show more of the {rows.length} sessions
            </Button>
          </div>
        )}
      </ScrollArea>
      <div className="pane">
        <Toolbar>
          <h2 className="truncate">{sessionName(selected.session)}</h2>
          <Spacer />
          <a className="guard-open" href={sessionHref(id, { tab: GUARDS_TAB })}>
            Open on the timeline
          </a>
        </Toolbar>
        <SessionGuards
          key={id}
          status={selected}
          onPickStep={(step) => openSession(id, { tab: GUARDS_TAB, step })}
          onPickSession={select}
        />
      </div>
    </Split>
  );
}

export function GuardsScreen(): ReactNode {
  const query = useCall('guards.board', {}, { pollMs: LIVENESS_POLL_MS });
  const [show, setShow] = useParam('show');
  const now = useNow();
  const inForce = query.data?.filter((status) => guardsInForce(status, now).length > 0).length;
  return (
    <div className="pane">
      <Toolbar>
        <h1>Guards</h1>
        <span className="muted truncate">
          {inForce === 0 && 'Nothing holds a compaction back.'}
          {!!inForce && `A guard is in force in ${plural(inForce, 'session')}.`}
        </span>
        <Spacer />
        <Segmented
          label="Show"
          value={show === 'in-force' ? show : 'all'}
          options={[
            { value: 'all', label: 'All' },
            {
              value: 'in-force',
              label: (
                <>
                  In force <Count value={inForce} tone="warning" />
                </>
              ),
            },
          ]}
          onChange={(value) => setShow(value === 'all' ? null : value)}
        />
      </Toolbar>
      <Loaded query={query}>{(all) => <Board all={all} onlyInForce={show === 'in-force'} />}</Loaded>
    </div>
  );
}
