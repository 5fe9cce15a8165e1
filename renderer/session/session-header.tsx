import { ChevronDown, ChevronRight, Info, TriangleAlert, Workflow } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { SessionProps, SessionTab } from '../app/feature';
import { contributions } from '../app/registry';
import { openSession, openTab, sessionHref } from '../app/router';
import { Slots } from '../app/slots';
import { RepairButton } from '../findings/repair-dialog';
import {
  Button,
  clip,
  ErrorBoundary,
  IconButton,
  Menu,
  plural,
  Spacer,
  sessionName,
  Tabs,
  Toolbar,
  visibleText,
} from '../ui';
import { SessionBadges } from './session-badges';
import { SessionDetails } from './session-details';
import { WarningsDialog } from './warnings-dialog';

type HeaderProps = SessionProps & { tabs: SessionTab[]; tabId: string };

export function SessionHeader({ tabs, tabId, ...props }: HeaderProps): ReactNode {
  const { session, overview } = props;
  const { parent, children, warnings } = overview;
  const [dialog, setDialog] = useState<'details' | 'warnings' | null>(null);
  const close = (): void => setDialog(null);
  const options = tabs.map(({ id, title, badge: TabBadge }) => ({
    value: id,
    label: (
      <>
        {title}
        <ErrorBoundary compact>{TabBadge && <TabBadge {...props} />}</ErrorBoundary>
      </>
    ),
  }));
  return (
    <header className="session-header">
      <Toolbar>
        {parent && (
          <>
            <a className="truncate session-parent" href={sessionHref(parent.id)}>
              {sessionName(parent)}
            </a>
            <ChevronRight size={13} className="muted" aria-hidden />
          </>
        )}
        <h1 className="truncate" title={sessionName(session)}>
          {sessionName(session)}
        </h1>
        <span className="muted small number">{visibleText(clip(session.agent, 40))}</span>
        <SessionBadges session={session} />
        <IconButton small icon={Info} label="About this session" onClick={() => setDialog('details')} />
        <Spacer />
        {warnings.length > 0 && (
          <Button
            variant="ghost"
            className="session-warnings"
            icon={TriangleAlert}
            onClick={() => setDialog('warnings')}
          >
            {plural(warnings.length, 'warning')}
          </Button>
        )}
        {children.length > 0 && (
          <Menu
            items={children.map((child) => ({
              id: child.id,
              label: (
                <>
                  <span className="truncate spacer">{sessionName(child)}</span>
                  <SessionBadges session={child} />
                </>
              ),
              run: () => openSession(child.id),
            }))}
          >
            <Button icon={Workflow}>
              {plural(
                children.length,
                children.every((child) => child.relation === 'subagent') ? 'subagent' : 'child session',
              )}
              <ChevronDown size={13} aria-hidden />
            </Button>
          </Menu>
        )}
        <Slots of={contributions('sessionActions')} props={props} />
      </Toolbar>
      <Toolbar className="session-views">
        <Tabs
          label="Views of the session"
          value={tabId}
          options={options}
          onChange={(id) => openTab(id === tabs[0]?.id ? null : id)}
        />
        <Spacer />
        <Slots of={contributions('sessionTools')} props={props} />
      </Toolbar>
      {dialog === 'details' && <SessionDetails session={session} onClose={close} />}
      {dialog === 'warnings' && (
        <WarningsDialog warnings={warnings} action={<RepairButton session={session} />} onClose={close} />
      )}
    </header>
  );
}
