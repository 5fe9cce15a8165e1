import { hash } from 'node:crypto';
import { MemscopeError } from '../../../shared/model/errors';
import { type LearnSegment, PROCEDURES_FOLDER, TRAJECTORIES_FOLDER } from '../../../shared/model/procedures';
import type { StepRange } from '../../../shared/model/window';
import {
  addCall,
  addOperation,
  jobOfTrajectory,
  listOperations,
  listSegments,
  type Operation,
  readTrajectory,
} from '../../store/memory/learn-jobs';
import { addProcedureSource } from '../../store/memory/procedures';
import { currentSteps } from '../../store/rederive/step-links';
import type { Store } from '../../store/store';
import type { JsonObject } from '../../support/json';
import type { MemoryHelpers } from '../helpers';
import { parseToolInput } from '../tool-input';
import { procedureJson } from './formats';
import { type LearnLease, writeInScope } from './lease';
import { createProcedure, type Edit, requireProcedure, updateProcedure } from './library';
import { searchProcedures } from './search';
import { TOOL_INPUTS, type ToolInput } from './tool-specs';

/** What a write needs, and what the model never sees. */
export interface Scope extends MemoryHelpers {
  lease: LearnLease;
  jobKey: number;
  segment: LearnSegment;
}

export interface ToolResult {
  failed: boolean;
  /** On failure, `error` says why. */
  output: JsonObject;
}

const MAX_LOGGED_CHARS = 12_000;
/** The caller's own mistakes, which it can mend. Anything else, such as a full disk, ends the job. */
const TOOL_ERRORS = ['bad-input', 'not-found', 'conflict'];

/** The four tools, for one segment. */
export class Toolbox {
  constructor(private readonly scope: Scope) {}

  /** What this segment has written, in this run or an earlier one. */
  writes(): Operation[] {
    const { store, jobKey, segment } = this.scope;
    return listOperations(store, jobKey).filter((operation) => operation.segment === segment.number);
  }

  /** `evidence` is the steps that a write rests on, where the caller knows better than "this segment". */
  call(tool: string, input: unknown, evidence?: StepRange): ToolResult {
    const { store, jobKey, segment } = this.scope;
    let result: ToolResult;
    try {
      result = { failed: false, output: this.run(tool, input, evidence) };
    } catch (error) {
      if (!(error instanceof MemscopeError && TOOL_ERRORS.includes(error.kind))) throw error;
      result = { failed: true, output: { error: error.message } };
    }
    const logged = (value: unknown): string =>
      JSON.stringify(value ?? null)
        .slice(0, MAX_LOGGED_CHARS)
        .toWellFormed();
    addCall(store, jobKey, segment.number, {
      tool: tool.toWellFormed(),
      input: logged(input),
      output: logged(result.output),
      failed: result.failed,
    });
    return result;
  }

  private run(tool: string, input: unknown, evidence: StepRange | undefined): JsonObject {
    const { store } = this.scope;
    switch (tool) {
      case 'procedure_search':
        return search(store, parseToolInput(tool, TOOL_INPUTS[tool], input));
      case 'procedure_read':
        return read(store, parseToolInput(tool, TOOL_INPUTS[tool], input));
      case 'procedure_create': {
        const args = parseToolInput(tool, TOOL_INPUTS[tool], input);
        const texts = { description: args.description, whenToUse: args.when_to_use, content: args.content };
        return this.writeOnce(args, args.filename, evidence, (edit) =>
          createProcedure(edit, args.filename, texts),
        );
      }
      case 'procedure_update': {
        const args = parseToolInput(tool, TOOL_INPUTS[tool], input);
        const filename = filenameOf(args.path);
        const { when_to_use: whenToUse, ...others } = args.changes;
        return this.writeOnce(args, filename, evidence, (edit) =>
          updateProcedure(edit, filename, args.expected_version, { ...others, whenToUse }),
        );
      }
      default:
        throw new MemscopeError(
          'bad-input',
          `There is no tool ${tool}. Use ${Object.keys(TOOL_INPUTS).join(', ')}.`,
        );
    }
  }

  private writeOnce(
    args: { operation_key: string },
    filename: string,
    evidence: StepRange | undefined,
    write: (edit: Edit) => number,
  ): JsonObject {
    const { store, model, count, clock, lease, jobKey, segment } = this.scope;
    const operationKey = args.operation_key;
    // Parsing has put the fields in the schema's order, so equal arguments give equal text.
    const digest = hash('sha256', JSON.stringify(args));
    const version = writeInScope(store, lease, segment.number, () => {
      const earlier = this.writes().find((operation) => operation.operationKey === operationKey);
      if (earlier?.digest === digest) return earlier.version;
      if (earlier) {
        throw new MemscopeError(
          'conflict',
          `The operation_key ${operationKey} was used with other arguments.`,
        );
      }
      const version = write({ store, count, author: model ? 'model' : 'rules', updatedAt: clock.now() });
      const { fromStep: from, toStep: to } = segment;
      addProcedureSource(
        store,
        filename,
        jobKey,
        from === null || to === null ? [] : [evidence ? currentSteps(store, jobKey, evidence) : { from, to }],
      );
      addOperation(store, jobKey, { segment: segment.number, operationKey, digest, filename, version });
      return version;
    });
    return { path: PROCEDURES_FOLDER + filename, version };
  }
}

function search(store: Store, query: ToolInput<'procedure_search'>): JsonObject {
  const results = searchProcedures(store, query).map(({ path, version, description, whenToUse }) => ({
    path,
    version,
    description,
    when_to_use: whenToUse,
  }));
  return { results };
}

function read(store: Store, { path, offset, length }: ToolInput<'procedure_read'>): JsonObject {
  const page = (text: string, total: number): JsonObject => ({
    path,
    offset,
    total,
    text: text.toWellFormed(),
  });
  if (path.startsWith(PROCEDURES_FOLDER)) {
    const procedure = requireProcedure(store, filenameOf(path));
    const json = procedureJson(procedure);
    return { ...page(json.slice(offset, offset + length), json.length), version: procedure.version };
  }
  const job =
    path.startsWith(TRAJECTORIES_FOLDER) && jobOfTrajectory(store, path.slice(TRAJECTORIES_FOLDER.length));
  if (!job) throw new MemscopeError('not-found', `${path} is neither a procedure nor a stored trajectory.`);
  const total = listSegments(store, job.key).reduce((sum, segment) => sum + segment.length, 0);
  return page(readTrajectory(store, job.key, offset, length), total);
}

function filenameOf(path: string): string {
  if (path.startsWith(PROCEDURES_FOLDER)) return path.slice(PROCEDURES_FOLDER.length);
  throw new MemscopeError('bad-input', `${path} is not a procedure's path, which is procedures/<filename>.`);
}
