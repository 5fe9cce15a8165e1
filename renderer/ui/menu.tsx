import type { LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';

export interface MenuItem {
  id: string;
  label: ReactNode;
  icon?: LucideIcon;
  run(): void;
}

/** The child is the button that opens it. */
export function Menu({ items, children }: { items: MenuItem[]; children: ReactElement }): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="raised menu" align="end" sideOffset={4} collisionPadding={8}>
          {items.map(({ id, label, icon: Icon, run }) => (
            <DropdownMenu.Item key={id} className="row menu-item" onSelect={run}>
              {Icon && <Icon size={14} aria-hidden />}
              {label}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
