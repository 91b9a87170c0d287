/** The page loses nothing. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { send, type } from "./table";
import { TWELVE, field, open, origin, pick, press, sees, visit } from "./visit";
import { visitWithWorkers } from "./workers";

const PLAN = "1 2 3 10 v 4 5 6 11\n1 2 3 11 v 7 8 9 10\n1 4 7 10 v 3 6 9 12";

test("the work in every tab outlasts a reload, Back and Forward, and a visit elsewhere", async (t) => {
  const page = await visit(t, "solve", TWELVE);
  await press(page, "even");
  await sees(page, "Weighing 2");
  await press(page, "Play");
  await type(page, "1-6 v 7-12", "12 cases are left, and 2 weighings.");
  await field(page, "Type a move").fill("1 2 v");
  await press(page, "Assist");
  await type(page, "1 v 2: =", "20 cases are left");
  await press(page, "Check");
  await field(page, "Your strategy").fill(PLAN);

  await page.reload();
  assert.equal(await field(page, "Your strategy").inputValue(), PLAN);
  await page.goto(`${origin}/licences.txt`);
  await page.goBack();
  await sees(page, /^Right/);
  await page.goBack();
  await sees(page, "20 cases are left");
  await page.goBack();
  await sees(page, "12 cases are left, and 2 weighings.");
  assert.equal(await field(page, "Type a move").inputValue(), "1 2 v");
  await page.goBack();
  await sees(page, "8 cases are left: 9-12");
  await sees(page.getByRole("region", { name: "Walk through" }), "Weighing 2");
  await page.goForward();
  await sees(page, "12 cases are left, and 2 weighings.");
});

test("a reload keeps the latest work though the browser has dropped its entry's state", async (t) => {
  const page = await visit(t, "play", TWELVE);
  await field(page, "Type a move").fill("1 2 v");
  await page.addInitScript(() => history.replaceState(null, ""));
  await page.reload();
  assert.equal(await field(page, "Type a move").inputValue(), "1 2 v");
});

test("one's own puzzle and game outlast an example and a new game", async (t) => {
  const page = await visit(t, "play", "coins = 7");
  await type(page, "1 v 2", "10 cases are left, and 2 weighings.");
  await pick(page, "thirteen");
  await sees(page, "26 cases are left");
  await page.goBack();
  await sees(page, "10 cases are left, and 2 weighings.");
  await pick(page, "nine one light");
  await sees(page, "9 cases are left");
  await pick(page, "your own");
  await sees(page, "10 cases are left, and 2 weighings.");
  await press(page, "New game");
  await sees(page, "14 cases are left, and 3 weighings.");
  await page.goBack();
  await sees(page, "10 cases are left, and 2 weighings.");
});

test("a form edit keeps the file's comments, and Back takes a run of edits back", async (t) => {
  const toml = "# Mine\ncoins = 4 # so far\n\n[[fakes]]\n# Filed down.\noff = 'light'\n";
  const page = await visit(t, "play", toml);
  await field(page, "Coins").and(page.locator("input")).fill("5");
  await sees(page, "5 cases are left");
  await field(page, "Fakes").fill("2");
  await sees(page, "10 cases are left");
  await page.getByRole("radio", { name: "TOML" }).check();
  assert.equal(
    await field(page, "Puzzle file").inputValue(),
    `${toml.replace("4", "5")}count = 2\n`,
  );
  await page.goBack();
  await sees(page, "4 cases are left");
});

test("Back restores what an edit removed beyond its own field", async (t) => {
  const page = await visit(t, "check", "coins = 4\nweight = [1, 2, 3, 4]");
  await field(page, "Fakes").fill("2");
  await page.getByText("The weights", { exact: true }).click();
  await field(page, "The weights are shuffled").check();
  await field(page, "The weights are shuffled").uncheck();
  await page.goBack();
  await sees(page, "2 of them");
  await press(page, "Add a sort of fake");
  await field(page, "Other fakes").fill("0, 1");
  await press(page, "Remove");
  await page.goBack();
  assert.equal(await field(page, "Other fakes").inputValue(), "0, 1");
});

test("each puzzle that is picked again has its own strategy", async (t) => {
  const page = await visit(t, "check", "coins = 7");
  const strategyOf = async (puzzle: string, statement: string) => {
    await pick(page, puzzle);
    await sees(page.locator(".statement"), statement);
    return field(page, "Your strategy").inputValue();
  };
  await field(page, "Your strategy").fill("hello");
  assert.equal(await strategyOf("thirteen", "13 coins"), "hello");
  await field(page, "Your strategy").fill("mine for 13");
  assert.equal(await strategyOf("your own", "7 coins"), "hello");
  assert.equal(await strategyOf("thirteen", "13 coins"), "mine for 13");
});

test("Back takes back one change, and keeps the work that was done after it", async (t) => {
  const page = await visit(t, "check", "coins = 3");
  await field(page, "Coins").fill("4");
  await sees(page.locator(".statement"), "4 coins");
  await field(page, "Your strategy").fill("1 v 2");
  await page.goBack();
  await sees(page.locator(".statement"), "3 coins");
  assert.equal(await field(page, "Your strategy").inputValue(), "1 v 2");

  await press(page, "Play");
  await press(page, "New game");
  await press(page, "Assist");
  await type(page, "1 = 2", "2 cases are left");
  for (let step = 0; step < 3; step++) await page.goBack();
  await press(page, "Assist");
  await sees(page, "2 cases are left");
});

test("a strategy that is rewritten for an edited puzzle does not replace the first", async (t) => {
  const page = await open(t);
  const strategy = field(page, "Your strategy");
  const rewriteFor = async (coins: string) => {
    await field(page, "Coins").fill(coins);
    await sees(page.locator(".statement"), `${coins} coins`);
    await strategy.fill(`# for ${coins}`);
  };
  await press(page, "Check");
  await strategy.fill(PLAN);
  await rewriteFor("4");
  await pick(page, "twelve");
  await sees(page.locator(".statement"), "12 coins");
  assert.equal(await strategy.inputValue(), PLAN);
  await rewriteFor("5");
  await page.goBack();
  await sees(page.locator(".statement"), "12 coins");
  assert.equal(await strategy.inputValue(), "# for 5");
  await page.getByText("Swap in the other text").click();
  await sees(page, /^Right/);
});

test("an edited example is another puzzle of one's own", async (t) => {
  const page = await visit(t, "play", "coins = 7");
  await type(page, "1 v 2", "10 cases are left");
  await pick(page, "thirteen");
  await field(page, "Coins").and(page.locator("input")).fill("5");
  await sees(page.locator(".statement"), "5 coins");
  await page.reload();
  await pick(page, "your own");
  await sees(page, "10 cases are left, and 2 weighings.");
  await pick(page, "your own 2");
  await sees(page.locator(".statement"), "5 coins");
});

test("a full store is told, the browser asks before a reload, and the address is used", async (t) => {
  const page = await visit(t, "check", TWELVE);
  await field(page, "Your strategy").fill("1 v 2");
  assert.equal(await page.getByRole("alert").count(), 0);
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        sessionStorage.setItem(`${size}`, "x".repeat(size));
      } catch {
        // The next filler is smaller.
      }
    }
  });
  await field(page, "Your strategy").fill(PLAN);
  await sees(page, "Your work is not being saved");
  await page.waitForURL(/9\+12$/);
  const asked: string[] = [];
  page.on("dialog", (dialog) => void (asked.push(dialog.type()), dialog.accept()));
  await press(page, "Check my strategy");
  await page.reload();
  assert.deepEqual(asked, ["beforeunload"]);
  assert.equal(await field(page, "Your strategy").inputValue(), PLAN);
  await sees(page, "Your work is not being saved");
});

test("text in a marked field outlasts a reload, and goes into the link", async (t) => {
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await visit(t, "solve", TWELVE, { permissions });
  await page.getByText("The scale", { exact: true }).click();
  await field(page, "Wrong results").fill("one");
  await page.reload();
  await press(page, "Copy link");
  await sees(page, "Copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  for (const each of [page, await open(t, link)]) {
    await sees(each, "The puzzle is not complete");
    assert.equal(await field(each, "Wrong results").inputValue(), "one");
    await field(each, "Wrong results").fill("0");
    await sees(each, "Optimal: 3 weighings.");
  }
});

test("the link holds the puzzle, the question, the game and the strategy", async (t) => {
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await visit(t, "solve", TWELVE, { permissions });
  await page.getByText("Ask differently").click();
  await field(page, "Within weighings").fill("2");
  await press(page, "Solve again");
  await press(page, "Play");
  await type(page, "1-6 v 7-12", "12 cases are left");
  await press(page, "Check");
  await field(page, "Your strategy").fill(PLAN);
  await press(page, "Copy link");
  await sees(page, "Copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.waitForURL((url) => url.href === link);

  const reopened = await open(t, link);
  await sees(reopened, /^Right/);
  await press(reopened, "Solve");
  await sees(reopened, "Impossible in 2 weighings.");
  await press(reopened, "Play");
  await sees(reopened, "12 cases are left, and 2 weighings.");
});

test("a link of a tab and a puzzle alone opens, also over another", async (t) => {
  const page = await open(t, `${origin}/#tab=play&puzzle=coins+%3D+7%0A`);
  await sees(page, "14 cases are left, and 3 weighings.");
  await page.goto(`${origin}/#tab=solve&puzzle=coins+%3D+3&within=-1&walk=nonsense`);
  await sees(page, "Optimal: 2 weighings.");
  await sees(page, "Weighing 1");
});

test("Stop keeps the strategy that was found, or else the bound", async (t) => {
  const endless = "coins = 30\nfakes = [{ count = 3, off = 'light' }]\nrules = { fixed = true }";
  const { page, keepReports } = await visitWithWorkers(t, "solve", endless);
  const [found] = /\d+(?= will do)/.exec(await sees(page, /^Solving.*will do/)) ?? [];
  await press(page, "Stop");
  const reportLate = await keepReports();
  const [kept] = /\d+/.exec(await sees(page, /^Feasible/)) ?? [];
  assert.ok(Number(kept) <= Number(found), `${kept} against ${found}`);
  await sees(page, "Make all these weighings");
  await field(page, "Within weighings").fill("8");
  await press(page, "Solve again");
  await sees(page, "Solving. It takes at least 8.");
  await reportLate();
  await press(page, "Stop");
  await sees(page, "Stopped.");
  await reportLate();
  assert.match(await page.locator(".notice").innerText(), /Stopped\.\s+It takes at least 8/);
});

test("each run counts its own seconds", async (t) => {
  const { page, hold } = await visitWithWorkers(t, "solve", TWELVE);
  await page.clock.install();
  await sees(page, "Optimal: 3 weighings.");
  await page.getByText("Ask differently").click();
  await hold();
  await press(page, "Solve again");
  await sees(page.locator(".busy"), /^[1-9]\d* s$/);
  await page.clock.runFor("05:00");
  await sees(page.locator(".busy"), /^3\d\d s$/);
  await press(page, "Solve again");
  await sees(page.locator(".busy"), /^\d\d? s$/);
});

test("moves that are typed while the last is worked out are kept", async (t) => {
  const { page, hold, release } = await visitWithWorkers(t, "play", TWELVE);
  await sees(page, "24 cases are left");
  await hold();
  await send(page, "1-4 v 5-8");
  await send(page, "1 2 v 3 4");
  await field(page, "Type a move").fill("7 v");
  await release();
  await sees(page, "and 1 weighing.");
  assert.equal(await field(page, "Type a move").inputValue(), "7 v");
});
