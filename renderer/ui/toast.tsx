import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { messageOf } from '../../shared/model/errors';
import { Button, PlainIconButton } from './button';
import type { Tone } from './classes';
import { SafeText } from './text';

const MAX_TOASTS = 4;
const TOAST_MS = 5000;

interface ToastOptions {
  tone?: Tone;
  action?: { label: string; run(): void };
  /** What makes the message untrue, such as the name of a call that then works: see `withdrawToasts`. */
  until?: string[] | undefined;
}

type Toast = ToastOptions & { message: string };

const useToasts = create<{ shown: Toast[] }>(() => ({ shown: [] }));

function dismiss(entry: Toast): void {
  useToasts.setState(({ shown }) => ({ shown: shown.filter((other) => other !== entry) }));
}

/** A failure stays until it is dismissed or withdrawn; other messages leave by themselves. */
export function toast(message: string, options: ToastOptions = {}): void {
  const entry = { message, ...options };
  useToasts.setState(({ shown }) => ({
    shown: [...shown.filter((other) => other.message !== message), entry].slice(-MAX_TOASTS),
  }));
  if (options.tone !== 'danger') setTimeout(dismiss, options.action ? 2 * TOAST_MS : TOAST_MS, entry);
}

export function withdrawToasts(event: string): void {
  for (const entry of useToasts.getState().shown) if (entry.until?.includes(event)) dismiss(entry);
}

const endsOfErrors = new WeakMap<Error, string[]>();

/** Says what ends an error, for whoever shows it later. */
export function lastsUntil(error: unknown, until: string[]): void {
  if (error instanceof Error) endsOfErrors.set(error, until);
}

export function toastError(error: unknown): void {
  toast(messageOf(error), { tone: 'danger', until: error instanceof Error ? endsOfErrors.get(error) : [] });
}

export function Toasts(): ReactNode {
  const { shown } = useToasts();
  return (
    <section className="stack toasts" aria-label="Notifications" aria-live="polite">
      {shown.map((entry) => (
        <div key={entry.message} className={`raised row toast tone-${entry.tone ?? 'accent'}`}>
          <SafeText as="span" className="spacer pre" text={entry.message} max={600} />
          {entry.action && (
            <Button
              small
              onClick={() => {
                dismiss(entry);
                entry.action?.run();
              }}
            >
              {entry.action.label}
            </Button>
          )}
          <PlainIconButton icon={X} label="Dismiss" onClick={() => dismiss(entry)} />
        </div>
      ))}
    </section>
  );
}
