import { changedLines } from '../../actions/changes';
import type { Place } from '../../actions/moments';
import { type Detector, excerpt, inCall, isAnswered } from './sighting';

const REMEMBERED_EDITS = 200;
/** How compilers and interpreters say that a function was called in the wrong way. */
const WRONG_CALL =
  /assignment mismatch: \d+ variables? but (?:[\w.]+\.)?(\w+) returns|(?:not enough|too many) arguments in call to (?:[\w.]+\.)?(\w+)|\b(\w{1,80})\(\) (?:missing \d+ required|takes \d+ positional|got an unexpected keyword)|no matching function for call to '(?:\w+::)*(\w+)/;
const MAY_NAME_ONE = /mismatch|arguments in call|TypeError|no matching function/;

/** New code calls a function in the wrong way, which the agent had called rightly before a cut. */
export const misusedName: Detector = (scene) => {
  const edits: Place[] = [];
  return (moment) => {
    if (!isAnswered(moment)) return;
    const { action, output } = moment;
    const editsCode =
      action.kind === 'edit' && !action.edits.every((path) => /\.(?:mdx?|txt|rst)$/.test(path));
    if (editsCode && !moment.failed && edits.push(action.place) > REMEMBERED_EDITS) edits.shift();
    if (action.kind !== 'run' || scene.cuts === 0 || !MAY_NAME_ONE.test(output)) return;
    const [error, ...names] = WRONG_CALL.exec(output) ?? [];
    const name = names.find(Boolean);
    if (!error || !name) return;
    const uses = edits.flatMap((place) => {
      const lines = changedLines(scene.textAt(place)).filter((line) => line.includes(`${name}(`));
      return lines.length > 0 ? { place, lines } : [];
    });
    const defines = new RegExp(`\\b(?:func|def|function|fn)\\b.{0,80}\\b${name}\\(`);
    const right = uses.findLast(({ place }) => scene.isGone(place));
    const since = uses.filter(({ place }) => place.step > (right?.place.step ?? Infinity));
    const [wrong] = since;
    // An error that follows from a change to the function itself is part of that change.
    const isChanged = uses.some(({ lines }) =>
      lines.some((line) => line.startsWith('-') && defines.test(line)),
    );
    if (!right || !wrong || isChanged) return;
    const added = ({ lines }: typeof right): string =>
      excerpt((lines.find((line) => line.startsWith('+')) ?? '').slice(1));
    return {
      kind: 'forgot-what-worked',
      confidence: 'likely',
      ...inCall(moment),
      source: right.place,
      subject: name,
      known: { kind: 'identifier', text: name },
      message: `The agent called ${name} in the wrong way, although it had used it before the cut.`,
      knew: added(right),
      did: `${added(wrong)}\n${excerpt(error)}`,
    };
  };
};
