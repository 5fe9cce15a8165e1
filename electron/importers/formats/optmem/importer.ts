import { join } from 'node:path';
import { treeStoreImporter } from '../../tree-store/importer';
import { isOptMemStore, optMemSigns, readOptMemStore } from './read-store';

export default treeStoreImporter({
  format: 'optmem',
  agent: 'OptMem',
  claims: isOptMemStore,
  marks: ['LOG.txt'],
  signs: optMemSigns,
  readStore: readOptMemStore,
  usualPaths: ({ home, env }) => [env.MEMORY_DIR || join(home, '.optmem', 'memory')],
});
