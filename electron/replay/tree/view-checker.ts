import type { InvariantOf } from '../../../shared/model/replay';
import type { TreeSettings, ViewName } from '../../../shared/model/tree';
import type { Board } from '../board';
import type { Evidence } from './evidence';

// Nothing here comes from the core: sizes, names, the mark and the rendering are worked out afresh,
// so that a mistake there cannot hide by being made twice.
const MARK = '(not summarized yet: zoom it)';
const FRAME_BYTES = '<chat>\n</chat>'.length;
/** Room for a message's kind before its text. */
const KIND_BYTES = 16;

interface Line {
  readonly level: number;
  readonly index: number;
  readonly text: string | null;
}

/** What the store says that a line must look like. */
interface Expectation {
  line: Line;
  stored: string | undefined;
  row: string;
  size: number;
}

export interface ObservedView {
  readonly lines: readonly Line[];
  readonly open: boolean;
  textOf(line: Line): string;
  render(): string;
}

export type TreeBoard = Board<InvariantOf<'tree'>>;

const startOf = ({ level, index }: Line): number => index << level;
const label = ({ level, index }: Line): string => `${index << level}+${1 << level}`;
const row = (line: Line, text: string): string =>
  `${label(line)}|${text.includes('\n') || text.includes('\r') ? text.replace(/\r\n?|\n/g, ' ') : text}`;

/** One comparison of the whole spares splitting a render that is right, and flattening each row. */
function rowsOf(render: string, expected: string[]): string[] {
  const rows = ['<chat>', ...expected, '</chat>'];
  return render === rows.join('\n') ? rows : render.replaceAll('\r', '\n').split('\n');
}

/** Judges one view, from its own record of what the view held at the last check. */
export class ViewChecker {
  private readonly high: number;
  private readonly low: number;
  /** For the lines of the last render. */
  private expectations: Expectation[] = [];
  private lines: Line[] = [];
  private texts: (string | null)[] = [];
  private pendingPlaces: number[] = [];
  private size: number;
  private batchIsOpen = false;
  private measured = '';
  private measuredBytes = 0;

  constructor(
    private readonly name: ViewName,
    private readonly settings: TreeSettings,
    private readonly board: TreeBoard,
  ) {
    this.high = settings[`${name}High`];
    this.low = settings[`${name}Low`];
    this.size = settings.measure === 'rendered' ? FRAME_BYTES : 0;
  }

  /** Returns whether earlier lines changed, which only a batch may cause. */
  afterAppend(view: ObservedView, store: Evidence, id: number, batchIsForced: boolean): boolean {
    const { name, high, low } = this;
    this.followBuilds(view, store);
    this.size += this.sizeOf({ level: 0, index: id, text: null }, MARK);
    const mayMerge = this.batchIsOpen || batchIsForced || this.size > high;
    const changed = this.firstChangedLine(view);
    const early =
      changed && !mayMerge ? `Line ${label(changed)} of the ${name} view changed without a batch.` : null;
    this.judge('stable-prefix', early, changed);

    const newest = view.lines[this.lines.length];
    if (
      !changed &&
      view.lines.length === this.lines.length + 1 &&
      newest?.level === 0 &&
      newest.index === id
    ) {
      this.judge('tiling', null);
      this.checkLine(newest, view.textOf(newest), undefined, store);
      this.remember(newest, false);
    } else this.checkRender(view, store, id + 1);

    this.checkMark('within-high', view, store, 'high');
    if (changed && mayMerge) this.checkMark('batch-to-low', view, store, 'low');
    this.batchIsOpen = mayMerge && this.size > low;
    return changed !== undefined;
  }

  /** Compares a full render with the stored tree, all of which it reads anew. */
  checkWhole(view: ObservedView, store: Evidence, count: number): void {
    this.expectations = [];
    this.checkRender(view, store, count);
  }

  /** The same, but it reads only the lines that it has not read before. It starts its record of the view afresh. */
  private checkRender(view: ObservedView, store: Evidence, count: number): void {
    const expected = this.expect(view.lines, store);
    const rows = rowsOf(
      view.render(),
      expected.map(({ row }) => row),
    );
    this.checkTiling(view, rows, count);
    [this.lines, this.texts, this.pendingPlaces] = [[], [], []];
    this.size = this.settings.measure === 'rendered' ? FRAME_BYTES : 0;
    for (const [place, line] of view.lines.entries()) {
      const { stored, row, size } = expected[place] as Expectation;
      const rendered = rows[place + 1] ?? '';
      this.checkLine(line, rendered === row ? (stored ?? MARK) : rendered, stored, store);
      this.remember(line, stored !== undefined);
      this.size += size;
    }
  }

  private expect(lines: readonly Line[], store: Evidence): Expectation[] {
    const earlier = this.expectations;
    let at = 0;
    // Both lists are in the order of the log.
    const known = lines.map((line) => {
      while (at < earlier.length && startOf((earlier[at] as Expectation).line) < startOf(line)) at++;
      return earlier[at]?.line === line && earlier[at]?.stored !== undefined ? earlier[at] : undefined;
    });
    const texts = store.nodeTexts(lines.filter((_, place) => !known[place])).values();
    const read = (line: Line): Expectation => {
      const stored = texts.next().value ?? undefined;
      return { line, stored, row: row(line, stored ?? MARK), size: this.sizeOf(line, stored ?? MARK) };
    };
    this.expectations = lines.map((line, place) => known[place] ?? read(line));
    return this.expectations;
  }

  private judge(invariant: InvariantOf<'tree'>, fault: string | null, line?: Line): void {
    const place = fault === null ? undefined : { view: this.name, ...(line && { messageId: startOf(line) }) };
    this.board.check(invariant, fault, place);
  }

  private remember(line: Line, isBuilt: boolean): void {
    if (!isBuilt) this.pendingPlaces.push(this.lines.length);
    this.lines.push(line);
    this.texts.push(line.text);
  }

  private followBuilds(view: ObservedView, store: Evidence): void {
    this.pendingPlaces = this.pendingPlaces.filter((place) => {
      const line = this.lines[place] as Line;
      if (line.text === null) return true;
      const stored = store.nodeText(line);
      this.checkLine(line, view.textOf(line), stored, store);
      this.texts[place] = line.text;
      this.size += this.sizeOf(line, stored ?? MARK) - this.sizeOf(line, MARK);
      return false;
    });
  }

  private firstChangedLine({ lines: now }: ObservedView): Line | undefined {
    const { lines, texts } = this;
    for (let place = 0; place < lines.length; place++) {
      const line = lines[place] as Line;
      // `Object.is` compares pointers in line; `!==` on a string that may be null calls out.
      if (now[place] !== line || !Object.is(line.text, texts[place])) return line;
    }
    return undefined;
  }

  private checkLine(line: Line, shown: string, stored: string | undefined, store: Evidence): void {
    const invariant =
      stored === undefined || (shown.endsWith(MARK) && shown !== stored)
        ? 'pending-only-leaves'
        : 'only-summaries';
    const fault = this.lineFault(line, shown, stored, store);
    this.judge(invariant, fault && `Line ${label(line)} of the ${this.name} view ${fault}.`, line);
  }

  private lineFault(line: Line, shown: string, stored: string | undefined, store: Evidence): string | null {
    if (stored === undefined) {
      if (line.level > 0) return 'is unbuilt, and is not a leaf';
      return shown === MARK ? null : `is unbuilt, but shows ${JSON.stringify(shown.slice(0, 60))}`;
    }
    if (shown !== stored) return `is not its node's text, but ${JSON.stringify(shown.slice(0, 60))}`;
    const { nodeBytes } = this.settings;
    if (line.level > 0 || this.bytesOf(shown) <= nodeBytes - KIND_BYTES) return null;
    const { kind = '', text = '' } = store.message(line.index) ?? {};
    const bytes = Buffer.byteLength(`${kind}: ${text}`);
    const isItself = shown === text || shown === `${kind}: ${text}`;
    return isItself && bytes > nodeBytes ? `shows a message of ${bytes} bytes as itself` : null;
  }

  private checkTiling({ lines }: ObservedView, rows: string[], count: number): void {
    const { name } = this;
    let covered = 0;
    for (const line of lines) {
      if (line.index << line.level !== covered) {
        this.judge(
          'tiling',
          `Line ${label(line)} of the ${name} view should start at message ${covered}.`,
          line,
        );
        return;
      }
      covered += 1 << line.level;
    }
    const isFramed = rows.length === lines.length + 2 && rows[0] === '<chat>' && rows.at(-1) === '</chat>';
    if (covered !== count)
      this.judge('tiling', `The ${name} view covers ${covered} of ${count} messages.`, lines.at(-1));
    else
      this.judge(
        'tiling',
        isFramed
          ? null
          : `The ${name} view has ${lines.length} lines, but does not render to those between two tags.`,
      );
  }

  /** A view may be over a mark only while its batch is open and has run out of pairs. */
  private checkMark(
    invariant: InvariantOf<'tree'>,
    view: ObservedView,
    store: Evidence,
    mark: 'high' | 'low',
  ): void {
    const limit = mark === 'high' ? this.high : this.low;
    if (this.size <= limit) {
      this.judge(invariant, null);
      return;
    }
    const over = `The ${this.name} view's size is ${this.size}, above its ${mark} mark of ${limit}`;
    const left = view.lines.find(
      ({ level, index }, place) =>
        index % 2 === 0 &&
        view.lines[place + 1]?.level === level &&
        store.nodeText({ level: level + 1, index: index / 2 }) !== undefined,
    );
    if (!view.open) this.judge(invariant, `${over}, and no batch is open.`, view.lines.at(-1));
    else
      this.judge(
        invariant,
        left ? `${over}, although ${label(left)} and its sibling can merge.` : null,
        left,
      );
  }

  private sizeOf(line: Line, text: string): number {
    const { measure } = this.settings;
    if (measure === 'lines') return 1;
    return this.bytesOf(measure === 'text' ? text : `${row(line, text)}\n`);
  }

  /** Each text is judged and then sized, and measuring it is much of either. */
  private bytesOf(text: string): number {
    if (text === MARK) return MARK.length;
    if (text !== this.measured) {
      this.measured = text;
      this.measuredBytes = Buffer.byteLength(text);
    }
    return this.measuredBytes;
  }
}
