import { confirm } from '../ui/confirm';
import { createWindowState } from './window-state';

interface Unsaved {
  value: unknown;
  /** More than a line, so closing the window asks first. */
  isWork: boolean;
}

/** They go with the window, because some begin as text of a log, which must not stay in the browser. */
const useUnsavedTexts = createWindowState<Record<string, Unsaved>>('unsaved', {});

/** A function is given the latest value, for a change that comes after a wait. */
type Change<Value> = Value | null | ((latest: Value | null) => Value | null);

/**
 * What was typed and not yet saved, or null. It outlasts its dialog, another screen and a reload,
 * until it is set to null.
 */
export function useUnsaved<Value = string>(
  name: string,
  { isWork = false } = {},
): [Value | null, (change: Change<Value>) => void] {
  const set = (change: Change<Value>): void => {
    const { [name]: old, ...others } = useUnsavedTexts.getState();
    const value = change instanceof Function ? change((old?.value ?? null) as Value | null) : change;
    useUnsavedTexts.setState(value === null ? others : { ...others, [name]: { value, isWork } }, true);
  };
  return [useUnsavedTexts((texts) => (texts[name]?.value ?? null) as Value | null), set];
}

export function confirmDiscard(): Promise<boolean> {
  return confirm({
    title: 'Discard your changes?',
    message: 'They have not been saved.',
    action: 'Discard',
    danger: true,
  });
}

/** A browser asks by itself, and the desktop shell asks for Electron. */
export function askBeforeTextIsLost(): void {
  addEventListener('beforeunload', (event) => {
    if (Object.values(useUnsavedTexts.getState()).some(({ isWork }) => isWork)) event.preventDefault();
  });
}
