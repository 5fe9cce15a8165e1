import { asString, type JsonObject } from '../../support/json';
import { oneLine } from '../../support/text';
import type { Dialect } from './dialect';
import { change, type Entry, type LogCopy, rewrite } from './log-copy';
import type { BlockRepair } from './needs';

/** Mends what providers refuse. New results are gathered first, and linked into the chain in one pass. */
export class BlockMender {
  private readonly positions: Map<Entry, number>;
  /** For each record that new results follow, the response and the results that end with it. */
  private readonly turns = new Map<Entry, Entry[]>();

  constructor(
    private readonly copy: LogCopy,
    private readonly dialect: Dialect,
  ) {
    this.positions = new Map(copy.entries.map((entry, position) => [entry, position]));
  }

  mend({ action, callId = '', line, resultLine }: BlockRepair): void {
    const { copy, dialect } = this;
    const id = oneLine(callId, 80);
    const holder = (at: number | null | undefined, ids: Dialect['callIds']): Entry | undefined =>
      copy.at(at).findLast(({ value, isRemoved }) => !isRemoved && ids(value).includes(callId));
    if (action === 'remove-blank') {
      this.edit(line, dialect.withoutBlankText, 'Removed an empty text block.');
    } else if (action === 'remove-result') {
      const result = holder(line, dialect.resultIds);
      if (!result) return;
      this.replace(result, dialect.withoutResult(result.value, callId));
      copy.note(line, `Removed the tool result for ${id}, which follows no call that waits for it.`);
    } else {
      const call = holder(line, dialect.callIds);
      if (call) this.answer(call, callId, holder(resultLine, dialect.resultIds));
    }
  }

  removeRefusal(line: number): void {
    this.edit(line, this.dialect.withoutRefusal, 'Removed the record of a refusal whose cause is mended.');
  }

  /** What hung from a turn now hangs from its new results. */
  finish(): void {
    const { links } = this.dialect;
    if (!links) return;
    const newParents = new Map<unknown, unknown>();
    for (const entry of this.copy.entries) {
      const parent = newParents.get(entry.value[links.parent]);
      if (parent !== undefined && links.canBeParent(entry.value)) change(entry, { [links.parent]: parent });
      let last = asString(entry.value[links.id]);
      // The first version of pi's log has no links.
      if (!entry.added || last === undefined) continue;
      for (const record of entry.added) {
        record[links.parent] = last;
        last = links.newId();
        record[links.id] = last;
      }
      for (const { value } of this.turns.get(entry) ?? []) newParents.set(value[links.id], last);
    }
  }

  private answer(call: Entry, callId: string, logged: Entry | undefined): void {
    const { copy, dialect } = this;
    const turn = this.turnOf(call);
    const end = turn.at(-1) as Entry;
    const id = oneLine(callId, 80);
    if (!this.turns.has(end)) this.turns.set(end, turn);
    end.added ??= [];
    if (turn.some(({ value }) => dialect.resultIds(value).includes(callId))) {
      if (dialect.links)
        copy.note(end.line, `Linked what follows to the result for ${id}, which it passed over.`);
      return;
    }
    end.added.push(dialect.resultFor(call.value, callId, logged?.value));
    if (logged) {
      this.replace(logged, dialect.withoutResult(logged.value, callId));
      copy.note(logged.line, `Moved the tool result for ${id} up to its call on line ${call.line}.`);
    } else copy.note(call.line, `Added a result for the call ${id}, which says that the log holds none.`);
  }

  /** The call, the rest of its response, and the results that come straight after. */
  private turnOf(call: Entry): Entry[] {
    const { entries } = this.copy;
    const turn = [call];
    let asides: Entry[] = [];
    for (let at = (this.positions.get(call) ?? 0) + 1; at < entries.length; at++) {
      const entry = entries[at] as Entry;
      const isResult = this.dialect.resultIds(entry.value).length > 0;
      const relation = isResult ? 'response' : this.dialect.relation(entry.value, call.value);
      if (relation === 'other') break;
      asides.push(entry);
      if (relation === 'aside') continue;
      for (const member of asides) turn.push(member);
      asides = [];
    }
    return turn;
  }

  private edit(line: number, mended: (record: JsonObject) => JsonObject | null, message: string): void {
    for (const entry of this.copy.at(line)) {
      const value = entry.isRemoved ? entry.value : mended(entry.value);
      if (value === entry.value) continue;
      this.replace(entry, value);
      this.copy.note(line, message);
    }
  }

  private replace(entry: Entry, value: JsonObject | null): void {
    const left = value ?? this.dialect.standIn?.(entry.value);
    if (left) rewrite(entry, left);
    else entry.isRemoved = true;
  }
}
