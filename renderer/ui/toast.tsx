import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { messageOf } from '../../shared/model/errors';
import { Button } from './button';
import type { Tone } from './classes';
import { SafeText } from './text';

const MAX_TOASTS = 4;
const TOAST_MS = 5000;

interface ToastOptions {
  tone?: Tone;
  action?: { label: string; run(): void };
}

type Toast = ToastOptions & { message: string };

const useToasts = create<{ shown: Toast[] }>(() => ({ shown: [] }));

function dismiss(entry: Toast): void {
  useToasts.setState(({ shown }) => ({ shown: shown.filter((other) => other !== entry) }));
}

/** A failure stays until it is dismissed; other messages leave by themselves. */
export function toast(message: string, options: ToastOptions = {}): void {
  const entry = { message, ...options };
  useToasts.setState(({ shown }) => ({
    shown: [...shown.filter((other) => other.message !== message), entry].slice(-MAX_TOASTS),
  }));
  if (options.tone !== 'danger') setTimeout(dismiss, options.action ? 2 * TOAST_MS : TOAST_MS, entry);
}

export function toastError(error: unknown): void {
  toast(messageOf(error), { tone: 'danger' });
}

export function Toasts(): ReactNode {
  const { shown } = useToasts();
  return (
    <section className="toasts" aria-label="Notifications" aria-live="polite">
      {shown.map((entry) => (
        <div key={entry.message} className={`toast tone-${entry.tone ?? 'accent'}`}>
          <span className="spacer pre">
            <SafeText text={entry.message} max={600} />
          </span>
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
          <Button
            small
            variant="ghost"
            className="button-icon"
            icon={X}
            aria-label="Dismiss"
            onClick={() => dismiss(entry)}
          />
        </div>
      ))}
    </section>
  );
}
