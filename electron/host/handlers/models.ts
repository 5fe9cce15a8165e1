import type { modelsCalls } from '../../../shared/api/calls/models';
import { testConnection } from '../../engine/models/connection-test';
import { modelSettings } from '../../engine/models/stored';
import type { HandlersFor } from '../context';

export const modelsHandlers: HandlersFor<typeof modelsCalls> = {
  'models.settings': (_, { store }) => modelSettings.read(store),
  'models.setSettings': ({ settings }, { store }) => modelSettings.write(store, settings),
  'models.hasKey': ({ variable }, { machine }) => Boolean(machine.env[variable]?.trim()),
  'models.test': ({ settings }, { machine }) => testConnection(settings, machine.env),
  'models.mask': async (input) => {
    const { maskSecrets } = await import('../../support/secrets');
    const { text, secrets } = maskSecrets(input.text);
    return { text, kinds: secrets.map((secret) => secret.kind) };
  },
};
