import type { Role } from '../../../../shared/model/content';
import { withStubs } from '../../../../shared/model/window';
import { addCounted, type SessionWriter, type SourceRecord } from '../../../store/drafts';
import {
  asArray,
  asObject,
  asObjects,
  asString,
  isObject,
  type JsonObject,
  parseJson,
} from '../../../support/json';
import { type BlockDraft, contentParts, draftText, speakerOf, textBlocks } from '../../../wire/blocks';
import { chatToolCalls } from '../../../wire/read/chat';
import { contentId } from '../../fields';
import type { ImportContext, Importer } from '../../importer';

const ELIDED_START = 'Old environment output';

/** `history` is the chat, and `trajectory` the same run as actions with their observations. */
interface Run {
  writer: SessionWriter;
  actions: SourceRecord[];
  /** How many actions the history has covered so far. */
  taken: number;
  /** The call that the next user or tool message answers. */
  unanswered: BlockDraft | null;
  /** By position in the history. */
  steps: Map<number, number>;
  elided: Set<number>;
}

const sweAgent: Importer<null> = {
  format: 'swe-agent',
  agent: 'SWE-agent',
  detect: (records) => records.some(isRun),
  initialState: () => null,
  read(record, context) {
    const fields = asObject(record.value);
    if (isRun(fields)) readRun(record, context);
    else context.unknownType(fields.type);
  },
};

export default sweAgent;

function isRun(record: unknown): boolean {
  return isObject(record) && Array.isArray(record.trajectory) && Array.isArray(record.history);
}

function readRun(record: SourceRecord, context: ImportContext<null>): void {
  const fields = asObject(record.value);
  const history = asObjects(fields.history);
  const firstResponse = history.findIndex((item) => item.role === 'assistant' && !item.is_demo);
  const writer = context.session(contentId('swe-agent', history.slice(0, firstResponse + 1 || undefined)));
  const config = asObject(parseJson(asString(fields.replay_config) ?? '') ?? fields.replay_config);
  writer.describe({
    project: asString(fields.environment),
    agentVersion: asString(asObject(fields.info).swe_agent_version),
    model: asString(asObject(asObject(config.agent).model).name),
  });
  const actions = context.elements(record, 'trajectory').filter(({ value }) => isObject(value));
  const run: Run = { writer, actions, taken: 0, unanswered: null, steps: new Map(), elided: new Set() };
  context.elements(record, 'history').forEach((item, index) => {
    const step = addItem(run, item);
    if (step === null) context.unknownType(asObject(item.value).role);
    else run.steps.set(index, step);
  });
  finish(run);
}

function addItem(run: Run, record: SourceRecord): number | null {
  const item = asObject(record.value);
  const add = (role: Role, blocks: BlockDraft[]): number =>
    addCounted(run.writer, { role, record, time: null, blocks });
  if (item.role !== 'tool' && !speakerOf(item.role)) return null;
  if (item.role === 'system') return add('system', textBlocks('system', item.content));
  if (item.is_demo) return add('user', textBlocks('injected', item.content));
  if (item.role === 'assistant') {
    answerFromTrajectory(run);
    const action = asObject(run.actions[run.taken]?.value);
    elide(run, asArray(action.query));
    const call = callOf(run, { ...action, ...item });
    return add('assistant', [...textBlocks('reply', item.thought ?? item.content), call]);
  }
  const call = run.unanswered;
  run.unanswered = null;
  if (call) return add('tool', [resultOf(call, item.content)]);
  return add('user', textBlocks(run.taken === 0 ? 'prompt' : 'injected', item.content));
}

function callOf(run: Run, item: JsonObject): BlockDraft {
  const action = asString(item.action) ?? '';
  const tool = /^\s*(\S*)\s?/.exec(action);
  const call: BlockDraft = chatToolCalls(item)[0] ?? {
    kind: 'tool-call',
    tool: tool?.[1] || undefined,
    pieces: [action.slice(tool?.[0].length)],
  };
  run.unanswered = {
    ...call,
    callId: call.callId ?? `action-${run.taken}`,
    uncounted: run.taken >= run.actions.length,
  };
  run.taken++;
  return run.unanswered;
}

function resultOf({ tool, callId, uncounted }: BlockDraft, content: unknown): BlockDraft {
  return { kind: 'tool-result', tool, callId, uncounted, ...contentParts(content) };
}

/** An observation that is not in the history, such as the submitted patch, was never sent. */
function answerFromTrajectory(run: Run): void {
  const record = run.actions[run.taken - 1];
  const { observation } = asObject(record?.value);
  if (run.unanswered && record && observation !== undefined) {
    const blocks = [resultOf(run.unanswered, observation)];
    run.writer.addMessage({ role: 'tool', record, time: null, blocks, sent: false });
  }
  run.unanswered = null;
}

/** A run that hits a limit ends with an action that SWE-agent takes by itself. */
function finish(run: Run): void {
  answerFromTrajectory(run);
  for (const record of run.actions.slice(run.taken)) {
    const action = asObject(record.value);
    const blocks = [...textBlocks('reply', action.thought), callOf(run, action)];
    run.writer.addMessage({ role: 'assistant', record, time: null, blocks, sent: false });
    answerFromTrajectory(run);
  }
}

/** Newer runs log each request, which shows the observations that were elided from it. */
function elide({ writer, steps, elided }: Run, query: unknown[]): void {
  const stubs = new Map<number, string>();
  query.forEach((message, index) => {
    const step = steps.get(index);
    if (step === undefined || elided.has(step)) return;
    const text = draftText({ kind: 'injected', ...contentParts(asObject(message).content) });
    if (!text.startsWith(ELIDED_START)) return;
    stubs.set(step, text);
    elided.add(step);
  });
  if (stubs.size > 0) writer.continueFrom(withStubs(writer.window(), stubs), 'prune');
}
