import * as Radix from "@radix-ui/react-dropdown-menu";
import { Ellipsis } from "lucide-react";

export interface MenuItem {
  title: string;
  disabled?: boolean;
  act(): void;
}

export function Menu({ label, items }: { label: string; items: MenuItem[] }) {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger className="button quiet" aria-label={label}>
        <Ellipsis />
      </Radix.Trigger>
      <Radix.Content className="popup" align="end" sideOffset={4}>
        {items.map(({ title, disabled, act }) => (
          <Radix.Item key={title} disabled={disabled} onSelect={() => setTimeout(act)}>
            {title}
          </Radix.Item>
        ))}
      </Radix.Content>
    </Radix.Root>
  );
}
