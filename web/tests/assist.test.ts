import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { example } from "./command";
import { lying, send, tap, type, zone } from "./table";
import { PHONE, TWELVE, button, faultOf, field, open, press, sees, visit } from "./visit";
import { visitWithWorkers } from "./workers";

/** Each weighing so far with its result. */
async function log(page: Page): Promise<string[]> {
  const entries = await page.locator(".log li").allTextContents();
  return entries.map((entry) => entry.replace(/Correct$/, ""));
}

test("a real balance is led to its fake, and a double click answers once", async (t) => {
  const page = await visit(t, "assist", TWELVE);
  await sees(page, "Weigh 1-4 v 5-8.");
  assert.equal(await lying(page, "Right pan"), "5 6 7 8");
  await button(page, "even").click();
  await sees(page, "Weighing 2");
  await button(page, "even").dispatchEvent("click", { detail: 2 });
  await type(page, "known", "8 cases are left");
  await page.locator(".hint").nth(1).waitFor();
  assert.equal(await page.locator(".log li").count(), 1);
  await press(page, "even");
  await sees(page, "Weighing 3");
  await press(page, "even");
  await page.locator(".outcomes [role=alert]").waitFor();
  await press(page, "left is lighter");
  await sees(page, /Solved: 12 is/);
});

test("weighings of one's own are placed or typed, and can be taken back", async (t) => {
  const page = await visit(t, "assist", TWELVE);
  await press(page, "Clear");
  await tap(page, "Left pan", [1]);
  await tap(page, "Right pan", [12]);
  await press(page, "left is heavier");
  await sees(page, "2 cases are left");
  await type(page, "1 v 5", "What does 1 v 5 show?");
  await type(page, "=", "Solved: 12 is light");
  await press(page, "Undo");
  await sees(page, "Weighing 2");
  await press(page, "Start over");
  await sees(page, "24 cases are left");
});

test("a typed result is for the coins on the scale, and only a hint sweeps them off", async (t) => {
  const page = await visit(t, "assist", TWELVE);
  await press(page, "Clear");
  await sees(page, "put coins on the scale");
  await send(page, "<");
  await faultOf(field(page, "Type a move"));
  await tap(page, "Left pan", [7]);
  await type(page, "hint", "Weigh 1-4 v 5-8.");
  await zone(page, "Left pan").getByLabel("Coin 1,").waitFor();
  await press(page, "Clear");
  await tap(page, "Left pan", [7]);
  await tap(page, "Right pan", [8]);
  await send(page, "known");
  await sees(page.locator(".hint"), "24 cases are left");
  assert.equal(await lying(page, "Left pan"), "7");
  await sees(page.locator(".turn"), "7 v 8");
  await type(page, "<", "2 cases are left");
  assert.deepEqual(await log(page), ["7 v 8 left is lighter"]);
});

test("a result that is typed before the next weighing is shown is not recorded", async (t) => {
  const { page, hold, release } = await visitWithWorkers(t, "assist", TWELVE);
  await sees(page, "Weighing 1");
  await hold();
  for (const line of ["7 v 8", "=", "="]) await send(page, line);
  await release();
  assert.match(await faultOf(field(page, "Type a move")), /before the next weighing was shown/);
  assert.deepEqual(await log(page), ["7 v 8 even"]);
});

test("after undo, a result is for the weighing that was taken back", async (t) => {
  const page = await visit(t, "assist", TWELVE);
  await type(page, "7-10 v 1-4", "What does 7-10 v 1-4 show?");
  await type(page, "<", "Weighing 2");
  await type(page, "undo", "Weighing 1: say what 7-10 v 1-4 shows.");
  assert.equal(await lying(page, "Left pan"), "7 8 9 10");
  await page.reload();
  await sees(page, "Weighing 1: say what 7-10 v 1-4 shows.");
  await type(page, ">", "1-4 light, 7-10 heavy");
  assert.deepEqual(await log(page), ["7-10 v 1-4 left is heavier"]);
});

test("coins that are laid out are named by the prompt, and outlast a reload and a link", async (t) => {
  const page = await visit(t, "assist", TWELVE);
  await press(page, "Clear");
  await tap(page, "Left pan", [7]);
  await page.reload();
  await sees(page, "Weighing 1: put coins on the scale.");
  await tap(page, "Right pan", [8]);
  await page.waitForURL(/told=/);
  await page.reload();
  for (const each of [page, await open(t, page.url())]) {
    await sees(each, "Weighing 1: say what 7 v 8 shows.");
    await type(each, "<", "2 cases are left");
    assert.deepEqual(await log(each), ["7 v 8 left is lighter"]);
  }
});

test("any earlier result is corrected on its own", async (t) => {
  const page = await visit(t, "assist", TWELVE);
  for (const line of ["1-4 < 5-8", "1 2 5 < 3 4 6", "1 3 = 2 4"]) await send(page, line);
  await sees(page, "Solved: 6 is heavy");
  const first = page.locator(".log li").first();
  await press(first, "Correct");
  await press(first, "even");
  await sees(first, "would be wrong too");
  await press(first, "left is heavier");
  await sees(page, "Solved: 5 is light");
  await type(page, "correct 2 >", "Solved: 6 is light");
  await page.reload();
  await sees(page, "Solved: 6 is light");
  assert.equal((await log(page)).length, 3);
});

test("a verdict is no result, and `down` is answered with the pan that it means", async (t) => {
  const page = await visit(t, "assist", TWELVE);
  await type(page, "3 is light", "is a verdict");
  assert.deepEqual(await log(page), []);
  await type(page, "down", "down means that the right pan went down.");
  assert.deepEqual(await log(page), ["1-4 v 5-8 left is lighter"]);
});

test("the coins go to the scale that is chosen", async (t) => {
  const page = await visit(t, "assist", `coins = 9\nscale = { count = 3, broken = 1 }`);
  await page.getByRole("radio", { name: "3", exact: true }).check();
  await zone(page, "Left pan of scale 3").getByRole("button").first().waitFor();
  await press(page, "even");
  assert.match(await page.locator(".log b").innerText(), /(on|scale) 3$/);
});

test("the heading gives the advice, and a pan names the coins that do not fit", async (t) => {
  const page = await visit(t, "assist", example("broken-balance-81"), PHONE);
  await sees(page.locator(".turn"), "1-27 v 28-54");
  await sees(zone(page, "Left pan of scale 1"), "1-27 27 coins");
  await sees(zone(page, "Right pan of scale 1"), "28-54 27 coins");
  await press(page, "Clear");
  await tap(page, "Left pan", [1]);
  await zone(page, "Left pan of scale 1").getByLabel("Coin 1,").waitFor();
});

test("a digital scale's number is typed, and Clear takes a slip under a bag", async (t) => {
  const page = await visit(t, "assist", example("ten-bags"));
  await press(page, "Clear");
  await field(page, "From bag 1").fill("x");
  await press(page, "Clear");
  assert.equal(await field(page, "From bag 1").inputValue(), "");
  await press(page, "Hint");
  await zone(page, "Pan").getByLabel("Coin 7,").waitFor();
  await field(page, "The scale shows").fill("457");
  await press(page, "Go on");
  await sees(page, "Solved: 7 is heavy");
});

test("more coins than can be laid out are still weighed", async (t) => {
  const page = await visit(t, "assist", "coins = 729\nfakes = [{ off = 'light' }]");
  await press(page, "even");
  await sees(page, "243 cases are left");
});
