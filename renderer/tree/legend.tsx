import type { ReactNode } from 'react';
import { classes, type Palette } from '../ui';

export function ColorSwatch({ color, hollow }: { color: keyof Palette; hollow?: boolean }): ReactNode {
  return (
    <span
      className={classes('swatch tree-swatch', hollow && 'tree-swatch-hollow')}
      style={{ color: `var(--${color})` }}
    />
  );
}

interface LegendProps {
  items: { name: string; color: keyof Palette; hollow?: boolean }[];
  /** What the line through the tree is. */
  cut: string;
}

export function Legend({ items, cut }: LegendProps): ReactNode {
  return (
    <div className="tree-legend small muted">
      {items.map(({ name, ...swatch }) => (
        <span key={name}>
          <ColorSwatch {...swatch} /> {name}
        </span>
      ))}
      <span>
        <span className="swatch tree-swatch tree-swatch-cut" /> {cut}
      </span>
    </div>
  );
}
