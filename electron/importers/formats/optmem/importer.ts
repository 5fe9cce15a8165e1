import { join } from 'node:path';
import { treeStoreImporter } from '../../tree-store/importer';
import { isOptMemStore, readOptMemStore } from './read-store';

export default treeStoreImporter({
  format: 'optmem',
  agent: 'OptMem',
  claims: isOptMemStore,
  readStore: readOptMemStore,
  usualPaths: ({ home, env }) => [env.MEMORY_DIR || join(home, '.optmem', 'memory')],
});
