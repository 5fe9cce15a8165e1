import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { Button } from './button';

interface DialogProps {
  title: string;
  onClose(): void;
  /** Buttons, the main one last. */
  footer?: ReactNode;
  width?: number;
  /** No header and no padding: the children fill it. */
  bare?: boolean;
  children: ReactNode;
}

/** Open for as long as it is mounted. */
export function Dialog({ title, onClose, footer, width = 480, bare, children }: DialogProps): ReactNode {
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="overlay" />
        <Radix.Content
          className="raised dialog"
          style={{ width }}
          aria-describedby={undefined}
          onOpenAutoFocus={focusFirstControl}
          onCloseAutoFocus={() => {
            if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
          }}
        >
          <div className={bare ? 'visually-hidden' : 'dialog-header'}>
            <Radix.Title className="dialog-title">{title}</Radix.Title>
            {!bare && (
              <Button variant="ghost" className="button-icon" icon={X} aria-label="Close" onClick={onClose} />
            )}
          </div>
          {bare ? (
            children
          ) : (
            <div className="stack dialog-body" ref={letKeysScroll}>
              {children}
            </div>
          )}
          {footer && <div className="row dialog-footer">{footer}</div>}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** The content may arrive after the dialog has opened. */
function letKeysScroll(body: HTMLDivElement): () => void {
  const observer = new ResizeObserver(() => {
    if (body.scrollHeight > body.clientHeight) body.tabIndex = 0;
  });
  observer.observe(body);
  return () => observer.disconnect();
}

function focusFirstControl(event: Event): void {
  const selector = ':is(input, textarea, select, .dialog-footer button):enabled';
  const control = (event.target as HTMLElement).querySelector<HTMLElement>(selector);
  if (!control) return;
  event.preventDefault();
  control.focus();
}
