import { type ComponentProps, Fragment, type ReactNode, type RefObject, useRef } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { classes } from './classes';
import { useKeptScroll } from './kept-scroll';

/** The bar at the top of a screen or pane. A screen's starts with an `<h1>`. */
export function Toolbar({ className, ...rest }: ComponentProps<'div'>): ReactNode {
  return <div className={classes('row toolbar', className)} {...rest} />;
}

export function Spacer(): ReactNode {
  return <span className="spacer" />;
}

interface ScrollAreaProps extends Omit<ComponentProps<'section'>, 'ref'> {
  label: string;
  ref?: RefObject<HTMLElement | null>;
  /** For a list that keeps its place by row, and not by pixel. */
  keepsOwnPlace?: boolean;
}

/** The scrolling part of a pane, which the keyboard can reach. Back and a reload find it as it was left. */
export function ScrollArea({ label, className, ref, keepsOwnPlace, ...rest }: ScrollAreaProps): ReactNode {
  const own = useRef<HTMLElement>(null);
  useKeptScroll(ref ?? own, keepsOwnPlace ? null : label);
  return (
    <section
      className={classes('scroll', className)}
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take focus
      tabIndex={0}
      ref={ref ?? own}
      {...rest}
    />
  );
}

interface SectionProps {
  title: string;
  /** At the right of the title. */
  aside?: ReactNode;
  children: ReactNode;
}

export function Section({ title, aside, children }: SectionProps): ReactNode {
  return (
    <section className="section">
      <div className="row">
        <h2 className="section-title spacer">{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

/** Names and values in two columns. An entry that is `false` or null is left out. */
export function Facts({ items }: { items: ([name: string, value: ReactNode] | false | null)[] }): ReactNode {
  return (
    <dl className="facts">
      {items.map(
        (item) =>
          item && (
            <Fragment key={item[0]}>
              <dt>{item[0]}</dt>
              <dd>{item[1]}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

interface SplitProps {
  /** The name under which the position is remembered. */
  id: string;
  direction?: 'horizontal' | 'vertical';
  /** The first pane's size: a share such as `'60%'`, or pixels. */
  initial?: string | number;
  /** The least size of either pane, in pixels. */
  min?: number;
  children: [ReactNode, ReactNode];
}

export function Split({
  id,
  direction = 'horizontal',
  initial = '50%',
  min = 160,
  children,
}: SplitProps): ReactNode {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id, storage: localStorage });
  return (
    <Group
      className="split"
      orientation={direction}
      defaultLayout={defaultLayout}
      onLayoutChanged={onLayoutChanged}
    >
      <Panel id={`${id}-first`} className="pane" defaultSize={initial} minSize={min}>
        {children[0]}
      </Panel>
      <Separator className="split-handle" aria-label="Resize panes" />
      <Panel id={`${id}-second`} className="pane" minSize={min}>
        {children[1]}
      </Panel>
    </Group>
  );
}
