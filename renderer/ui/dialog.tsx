import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type FormEvent, type ReactNode, useId, useState } from 'react';
import { Button, type ButtonProps } from './button';
import { classes } from './classes';

interface DialogProps {
  title: string;
  onClose(): void;
  /** The main button, which ends the footer. One that closes the dialog stands before it. */
  action?: ButtonProps & { label: string };
  closeLabel?: string;
  /** What the footer holds before those two. */
  footer?: ReactNode;
  width?: number;
  /** No header and no padding: the children fill it. */
  bare?: boolean;
  children: ReactNode;
}

/** Open for as long as it is mounted. */
export function Dialog(props: DialogProps): ReactNode {
  const { title, onClose, action, closeLabel = 'Cancel', footer, width = 480, bare, children } = props;
  const { label, ...main } = action ?? {};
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
          {(footer || action) && (
            <div className="row dialog-footer">
              {footer}
              {action && <Button onClick={onClose}>{closeLabel}</Button>}
              {action && (
                <Button variant="primary" {...main}>
                  {label}
                </Button>
              )}
            </div>
          )}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface FormDialogProps extends DialogProps {
  action: NonNullable<DialogProps['action']>;
  className?: string;
  onChange?(): void;
  onSubmit(): void;
}

/** Its main button submits the fields, and so does Enter in one of them. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { action, className, onChange, onSubmit, children, ...dialog } = props;
  const form = useId();
  function submit(event: FormEvent): void {
    event.preventDefault();
    onSubmit();
  }
  return (
    <Dialog {...dialog} action={{ ...action, type: 'submit', form }}>
      <form id={form} className={classes('stack', className)} onChange={onChange} onSubmit={submit}>
        {children}
      </form>
    </Dialog>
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
