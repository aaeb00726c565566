// Whether two queries give the same rows on every database.
import { ask, type Report, type Table } from "../api";
import { counted, html } from "../dom";
import { drawTable } from "../rows";
import { card, column, drawDatabase, hint, row, verdictOf, type View } from "./view";

const groundsOf = ({ verdict, tried, unshrunk, cut }: Report) => [
  {
    "proved": "A and B give the same rows on every database with these tables and keys.",
    "refuted": "A and B differ on this database.",
    "not refuted": `There is no proof, and a search of ${counted(tried, "database")} found no difference.`,
  }[verdict],
  unshrunk && " Shrinking it did not finish.",
  cut && " The time limit cut the search.",
];

function drawResult({ failure, choice }: Report, table: Table, i: number) {
  if (failure?.query === i) return card(`${"AB"[i]} fails`, html("pre", {}, failure.message));
  return card(`${"AB"[i]} ${choice === i ? "may give" : "gives"} ${counted(table.count, "row")}`, drawTable(table));
}

export const equivalence: View = {
  id: "equivalence",
  title: "Equivalence",
  editors: ["text", "other"],
  async draw({ text, other }, _, signal) {
    if (!other.trim()) return [hint("Write a second query, B, and run. Do A and B give the same rows on every database?")];
    const report = await ask("equivalence", { a: text, b: other }, signal);
    const { tables, database, setup, onlyDuplicates } = report;
    return [
      column(
        verdictOf(report.verdict, ...groundsOf(report)),
        onlyDuplicates &&
          html(
            "p",
            { id: "bags" },
            "Here they have the same rows, and differ only in repeats. ",
            "SQL works on bags, and keeps duplicates unless it says DISTINCT. The algebra works on sets, which have none.",
          ),
        tables && card("Counter-example", ...drawDatabase(database ?? [], setup)),
        tables && row(...tables.map((table, i) => drawResult(report, table, i))),
      ),
    ];
  },
};
