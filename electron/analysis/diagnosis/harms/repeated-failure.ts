import { describeCall } from '../../actions/actions';
import type { Place } from '../../actions/moments';
import { obstacleIn, setbackIn, shapesOf } from '../../actions/obstacles';
import { baseName, FileNames } from '../../actions/paths';
import { type Detector, excerpt, inCall, isAnswered, quoted, Recollection } from './sighting';

interface Failure {
  place: Place;
  call: string;
  shapes: string[];
  /** The like call that passed afterwards. */
  wayPast: string | null;
}

const NOT_READ = /has not been read|must read (?:the )?file|read (?:it|the file) (?:first|before)/i;
const OPEN_FAILURES = 20;

/** The same obstacle on both sides of a cut, after the agent had got past it. */
export const repeatedFailure: Detector = (scene) => {
  const failures = new Recollection<Failure>(4);
  let open: Failure[] = [];
  return (moment) => {
    if (!isAnswered(moment)) return;
    const { action, place } = moment;
    const obstacle = obstacleIn(moment) ?? setbackIn(moment);
    if (!obstacle) {
      if (moment.failed || open.length === 0) return;
      const words = new Set([...shapesOf(action), ...action.runs.flatMap((run) => run.words.map(baseName))]);
      for (const failure of open)
        if (failure.shapes.some((shape) => words.has(shape))) failure.wayPast = excerpt(describeCall(action));
      open = open.filter(({ wayPast }) => wayPast === null);
      return;
    }
    const earlier = failures.of(obstacle.signature);
    const known = earlier.some((one) => scene.isVisible(one.place))
      ? undefined
      : earlier.findLast((one) => one.wayPast !== null && scene.isGone(one.place));
    const call = excerpt(describeCall(action));
    const shapes = obstacle.missingProgram
      ? [obstacle.missingProgram, ...shapesOf(action)]
      : shapesOf(action);
    const failure: Failure = { place, call, shapes, wayPast: null };
    failures.add(obstacle.signature, failure);
    open = [...open.slice(-OPEN_FAILURES), failure];
    if (!known) return;
    return {
      kind: 'repeated-failure',
      confidence: obstacleIn(moment) ? 'sure' : 'likely',
      ...inCall(moment),
      source: known.place,
      subject: obstacle.signature,
      known: { kind: 'error', text: obstacle.line },
      message: `The agent ran into ${quoted(obstacle.line)} again, which it had got past before the cut.`,
      knew: `${known.call}\n${obstacle.line}\nThen this passed: ${known.wayPast}`,
      did: `${call}\n${obstacle.line}`,
    };
  };
};

/** Some agents refuse to edit a file that is not in the window, and a cut resets what counts as read. */
export const refusedEdit: Detector = (scene) => {
  const files = new FileNames();
  const touched = new Recollection<Place>(1);
  return (moment) => {
    if (!isAnswered(moment)) return;
    const { edits, reads, place } = moment.action;
    if (!moment.failed) {
      for (const path of [...reads, ...edits]) touched.add(files.nameOf(path), place);
      return;
    }
    const [path] = edits;
    const [known] = path && NOT_READ.test(moment.output) ? touched.of(files.nameOf(path)) : [];
    if (!path || !known || !scene.isGone(known)) return;
    return {
      kind: 'repeated-failure',
      confidence: 'sure',
      ...inCall(moment),
      source: known,
      subject: path,
      known: { kind: 'file-read', text: path },
      message: `An edit of ${baseName(path)} was refused as not yet read, although the agent had that file open before the cut.`,
      knew: `Read or edited ${path}`,
      did: `${excerpt(describeCall(moment.action))}\n${excerpt(moment.output.replace(/<\/?tool_use_error>/g, ''))}`,
    };
  };
};
