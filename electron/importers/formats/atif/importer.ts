import { basename, dirname, join } from 'node:path';
import type { SourceRecord } from '../../../store/drafts';
import { asArray, asObject, asString, isObject } from '../../../support/json';
import { contentId } from '../../fields';
import type { ImportContext, Importer } from '../../importer';
import { addCompaction, addStep, idOf, isCompaction, resultsOf, subagentsOf } from './steps';

interface AtifState {
  /** The files that this one names: its subagents' trajectories, and its continuation. */
  references: string[];
}

const SOURCES = new Set<unknown>(['system', 'user', 'agent']);

const atif: Importer<AtifState> = {
  format: 'atif',
  agent: 'ATIF',
  detect: (records) => records.some(isTrajectory),
  initialState: () => ({ references: [] }),
  read(record, context) {
    if (isTrajectory(record.value)) readTrajectory(record, context, null);
    else context.unknownType(asObject(record.value).type);
  },
  // A log is untrusted, so it can name only files beside itself.
  companions: (path, { references }) => references.map((name) => join(dirname(path), basename(name))),
};

export default atif;

function isTrajectory(record: unknown): boolean {
  return asString(asObject(record).schema_version)?.startsWith('ATIF-') ?? false;
}

function readTrajectory(
  record: SourceRecord,
  context: ImportContext<AtifState>,
  parentId: string | null,
): void {
  const trajectory = asObject(record.value);
  const agent = asObject(trajectory.agent);
  const named = idOf(trajectory);
  const id = named && named !== parentId ? named : contentId('atif', asArray(trajectory.steps).slice(0, 3));
  const writer = context.session(id, { format: 'atif', agent: asString(agent.name) || 'ATIF' });
  const model = asString(agent.model_name);
  writer.describe({ model, agentVersion: asString(agent.version) });
  if (parentId) writer.describe({ parentId, relation: 'subagent' });
  const steps = context.elements(record, 'steps');
  let taken = -1;
  steps.forEach((step, index) => {
    const fields = asObject(step.value);
    if (index === taken) return;
    if (!SOURCES.has(fields.source)) context.unknownType(fields.source ?? fields.type);
    else if (!isCompaction(fields)) addStep(writer, step, model);
    else if (addCompaction(writer, step, steps[index + 1])) taken = index + 1;
  });
  const subagents = steps.flatMap(({ value }) => resultsOf(asObject(value)).flatMap(subagentsOf));
  for (const name of [...subagents.map((it) => it.trajectory_path), trajectory.continued_trajectory_ref]) {
    if (typeof name === 'string' && name.endsWith('.json')) context.state.references.push(name);
  }
  for (const child of context.elements(record, 'subagent_trajectories')) {
    if (isObject(child.value)) readTrajectory(child, context, id);
  }
}
