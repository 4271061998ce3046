import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { colours, look } from "./Code";

const editable = EditorView.theme({
  ".cm-content": { caretColor: "var(--text)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--selected)" },
  ".at-fault": { background: "var(--error-wash)", textDecoration: "underline wavy var(--error)" },
});

const atFault = Decoration.mark({ class: "at-fault" });
const setFault = StateEffect.define<DecorationSet>();
const faults = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) => effects.find((effect) => effect.is(setFault))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

interface Props {
  label: string;
  /** The text to start from. Another replaces what was typed. */
  initial: string;
  /** A range to underline. */
  fault?: { from: number; to: number };
  focused: boolean;
  onChange(text: string): void;
}

/** Edits JSON. Tab moves the focus, and Mod+Enter is left to whatever holds the editor. */
export function Editor({ label, initial, fault, focused, onChange }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  useLayoutEffect(() => {
    const view = new EditorView({
      parent: parent.current as HTMLElement,
      doc: initial,
      extensions: [
        [look, editable, faults, json(), syntaxHighlighting(colours), highlightSpecialChars()],
        [history(), indentOnInput(), bracketMatching(), EditorView.lineWrapping],
        keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && changed(state.doc.toString())),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, [label, initial]);

  useEffect(() => {
    if (focused) editor.current?.focus();
  }, [focused]);

  useEffect(() => {
    const fits = fault && fault.from < fault.to && fault.to <= (editor.current?.state.doc.length ?? 0);
    editor.current?.dispatch({ effects: setFault.of(Decoration.set(fits ? atFault.range(fault.from, fault.to) : [])) });
  }, [fault]);
  return <div className="editor" ref={parent} />;
}
