import { sep } from 'node:path';

/** Whether `path` is `root` or lies below it. Both are absolute and normalised. */
export function isWithin(path: string, root: string): boolean {
  return (
    path.startsWith(root) && (path.length === root.length || path[root.length] === sep || root.endsWith(sep))
  );
}
