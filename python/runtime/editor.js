// Defines <code-editor>, which is CodeMirror with Python's syntax. It reads its `text` attribute once, and sends an
// `input` event at each change. Its `line` attribute marks a line, and scrolls to it.
import { indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Prec, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--accent-text)", fontWeight: "600" },
  { tag: [tags.string, tags.special(tags.string)], color: "var(--good)" },
  { tag: [tags.number, tags.meta], color: "var(--bad)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: [tags.definition(tags.className), tags.function(tags.definition(tags.variableName))], fontWeight: "700" },
]);

const THEME = EditorView.theme({
  "&": { height: "100%", color: "var(--text)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "inherit" },
  ".cm-cursor": { borderLeftColor: "var(--text)" },
  ".cm-gutters": { border: "0", background: "var(--surface)", color: "var(--muted)" },
  ".cm-activeLine": { background: "none" },
  ".cm-activeLineGutter": { background: "none", color: "var(--text)" },
  ".cm-selectionBackground": { background: "var(--accent-soft) !important" },
  ".cm-panels, .cm-tooltip": { border: "1px solid var(--line)", background: "var(--surface)", color: "var(--text)" },
  ".cm-button, .cm-textfield": { background: "var(--sunken)" },
  ".cm-line.faulty": { outline: "2px solid var(--bad)", outlineOffset: "-2px", borderRadius: "0.3rem" },
});

/** @type {import("@codemirror/state").StateEffectType<number | undefined>} the start of the line to mark */
const markLine = StateEffect.define();
const faultyLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { changes, effects }) {
    const effect = effects.find((effect) => effect.is(markLine));
    if (!effect) return marks.map(changes);
    return Decoration.set(effect.value === undefined ? [] : Decoration.line({ class: "faulty" }).range(effect.value));
  },
  provide: (field) => EditorView.decorations.from(field),
});

class CodeEditor extends HTMLElement {
  static observedAttributes = ["line"];
  #root = this.attachShadow({ mode: "open" });
  /** @type {EditorView | undefined} */
  #view;

  /** @returns {string} */
  get value() {
    return this.#view?.state.doc.toString() ?? "";
  }

  /** @returns {void} */
  connectedCallback() {
    const run = () => this.dispatchEvent(new Event("submit", { bubbles: true }));
    const extensions = [
      basicSetup,
      python(),
      indentUnit.of("    "),
      Prec.high(keymap.of([indentWithTab, { key: "Mod-Enter", run }])),
      syntaxHighlighting(COLOURS),
      THEME,
      faultyLine,
      EditorView.contentAttributes.of({ "aria-label": this.dataset.label ?? "", tabindex: "0" }),
      EditorView.updateListener.of(
        ({ docChanged }) => docChanged && this.dispatchEvent(new Event("input", { bubbles: true })),
      ),
    ];
    this.#view = new EditorView({
      doc: this.getAttribute("text") ?? "",
      extensions,
      parent: this.#root,
      root: this.#root,
    });
    // The browser's own events come before the document has changed.
    this.#root.addEventListener("input", (event) => event.stopPropagation());
    this.attributeChangedCallback();
  }

  /** @returns {void} */
  disconnectedCallback() {
    this.#view?.destroy();
    this.#view = undefined;
  }

  /** @returns {void} */
  attributeChangedCallback() {
    // The page may set the attribute while it answers one of the editor's own updates.
    queueMicrotask(() => {
      if (!this.#view) return;
      const [{ doc }, line] = [this.#view.state, Number(this.getAttribute("line"))];
      const start = line >= 1 && line <= doc.lines ? doc.line(line).from : undefined;
      const scroll = start === undefined ? [] : [EditorView.scrollIntoView(start, { y: "nearest", yMargin: 60 })];
      this.#view.dispatch({ effects: [markLine.of(start), ...scroll] });
    });
  }
}

customElements.define("code-editor", CodeEditor);
