import { sep } from 'node:path';
import { groupedBy } from '../../support/lists';
import type { FoundLog } from './find-logs';

/**
 * The order in which to import many logs, so that the latest work can be opened first. Logs of one name, and those
 * in a folder of that name, stay together and in the order given, which decides between copies and lists subagents.
 */
export function newestFirst<Log extends FoundLog>(logs: Log[]): Log[] {
  const stems = new Set(logs.map(({ path }) => stemOf(path)));
  const familyOf = ({ path }: Log): string => {
    const folders = path.split(sep).slice(-3, -1);
    return folders.findLast((folder) => stems.has(folder)) ?? stemOf(path);
  };
  const families = Array.from(groupedBy(logs, familyOf).values(), (family) => ({
    family,
    latest: family.reduce((latest, log) => Math.max(latest, log.modifiedAt), Number.NEGATIVE_INFINITY),
  }));
  return families.sort((a, b) => b.latest - a.latest).flatMap(({ family }) => family);
}

function stemOf(path: string): string {
  return path.slice(path.lastIndexOf(sep) + 1).replace(/(\.[a-z]+){1,2}$/i, '');
}
