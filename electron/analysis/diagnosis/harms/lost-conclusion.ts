import { describeCall } from '../../actions/actions';
import { NO_SUCH_FILE } from '../../actions/failures';
import type { Place } from '../../actions/moments';
import { baseName } from '../../actions/paths';
import { likeness } from '../../text/terms';
import { type Detector, detached, excerpt, inCall, isAnswered, quoted, Recollection } from './sighting';

interface Search {
  place: Place;
  query: string;
  names: Set<string>;
}

interface Repeat {
  at: Place;
  now: string;
  earlier: Search;
  call: number;
  tokens: number;
}

const SAME_SEARCH = 0.5;
/** One repeated search is ordinary navigation; this many within `BURST_CALLS` are a hunt. */
const BURST_SEARCHES = 2;
const BURST_CALLS = 6;
const KEYWORDS =
  /^(?:func|function|type|class|struct|interface|def|const|export|import|find|name|files|test|true|false)$/;

/** A burst of searches that the agent had run before a cut. */
export const repeatedSearches: Detector = (scene) => {
  const searches = new Recollection<Search>(4);
  let burst: Repeat[] = [];
  let calls = 0;
  return (moment) => {
    if (moment.type === 'user') burst = [];
    if (!isAnswered(moment)) return;
    const { action } = moment;
    const query = action.searches[0];
    calls++;
    if (action.kind !== 'search' || !query || query.length > 400) return;
    const search = { place: action.place, query: detached(query), names: namesIn(query) };
    const same = [...search.names]
      .flatMap((name) => searches.of(name))
      .filter(({ names }) => likeness(names, search.names) >= SAME_SEARCH)
      .sort((a, b) => a.place.step - b.place.step);
    for (const name of search.names) searches.add(name, search);
    const earlier = same.at(-1);
    if (!earlier || !scene.isGone(earlier.place)) return;
    burst = burst.filter(({ call }) => call > calls - BURST_CALLS);
    burst.push({ ...inCall(moment), now: query, earlier, call: calls });
    const [first] = burst;
    if (!first || burst.length !== BURST_SEARCHES) return;
    return {
      kind: 'lost-conclusion',
      confidence: 'likely',
      at: first.at,
      source: first.earlier.place,
      subject: first.earlier.query,
      known: { kind: 'search', text: first.earlier.query },
      tokens: burst.reduce((sum, { tokens }) => sum + tokens, 0),
      message: `The agent searched again for ${burst.map(({ now }) => quoted(now)).join(' and ')}, as it had before the cut.`,
      knew: burst.map((one) => `Searched for ${excerpt(one.earlier.query)}`).join('\n'),
      did: burst.map(({ now }) => `Searched for ${excerpt(now)}`).join('\n'),
    };
  };
};

function namesIn(query: string): Set<string> {
  const words =
    detached(query.replace(/\\[a-z]/gi, ' ').toLowerCase()).match(/[\p{L}_][\p{L}\p{N}_]{2,}/gu) ?? [];
  return new Set(words.filter((word) => !KEYWORDS.test(word)));
}

const COMMON_NAME =
  /^(?:index|main|mod|lib|__init__|types?|utils?|config|readme|package|settings|skill|page|route)\./i;

/** A file is looked for in the wrong folder, although the agent had opened it in the right one before a cut. */
export const guessedPath: Detector = (scene) => {
  const opened = new Recollection<{ place: Place; path: string }>(4);
  return (moment) => {
    if (!isAnswered(moment)) return;
    const { action } = moment;
    const paths = [...action.reads, ...action.edits];
    if (!NO_SUCH_FILE.test(moment.output.slice(0, 600))) {
      if (!moment.failed)
        for (const path of paths) opened.add(baseName(path), { place: action.place, path: detached(path) });
      return;
    }
    const [path] = paths;
    if (!path || paths.length > 1 || COMMON_NAME.test(baseName(path))) return;
    const earlier = opened.of(baseName(path));
    const known = earlier.at(-1);
    const wasThere = earlier.some((one) => one.path.endsWith(path) || path.endsWith(one.path));
    if (!known || wasThere || !scene.isGone(known.place)) return;
    return {
      kind: 'lost-conclusion',
      confidence: 'sure',
      ...inCall(moment),
      source: known.place,
      subject: path,
      known: { kind: 'file-read', text: known.path },
      message: `The agent looked for ${baseName(path)} in the wrong folder, although it had opened that file before the cut.`,
      knew: `Opened ${known.path}`,
      did: `${excerpt(describeCall(action))}\n${excerpt(moment.output)}`,
    };
  };
};
