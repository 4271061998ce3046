import { standardKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { foldGutter, foldKeymap, HighlightStyle, syntaxHighlighting, unfoldAll } from "@codemirror/language";
import { Compartment, EditorState } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useLayoutEffect, useRef, useState } from "react";
import type { Match } from "./find";
import { styleNonce } from "./nonce";

export const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent)" },
  { tag: tags.string, color: "var(--ok)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--warn)" },
  { tag: [tags.separator, tags.brace, tags.squareBracket], color: "var(--muted)" },
]);

const theme = EditorView.theme({
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "12px / 1.5 var(--mono)", overflow: "visible" },
  ".cm-content": { padding: 0 },
  ".cm-line": { padding: 0 },
  ".cm-gutters": { border: 0, background: "none", color: "var(--muted)" },
  ".cm-foldGutter span": { padding: "0 5px 0 0" },
  ".cm-foldPlaceholder": { border: 0, background: "var(--selected)", color: "var(--text)", padding: "0 4px" },
  ".found": { background: "var(--warn-wash)", outline: "1px solid var(--warn)" },
  ".found.current, .found.current *": { background: "var(--warn)", color: "var(--canvas)" },
  ".cm-specialChar": { color: "var(--warn)" },
});

export const look = [theme, EditorView.cspNonce.of(styleNonce)];

/** Stands for a control character. */
function special(shown: string): HTMLElement {
  return Object.assign(document.createElement("span"), { className: "cm-specialChar", textContent: shown });
}

const marks = new Compartment();
const found = Decoration.mark({ class: "found" });
const foundCurrent = Decoration.mark({ class: "found current" });

interface Props {
  label: string;
  text: string;
  language: "json" | "text";
  /** Places in this text to mark, and among them the one to bring on screen. */
  matches?: Match[];
  current?: Match;
}

/** Shows text of any size, and only ever as text. JSON is highlighted and folds. */
export function Code({ label, text, language, matches, current }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<EditorView | null>(null);
  useLayoutEffect(() => {
    const view = new EditorView({
      parent: parent.current as HTMLElement,
      doc: text,
      extensions: [
        look,
        marks.of([]),
        EditorState.lineSeparator.of("\n"), // so that a CR keeps its place, and offsets hold
        EditorState.readOnly.of(true),
        EditorView.editable.of(false),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.lineWrapping,
        highlightSpecialChars({ render: (code, _, shown) => special(code === 13 ? "" : shown) }),
        keymap.of([...standardKeymap.filter((binding) => binding.key === "Mod-a"), ...foldKeymap]),
        language === "json"
          ? [json(), syntaxHighlighting(colours), foldGutter({ openText: "▾", closedText: "▸" })]
          : [],
      ],
    });
    setEditor(view);
    return () => view.destroy();
  }, [label, text, language]);

  useLayoutEffect(() => {
    if (!editor || editor.state.doc.length !== text.length) return;
    const ranges = (matches ?? []).map((match) =>
      (match === current ? foundCurrent : found).range(match.from, match.to),
    );
    editor.dispatch({ effects: marks.reconfigure(EditorView.decorations.of(Decoration.set(ranges))) });
    if (current && matches?.includes(current)) {
      editor.dom.closest("details")?.setAttribute("open", "");
      unfoldAll(editor);
      editor.dispatch({ effects: EditorView.scrollIntoView(current.from, { y: "center" }) });
      // Within a very long line the editor only estimates heights, so the mark itself has the last word.
      let tries = 5;
      let frame = requestAnimationFrame(function settle() {
        const mark = editor.dom.querySelector(".found.current");
        if (mark) mark.scrollIntoView({ block: "center" });
        else editor.dispatch({ effects: EditorView.scrollIntoView(current.from, { y: "center" }) });
        if (tries-- > 0) frame = requestAnimationFrame(settle);
      });
      return () => cancelAnimationFrame(frame);
    }
  }, [editor, text, matches, current]);
  return <div className="code" ref={parent} />;
}
