import { Pin } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { useCall } from '../app/calls';
import type { Feature, SessionProps } from '../app/feature';
import { useHotkeys } from '../app/hotkeys';
import { useSelectedStep } from '../session/selection';
import { Button, Tooltip } from '../ui';
import { PinDialog } from './pin-dialog';
import { closePins, openPins, pinStep, usePinning } from './pinning';

function PinsAction(props: SessionProps): ReactNode {
  const { session } = props;
  const seed = usePinning((pinning) => pinning.seed);
  const count = useCall('pins.list', { sessionId: session.id }).data?.pins.length ?? 0;
  const selected = useSelectedStep(props);
  useHotkeys('Pins', [
    { keys: 'p', label: 'Pin the step’s message', run: () => pinStep(session.id, selected) },
  ]);
  useEffect(() => closePins, []);
  return (
    <>
      <Tooltip content="Pins">
        <Button
          variant="ghost"
          className={count === 0 ? 'button-icon' : undefined}
          icon={Pin}
          aria-label={count === 0 ? 'Pins' : `Pins: ${count}`}
          onClick={() => openPins()}
        >
          {count > 0 && count}
        </Button>
      </Tooltip>
      {seed && <PinDialog session={session} seed={seed} />}
    </>
  );
}

export default {
  sessionActions: [{ id: 'pins', order: 70, component: PinsAction }],
  commands: [
    {
      id: 'show-pins',
      title: 'Pin a text, or show the pins…',
      icon: Pin,
      order: 43,
      when: (route) => route.screen === 'session',
      run: () => openPins(),
    },
  ],
} satisfies Feature;
