// An editor for SQL, algebra or laws: colours, completion and errors in place.
import {
  acceptCompletion,
  autocompletion,
  completionStatus,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { SQLDialect } from "@codemirror/lang-sql";
import { bracketMatching, defaultHighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { linter, lintKeymap, type Diagnostic } from "@codemirror/lint";
import { Decoration, EditorView, keymap, placeholder } from "@codemirror/view";
import { ask } from "../api";
import { complete } from "./completion";
import { selectHoleOnClick, selectNextHole } from "./holes";
import { keywords } from "./names";
import { holesIn, tokensOf } from "./tokens";

export interface EditorOptions {
  label: string;
  /** What shows while the editor is empty. */
  prompt: string;
  isForLaws: boolean;
  run: () => void;
  /** Is told whether the user made the change, and not the page. */
  changed: (isByUser: boolean) => void;
}

const userEvents = ["input", "delete", "move", "undo", "redo"];

const signsAndHoles = EditorView.decorations.compute(["doc"], (state) =>
  Decoration.set(
    tokensOf(state.doc.toString())
      .filter(({ kind }) => kind === "sign" || kind === "hole")
      .map(({ kind, from, to }) => Decoration.mark({ class: kind }).range(from, to)),
  ),
);

/** Takes the completion that the arrows have chosen, or else the first. Enter takes only one that was chosen, so it never changes a finished word. */
function takeCompletion(view: EditorView): boolean {
  if (completionStatus(view.state) !== "active") return false;
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

async function faultsIn(text: string, isForLaws: boolean): Promise<Diagnostic[]> {
  if (!text.trim() || holesIn(text).length) return [];
  const faults = await ask(isForLaws ? "checkLaws" : "check", { text }).catch(() => []);
  return faults.map((fault) => ({ ...fault, severity: "error" }));
}

export function newEditor(parent: HTMLElement, { label, prompt, isForLaws, run, changed }: EditorOptions): EditorView {
  const runAndStop = () => {
    run();
    return true;
  };
  const forQueries = [
    SQLDialect.define({ keywords: keywords.join(" "), types: "" }).language,
    syntaxHighlighting(defaultHighlightStyle),
    autocompletion({ icons: false, selectOnOpen: false, interactionDelay: 0, override: [complete] }),
  ];
  return new EditorView({
    parent,
    extensions: [
      EditorView.cspNonce.of(document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.content ?? ""),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.lineWrapping,
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        if (docChanged) changed(transactions.some((each) => userEvents.some((event) => each.isUserEvent(event))));
      }),
      placeholder(prompt),
      keymap.of([
        { key: "Mod-Enter", run: runAndStop },
        { key: "Ctrl-Enter", run: runAndStop },
        { key: "Tab", run: (view) => takeCompletion(view) || selectNextHole(view) },
        ...defaultKeymap,
        ...historyKeymap,
        ...lintKeymap,
      ]),
      history(),
      bracketMatching(),
      signsAndHoles,
      selectHoleOnClick,
      isForLaws ? [] : forQueries,
      linter(({ state }) => faultsIn(state.doc.toString(), isForLaws), { delay: 400 }),
    ],
  });
}

/** Replaces an editor's text, and leaves the cursor at its end. */
export function setText(editor: EditorView, text: string) {
  const insert = editor.state.toText(text);
  if (!insert.eq(editor.state.doc))
    editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert }, selection: { anchor: insert.length } });
}
