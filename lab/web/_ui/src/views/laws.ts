// A law of the user's own, with its proof or its counter-example.
import { ask, type Counterexample, type LawReport, type Topic } from "../api";
import { button, counted, html, type Child } from "../dom";
import { marked } from "../messages";
import { drawTable } from "../rows";
import type { Update } from "../state";
import { card, column, drawDatabase, row, side, verdictOf, type View } from "./view";

const guesses = {
  "Does σ go through ∪?": "law through-union: σ[p](R ∪ S) → σ[p](R) ∪ σ[p](S)",
  "Is an outer join below σ an inner one?": "law unpad: σ[p](R ⟕[q] S) → σ[p](R ⋈[q] S)",
  "Does δ go through −?": "law distinct-first: δ(R − S) → δ(R) − S",
};

function catalogue(topics: Topic[], update: Update) {
  const open = (label: string, laws: string) => button({ class: "quiet" }, () => update({ laws }), label);
  return html(
    "div",
    { class: "catalogue" },
    html("h2", {}, "Try a guess"),
    ...Object.entries(guesses).map(([question, text]) => open(question, text)),
    html("h2", {}, "Read a law"),
    ...topics.map(({ title, laws }) =>
      html("details", {}, html("summary", {}, title), ...laws.map(({ name, text }) => open(name, text))),
    ),
  );
}

const primer = () =>
  card(
    "How to write a law",
    html(
      "div",
      { class: "prose" },
      html("pre", {}, "law filter-first:\n  σ[p](R ⟕[q] S) → σ[p](R) ⟕[q] S\n  if p reads R"),
      html(
        "p",
        {},
        "Capitals such as R and S stand for any bags of rows, and small letters such as p and q for any predicates. ",
        "In π[A], γ[K; F] and τ[K], capitals are lists. The palette has each operator.",
      ),
      html("p", {}, "After “if” come the conditions, joined by “and”. These are the usual ones:"),
      html(
        "ul",
        {},
        ...[
          "p reads R",
          "p rejects nulls of S",
          "R has no duplicates",
          "K is a key of R",
          "p matches at most one row of S",
          "R is not empty",
        ].map((condition) => html("li", {}, html("code", {}, condition))),
      ),
      html("p", {}, "Run it. A true law is proved, and can then be applied by hand. A false one gets a counter-example."),
    ),
  );

/** The prover's argument is the same for every law. Only its last step, which a solver takes, differs. */
const drawProof = ({ equations }: LawReport) =>
  card(
    "The proof",
    html(
      "div",
      { class: "prose" },
      html("pre", {}, equations),
      html(
        "ol",
        {},
        html(
          "li",
          {},
          "Each relation stands for an unknown bag of rows, and each predicate for an unknown function. ",
          "The conditions after “if” are taken as facts.",
        ),
        html(
          "li",
          {},
          "Suppose that some row occurs more often on one side than on the other. ",
          "A join multiplies copies, ∪ adds them, ∩ takes the fewer, and − subtracts.",
        ),
        html(
          "li",
          {},
          "The solver finds that this contradicts the definitions of the operators, with NULLs and duplicates too. ",
          "So no database tells the sides apart.",
        ),
      ),
    ),
  );

function drawCounterexample(equation: string, found: Counterexample, mend: (text: string) => void): Child[] {
  const { bindings, database, setup, results, difference, mends } = found;
  const mendButtons = (mends ?? []).map(({ condition, text }) =>
    button({ class: "mend" }, text ? () => mend(text) : null, `if ${condition}`),
  );
  const sides = results.map(
    (table, i) => table && card(`The ${i ? "right" : "left"} side gives ${counted(table.count, "row")}`, drawTable(table)),
  );
  return [
    mendButtons.length > 0 &&
      html(
        "p",
        { class: "note" },
        mendButtons.length > 1 ? "Any of these makes it true: " : "This makes it true: ",
        ...mendButtons,
      ),
    card(
      "Counter-example",
      html(
        "div",
        { class: "prose" },
        html("pre", {}, equation),
        bindings && html("p", {}, `Suppose that ${bindings.join(", and ")}.`),
        difference && html("p", {}, `The difference: ${difference}.`),
      ),
      ...drawDatabase(database ?? [], setup),
    ),
    row(...sides),
  ];
}

function drawReport(report: LawReport, update: Update): Child[] {
  const { name, verdict, reason, equation, counterexample } = report;
  if (verdict === "proved") {
    const use = button({}, () => update({ view: "hand" }), "Apply it by hand");
    return [verdictOf(verdict, `${name} holds for all tables and all predicates. `, use), drawProof(report)];
  }
  if (!counterexample) return [verdictOf(verdict, `There is no proof of ${name}, and no counter-example. `, reason)];
  return [
    verdictOf(verdict, `The two sides of ${name} differ on this database.`),
    ...drawCounterexample(equation, counterexample, (laws) => update({ laws })),
  ];
}

export const laws: View = {
  id: "laws",
  title: "Laws",
  editors: ["laws"],
  async draw(state, update, signal) {
    const topics = await ask("catalogue", {}, signal);
    // A fault in the text is shown here, so that the help stays in sight.
    const outcome = await ask("laws", { text: state.laws }, signal).then(
      (reports) => reports.flatMap((report) => drawReport(report, update)),
      (error: Error) => [html("pre", { class: "refusal", role: "alert" }, ...marked(error.message))],
    );
    const content = column(...outcome, primer());
    content.classList.add("reports");
    return [side(catalogue(topics, update)), content];
  },
};
