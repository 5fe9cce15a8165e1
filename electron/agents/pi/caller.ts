import type { BlockKind } from '../../../shared/model/content';
import type { Caller, WireRequest } from '../../wire/caller';
import { unwrapPiSummary } from '../../wire/pi-summary';
import { closingText, type Prompt, systemText } from '../../wire/read/request';

const SUMMARIZER = 'You are a context summarization assistant.';
/** With a subscription's login, pi gives another program's name in its headers. */
const OWN_PROMPT = / inside pi, a coding agent harness/;
const BRANCH_REQUEST = '</conversation>\n\nCreate a structured summary of this conversation branch';
const BRANCH_SUMMARY = 'The following is a summary of a branch';
/** The first is from our extension. pi itself sends the others to some providers, and only with a turn. */
const SESSION_HEADERS = ['x-memscope-session', 'session-id', 'x-session-id', 'x-session-affinity'];

export default function piCaller({ headers }: WireRequest, prompt: Prompt): Caller | null {
  const system = systemText(prompt);
  const summarizes = prompt.tools.length === 0 && system.includes(SUMMARIZER);
  if (!summarizes && !/^pi[/ ]/.test(headers['user-agent'] ?? '') && !OWN_PROMPT.test(system)) return null;
  // The summary of a branch that is being left compacts nothing.
  const purpose = !summarizes ? 'turn' : closingText(prompt).includes(BRANCH_REQUEST) ? 'side' : 'summary';
  const sessionId = SESSION_HEADERS.map((name) => headers[name]).find(Boolean) ?? null;
  const original = headers['x-memscope-forked-from'];
  const parent = original ? ({ id: original, relation: 'fork' } as const) : undefined;
  return { format: 'pi', agent: 'pi', sessionId, parent, purpose, kindOf };
}

function kindOf(text: string): BlockKind {
  if (unwrapPiSummary(text) !== text) return 'summary';
  return text.startsWith(BRANCH_SUMMARY) ? 'injected' : 'prompt';
}
