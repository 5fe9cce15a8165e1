import type { ReactNode } from 'react';
import type { Session } from '../../shared/model/session';
import { sessionName } from './session-name';
import { clip, visibleText } from './visible-text';

export function SessionOptions({ sessions }: { sessions: Session[] }): ReactNode {
  return sessions.map((session) => (
    <option key={session.id} value={session.id}>
      {visibleText(session.agent)}: {clip(sessionName(session), 60)}
    </option>
  ));
}
