import type { Session } from '../../shared/model/session';
import { oneLine, visibleText } from './visible-text';

export function lastPathPart(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** What to call a session, safe to show. */
export function sessionName({ title, path, id }: Pick<Session, 'title' | 'path' | 'id'>): string {
  return visibleText(oneLine(title?.trim() || (path ? lastPathPart(path) : id)));
}
