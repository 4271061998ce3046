import { ListFilter } from "lucide-react";
import { type KeyboardEvent, useId, useRef, useState } from "react";
import { useRoute } from "../api/hooks";
import type { ViewQuery } from "../api/types.gen";
import { useCommands } from "../shell/commands";
import { Notice } from "../ui/Notice";

interface Props {
  query: ViewQuery;
  /** What is wrong with the filter, or "". */
  fault: string;
  onFilter(filter: string): void;
  /** Called when Enter leaves the box. */
  onDone(): void;
}

export function FilterBox({ query, fault, onFilter, onDone }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const listId = useId();
  const [open, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const stderr = query.mode === "stderr";
  const suggestions = useRoute("suggest", open && !stderr ? query : null).data?.suggestions ?? [];
  useCommands({ filter: () => input.current?.select() ?? input.current?.focus() });

  const set = (filter: string) => {
    onFilter(filter);
    setActive(-1);
    setOpen(!filter.endsWith(" "));
  };
  const press = (event: KeyboardEvent) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const chosen = suggestions[active];
    if (by) {
      setOpen(true);
      setActive(Math.max(Math.min(active + by, suggestions.length - 1), -1));
    } else if (event.key === "Enter") chosen ? set(chosen.filter) : onDone();
    else if (event.key === "Escape" && suggestions.length > 0) setOpen(false);
    else return;
    event.preventDefault();
  };
  return (
    <div className="search">
      <ListFilter />
      <input
        ref={input}
        role="combobox"
        aria-label={stderr ? "Search stderr" : "Filter calls"}
        aria-expanded={suggestions.length > 0}
        aria-controls={listId}
        aria-activedescendant={suggestions[active] && `${listId}-${active}`}
        aria-autocomplete="list"
        aria-invalid={fault !== ""}
        placeholder={stderr ? "Search stderr" : "Search, or is:failed took:>2s"}
        spellCheck={false}
        autoCapitalize="off"
        autoComplete="off"
        value={query.filter}
        onChange={({ target }) => set(target.value)}
        onFocus={() => setOpen(true)}
        onBlur={() => setOpen(false)}
        onKeyDown={press}
      />
      {fault && suggestions.length === 0 && (
        <div className="popup suggestions" role="alert">
          <Notice tone="warn">{fault.replace(/([^.?])$/, "$1.")}</Notice>
        </div>
      )}
      <div
        className="popup suggestions"
        id={listId}
        role="listbox"
        aria-label="Suggestions"
        hidden={suggestions.length === 0}
      >
        {suggestions.map(({ term, about, filter }, place) => (
          <div
            key={term}
            id={`${listId}-${place}`}
            role="option"
            tabIndex={-1}
            aria-selected={place === active}
            onMouseMove={() => setActive(place)}
            onMouseDown={(event) => {
              event.preventDefault(); // the box keeps the focus
              set(filter);
            }}
          >
            <code>{term}</code>
            <span className="muted clip">{about}</span>
          </div>
        ))}
      </div>
    </div>
  );
}
