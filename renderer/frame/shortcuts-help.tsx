import type { ReactNode } from 'react';
import { useHotkeyGroups } from '../app/hotkeys';
import { Dialog, Keys, ScrollArea } from '../ui';

const TIMELINE_GESTURES = [
  ['Move the cursor', 'Click or drag'],
  ['Zoom', 'Wheel'],
  ['Zoom to a range', 'Shift + drag'],
  ['Pan', 'Drag the ruler'],
  ['Compare from a step', 'Alt + click'],
];

export function ShortcutsHelp({ onClose }: { onClose(): void }): ReactNode {
  const { groups } = useHotkeyGroups();
  return (
    <Dialog title="Keyboard shortcuts" width={720} onClose={onClose}>
      <ScrollArea label="Shortcuts of this screen">
        <div className="shortcuts">
          {groups.map(({ title, hotkeys }) => (
            <section key={`${title} ${hotkeys[0]?.label}`}>
              <h3 className="section-title">{title}</h3>
              {hotkeys.map(({ keys, label }) => (
                <div key={label} className="row">
                  <span className="spacer">{label}</span>
                  {keys.map((one) => (
                    <Keys key={one} keys={one} />
                  ))}
                </div>
              ))}
              {title === 'Timeline' &&
                TIMELINE_GESTURES.map(([label, gesture]) => (
                  <div key={label} className="row">
                    <span className="spacer">{label}</span>
                    <span className="muted small">{gesture}</span>
                  </div>
                ))}
            </section>
          ))}
        </div>
      </ScrollArea>
    </Dialog>
  );
}
