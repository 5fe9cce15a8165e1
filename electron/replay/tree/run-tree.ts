import { join } from 'node:path';
import { TreeFile } from '../../store/tree/tree-file';
import { TreeReader } from '../../store/tree/tree-reader';

/** A run's file holds one tree, the first. */
export const RUN_TREE_KEY = 1;

export function runTreePath(folder: string): string {
  return join(folder, 'tree.sqlite');
}

/** The file is open only for as long as `read` takes, so a run can be deleted at any time. */
export function readRunTree<Result>(folder: string, read: (reader: TreeReader) => Result): Result {
  const file = TreeFile.openToRead(runTreePath(folder));
  try {
    return read(new TreeReader(file, RUN_TREE_KEY));
  } finally {
    file.close();
  }
}
