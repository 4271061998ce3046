import { standardKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { foldGutter, foldKeymap, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useLayoutEffect, useRef } from "react";

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent)" },
  { tag: tags.string, color: "var(--ok)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--warn)" },
  { tag: [tags.separator, tags.brace, tags.squareBracket], color: "var(--muted)" },
]);

const look = EditorView.theme({
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "12px / 1.5 var(--mono)", overflow: "visible" },
  ".cm-content": { padding: 0 },
  ".cm-line": { padding: 0 },
  ".cm-gutters": { border: 0, background: "none", color: "var(--muted)" },
  ".cm-foldGutter span": { padding: "0 5px 0 0" },
  ".cm-foldPlaceholder": { border: 0, background: "var(--selected)", color: "var(--text)", padding: "0 4px" },
  ".cm-specialChar": { color: "var(--warn)" },
});

interface Props {
  label: string;
  text: string;
  language: "json" | "text";
}

/** Shows text of any size, and only ever as text. JSON is highlighted and folds. */
export function Code({ label, text, language }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const view = new EditorView({
      parent: parent.current as HTMLElement,
      doc: text,
      extensions: [
        look,
        EditorState.readOnly.of(true),
        EditorView.editable.of(false),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.lineWrapping,
        highlightSpecialChars(),
        keymap.of([...standardKeymap.filter((binding) => binding.key === "Mod-a"), ...foldKeymap]),
        language === "json"
          ? [json(), syntaxHighlighting(colours), foldGutter({ openText: "▾", closedText: "▸" })]
          : [],
      ],
    });
    return () => view.destroy();
  }, [label, text, language]);
  return <div className="code" ref={parent} />;
}
