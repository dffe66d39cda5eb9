import { expect, test } from "vitest";
import { folderOf } from "../support/folder.js";
import { AGENT, monitored, run, sample } from "../support/logs.js";
import { pageOf } from "./formats.js";

const original = run("eval-a", [sample(1), sample(2, { cost: 2 })]);
const story = { "run.eval": original, "v1.eval": monitored(original) };
const figure = (page, id) => new RegExp(`id="${id}">([^<]*)<`).exec(page)?.[1];

test("the page has the totals, and the spend by month, user and model", async () => {
  const page = await pageOf(folderOf(story));
  expect(["spend", "full", "files"].map((id) => figure(page, id))).toEqual(["$3.20", "$6.40", "$6.20"]);
  const text = page.replace(/(<[^>]*>|\s)+/g, " ");
  for (const row of ["2026-10 4 $6.40 $3.20", "user-a * 4 $6.40 $3.20", `${AGENT} 2 $6.00 $3.00`]) {
    expect(text).toContain(row);
  }
});

test("it has no script, and refers to nothing outside itself", async () => {
  expect(await pageOf(folderOf(story))).not.toMatch(/<script|<link|\b(src|href)=|url\(|@import/);
});

test("an estimate stands apart from an unknown spend", async () => {
  const log = run("eval-a", [sample(1, { cost: { "openai/o3": null } })]);
  const page = await pageOf(folderOf({ "run.eval": log }), { estimate: true });
  expect([figure(page, "spend"), figure(page, "estimate")]).toEqual(["unknown", "~$0.0003"]);
});

test.each([
  ["nothing was spent", { "run.eval": run("eval-a", [sample(1, { cost: 0 })]) }, "$0.00"],
  ["no log can be read", { "bad.eval": "not a zip" }, "unknown"],
])("it draws no broken figure if %s", async (_case, files, spend) => {
  const page = await pageOf(folderOf(files));
  expect(figure(page, "spend")).toBe(spend);
  expect(page).not.toMatch(/NaN|Infinity|undefined/);
});

test("a long list is folded, and leaves no log out", async () => {
  const names = Array.from({ length: 60 }, (_, index) => `run-${index}.json`);
  const page = await pageOf(folderOf(Object.fromEntries(names.map((name) => [name, run(name, [sample(1)])]))));
  expect(page).toContain("<details>");
  for (const name of names) expect(page).toContain(`>${name}</td>`);
});
