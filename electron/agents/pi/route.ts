import { join } from 'node:path';
import { asArray, asObject, asString } from '../../support/json';
import { expandHome } from '../../support/paths';
import { ANTHROPIC_API, GEMINI_API, isWebAddress, OPENAI_API, type Router } from '../routing/route';
import { settingsIn, valueAt } from '../routing/settings';

/** The addresses of the built-in providers that most people use. */
const BUILT_IN = [
  ANTHROPIC_API,
  OPENAI_API,
  `${GEMINI_API}/v1beta`,
  'https://openrouter.ai/api/v1',
  'https://api.deepseek.com',
  'https://api.groq.com/openai/v1',
  'https://api.x.ai/v1',
];
const SUBCOMMANDS = new Set(['install', 'remove', 'uninstall', 'update', 'list', 'config', 'auth', 'mcp']);

/**
 * pi itself knows best where each model goes, so the extension moves only a provider whose address has a proxy.
 * For OpenAI Chat, pi words a request by the host's name in the address. A segment that `..` cancels keeps it there.
 * As a rule nothing in a request tells a fork from its parent, so headers that end at the proxy name both.
 */
const extension = (proxies: Record<string, string>): string => `const PROXIES = ${JSON.stringify(proxies)};
const isProxied = (model) => Object.values(PROXIES).some((proxy) => model.baseUrl?.startsWith(proxy));

export default function memscopeProxy(pi) {
  const warn = (model, context) => {
    if (model && !isProxied(model))
      context.ui.notify(\`Memscope does not record \${model.provider}. Give it a baseUrl in models.json.\`, 'warning');
  };
  pi.on('session_start', (_event, context) => {
    const all = context.modelRegistry.getAll();
    for (const provider of new Set(all.map((model) => model.provider))) {
      const [{ baseUrl, api }, ...others] = all.filter((model) => model.provider === provider);
      const proxy = PROXIES[baseUrl];
      if (!proxy || others.some((model) => model.baseUrl !== baseUrl)) continue;
      const hint = api === 'openai-completions' ? \`/\${encodeURIComponent(baseUrl)}/..\` : '';
      pi.registerProvider(provider, { baseUrl: proxy + hint });
    }
    warn(context.model, context);
  });
  pi.on('before_provider_headers', ({ headers }, { model, sessionManager }) => {
    if (!model || !isProxied(model)) return;
    headers['x-memscope-session'] = sessionManager.getSessionId();
    const parent = /_([0-9a-f-]{36})[.]jsonl$/.exec(sessionManager.getHeader()?.parentSession ?? '');
    if (parent) headers['x-memscope-forked-from'] = parent[1];
  });
  pi.on('model_select', (event, context) => warn(event.model, context));
}
`;

/** By an extension that is loaded for this run alone. */
export const routePi: Router = async ({ args, machine: { env, home }, proxyFor, temporaryFile }) => {
  if (SUBCOMMANDS.has(args[0] ?? '')) return {};
  const folder = env.PI_CODING_AGENT_DIR ? expandHome(env.PI_CODING_AGENT_DIR) : join(home, '.pi/agent');
  const configured = Object.values(asObject(settingsIn(join(folder, 'models.json')).providers))
    .flatMap((provider) => [provider, ...asArray(valueAt(provider, 'models'))])
    .map((entry) => asString(valueAt(entry, 'baseUrl')));
  const proxies: Record<string, string> = {};
  for (const upstream of [...configured, ...BUILT_IN].filter(isWebAddress))
    proxies[upstream] = await proxyFor(upstream);
  return { args: ['--extension', temporaryFile('memscope-proxy.js', extension(proxies)), ...args] };
};
