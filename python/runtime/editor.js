// Defines <code-editor>, which is CodeMirror, and sends an `input` event at each change. It follows its `text`
// attribute. `line` marks a line and scrolls to it, and `language` is python or javascript.
import { indentWithTab } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { python } from "@codemirror/lang-python";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Annotation, Compartment, Prec, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";

/** @import { EditorState, TransactionSpec } from "@codemirror/state" */

/** @type {Record<string, import("@codemirror/language").LanguageSupport>} */
const SYNTAXES = { python: python(), javascript: javascript() };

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

const fromPage = Annotation.define();

class CodeEditor extends HTMLElement {
  static observedAttributes = ["text", "line", "language", "data-label"];
  #root = this.attachShadow({ mode: "open" });
  /** @type {EditorView | undefined} */
  #view;
  #attributes = new Compartment();
  /** @type {string[]} what has been typed, and has not yet come back in the attribute */
  #unanswered = [];

  /** @returns {string} */
  get value() {
    return this.#view?.state.doc.toString() ?? "";
  }

  /** @returns {void} */
  connectedCallback() {
    const run = () => this.dispatchEvent(new Event("submit", { bubbles: true }));
    const extensions = [
      basicSetup,
      this.#attributes.of([]),
      indentUnit.of("    "),
      Prec.high(keymap.of([indentWithTab, { key: "Mod-Enter", run }])),
      syntaxHighlighting(COLOURS),
      THEME,
      faultyLine,
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        if (!docChanged || transactions.some((change) => change.annotation(fromPage))) return;
        this.#unanswered.push(this.value);
        this.dispatchEvent(new Event("input", { bubbles: true }));
      }),
    ];
    this.#view = new EditorView({
      doc: this.getAttribute("text") ?? "",
      extensions,
      parent: this.#root,
      root: this.#root,
    });
    // The browser's own events come before the document has changed.
    this.#root.addEventListener("input", (event) => event.stopPropagation());
    this.attributeChangedCallback("language");
    this.attributeChangedCallback("line");
  }

  /** @returns {void} */
  disconnectedCallback() {
    this.#view?.destroy();
    this.#view = undefined;
  }

  /**
   * @param {string} name
   * @returns {void}
   */
  attributeChangedCallback(name) {
    // The page may set an attribute while it answers one of the editor's own updates.
    queueMicrotask(() => {
      const state = this.#view?.state;
      if (!state) return;
      const change = name === "text" ? this.#newText(state) : name === "line" ? this.#mark(state) : this.#settings();
      this.#view?.dispatch(change);
    });
  }

  /**
   * The page may be some keys behind, and its answers to those must not undo the later ones.
   * @param {EditorState} state
   * @returns {TransactionSpec}
   */
  #newText({ doc }) {
    const insert = this.getAttribute("text") ?? "";
    const answered = this.#unanswered.indexOf(insert);
    this.#unanswered.splice(0, answered < 0 ? Infinity : answered + 1);
    if (answered >= 0 || insert === this.value) return {};
    return { changes: { from: 0, to: doc.length, insert }, annotations: fromPage.of(true) };
  }

  /**
   * @param {EditorState} state
   * @returns {TransactionSpec}
   */
  #mark({ doc }) {
    const line = Number(this.getAttribute("line"));
    const start = line >= 1 && line <= doc.lines ? doc.line(line).from : undefined;
    const scroll = start === undefined ? [] : [EditorView.scrollIntoView(start, { y: "nearest", yMargin: 60 })];
    return { effects: [markLine.of(start), ...scroll] };
  }

  /** @returns {TransactionSpec} */
  #settings() {
    const label = EditorView.contentAttributes.of({ "aria-label": this.dataset.label ?? "", tabindex: "0" });
    const syntax = SYNTAXES[this.getAttribute("language") ?? ""] ?? [];
    return { effects: this.#attributes.reconfigure([label, syntax]) };
  }
}

customElements.define("code-editor", CodeEditor);
