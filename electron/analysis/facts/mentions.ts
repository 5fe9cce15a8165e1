import type { Fact, FactKind } from '../../../shared/model/loss';
import type { LazyStep, Step } from '../../../shared/model/step';
import { append } from '../../support/lists';
import { oneLine } from '../../support/text';
import { estimateTokens } from '../../support/tokens';
import { SHORT_RESULT_CHARS } from '../actions/actions';
import { errorLine, namesError } from '../actions/failures';
import { type Call, type Moment, MomentReader, type Place, type Result } from '../actions/moments';
import { FileNames } from '../actions/paths';
import type { CallReading } from '../actions/tool-calls';
import { isLasting, isStanding, type Statement, statementsIn } from './instructions';
import { idsIn, type Literal, literalsIn, namesIn, urlsIn } from './literals';

/** One occurrence of a fact. */
export interface Mention extends Place, Pick<Fact, 'kind' | 'key' | 'text'> {
  /** `argument`: a name inside a command or search, which uses a fact but states none. `harness`: an instruction file. */
  by: 'user' | 'agent' | 'call' | 'argument' | 'result' | 'harness';
  weight: number;
  /** Its share of the call and the result, or the size of the user's sentence. */
  tokens: number;
  /** For a call: where it was answered, and whether it failed. */
  resultStep?: number;
  failed?: boolean;
  /** A task that was ticked off, or taken off the list. */
  closed?: boolean;
}

type Found = Pick<Mention, 'kind' | 'key' | 'text'> & Partial<Pick<Mention, 'weight' | 'tokens' | 'closed'>>;

export const FILE_KEY = 'file:';
export const FIGURE_KEY = 'figure:';
/** Below the user's own rules. */
const HARNESS_RULE_WEIGHT = 0.5;
const MAX_IDS_PER_RESULT = 3;
const MAX_TEXT_CHARS = 300;
const ROUTINE_COMMAND = /^git (?:status|diff|log|show|add|branch|rev-parse)\b/;

/** Finds the facts in moments that are given in order. */
export class MentionReader {
  private readonly files = new FileNames();
  private readonly ofCall = new WeakMap<Call, Mention[]>();
  private readonly openErrors = new Map<string, Mention[]>();
  private openTasks: string[] = [];

  /** Names inside commands state no fact and show no need, so a caller that wants only those can skip them. */
  constructor(private readonly options = { readsArguments: true }) {}

  read(moments: readonly Moment[]): Mention[] {
    return moments.flatMap((moment) => this.mentionsIn(moment));
  }

  private mentionsIn(moment: Moment): Mention[] {
    switch (moment.type) {
      case 'user':
        return placed(moment.place, 'user', [
          ...statementsIn(moment.text).map(said),
          ...this.literals(literalsIn(moment.text, 'user')),
        ]);
      case 'instructions':
        return placed(
          moment.place,
          'harness',
          statementsIn(moment.text)
            .filter(isLasting)
            .map((rule) => said({ ...rule, weight: HARNESS_RULE_WEIGHT })),
        );
      case 'call':
        return this.callMentions(moment.call);
      case 'result':
        return this.resultMentions(moment);
      default:
        return placed(moment.place, 'agent', this.literals(literalsIn(moment.text, 'agent')));
    }
  }

  private callMentions(call: Call): Mention[] {
    const mentions = placed(call.place, 'call', this.callFacts(call));
    for (const mention of mentions) mention.tokens = call.place.tokens / mentions.length;
    this.ofCall.set(call, mentions);
    return this.options.readsArguments
      ? [...mentions, ...placed(call.place, 'argument', this.argumentsOf(call))]
      : mentions;
  }

  private resultMentions(result: Result): Mention[] {
    const ofCall = (result.action && this.ofCall.get(result.action)) ?? [];
    for (const mention of ofCall) {
      mention.resultStep = result.place.step;
      mention.failed = result.failed;
      mention.tokens += result.place.tokens / ofCall.length;
    }
    const mentions = placed(result.place, 'result', this.resultFacts(result));
    const command = ofCall.find(({ kind }) => kind === 'command');
    if (command && result.finished) this.followErrors(command, mentions);
    return mentions;
  }

  /** An error hardly matters once its command has passed. */
  private followErrors({ key, failed }: Mention, found: Mention[]): void {
    if (failed) {
      for (const error of found) append(this.openErrors, key, error);
      return;
    }
    for (const error of this.openErrors.get(key) ?? []) error.weight = 0;
    this.openErrors.delete(key);
  }

  private callFacts(call: CallReading): Found[] {
    const found: Found[] = [
      ...call.edits.map((path) => this.file('file-edited', path)),
      ...call.reads.map((path) => this.file('file-read', path)),
      ...call.searches.map((query) => named('search', query)),
      ...call.urls.map((url) => named('url', url)),
    ];
    if (call.kind === 'run' && call.command) {
      found.push(named('command', call.command, ROUTINE_COMMAND.test(call.command) ? 0 : 0.3));
    }
    if (call.tasks) {
      const open = call.tasks.filter((task) => task.open).map((task) => task.text);
      const stillOpen = new Set(open);
      const closed = this.openTasks.filter((text) => !stillOpen.has(text));
      for (const text of closed) found.push({ ...named('task', text), closed: true });
      for (const text of open) found.push(named('task', text, 0.8));
      this.openTasks = open;
    }
    return found;
  }

  private argumentsOf({ command, searches }: CallReading): Found[] {
    const text = (command ?? searches.join(' ')).slice(0, 2 * MAX_TEXT_CHARS);
    return this.literals([...urlsIn(text), ...namesIn(text)]);
  }

  private resultFacts({ action, failed, output }: Result): Found[] {
    if (failed) {
      const line = errorLine(output);
      return line === null
        ? []
        : [named('error', line, action?.kind === 'run' && namesError(line) ? 0.6 : 0)];
    }
    // The ids in a long output are no facts of the conversation.
    if (action?.kind === 'search' || output.length > SHORT_RESULT_CHARS) return [];
    const ids = this.literals(idsIn(output).slice(0, MAX_IDS_PER_RESULT));
    return ids.map((id) => ({ ...id, weight: 0.1 }));
  }

  private literals(literals: Literal[]): Found[] {
    return literals.map(({ kind, text, value }) => {
      if (kind === 'path') return this.file('identifier', text);
      return kind === 'figure' ? { kind, key: FIGURE_KEY + value, text } : named(kind, text);
    });
  }

  private file(kind: FactKind, path: string): Found {
    const scratch = /^\/(?:private\/)?(?:tmp|var\/folders)\//.test(path);
    return { kind, key: FILE_KEY + this.files.nameOf(path), text: path, weight: scratch ? 0.1 : undefined };
  }
}

/** The mentions of each step. */
export function mentionsOf(
  steps: Iterable<Step | LazyStep>,
  options?: { readsArguments: boolean },
): Mention[][] {
  const [moments, mentions] = [new MomentReader(), new MentionReader(options)];
  return Array.from(steps, (step) => mentions.read(moments.read(step)));
}

function placed({ step, block, line }: Place, by: Mention['by'], found: Found[]): Mention[] {
  return found.map(({ kind, key, text, weight, tokens, closed }) => ({
    kind,
    key,
    text,
    by,
    closed,
    step,
    block,
    line,
    weight: weight ?? (by === 'user' ? 0.8 : 0.3),
    tokens: tokens ?? estimateTokens(text),
    resultStep: undefined,
    failed: undefined,
  }));
}

function named(kind: FactKind, whole: string, weight?: number): Found {
  const text = oneLine(whole, MAX_TEXT_CHARS);
  return { kind, key: `${kind}:${text}`, text, weight };
}

function said(statement: Statement): Found {
  const { text, weight } = statement;
  return {
    kind: isStanding(statement) ? 'instruction' : 'request',
    key: `said:${text.toLowerCase()}`,
    text,
    weight,
  };
}
