import { RadioGroup } from 'radix-ui';
import type { KeyboardEvent, ReactNode } from 'react';

export interface ChoiceProps<Value extends string> {
  /** Read by screen readers. */
  label: string;
  value: Value;
  options: readonly { value: Value; label: ReactNode; disabled?: boolean; title?: string }[];
  onChange(value: Value): void;
}

/** After a click, the arrow keys should go on moving the cursor and not the choice. */
function releaseFocus(event: { detail: number; currentTarget: HTMLElement }): void {
  if (event.detail > 0) event.currentTarget.blur();
}

export function Segmented<Value extends string>(props: ChoiceProps<Value>): ReactNode {
  return (
    <RadioGroup.Root
      className="segmented"
      aria-label={props.label}
      value={props.value}
      onValueChange={(value) => props.onChange(value as Value)}
    >
      {props.options.map(({ label, ...item }) => (
        <RadioGroup.Item key={item.value} className="segmented-item" onClick={releaseFocus} {...item}>
          {label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}

/** The strip alone: render the chosen panel after it. */
export function Tabs<Value extends string>({
  label,
  value,
  options,
  onChange,
}: ChoiceProps<Value>): ReactNode {
  function moveWithArrows(event: KeyboardEvent<HTMLElement>): void {
    const offset = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!offset) return;
    event.preventDefault();
    const tabs = [...event.currentTarget.querySelectorAll<HTMLElement>('[role=tab]:enabled')];
    const next = tabs.at((tabs.indexOf(event.target as HTMLElement) + offset) % tabs.length);
    next?.focus();
    next?.click();
  }
  return (
    <div className="tabs" role="tablist" aria-label={label} onKeyDown={moveWithArrows}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          role="tab"
          className="tab"
          aria-selected={option.value === value}
          tabIndex={option.value === value ? 0 : -1}
          disabled={option.disabled}
          title={option.title}
          onClick={(event) => {
            releaseFocus(event);
            onChange(option.value);
          }}
        >
          {option.label}
        </button>
      ))}
    </div>
  );
}
