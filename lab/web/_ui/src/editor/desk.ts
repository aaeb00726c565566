// The editors and their palette, and the text in them that has not been run.
import type { EditorView } from "@codemirror/view";
import { button, byId, html, roving } from "../dom";
import { signs } from "../notation";
import type { TextField } from "../state";
import { recall, remember } from "../storage";
import { newEditor, setText } from "./editor";
import { insertName, insertSign } from "./insertion";
import { languageOf, type Language } from "./tokens";

type Texts = Record<TextField, string>;

const fields: TextField[] = ["text", "other", "laws", "answer"];

export class Desk {
  private readonly editors: Record<TextField, EditorView>;
  /** The texts that were last run. An editor's draft is stored under its own, so Back and a reload find it again. */
  private readonly ran: Texts = { text: "", other: "", laws: "", answer: "" };
  private shown: TextField[] = [];
  /** The editor that the palette writes in. */
  private active: TextField = "text";

  /** `edited` is called with an editor's text whenever the user changes it. */
  constructor(run: () => void, edited: (text: string) => void) {
    const editorIn = (id: string, field: TextField, label: string, prompt: string) => {
      const editor = newEditor(byId(id), {
        label,
        prompt,
        isForLaws: field === "laws",
        run,
        changed: (isByUser) => {
          this.noteChange(field);
          if (isByUser) edited(this.textOf(field));
        },
      });
      editor.contentDOM.addEventListener("focus", () => (this.active = field));
      return editor;
    };
    this.editors = {
      text: editorIn("editor", "text", "A query", "Write SQL or algebra, or click an operator above"),
      other: editorIn("other", "other", "A second query", "A second query, in SQL or algebra"),
      laws: editorIn("law-editor", "laws", "Laws", "law my-law: σ[p](R ∪ S) → σ[p](R) ∪ σ[p](S)"),
      answer: editorIn("answer", "answer", "An answer", "Write your answer, in SQL or algebra"),
    };
  }

  /** Shows the editors of a view, and the palette for their language. */
  show(shown: TextField[]) {
    if (shown.join() === this.shown.join()) return;
    this.shown = shown;
    this.active = shown[0] ?? "text";
    for (const field of fields) this.editors[field].dom.parentElement!.hidden = !shown.includes(field);
    const buttons = signs
      .filter((sign) => this.active !== "laws" || sign.lawForm)
      .map((sign) =>
        button(
          { "title": `${sign.name}: ${sign.form}`, "aria-label": sign.name },
          () => insertSign(this.editors[this.active], this.language(), sign),
          sign.sign[0],
          sign.sign.length > 1 && html("sub", {}, sign.sign.slice(1)),
        ),
      );
    byId("palette").replaceChildren(...roving(buttons));
    this.markStale();
  }

  /** Returns what the editors hold, which now counts as run. */
  take(): Texts {
    for (const field of fields) {
      remember(this.draftKey(field), null);
      this.ran[field] = this.textOf(field);
      this.noteChange(field);
    }
    return { ...this.ran };
  }

  /** Puts texts that count as run in the editors. With `drafts`, any edit of them that was left unfinished comes back too. */
  put(texts: Partial<Texts>, { drafts } = { drafts: false }) {
    for (const field of fields) {
      const text = texts[field];
      if (text === undefined) continue;
      this.ran[field] = this.editors[field].state.toText(text).toString();
      setText(this.editors[field], (drafts ? recall(this.draftKey(field)) : null) ?? text);
    }
    this.markStale();
  }

  insert(name: string, kind: "table" | "column") {
    insertName(this.editors[this.active], name, kind);
  }

  private language(): Language {
    return this.active === "laws" ? "laws" : languageOf(this.textOf(this.active));
  }

  private textOf(field: TextField) {
    return this.editors[field].state.doc.toString();
  }

  private draftKey(field: TextField) {
    return `draft ${field} ${this.ran[field]}`;
  }

  private isEdited(field: TextField) {
    return this.textOf(field) !== this.ran[field];
  }

  private noteChange(field: TextField) {
    remember(this.draftKey(field), this.isEdited(field) ? this.textOf(field) : null);
    this.markStale();
  }

  /** What the view shows goes dim while it is about another text than the one in sight. */
  private markStale() {
    document.body.classList.toggle(
      "stale",
      this.shown.some((field) => this.isEdited(field)),
    );
  }
}
