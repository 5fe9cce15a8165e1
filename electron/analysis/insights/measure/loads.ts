import type { BlockInfo, FixedPart } from '../../../../shared/model/content';
import type { LazyStep } from '../../../../shared/model/step';
import { type ItemKind, SEARCHES } from '../../../../shared/model/usage';
import { asObject, parseJson } from '../../../support/json';
import { oneLine } from '../../../support/text';
import type { Call, Moment } from '../../actions/moments';
import { shapeOf } from '../../actions/obstacles';
import { resolvePath } from '../../actions/paths';
import { fixedPartOf } from '../../fixed-part';
import type { Carrying, Load, Share } from './carrying';

const MCP_TOOL = /^mcp__(.+?)(?:__|\.|$)/;
/** Codex's code mode calls its tools from a script. */
const SCRIPTED_TOOL = /\btools\.(\w+)/g;
const MAX_NAME_CHARS = 400;

/** Says what each block of a session counts towards. */
export class Loads {
  /** The loads that have come, or were called, since `takeArrivals`. */
  private readonly arrivals: Load[] = [];
  /** By each name under which the model may call a tool: its definition and its server. */
  private readonly defined = new Map<string, Load[]>();

  constructor(
    private readonly carrying: Carrying,
    private readonly project: string | null,
    private readonly scale: number,
  ) {}

  /** For each block of the step. */
  ofStep(step: LazyStep, moments: Moment[]): Share[][] {
    const calls = new Map<number, Call | undefined>();
    for (const moment of moments) {
      if (moment.type === 'call') calls.set(moment.call.place.block, moment.call);
      else if (moment.type === 'result') calls.set(moment.place.block, moment.action);
    }
    return step.blocks.map((block, index) => {
      if (!step.sent || block.unsent) return [];
      const tokens = block.tokens * this.scale;
      const call = calls.get(index);
      const fixed = fixedPartOf(block, () => step.textOf(index));
      const shares = fixed ? this.ofFixed(fixed, tokens) : this.ofTool(block, call, tokens);
      shares.push([this.load('content', block.kind), tokens]);
      if (block.kind === 'tool-call') this.noteUse(block, call);
      for (const [load, size] of shares) {
        if (size > load.size) Object.assign(load, { size, step: step.step });
        // A call and its result are one use, and a server's own text is none.
        if (block.kind !== 'tool-result' || load.kind === 'content')
          if (load.kind !== 'server' || !fixed) this.arrivals.push(load);
      }
      return shares;
    });
  }

  ofPreamble(preamble: LazyStep): Share[] {
    const shares = preamble.blocks.flatMap(({ kind, fixed, tokens: estimate }, index): Share[] => {
      const tokens = estimate * this.scale;
      const content: Share = [this.load('content', kind), tokens];
      if (fixed?.type !== 'tool') return [content, ...(fixed ? this.ofFixed(fixed, tokens) : [])];
      const definition = asObject(parseJson(preamble.textOf(index)));
      // Such a tool is sent, and stays out of the window until the model asks for it.
      if (definition.defer_loading === true) return [];
      const server = fixed.server === undefined ? [] : [this.server(fixed.server)];
      // A namespace is not called, and a tool that the provider runs is not always logged as a call.
      const isCallable = definition.type !== 'namespace' && (definition.name ?? definition.function);
      const own = isCallable ? [this.load('definition', fixed.name)] : [];
      const member = fixed.name.slice(fixed.name.lastIndexOf('.') + 1);
      for (const name of [fixed.name, member, fixed.name.replace(/_*\./, '__')])
        this.defined.set(name, [...new Set([...(this.defined.get(name) ?? []), ...own, ...server])]);
      return [content, ...[...own, ...server].map((load): Share => [load, tokens])];
    });
    const sizes = new Map<Load, number>();
    for (const [load, tokens] of shares) sizes.set(load, (sizes.get(load) ?? 0) + tokens);
    for (const [load, size] of sizes)
      if (size > load.size) Object.assign(load, { size, step: preamble.step });
    return [...sizes];
  }

  takeArrivals(): Load[] {
    return this.arrivals.splice(0);
  }

  private noteUse({ tool = '' }: BlockInfo, call: Call | undefined): void {
    if (this.defined.size === 0) return;
    const scripted = Array.from(call?.input.matchAll(SCRIPTED_TOOL) ?? [], ([, name = '']) => name);
    const isMcp = MCP_TOOL.test(tool);
    for (const load of new Set([tool, ...scripted].flatMap((name) => this.defined.get(name) ?? [])))
      if (load.kind === 'definition' || !isMcp) this.arrivals.push(load);
  }

  private ofFixed({ type, name }: FixedPart, tokens: number): Share[] {
    if (type === 'mcp-server') return [[this.server(name), tokens]];
    if (type === 'instructions') return [[this.load('instructions', name), tokens]];
    return type === 'skill' || type === 'skill-list' ? [[this.load('skill', name), tokens]] : [];
  }

  private ofTool(block: BlockInfo, call: Call | undefined, tokens: number): Share[] {
    const tool = call?.tool || block.tool;
    if (!tool) return [];
    const server = MCP_TOOL.exec(tool)?.[1];
    const shares: Share[] = [[this.load('tool', tool), tokens]];
    if (server !== undefined) shares.push([this.server(server), tokens]);
    if (!call) return shares;
    // What one line prints cannot be told apart, so its commands and files take equal parts.
    const paths = [...call.reads, ...call.edits].map((path) => resolvePath(path, this.project));
    const parts = new Set([
      ...paths.map((path) => this.load('file', path)),
      ...call.runs.map((run) => this.load('command', shapeOf(run))),
    ]);
    if (call.command !== null && call.searches.length > 0) parts.add(this.load('command', SEARCHES));
    for (const part of parts) shares.push([part, tokens / parts.size]);
    return shares;
  }

  /** A server's name is spelled with underscores in the names of its tools. */
  private server(name: string): Load {
    return this.load('server', name.replace(/[^\w-]/g, '_'));
  }

  private load(kind: ItemKind, name: string): Load {
    return this.carrying.load(kind, oneLine(name, MAX_NAME_CHARS));
  }
}
