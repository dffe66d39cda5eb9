import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { cli } from "../support/cli.js";
import { save } from "../support/folder.js";
import { monitored, run, sample } from "../support/logs.js";
import { onPath, sharedFolder } from "./support/programs.js";

const QUIET = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--no-first-run",
];
/** Markup that would show itself if it ran or loaded. It names only a local file. */
const hostile = (field) => `"'></td></style><img src=${field}.png onerror=alert(1)><script>alert(2)</script>&amp;`;
const HOSTILE_FILE = "<img src=file.png onerror=alert(3)>.eval";

const PHONE_WIDTH = 375;

const folder = sharedFolder();
let browser = null;

function story() {
  const original = run("eval-a", [sample(1, { cost: 1 }), sample(2, { cost: 2 })]);
  return {
    "run.eval": original,
    "v1.eval": monitored(original, { cost: 0.25 }),
    "v2.eval": monitored(original, { cost: 0.1, value: 60 }),
  };
}

function hostileNames() {
  const samples = [sample(hostile("id"), { user: hostile("user"), cost: { [hostile("model")]: 1, unpriced: null } })];
  const log = run(hostile("eval"), samples, { task: hostile("task"), model: hostile("model") });
  return { [HOSTILE_FILE]: log, "scored.json": monitored(log, { name: hostile("score") }) };
}

/** 500 logs with Inspect's long file names, long model names, large amounts and findings. */
function crowd() {
  const logs = Array.from({ length: 250 }, (_, index) => {
    const model = `bedrock/us.acme.a_very_long_model_name_with_nowhere_to_break_20261001_v${index % 20}`;
    const each = sample(1, { cost: { [model]: 4000 + index }, user: `user-${index % 30}`, start: 2000 * index });
    const log = run(`eval-${index}`, [each], { model, status: index % 10 ? "success" : "started" });
    const name = `2026-10-01T09-00-00+00-00_backdoor_in_a_long_task_${String(index).padStart(22, "A")}`;
    return [
      [`${name}.eval`, log],
      [`${name}.monitored.eval`, monitored(log)],
    ];
  });
  return Object.fromEntries(logs.flat());
}

beforeAll(async () => {
  for (const [name, logs] of Object.entries({ story: story(), hostile: hostileNames(), crowd: crowd() })) {
    save(join(folder, name), logs);
    const result = cli(folder, ["audit", name, "--format", "html", "--output", `${name}.html`]);
    expect(result).toMatchObject({ status: 0, stderr: "" });
  }
  browser = await chromium.launch({ executablePath: onPath("chromium"), args: QUIET });
});

afterAll(() => browser?.close());

/** `events` collects whatever the page does besides showing itself. */
async function open(name, options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  onTestFinished(() => page.close());
  const url = pathToFileURL(join(folder, `${name}.html`)).href;
  const events = [];
  page.on("request", (request) => request.url() !== url && events.push(`request: ${request.url()}`));
  page.on("console", (message) => events.push(`console: ${message.text()}`));
  page.on("dialog", (dialog) => events.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  await page.goto(url);
  return { page, events };
}

function unfold(page) {
  return page.locator("details").evaluateAll((all) => {
    for (const details of all) details.open = true;
  });
}

test("the totals and the way from price to spend read without scripts", async () => {
  const { page } = await open("story", { javaScriptEnabled: false });
  const textsOf = (selector) => page.locator(selector).allInnerTexts();
  expect(await textsOf("#spend, #full, #files, #executions")).toEqual(["$3.70", "$7.40", "$9.70", "2"]);
  expect(await textsOf(".waterfall .figure")).toEqual(["$9.70", "-$6.00", "$3.70"]);
  expect(await page.getByRole("heading", { level: 1 }).innerText()).toContain("$3.70");
  expect(await textsOf(".tree b")).toEqual(["run.eval", "v1.eval", "v2.eval"]);
});

test("a folded list opens without scripts", async () => {
  const { page } = await open("crowd", { javaScriptEnabled: false });
  const lastLog = page.locator("tr").last();
  expect(await lastLog.isVisible()).toBe(false);
  await page.locator("summary").last().click();
  expect(await lastLog.isVisible()).toBe(true);
});

// The page's own policy would hide a slip in the escaping, so it is switched off.
test.each(["story", "hostile", "crowd"])("the %s page requests nothing and runs nothing", async (name) => {
  const { page, events } = await open(name, { bypassCSP: true });
  expect(await page.locator("script, link, [src], [href], [onerror]").count()).toBe(0);
  expect(events).toEqual([]);
});

test("names from a log stay text", async () => {
  const { page } = await open("hostile");
  const text = await page.locator("body").innerText();
  for (const name of [HOSTILE_FILE, ...["id", "user", "model", "score"].map(hostile)]) expect(text).toContain(name);
});

/** WCAG's relative luminance of a computed colour. */
function luminance(colour) {
  const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = colour.match(/[\d.]+/g).map((channel) => linear(channel / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

describe.each([
  ["a light screen", { media: "screen", colorScheme: "light" }, 1280, false],
  ["a dark screen", { media: "screen", colorScheme: "dark" }, 1280, true],
  ["a phone", { media: "screen", colorScheme: "light" }, PHONE_WIDTH, false],
  // A4 less its margins, from a browser that prefers dark.
  ["paper", { media: "print", colorScheme: "dark" }, 718, false],
])("with 500 logs on %s", (_medium, media, width, isDark) => {
  async function openCrowd() {
    const { page } = await open("crowd", { viewport: { width, height: 900 } });
    await page.emulateMedia(media);
    await unfold(page);
    return page;
  }

  test("nothing overflows sideways", async () => {
    const page = await openCrowd();
    expect(await page.locator("tbody tr").count()).toBeGreaterThan(500);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    // Only a phone may need to scroll a table inside its own box.
    const hidden = await page
      .locator(".scrolls")
      .evaluateAll((all) => all.map((box) => box.scrollWidth - box.clientWidth));
    if (width > PHONE_WIDTH) expect(Math.max(...hidden)).toBe(0);
  });

  test("all text stands out from the page", async () => {
    const page = await openCrowd();
    const { paper, inks } = await page.evaluate(() => ({
      paper: getComputedStyle(document.body).backgroundColor,
      inks: [...new Set([...document.querySelectorAll("body *")].map((element) => getComputedStyle(element).color))],
    }));
    expect(luminance(paper) < 0.5).toBe(isDark);
    for (const ink of inks) {
      const [darker, lighter] = [luminance(ink), luminance(paper)].sort((a, b) => a - b);
      expect((lighter + 0.05) / (darker + 0.05), `${ink} on ${paper}`).toBeGreaterThanOrEqual(4.5);
    }
  });
});
