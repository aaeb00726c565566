// As much of the syntax as the editor needs. The engine has the parsers.

const patterns = {
  comment: /--.*|\/\*[^]*?(?:\*\/|$)/u,
  string: /'(?:[^']|'')*'?/u,
  hole: /‹\w+›/u,
  sign: /[σπργτδμ⨯×⨝⋈⟕⟖⟗⋉⋊▷÷∪∩−∧∨¬≠≤≥→←](?<![σπργτδμ](?=\p{Script=Greek}))|\\[a-z]+/u,
  name: /[\p{L}_][\p{L}\p{M}\d_]*|"(?:[^"]|"")*"|`[^`]*`/u,
  other: /\d+|\S/u,
};

type Kind = keyof typeof patterns;

export interface Token {
  kind: Kind;
  text: string;
  from: number;
  to: number;
}

const kinds = Object.keys(patterns) as Kind[];
const anyToken = new RegExp(kinds.map((kind) => `(${patterns[kind].source})`).join("|"), "gu");

export function tokensOf(text: string): Token[] {
  return [...text.matchAll(anyToken)].map((match) => ({
    kind: kinds.find((_, i) => match[i + 1] !== undefined)!,
    text: match[0],
    from: match.index,
    to: match.index + match[0].length,
  }));
}

/** Returns the places that the palette has left to fill, such as ‹condition›. */
export const holesIn = (text: string) => tokensOf(text).filter((token) => token.kind === "hole");

export type Language = "sql" | "algebra" | "laws";

/** Tells SQL from algebra as the engine does, by the first word. */
export function languageOf(query: string): Language {
  const [first, second] = tokensOf(query).filter((token) => token.kind !== "comment" && token.text !== "(");
  const isAssignment = /^[=:←]$/.test(second?.text ?? "");
  return /^(select|with|values|table|from)$/i.test(first?.text ?? "") && !isAssignment ? "sql" : "algebra";
}
