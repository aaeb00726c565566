// The editor for SQL and algebra: colours, completion and errors in place.
import { acceptCompletion, autocompletion, completeFromList, type Completion, type CompletionContext } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { SQLDialect } from "@codemirror/lang-sql";
import { bracketMatching, defaultHighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { linter, lintKeymap } from "@codemirror/lint";
import { Decoration, EditorView, keymap, MatchDecorator, placeholder, ViewPlugin } from "@codemirror/view";
import { ask, type Schema, type SchemaColumn } from "./api";

/** The operators of the palette. Completion finds each by its words. */
export const operators = Object.entries({
  "σ": "sigma select", "π": "pi project", "ρ": "rho rename", "γ": "gamma group", "τ": "tau order", "δ": "delta distinct",
  "⨯": "cross join", "⨝": "join", "⟕": "left join", "⟖": "right join", "⟗": "full join", "⋉": "left semi join", "⋊": "right semi join",
  "▷": "anti join", "÷": "divide", "∪": "union", "∩": "intersect", "−": "except",
  "∧": "and", "∨": "or", "¬": "not", "≠": "unequal", "≤": "at most", "≥": "at least", "→": "as", "←": "from",
});

const keywords = `select from where group by having order limit offset as on using join left right full inner outer cross natural lateral
  union intersect except all any distinct with recursive values table and or not in exists between like is case when then else end
  cast asc desc over partition filter`.split(/\s+/);

let completions: Completion[] = [], columns: SchemaColumn[] = [];

/** Returns a name as a query must spell it. */
export const spelled = (name: string) =>
  /^[\p{L}_][\p{L}\d_]*$/u.test(name) && !keywords.includes(name.toLowerCase()) ? name : `"${name.replaceAll('"', '""')}"`;

const names = (list: string[], type: string, boost: number) =>
  [...new Set(list)].map((label) => ({ label, apply: spelled(label), detail: type, boost }));

export function completeFrom(schema: Schema) {
  columns = schema.columns ?? [];
  completions = [
    ...names(columns.filter((column) => !column.schema).map((column) => column.relation), "table", 2),
    ...names(columns.flatMap((column) => column.schema ?? []), "schema", 1),
    ...keywords.map((word) => ({ label: word.toUpperCase(), boost: 1 })),
    ...schema.functions.filter((name) => /^\w+$/.test(name)).map((label) => ({ label, detail: "function" })),
    ...operators.map(([sign, label]) => ({ label, apply: `${sign} `, detail: sign, boost: -1 })),
  ];
}

const same = (a: string | null, b: string) => a?.toLowerCase() === b.toLowerCase();

/** After a dot come the tables of a schema, or the columns of a table or its alias. Elsewhere, the columns of the query's tables come first. */
function complete(context: CompletionContext) {
  const words = context.state.doc.toString().match(/[\p{L}\d_]+/gu) ?? [];
  const read = columns.filter((column) => words.some((word) => same(column.relation, word)));
  const line = context.state.doc.lineAt(context.pos);
  const qualified = line.text.slice(0, context.pos - line.from).slice(-200).match(/([\p{L}_][\p{L}\d_]*)\.([\p{L}\d_]*)$/u);
  if (!qualified) {
    const own = read.map((column) => column.name), others = columns.map((column) => column.name).filter((name) => !own.includes(name));
    return completeFromList([...names(own, "column", 3), ...names(others, "column", 0), ...completions])(context);
  }
  const [, qualifier, begun] = qualified;
  // SQL writes "book b" or "book AS b", and algebra "ρ b book".
  const aliased = words.flatMap((word, i) => (same(word, qualifier) ? [words[i - 1], words[i - 2], words[i + 1]] : []));
  const table = [qualifier, ...aliased].find((word) => word && columns.some((column) => same(column.relation, word)));
  const inSchema = columns.filter((column) => same(column.schema, qualifier)).map((column) => column.relation);
  const inTable = (table ? columns.filter((column) => same(column.relation, table)) : read).map((column) => column.name);
  const options = inSchema.length ? names(inSchema, "table", 0) : names(inTable, "column", 0);
  return { from: context.pos - begun.length, options, validFor: /^[\p{L}\d_]*$/u };
}

const signs = new MatchDecorator({
  regexp: new RegExp(`[${operators.map(([sign]) => sign).join("")}⋈×μ]|\\\\[a-z]+`, "g"),
  decoration: Decoration.mark({ class: "sign" }),
});

const signColours = ViewPlugin.fromClass(class {
  marks;
  constructor(view: EditorView) { this.marks = signs.createDeco(view); }
  update(update: Parameters<typeof signs.updateDeco>[0]) { this.marks = signs.updateDeco(update, this.marks); }
}, { decorations: (plugin) => plugin.marks });

export function newEditor(parent: HTMLElement, label: string, run: () => void): EditorView {
  return new EditorView({
    parent,
    extensions: [
      EditorView.cspNonce.of(document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")!.content),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.lineWrapping,
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      placeholder(`${label}, in SQL or algebra`),
      keymap.of([
        { key: "Mod-Enter", run: () => (run(), true) },
        { key: "Ctrl-Enter", run: () => (run(), true) },
        { key: "Tab", run: acceptCompletion },
        ...defaultKeymap, ...historyKeymap, ...lintKeymap,
      ]),
      history(),
      bracketMatching(),
      SQLDialect.define({ keywords: keywords.join(" "), types: "" }).language,
      syntaxHighlighting(defaultHighlightStyle),
      signColours,
      autocompletion({ icons: false, override: [complete] }),
      linter(async ({ state }) => {
        const text = state.doc.toString();
        const faults = text.trim() ? await ask("check", { text }).catch(() => []) : [];
        return faults.map((fault) => ({ ...fault, severity: "error" }));
      }, { delay: 400 }),
    ],
  });
}

export function setText(editor: EditorView, text: string) {
  if (editor.state.doc.toString() !== text) editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: text } });
}

export function insert(editor: EditorView, text: string) {
  editor.dispatch(editor.state.replaceSelection(text));
  editor.focus();
}
