import type { SettingsChange } from '../../shared/model/compaction-settings';
import { type Block, ROLE_OF_KIND, type Role } from '../../shared/model/content';
import type { SessionDetails, SessionOrigin } from '../../shared/model/session';
import type { Step } from '../../shared/model/step';
import { addCounted, type SessionWriter } from '../store/drafts';
import { EngineRows, type EngineSession, type EngineState } from '../store/engine/engine-rows';
import { GuardRows } from '../store/guards/guard-rows';
import { writeSession } from '../store/session-recorder';
import { createSession } from '../store/sessions';
import type { BlockDraft } from '../wire/blocks';
import { type EngineEnvironment, randomId, recordWarning } from './context';
import { HEALTHY_BREAKER } from './guards/rules';
import { limitsFor } from './live-window';

export interface NewSession extends Partial<SessionDetails> {
  id?: string | undefined;
  origin?: Extract<SessionOrigin, 'fork' | 'live' | 'simulated'>;
  /** The agent's name, for people. */
  agent?: string | undefined;
  settings?: SettingsChange | undefined;
}

const FORMAT = 'memscope';

export function startSession(
  environment: EngineEnvironment,
  { id: wanted, origin = 'live', agent = 'Memscope', settings = {}, ...details }: NewSession,
  inherited: { root?: string; state?: Partial<EngineState> } = {},
): EngineSession {
  const { store } = environment;
  const id = wanted ?? `${origin}-${randomId(environment)}`;
  const state: EngineState = {
    settings,
    model: details.model ?? null,
    generation: 0,
    turnStep: null,
    sizing: { overheadTokens: null, scale: 1, reported: null },
    fetched: true,
    lastMessageAt: null,
    idleGapMs: null,
    ...inherited.state,
    announcedTrigger: null,
  };
  const session = { id, root: inherited.root ?? id, successor: null, state };
  return store.write(() => {
    createSession(store, { id, format: FORMAT, agent, origin });
    writeSession(store, id, (writer) => writer.describe(details));
    new GuardRows(store, id).setBreaker(HEALTHY_BREAKER);
    return announceLimits(environment, session);
  });
}

/** Saves the session, and puts its limit and trigger where every screen finds them. */
export function announceLimits(environment: EngineEnvironment, session: EngineSession): EngineSession {
  const { store } = environment;
  const { budgetTokens, triggerTokens, lowered } = limitsFor(environment, session);
  const announced = { ...session, state: { ...session.state, announcedTrigger: triggerTokens } };
  store.write(() => {
    new EngineRows(store).save(announced);
    writeSession(store, session.id, (writer) =>
      writer.describe({ limitTokens: budgetTokens, triggerTokens }),
    );
    if (!lowered || session.state.announcedTrigger === triggerTokens) return;
    const { message } = lowered;
    recordWarning(environment, session.id, { reason: 'trigger-lowered', message, tokens: triggerTokens });
  });
  return announced;
}

/** Copies steps of another session. Returns, for each, its new step. */
export function copySteps(writer: SessionWriter, steps: readonly Step[]): number[] {
  return steps.map(({ type, blocks, time }) => {
    const copy = (role: Role, part: Block[]): number =>
      addCounted(writer, { role, record: null, time, blocks: part.map(toDraft) });
    if (type !== 'compaction') return copy(type, blocks);
    // What a compaction put into the window can be of several roles.
    const copies = blocks.map((block) => copy(ROLE_OF_KIND[block.kind], [block]));
    return copies.at(-1) ?? writer.steps - 1;
  });
}

function toDraft({ text, length: _length, line: _line, ...traits }: Block): BlockDraft {
  return { ...traits, pieces: [text] };
}

export function lastPromptStep(steps: readonly Step[], copies: readonly number[]): number | null {
  return copies[steps.findLastIndex(({ blocks }) => blocks.some(({ kind }) => kind === 'prompt'))] ?? null;
}
