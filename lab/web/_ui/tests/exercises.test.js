// A teacher's data, laws and exercises.
import assert from "node:assert/strict";
import { flow } from "./harness/flow.js";

const files = {
  "club.csv": "id,name,full name\n1,Chess,Chess club\n2,Choir,\n",
  "own.laws": "law swap-my-filters: σ[p](σ[q](R)) → σ[q](σ[p](R))\n",
  "rows.sql": "INSERT INTO member VALUES (1, 1, 20);",
  "homework.sql": `-- @title Homework 2
-- @dialect mysql
CREATE TABLE member (id INTEGER PRIMARY KEY, club INTEGER, age INTEGER);
-- @data rows.sql
-- @question 1 Which members are adults, that is, at least 18 years old?
-- @points 2
SELECT id AS secret FROM member WHERE age >= 18;
-- @question 2 Which clubs have members?
-- @forbid aggregation
SELECT DISTINCT club FROM member;
`,
};

flow("exercises are worked through, on a teacher's data and laws", { args: ["-d", "club.csv", "--laws", "own.laws", "--exercises", "homework.sql"], files }, async (tab) => {
  await tab.see("#score", "0 of 3 points");
  await tab.see(".source h3", "Course data");
  assert.equal(await tab.count(".hint", "cannot keep them secret"), tab.lab.token ? 0 : 1);
  await tab.onScreens("overview");
  await tab.click(".questions button", "adults");
  await tab.see("#question", /2 points.*adults/);
  await tab.write("SELECT id FROM member WHERE age > 18", "#answer");
  await tab.see(".verdict", /^Wrong The result lacks 1 row/);
  await tab.see(".database td", /^18$/);
  assert.equal(await tab.count("#view", "secret"), 0);
  await tab.onScreens("wrong");
  await tab.write("π id σ age ≥ 18 member", "#answer");
  await tab.see(".verdict", /^Right/);
  await tab.see("#score", "2 of 3 points");

  await tab.click(".questions button", "clubs");
  await tab.write("π ‹columns› (member)", "#answer");
  await tab.see(".side + .column .hint", "Fill in ‹columns›");
  await tab.write("SELECT club FROM member GROUP BY club", "#answer");
  await tab.see(".verdict", /^Not allowed/);
  await tab.write("SELECT klub FROM member", "#answer");
  await tab.see(".refusal mark", "klub");
  await tab.fill("SELECT DISTINCT", "#answer");
  await tab.back();
  await tab.see(".verdict", /^Not allowed/);
  await tab.see("#view button", "Bring back my last answer");
  await tab.click(".questions button", "adults");
  await tab.see("#answer .cm-line", "age ≥ 18");
  await tab.open();
  await tab.see("#score", "2 of 3 points");
  assert.equal(await tab.saved("Save my answers"), "-- Question 1\nπ id σ age ≥ 18 member\n\n-- Question 2\nSELECT DISTINCT\n");

  await tab.click("[aria-label='Rows of club']");
  await tab.see("#rows td", "Chess");
  await tab.resize(1024, 768);
  await tab.gone("#tables");
  await tab.resize(1440, 900);
  await tab.see(".remark", "SQL is read in the dialect mysql");
  await tab.fill("SELECT  FROM club");
  for (const _ of " FROM club") await tab.press("ArrowLeft");
  await tab.click("#schema button", "full name");
  await tab.press("Control+Enter");
  await tab.gone("#rows th", /^id$/);
  await tab.see("#rows td", "Chess club");

  await tab.click("#tabs button", "Laws");
  await tab.click(".catalogue summary", "This course's laws");
  await tab.click(".catalogue button", "swap-my-filters");
  await tab.see(".verdict b", /^proved/);
  await tab.press("Alt+3");
  await tab.write("σ id = 2 σ name ≠ 'x' club");
  await tab.see("#rows td", "Choir");
  await tab.click(".operator", "id = 2");
  await tab.see(".rule", "swap-my-filters");
  assert.equal(await tab.count(".rule", "swap-my-filters"), 1);
});
