// biome-ignore-all lint/suspicious/noArrayIndexKey: sections and blocks have no identity but their place
import "./detail.css";
import { ChevronDown, ChevronUp, Copy, Search, X } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { useRoute } from "../api/hooks";
import type { Form, Item, Detail as Shown } from "../api/types.gen";
import { clock, duration, sentence, size } from "../format";
import { CommandButton } from "../shell/CommandButton";
import { useCommands } from "../shell/commands";
import { useRemembered, useShell } from "../shell/context";
import { findIn, maxMatches } from "../ui/find";
import { Notice } from "../ui/Notice";
import { Tabs } from "../ui/Tabs";
import { Glyph } from "./Glyph";
import { Piece } from "./Piece";
import { ResendButtons } from "./ResendButtons";
import { RuleButtons } from "./RuleButtons";

const forms: Form[] = ["Readable", "JSON", "Raw"];

interface Props {
  item: Item;
  /** Given by Try, which sends the call again itself, and has no room for the buttons of rules. */
  onResend?(atOnce: boolean): void;
  /** Follows the payloads if something was taken out of them. */
  whenRedacted?: ReactNode;
  /** Goes before the payloads. */
  children?: ReactNode;
}

export function Detail({ item, onResend, whenRedacted, children }: Props) {
  const { copy } = useShell();
  const [remembered, setForm] = useRemembered("detail form", "Readable");
  const form = forms.find((name) => name === remembered) ?? "Readable";
  const { data: detail, error } = useRoute("detail", { item, form });
  const body = useRef<HTMLDivElement>(null);
  const findBox = useRef<HTMLInputElement>(null);
  const [sought, setSought] = useState<string | null>(null);
  const [turn, setTurn] = useState(0);
  const sections = detail?.sections;
  const matches = useMemo(
    () => findIn(sections?.flatMap(({ blocks }) => blocks) ?? [], sought ?? ""),
    [sections, sought],
  );
  const at = ((turn % matches.length) + matches.length) % matches.length;

  useCommands({
    enter: () => body.current?.focus(),
    copy: () => detail && copy(asText(detail)),
    find() {
      setSought(sought ?? "");
      findBox.current?.select();
    },
  });
  if (error) return <Notice tone="error">{sentence(error.message)}</Notice>;
  if (!detail || detail.unread) return null;
  const { row } = detail;
  const stopFinding = () => {
    setSought(null);
    body.current?.focus();
  };
  return (
    <section className="call-detail" aria-label="Detail">
      <div className="detail-head">
        <div className="actions">
          <p className={`verdict tone-${row.tone === "none" && !row.item.line ? "ok" : row.tone}`}>
            <Glyph tone={row.tone} /> {row.verdict}
          </p>
          <p className="muted clip">
            {[
              row.took >= 0 && duration(row.took),
              detail.size > 0 && size(detail.size),
              clock(row.start),
              detail.method !== row.title && detail.method,
            ]
              .filter(Boolean)
              .join(" · ")}
          </p>
        </div>
        <div className="actions wrapping detail-title">
          <h2>{row.title}</h2>
          {detail.tool && !onResend && (
            <div className="actions wrapping">
              <RuleButtons session={row.item.session} tool={detail.tool} />
            </div>
          )}
        </div>
        {detail.error && <p className={`detail-error tone-${row.tone}`}>{detail.error}</p>}
        {detail.resend && <ResendButtons item={row.item} onResend={onResend} />}
      </div>
      <div className="detail-tabs actions">
        <Tabs label="Form of the payload" names={forms} current={form} onChange={setForm} />
        <CommandButton id="find" className="button quiet small push" icon={<Search />} />
        <CommandButton id="copy" className="button quiet small" icon={<Copy />} />
      </div>
      {sought !== null && (
        <div className="toolbar">
          <div className="search">
            <Search />
            <input
              ref={findBox}
              // biome-ignore lint/a11y/noAutofocus: the user has just asked for this box
              autoFocus
              aria-label="Text to find"
              value={sought}
              onChange={({ target }) => {
                setSought(target.value);
                setTurn(0);
              }}
              onKeyDown={(event) => {
                if (event.key === "Enter") setTurn(turn + (event.shiftKey ? -1 : 1));
                if (event.key === "Escape") stopFinding();
              }}
            />
          </div>
          <p className="muted number" role="status">
            {sought &&
              (matches.length === 0
                ? "No match"
                : `${at + 1} of ${matches.length}${matches.length === maxMatches ? "+" : ""}`)}
          </p>
          <button
            type="button"
            className="button quiet small"
            aria-label="Previous match"
            onClick={() => setTurn(turn - 1)}
          >
            <ChevronUp />
          </button>
          <button
            type="button"
            className="button quiet small"
            aria-label="Next match"
            onClick={() => setTurn(turn + 1)}
          >
            <ChevronDown />
          </button>
          <button type="button" className="button quiet small" aria-label="Stop finding" onClick={stopFinding}>
            <X />
          </button>
        </div>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a pane that scrolls must be reachable by keyboard */}
      <div className="detail-body" role="tabpanel" aria-label={form} tabIndex={0} ref={body}>
        {children}
        {detail.sections.map(({ title, aside, folded, blocks }, place) => (
          <details className="part" open={!folded} key={`${row.item.session} ${row.item.index} ${title} ${place}`}>
            <summary>
              {title} <span className="muted">{aside}</span>
            </summary>
            {blocks.length === 0 && <p className="block muted">None</p>}
            {blocks.map((block, order) => (
              <Piece key={order} block={block} title={title} matches={matches} current={matches[at]} />
            ))}
          </details>
        ))}
        {detail.absent && (
          <Notice
            tone="warn"
            actions={
              <CommandButton id="settings" className="button small">
                Capture settings
              </CommandButton>
            }
          >
            Not all of this was kept.
          </Notice>
        )}
        {detail.notes.map((note) => (
          <Notice key={note} tone="info">
            {note}
          </Notice>
        ))}
        {detail.redacted && whenRedacted && <div>{whenRedacted}</div>}
      </div>
    </section>
  );
}

function asText({ row, error, sections }: Shown): string {
  const parts = sections.map(({ title, blocks }) => {
    const texts = blocks.map(({ kind, label, text }) => (kind === "image" || kind === "audio" ? `(${label})` : text));
    return `${title}:\n${texts.join("\n")}`;
  });
  return [[row.title, row.verdict, error].filter(Boolean).join(": "), ...parts].join("\n\n");
}
