import type { ExportFormat } from '../../../shared/model/export';
import type { IncidentHeader, IncidentRecord, IncidentStep } from '../../../shared/model/incident';
import { isLeftOut } from '../../../shared/model/incident';
import { isoTime } from '../../../shared/model/iso-time';
import { csvCell, fenced, inertJson, markdownLiteral } from '../../support/inert-text';
import { oneLine } from '../../support/text';
import { formatTokens } from '../format-tokens';

/** Turns masked records into a file's text, piece by piece. */
type Writer = (
  header: IncidentHeader,
  records: Iterable<IncidentRecord>,
  /** Our calibrated estimate of the window after a step. */
  estimateAt: (step: number) => number,
) => Iterable<string>;

function* stepsOf(records: Iterable<IncidentRecord>): Generator<IncidentStep> {
  for (const record of records) if (record.type === 'step') yield record;
}

const incident: Writer = function* (header, records) {
  yield `${inertJson(header)}\n`;
  for (const record of records) yield `${inertJson(record)}\n`;
};

const json: Writer = function* ({ session, counts, from, to, masked }, records) {
  const head = { session: { ...session, ...counts }, fromStep: from, toStep: to, maskedSecrets: masked };
  yield `${inertJson(head).slice(0, -1)},"steps":[`;
  const events: string[] = [];
  let [separator, step] = ['\n', -1];
  for (const record of records) {
    const time = isoTime(record.time);
    if (record.type === 'event') {
      events.push(inertJson({ ...record.event, step, time }));
      continue;
    }
    const { type: _, sourceLine: line, ...fields } = record;
    yield separator + inertJson({ ...fields, line, time });
    [separator, step] = [',\n', record.step];
  }
  yield `\n],"events":[${events.join(',\n')}]}\n`;
};

const markdown: Writer = function* ({ session, from, to, masked }, records) {
  const facts = {
    Agent: [session.agent, session.agentVersion].filter(Boolean).join(' '),
    Model: session.model,
    Project: session.project,
    Session: session.id,
    Steps: `${from} to ${to}${from > 0 ? ', after the earlier ones that they build on' : ''}`,
    Secrets: masked === null ? 'not masked' : `${masked} masked by rules, which can miss some`,
  };
  yield `# ${markdownLiteral(session.title ?? session.id)}\n\n`;
  for (const [name, value] of Object.entries(facts))
    if (value) yield `- ${name}: ${markdownLiteral(value)}\n`;
  for (const { step, role, sourceLine, time, sent, blocks, call, compaction } of stepsOf(records)) {
    const notes = [
      isoTime(time),
      sourceLine && `line ${sourceLine}`,
      call && `context of ${formatTokens(call.contextTokens)} tokens, recorded`,
      compaction?.trigger && `trigger: ${compaction.trigger}`,
      !sent && !isLeftOut({ sent, blocks }) && 'never sent to the model',
    ].filter(Boolean);
    yield `\n## Step ${step}: ${compaction ? `compaction (${compaction.kind})` : role}\n`;
    if (notes.length > 0) yield `\n${notes.join(' · ')}\n`;
    for (const { kind, tool, isError, unreadable, text } of blocks) {
      const label = [
        kind,
        tool && markdownLiteral(tool),
        isError && '(failed)',
        unreadable && '(unreadable)',
      ];
      yield `\n### ${label.filter(Boolean).join(' ')}\n${text && `\n${fenced(text)}\n`}`;
    }
  }
};

const CSV_COLUMNS =
  'step,line,time,model,recorded_context_tokens,recorded_cached_tokens,recorded_output_tokens,estimated_context_tokens,compactions_since_last_call,tools,reply,recorded_cache_write_tokens';
const CSV_REPLY_CHARS = 200;

const csv: Writer = function* ({ from }, records, estimateAt) {
  // Without the mark, Excel reads UTF-8 as a legacy code page.
  yield `\ufeff${CSV_COLUMNS}\r\n`;
  let compactions = 0;
  for (const { step, role, sourceLine, time, sent, blocks, call, compaction } of stepsOf(records)) {
    if (compaction) compactions++;
    if (step < from || !(call || (role === 'assistant' && sent))) continue;
    const tools = blocks.flatMap(({ kind, tool }) => (kind === 'tool-call' ? (tool ?? []) : []));
    const reply = blocks.find(({ kind }) => kind === 'reply')?.text ?? '';
    const usage = [call?.model, call?.contextTokens, call?.cachedTokens, call?.outputTokens];
    const row = [
      ...[step, sourceLine, isoTime(time), ...usage],
      ...[
        step > 0 ? estimateAt(step - 1) : null,
        compactions,
        tools.join(' '),
        oneLine(reply, CSV_REPLY_CHARS),
        call?.cacheWriteTokens,
      ],
    ];
    yield `${row.map((cell) => csvCell(cell ?? null)).join(',')}\r\n`;
    compactions = 0;
  }
};

export const WRITERS: Record<Exclude<ExportFormat, 'report'>, Writer> = { incident, markdown, json, csv };
