// The reference to the notation, whose examples run.
import { button, html } from "./dom";
import { hasColumns } from "./editor/names";
import { connectives, operators, type Entry } from "./notation";

/** Stand-ins for the sample's tables, so that the examples also run beside other data. */
const standIns = {
  author: {
    columns: ["id", "lname"],
    rows: ["1, Hugo", "2, Dumas", "3, Austen", "5, Eliot"],
  },
  book: {
    columns: ["id", "title", "price", "publish_year", "author_id"],
    rows: [
      "1, 'Ninety-Three', 12, 1874, 1",
      "2, Cromwell, 6, 1827, 1",
      "3, Emma, 8, 1815, 3",
      "4, Amaury, 11, 1844, 2",
      "5, Vestiges, 9, 1844, null",
    ],
  },
};

/** Returns an example, after a definition of each table that it reads and the data lacks. */
function runnable(example: string): string {
  const definitions = Object.entries(standIns)
    .filter(([table, { columns }]) => new RegExp(`\\b${table}\\b`).test(example) && !hasColumns(table, columns))
    .map(([table, { columns, rows }]) => `${table} = { ${columns.join(", ")}\n  ${rows.join("\n  ")} }\n`);
  return example.replace(/^(bags;\n)?/, (start) => start + definitions.join(""));
}

const topics = [
  {
    name: "Conditions",
    meaning: "Compare with = ≠ < ≤ > ≥ or like, and combine with ∧ ∨ ¬. A text goes in single quotes. a = null tests for NULL.",
    question: "Cheap books, and those with no author",
    example: "σ (price < 9 ∧ title ≠ 'Emma') ∨ author_id = null (book)",
  },
  {
    name: "Naming a result",
    meaning: "Name = … names a relation for the lines below. The last line is the query. -- begins a comment.",
    question: "Titles from after 1850, in two steps",
    example: "Late = σ publish_year > 1850 (book)\nπ title (Late)",
  },
  {
    name: "A table of your own",
    meaning: "Between braces, write the columns on one line and then a line for each row.",
    question: "Pets with four legs",
    example: "pet = { name, legs\n  cat, 4\n  hen, 2 }\nσ legs = 4 (pet)",
  },
  {
    name: "Sets and bags",
    meaning:
      "The algebra works on sets, where no row repeats. SQL works on bags, where rows may. Begin with bags; to keep repeats as SQL does.",
    question: "The author of each book, with repeats",
    example: "bags;\nπ author_id (book)",
  },
];

const keys = {
  "Ctrl Enter": "Run",
  "Tab": "Complete a name, or go to the next place to fill",
  "← → PgUp PgDn": "Previous or next step",
  "Shift and arrows": "Move within a plan",
  "U, R": "Undo or redo a rule",
  "F": "Enlarge the view",
  "?": "Show or hide the notation",
};

/** Returns the reference. A click on an example passes its text to open. */
export function reference(open: (text: string) => void): Node[] {
  const example = ({ question, example }: Pick<Entry, "question" | "example">) =>
    button(
      { class: "example", title: "Run this example" },
      () => open(runnable(example)),
      html("small", {}, `▶ ${question}`),
      html("code", {}, example),
    );
  const pairs = (entries: string[][]) =>
    html("dl", {}, ...entries.flatMap(([term, text]) => [html("dt", {}, term), html("dd", {}, text)]));
  return [
    html(
      "p",
      {},
      "Write SQL, or relational algebra. ",
      "In the algebra a table's name is a query, and each operator makes a new relation of one or two others. ",
      "Click an example to run it, and go Back to return to your own query.",
    ),
    ...operators.map((entry) =>
      html(
        "section",
        {},
        html("h3", {}, html("span", { class: "sign" }, entry.sign), ` ${entry.name}`),
        html(
          "p",
          {},
          entry.meaning,
          " ",
          html("small", {}, "Typed as ", html("code", {}, entry.word), entry.sql && `. In SQL, ${entry.sql}`, "."),
        ),
        example(entry),
      ),
    ),
    ...topics.map((topic) => html("section", {}, html("h3", {}, topic.name), html("p", {}, topic.meaning), example(topic))),
    html(
      "section",
      {},
      html("h3", {}, "Other signs, and how to type them"),
      pairs(connectives.map(({ sign, word }) => [sign, word])),
    ),
    html("section", {}, html("h3", {}, "Keys"), pairs(Object.entries(keys))),
  ];
}
