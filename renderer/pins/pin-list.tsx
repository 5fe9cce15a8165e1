import { sessionHref } from '../app/router';
import { PlainIconButton } from '../ui';
import './pins.css';
import { PinOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Pin } from '../../shared/model/pins';
import { useAction } from '../app/calls';
import { Badge, lastPathPart, SafeText, toast, visibleText } from '../ui';

/** `linksSessions` is for a list that holds the pins of several. */
export function PinList({ pins, linksSessions }: { pins: Pin[]; linksSessions?: boolean }): ReactNode {
  const [add, remove] = [useAction('pins.add'), useAction('pins.remove')];
  function unpin({ id, text, project, sessionId, step }: Pin): void {
    const place = {
      project: project ?? undefined,
      sessionId: sessionId ?? undefined,
      step: step ?? undefined,
    };
    const undo = (): void => add.mutate({ text, scope: project === null ? 'session' : 'project', ...place });
    // The list may be gone by then, and a callback of `mutate` with it.
    remove.mutateAsync({ pinId: id }).then(
      () => toast('Unpinned', { action: { label: 'Undo', run: undo } }),
      () => undefined,
    );
  }
  if (pins.length === 0) return null;
  return (
    <ul className="box pin-list" aria-label="Pins">
      {pins.map((pin) => (
        <li key={pin.id} className="row">
          <SafeText as="span" className="spacer pre" text={pin.text} max={400} />
          {pin.project !== null ? (
            <Badge tone="accent" title={`For every session in ${pin.project}`}>
              project <SafeText text={lastPathPart(pin.project)} max={30} />
            </Badge>
          ) : linksSessions ? (
            <a className="small number" href={sessionHref(pin.sessionId, { step: pin.step })}>
              one session
            </a>
          ) : (
            <Badge>this session</Badge>
          )}
          <PlainIconButton
            icon={PinOff}
            title="Unpin"
            label={`Unpin: ${visibleText(pin.text.slice(0, 60))}`}
            onClick={() => unpin(pin)}
          />
        </li>
      ))}
    </ul>
  );
}
