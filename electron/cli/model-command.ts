import type { Command } from 'commander';
import { toolOutcome } from '../../shared/api/calls/models';
import { MemscopeError } from '../../shared/model/errors';
import {
  DEFAULT_MODEL_SIZES,
  type Endpoint,
  type ModelSettings,
  modelSettingsSchema,
} from '../../shared/model/models';
import { formatCount } from './format';
import { printResult } from './output';
import { withStore } from './run';

interface Options {
  url?: string;
  api?: Endpoint['api'];
  keyVariable?: string;
  name?: string;
  context?: number;
  maxOutput?: number;
  timeout?: number;
  off?: boolean;
  test?: boolean;
}

export function runModelCommand(command: Command, { test, ...change }: Options): Promise<void> {
  return withStore(command, async ({ call }) => {
    let settings = await call('models.settings', {});
    if (Object.keys(change).length > 0) {
      settings = changed(settings, change);
      await call('models.setSettings', { settings });
    }
    const tests = test ? await call('models.test', { settings }) : [];
    const lines = tests.map(({ model, fault, message, calledTool, elapsedMs }) =>
      fault
        ? `${model} failed: ${message}`
        : `${model} answered in ${elapsedMs} ms. ${toolOutcome(calledTool)}`,
    );
    printResult(command, { ...settings, tests }, () => [describe(settings), ...lines].join('\n'));
    if (tests.some(({ fault }) => fault)) process.exitCode = 1;
  });
}

function changed(settings: ModelSettings, options: Options): ModelSettings {
  if (options.off) return { ...settings, endpoint: null, summary: null, flush: null };
  // A key is meant for one endpoint, and must not follow the settings to another.
  const kept = !options.url || options.url === settings.endpoint?.baseUrl ? settings.endpoint : null;
  const baseUrl = options.url ?? kept?.baseUrl;
  const model = options.name ?? settings.summary?.model;
  if (!baseUrl || !model) throw new MemscopeError('bad-input', 'Give both --url and --name the first time.');
  const sizes = settings.summary ?? DEFAULT_MODEL_SIZES;
  const parsed = modelSettingsSchema.safeParse({
    ...settings,
    timeoutSeconds: options.timeout ?? settings.timeoutSeconds,
    endpoint: {
      baseUrl,
      api: options.api ?? kept?.api ?? 'openai',
      keyVariable: options.keyVariable ?? kept?.keyVariable ?? null,
    },
    summary: {
      model,
      contextTokens: options.context ?? sizes.contextTokens,
      maxOutputTokens: options.maxOutput ?? sizes.maxOutputTokens,
    },
  });
  if (parsed.success) return parsed.data;
  throw new MemscopeError('bad-input', parsed.error.issues.map(({ message }) => message).join(' '));
}

function describe({ endpoint, summary, flush }: ModelSettings): string {
  if (!endpoint || !summary) return 'No model is set up: everything runs offline, by rules.';
  const key = endpoint.keyVariable ? `key in ${endpoint.keyVariable}` : 'no key';
  return [
    `Endpoint: ${endpoint.baseUrl} (${endpoint.api}, ${key})`,
    `Model: ${summary.model}, context ${formatCount(summary.contextTokens)}, replies up to ${formatCount(summary.maxOutputTokens)}`,
    ...(flush ? [`Memory model: ${flush.model}, context ${formatCount(flush.contextTokens)}`] : []),
  ].join('\n');
}
