import { typedNumber } from '../../shared/model/option-schemas';
import { createWindowState } from '../app/window-state';

/** What has been changed in the form for a new replay, by each field's name. It outlasts a run and a reload. */
export const useFormDraft = createWindowState<Record<string, string>>('replay-form', {});

export function useSetting(name: string, initial = ''): [string, (value: string) => void] {
  const set = (value: string): void => {
    const { [name]: _old, ...others } = useFormDraft.getState();
    useFormDraft.setState(value === initial ? others : { ...others, [name]: value }, true);
  };
  return [useFormDraft((draft) => draft[name]) ?? initial, set];
}

/** The fields named `<group>.<key>`. What reads as a number becomes one; the schema judges the rest. */
export function groupValues(form: FormData, group: string): Record<string, string | number> {
  const values: Record<string, string | number> = {};
  form.forEach((entry, name) => {
    if (!name.startsWith(`${group}.`)) return;
    const number = typedNumber(String(entry));
    values[name.slice(group.length + 1)] = Number.isNaN(number) ? String(entry) : number;
  });
  return values;
}
