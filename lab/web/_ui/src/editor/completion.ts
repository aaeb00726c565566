// Completion of names, keywords and operators.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { EditorView } from "@codemirror/view";
import { signs } from "../notation";
import { replaceWithForm } from "./insertion";
import { columnsOf, keywords, known, spelled, spells } from "./names";
import { languageOf, tokensOf, type Token } from "./tokens";

const names = (list: string[], detail: string, boost: number): Completion[] =>
  [...new Set(list)].map((label) => ({ label, apply: spelled(label), detail, boost }));

const nameOf = (column: { name: string }) => column.name;

const sqlKeywords: Completion[] = keywords.map((word) => ({ label: word.toUpperCase(), boost: 1 }));

/** An operator is found by the word that stands for it, and by its name. */
const algebraSigns: Completion[] = signs.flatMap(({ sign, word, name, form }) =>
  [...new Set([word, name.toLowerCase()])]
    .filter((label) => /^\w/.test(label))
    .map((label) => ({
      label,
      detail: sign,
      apply: (view: EditorView, _: Completion, from: number, to: number) => replaceWithForm(view, from, to, form),
    })),
);

/** After a dot come the tables of a schema, or the columns of a table or of its alias. */
function qualifiedBy(qualifier: string, words: string[]): Completion[] {
  const tables = known.columns.filter((column) => spells(qualifier, column.schema)).map((column) => column.relation);
  if (tables.length) return names(tables, "table", 0);
  // SQL writes "book b" or "book AS b", and algebra "ρ b book".
  const neighbours = words.flatMap((word, i) => {
    if (!spells(word, qualifier)) return [];
    return words[i - 1] === "ρ" ? [words[i + 1]] : [words[i - 1], words[i - 2], words[i + 1]];
  });
  const table = [qualifier, ...neighbours].find((word) => word && columnsOf(word).length);
  return names((table ? columnsOf(table) : words.flatMap(columnsOf)).map(nameOf), "column", 0);
}

/** The columns of the query's own tables come first. SQL is offered no sign of the algebra. */
function unqualified(text: string, words: string[], begun: string, isFirstWord: boolean): Completion[] {
  const own = new Set([...new Set(words)].flatMap(columnsOf).map(nameOf));
  const isSQL = languageOf(text) === "sql";
  // There are hundreds of functions, and most have any three letters somewhere in their names.
  const continues = ({ label }: Completion) => label.toLowerCase().startsWith(begun.toLowerCase());
  return [
    ...names([...own], "column", 3),
    ...names(
      known.columns.filter((column) => !column.schema).map((column) => column.relation),
      "table",
      2,
    ),
    ...names(
      known.columns.flatMap((column) => column.schema ?? []),
      "schema",
      1,
    ),
    ...names(
      known.columns.map(nameOf).filter((name) => !own.has(name)),
      "column",
      1,
    ),
    ...(isSQL || isFirstWord ? sqlKeywords.filter(continues) : []),
    ...(isSQL ? [] : algebraSigns),
    ...known.functions.map((label) => ({ label, detail: "function", boost: -1 })).filter(continues),
  ];
}

export function complete({ state, pos, explicit }: CompletionContext): CompletionResult | null {
  const text = state.doc.toString();
  const tokens = tokensOf(text);
  const before = tokens.filter((token) => token.from < pos);
  const touches = (token: Token | undefined): token is Token => token !== undefined && token.to >= pos;
  const last = before.at(-1);
  if (touches(last) && (last.kind === "comment" || last.kind === "string")) return null;
  const begun = touches(last) && last.kind === "name" ? before.pop() : undefined;
  const qualifier = before.at(-1)?.text === "." && before.at(-2)?.kind === "name" ? before.at(-2) : undefined;
  if (!begun && !qualifier && !explicit) return null;
  const words = tokens.filter((token) => token.kind === "name" || token.kind === "sign").map((token) => token.text);
  const options = qualifier ? qualifiedBy(qualifier.text, words) : unqualified(text, words, begun?.text ?? "", !before.length);
  return { from: begun?.from ?? pos, options };
}
