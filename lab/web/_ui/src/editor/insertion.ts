// Where a click on the palette or on a name puts its text, and with what spacing.
import type { EditorView } from "@codemirror/view";
import type { Sign } from "../notation";
import { columnsOf, isKeyword } from "./names";
import { holesIn, tokensOf, type Language, type Token } from "./tokens";

const relationHole = "‹relation›";

interface Range {
  from: number;
  to: number;
}

/** Puts a form in place of some text, apart from its neighbours, and selects its first place to fill. */
export function replaceWithForm(view: EditorView, from: number, to: number, form: string) {
  const previous = view.state.sliceDoc(Math.max(from - 1, 0), from);
  const next = view.state.sliceDoc(to, to + 1);
  const lead = /[^\s([{.]/.test(previous) && !form.startsWith(",") ? " " : "";
  const trail = /[^\s)\]},;.]/.test(next) && !form.endsWith(" ") ? " " : "";
  const [hole] = holesIn(form);
  const start = from + lead.length;
  view.dispatch({
    changes: { from, to, insert: lead + form + trail },
    selection: hole ? { anchor: start + hole.from, head: start + hole.to } : { anchor: start + form.length },
    scrollIntoView: true,
    userEvent: "input",
  });
  view.focus();
}

/** The selection, and what stands around it. */
interface Site extends Range {
  selected: string;
  before: Token[];
  holes: Token[];
}

function siteOf(view: EditorView): Site {
  const tokens = tokensOf(view.state.doc.toString()).filter((token) => token.kind !== "comment");
  const holes = tokens.filter((token) => token.kind === "hole");
  const { main } = view.state.selection;
  const { from, to } = holes.find((hole) => hole.from <= main.from && main.to <= hole.to && main.from < hole.to) ?? main;
  return { from, to, selected: view.state.sliceDoc(from, to), before: tokens.filter((token) => token.to <= from), holes };
}

/** Returns the first place after the selection that a test accepts, or else the first before it. */
function nearestHole({ from, holes }: Site, accepts: (hole: Token) => boolean): Token | undefined {
  const accepted = holes.filter(accepts);
  return accepted.find((hole) => hole.from >= from) ?? accepted[0];
}

const takesRelation = (hole: Token) => hole.text === relationHole;
const takesColumn = (hole: Token) => hole.text === "‹columns›" || hole.text === "‹condition›";

const isName = (token?: Token) => token?.kind === "name" && !isKeyword(token.text);
const endsRelation = (token?: Token) => token !== undefined && (/^[)}]$/.test(token.text) || columnsOf(token.text).length > 0);

/** Returns the operator or keyword whose argument is being written, in lower case. */
function clauseAt({ before }: Site): string {
  const opensClause = /^([σπργτδ⨯⨝⋈⟕⟖⟗⋉⋊▷÷∪∩−]|pi|sigma|rho|gamma|tau|select|from|join|on|where|by|having)$/i;
  return before.findLast((token) => opensClause.test(token.text))?.text.toLowerCase() ?? "";
}

/** Returns where the expression before the cursor begins: after an open bracket or an assignment, or else with its line. */
function startOfExpression(view: EditorView, { before, from }: Site): number {
  let depth = 0;
  let start = from;
  for (const [i, token] of [...before.entries()].reverse()) {
    const lineStart = view.state.doc.lineAt(start).from;
    const isAssignment = token.text === "=" && before[i - 1]?.from === lineStart;
    if (depth === 0 && (/^[({]$/.test(token.text) || isAssignment || (token.to <= lineStart && start < from))) break;
    depth += Number(/^[)}]$/.test(token.text)) - Number(/^[({]$/.test(token.text));
    start = token.from;
  }
  return start;
}

/** A unary operator goes around the selection, or in the next place for a relation, or around the relation before the cursor. */
function insertUnary(view: EditorView, form: string) {
  const site = siteOf(view);
  const around = (from: number) =>
    replaceWithForm(
      view,
      from,
      site.to,
      form.replace(relationHole, () => view.state.sliceDoc(from, site.to).trim()),
    );
  if (site.selected.trim() && !site.holes.some((hole) => hole.from === site.from)) return around(site.from);
  const hole = nearestHole(site, takesRelation);
  if (hole) return replaceWithForm(view, hole.from, hole.to, form);
  const last = site.before.at(-1);
  if (last && endsRelation(last) && last.to > view.state.doc.lineAt(site.from).from) return around(startOfExpression(view, site));
  replaceWithForm(view, site.from, site.to, form);
}

/** A binary operator follows the relation before the cursor. Without one, it gets a place for its left input too. */
function insertBinary(view: EditorView, form: string) {
  const site = siteOf(view);
  const isHole = site.holes.some((hole) => hole.from === site.from);
  const last = site.before.at(-1);
  if (!isHole && site.selected.trim()) return replaceWithForm(view, site.from, site.to, `(${site.selected.trim()}) ${form}`);
  if (!isHole && endsRelation(last)) return replaceWithForm(view, site.from, site.to, form);
  const hole = nearestHole(site, takesRelation);
  const { from, to } = hole ?? site;
  replaceWithForm(view, from, to, !hole && isName(last) ? form : `${relationHole} ${form}`);
}

/** SQL and algebra do not mix, so the SQL becomes a comment, below which the algebra begins. */
function commentOut(view: EditorView) {
  const insert = `${view.state.doc.toString().trimEnd().replace(/^/gm, "-- ")}\n`;
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, selection: { anchor: insert.length } });
}

export function insertSign(view: EditorView, language: Language, sign: Sign) {
  const form = language === "laws" ? (sign.lawForm ?? sign.form) : sign.form;
  if (sign.kind === "connective") {
    const { from, to } = view.state.selection.main;
    return replaceWithForm(view, from, to, `${language === "sql" ? (sign.sql ?? form) : form} `);
  }
  if (language === "sql") commentOut(view);
  if (sign.kind === "unary") insertUnary(view, form);
  else insertBinary(view, form);
}

/** A name goes in the nearest place of its kind, unless the cursor is where one belongs. In a list it follows a comma. */
export function insertName(view: EditorView, name: string, kind: "table" | "column") {
  const site = siteOf(view);
  const last = site.before.at(-1);
  const isHole = site.holes.some((hole) => hole.from === site.from);
  const wantsHole = kind === "table" ? isHole || !site.selected : isHole || endsRelation(last);
  const hole = wantsHole ? nearestHole(site, kind === "table" ? takesRelation : takesColumn) : undefined;
  if (hole) return replaceWithForm(view, hole.from, hole.to, name);
  const lists = kind === "table" ? /^from$/ : /^([πγτ]|pi|gamma|tau|select|by)$/;
  if (last && isName(last) && !site.selected && lists.test(clauseAt(site)))
    return replaceWithForm(view, last.to, last.to, `, ${name}`);
  replaceWithForm(view, site.from, isHole ? site.from : site.to, name);
}
