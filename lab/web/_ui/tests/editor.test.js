// The editor: its palette, completion and errors.
import assert from "node:assert/strict";
import { flow } from "./harness/flow.js";

flow("editor has a palette, completes, and marks an error", { link: { q: "book" } }, async (tab) => {
  await tab.fill("");
  await tab.click("[aria-label='pi project']");
  await tab.type("publi");
  await tab.click(".cm-tooltip-autocomplete li", "publish_year");
  await tab.see("#editor .cm-line", "π publish_year");
  await tab.write("σ title = '😀é' ∧ yaer > 1 book");
  await tab.see(".cm-lintRange-error", /^yaer$/);
  await tab.see("#error", 'no column "yaer"');
});

flow("completion after a dot has the columns of the alias's table", {}, async (tab) => {
  await tab.fill("SELECT 1 FROM book b, author a WHERE ");
  await tab.type("a.");
  await tab.see(".cm-completionLabel", "lname");
  assert.equal(await tab.count(".cm-completionLabel", "title"), 0);
});
