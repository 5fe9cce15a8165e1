import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { SessionWriter, SourceRecord } from '../../../store/drafts';
import { asObject, asString, isObject, type JsonObject } from '../../../support/json';
import { contentId } from '../../fields';
import type { ImportContext, Importer } from '../../importer';
import { isCopy, joinChain, type Link, leaveChain } from './chain';
import { readCompactBoundary, readMicroBoundary } from './compactions';
import { readAssistant, readAttachment, readUser } from './messages';
import { type ClaudeState, subagentId } from './state';

const BOOKKEEPING = new Set([
  'progress',
  'file-history-snapshot',
  'queue-operation',
  'last-prompt',
  'permission-mode',
  'mode',
  'pr-link',
  'agent-name',
  'agent-color',
  'agent-setting',
  'bridge-session',
  'tag',
]);

/** Each type's field, and its rank: a person's title beats the agent's. */
const TITLES = new Map([
  ['summary', { field: 'summary', rank: 1 }],
  ['ai-title', { field: 'aiTitle', rank: 2 }],
  ['custom-title', { field: 'customTitle', rank: 3 }],
]);

const SAFE_FILE_NAME = /^[\w-]+$/;

const claudeCode: Importer<ClaudeState> = {
  format: 'claude-code',
  agent: 'Claude Code',

  detect: (records) =>
    records.some((record) => isObject(record) && 'parentUuid' in record && typeof record.type === 'string'),

  initialState: () => ({ sessionIds: [], agentIds: [], hasMain: false, title: null, sidechains: 0 }),

  read(record, context) {
    const fields = asObject(record.value);
    const type = asString(fields.type) ?? '';
    const isConversation =
      type === 'user' || type === 'assistant' || type === 'system' || type === 'attachment';
    if (TITLES.has(type)) readTitle(type, fields, context);
    else if (!isConversation && !BOOKKEEPING.has(type)) context.unknownType(fields.type);
    // Records of any type are links in the chain.
    if (!isConversation && !('parentUuid' in fields && typeof fields.uuid === 'string')) return;

    const session = sessionOf(fields, context);
    if (isCopy(session, fields)) return;
    const link = joinChain(session, record, fields);
    leaveChain(session, fields, link, readRecord(type, session, record, link, context));
  },

  companions(path, { sessionIds, agentIds }) {
    const folder = dirname(path);
    const names = [
      basename(path).replace(/\..*$/, ''),
      ...sessionIds.filter((id) => SAFE_FILE_NAME.test(id)),
    ];
    const beside = agentIds
      .filter((id) => SAFE_FILE_NAME.test(id))
      .map((id) => join(folder, `agent-${id}.jsonl`));
    return [...new Set(names.map((name) => join(folder, name, 'subagents'))), ...beside].filter(existsSync);
  },

  usualPaths: ({ home, env }) => [join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'projects')],
};

/** Returns the step that the record is a part of, if any. */
function readRecord(
  type: string,
  session: SessionWriter,
  record: SourceRecord,
  link: Link,
  context: ImportContext<ClaudeState>,
): number | null {
  const { subtype } = asObject(record.value);
  if (type === 'assistant') return readAssistant(session, record);
  if (type === 'user') return readUser(session, record, link, context.state);
  if (type === 'attachment') return readAttachment(session, record);
  if (type === 'system' && subtype === 'compact_boundary') return readCompactBoundary(session, record);
  if (type === 'system' && subtype === 'microcompact_boundary') return readMicroBoundary(session, record);
  return null;
}

/** A file is one session, named by its first `sessionId`, apart from any subagents in it. */
function sessionOf(fields: JsonObject, context: ImportContext<ClaudeState>): SessionWriter {
  const { state } = context;
  const given = asString(fields.sessionId);
  if (given && !state.sessionIds.includes(given)) state.sessionIds.push(given);
  if (state.sessionIds.length === 0) state.sessionIds.push(contentId('claude-code', fields));
  const mainId = state.sessionIds[0] as string;
  const agentId =
    fields.isSidechain === true ? (asString(fields.agentId) ?? inlineSidechain(fields, context)) : null;
  const session = context.session(agentId === null ? mainId : subagentId(mainId, agentId));

  if (session.steps === 0) {
    session.describe({ project: asString(fields.cwd), agentVersion: asString(fields.version) });
    if (agentId === null) session.describe({ title: state.title?.text });
    else
      session.describe({
        parentId: mainId,
        relation: agentId.startsWith('acompact') ? 'summarizer' : 'subagent',
      });
  }
  if (agentId === null) state.hasMain = true;
  return session;
}

/** Version 1 writes subagents into the parent's file with no id: each is a chain of its own. */
function inlineSidechain(fields: JsonObject, context: ImportContext<ClaudeState>): string {
  const { state } = context;
  if (!state.hasMain) return 'sidechain';
  const main = context.session(state.sessionIds[0] as string);
  const parent = asString(fields.parentUuid);
  const known =
    parent === undefined ? undefined : (main.recall(`side:${parent}`) ?? (state.sidechains || undefined));
  const number = main.recall(`side:${fields.uuid}`) ?? known ?? ++state.sidechains;
  main.remember(`side:${fields.uuid}`, number);
  return `sidechain-${number}`;
}

function readTitle(type: string, fields: JsonObject, context: ImportContext<ClaudeState>): void {
  const { state } = context;
  const { field, rank } = TITLES.get(type) as { field: string; rank: number };
  const text = asString(fields[field])?.slice(0, 500);
  if (!text || rank < (state.title?.rank ?? 0)) return;
  state.title = { text, rank };
  if (state.hasMain) context.session(state.sessionIds[0] as string).describe({ title: text });
}

export default claudeCode;
