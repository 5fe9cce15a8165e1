import type { replayCalls } from '../../../shared/api/calls/replay';
import { MemscopeError } from '../../../shared/model/errors';
import type { Job } from '../../../shared/model/job';
import { invariantsOf, type ReplaySpec, type Run, withSubject } from '../../../shared/model/replay';
import { refuseUnsweepable, type Seeds } from '../../../shared/model/replay-seeds';
import { readChecks } from '../../replay/board';
import { commandFor } from '../../replay/command-line';
import { Recording } from '../../replay/engine/recording';
import { modelFor } from '../../replay/inputs';
import { Runs } from '../../replay/runs';
import { readRecording } from '../../replay/subject/recording';
import { readSeedRuns } from '../../replay/sweep/record-sweep';
import { requireSession } from '../../store/sessions';
import type { Store } from '../../store/store';
import type { HandlersFor, HostContext } from '../context';
import compareJob from '../jobs/compare.job';
import replayJob from '../jobs/replay.job';
import { latestOnly } from '../latest-only';

/** The runs that this host is recording. `ended` resolves once the run's last state is saved. */
const recordings = (): Map<string, { job: Job; ended: Promise<void> }> => new Map();

/** Playing a run asks about it many times a second. */
const latestRecording = latestOnly<Recording>();

function recordingOf(id: string, context: HostContext): Recording {
  const runs = new Runs(context.store.folder);
  const { steps, state, spec } = runs.get(id);
  if (spec.policy === 'tree' || spec.subject || steps === 0)
    throw new MemscopeError('not-found', 'This replay has no steps of the engine.');
  return latestRecording(context, `${id} ${steps} ${state}`, () => new Recording(runs.folderOf(id)));
}

export function titleOf({ source, seed }: ReplaySpec, store: Store, seeds?: Seeds): string {
  if (source.type === 'synthetic') return seeds ? 'Synthetic logs' : `Synthetic log, seed ${seed}`;
  const { session } = requireSession(store, source.id);
  return session.title ?? session.id;
}

async function stopReplay(id: string, { store, jobs, service }: HostContext): Promise<void> {
  const recording = service(recordings).get(id);
  if (recording) {
    jobs.cancel(recording.job.id);
    await recording.ended;
  } else if (new Runs(store.folder).isRecordedElsewhere(id)) {
    throw new MemscopeError('conflict', 'Another Memscope process is recording this replay: stop it there.');
  }
}

export async function deleteReplay(id: string, context: HostContext): Promise<void> {
  await stopReplay(id, context);
  new Runs(context.store.folder).delete(id);
}

function startReplay(spec: ReplaySpec, { store, machine, jobs, service }: HostContext, seeds?: Seeds): Run {
  if (seeds) refuseUnsweepable(spec, seeds);
  // A missing model is refused before there is a run to clean up.
  modelFor(spec, store, machine);
  const runs = new Runs(store.folder);
  const command = commandFor(spec, { store: store.folder }, seeds);
  const run = runs.create({ spec, seeds, title: titleOf(spec, store, seeds), command });
  const job = jobs.start(replayJob, { id: run.id }, { label: `Replaying ${run.title}` });
  const byRun = service(recordings);
  const ended = jobs
    .settled(job)
    .then(({ error }) => {
      if (runs.find(run.id)?.state === 'running')
        runs.update(run.id, { state: error ? 'failed' : 'cancelled', error });
    })
    // On a full disk even this cannot be saved; the job's own failure has told the user.
    .catch(() => {})
    .finally(() => byRun.delete(run.id));
  byRun.set(run.id, { job, ended });
  return run;
}

export const replayHandlers: HandlersFor<typeof replayCalls> = {
  'replay.list': (_, { store }) => new Runs(store.folder).list(),
  'replay.run': ({ id }, { store }) => new Runs(store.folder).get(id),

  'replay.checks': ({ id, step }, { store }) => {
    const runs = new Runs(store.folder);
    return readChecks(runs.folderOf(id), invariantsOf(runs.get(id).spec.policy), step);
  },

  'replay.engineFrame': ({ id, step }, context) => recordingOf(id, context).frame(step),
  'replay.engineTrack': ({ id, fromStep, toStep }, context) =>
    recordingOf(id, context).track(fromStep, toStep),
  'replay.commitsAround': ({ id, step }, context) => recordingOf(id, context).commitsAround(step),

  'replay.subjectRecording': ({ id }, { store }) => readRecording(new Runs(store.folder).folderOf(id)),

  'replay.seeds': ({ id }, { store }) => readSeedRuns(new Runs(store.folder).folderOf(id)),

  'replay.start': ({ spec, seeds }, context) => startReplay(spec, context, seeds),
  'replay.startSubject': ({ file, spec, settings }, context) =>
    startReplay(withSubject(spec, { ...settings, code: { file } }), context),

  'replay.compare': (input, { store, jobs }) => {
    requireSession(store, input.id);
    return jobs.start(compareJob, input, { label: 'Comparing policies' });
  },

  'replay.stop': ({ id }, context) => stopReplay(id, context),

  'replay.delete': ({ id }, context) => deleteReplay(id, context),
};
