// The server's token.
import assert from "node:assert/strict";
import { flow } from "./harness/flow.js";

flow("token stays out of the address, and a link without it opens once the browser has it", { only: "server" }, async (tab) => {
  const { address, token } = tab.lab, link = `${address}#q=TABLE+depts&view=plan`;
  assert.equal((await tab.url()).includes(token), false);
  await tab.page.goto("about:blank");
  await tab.page.goto(link);
  await tab.see(".operator", "depts");
  await tab.page.deleteCookie(...(await tab.page.cookies()));
  await tab.page.reload();
  await tab.click("[name=token]");
  await tab.type(token);
  await tab.press("Enter");
  await tab.see(".operator", "depts");
  assert.ok((await tab.url()).startsWith(link));
});
