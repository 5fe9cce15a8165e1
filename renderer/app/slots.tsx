import type { ReactNode } from 'react';
import { ErrorBoundary } from '../ui/error-boundary';
import type { Slot } from './feature';

/** Renders contributions side by side. One that fails leaves the others standing. */
export function Slots<Props extends object>({ of, props }: { of: Slot<Props>[]; props: Props }): ReactNode {
  return of.map((slot) => (
    <ErrorBoundary key={slot.id} compact>
      <slot.component {...props} />
    </ErrorBoundary>
  ));
}
