import { join } from 'node:path';
import { treeStoreImporter } from '../../tree-store/importer';
import { ACTIVE_MEMORY, isOptChatStore, optChatSigns, readOptChatStore } from './read-store';

export default treeStoreImporter({
  format: 'optchat',
  agent: 'OptChat',
  claims: isOptChatStore,
  marks: ['main', ACTIVE_MEMORY],
  signs: optChatSigns,
  readStore: readOptChatStore,
  usualPaths: ({ home, env }) => [
    join(env.OPTCHAT_HOME || join(home, '.optchat'), 'profiles'),
    join(home, '.local', 'share', 'optchat'),
  ],
});
