/** `released.json` holds links that version 0.1.0 of the page made, and what it stored. */

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import released from "./released.json";
import { field, open, origin, pick, press, sees } from "./visit";

const { links, entry, storage } = released;

async function hasWorkInEveryTab(page: Page): Promise<void> {
  await sees(page, /^Right/);
  assert.match(await field(page, "Your strategy").inputValue(), /^1 2 3 10 v[^]*9 12$/);
  await press(page, "Solve");
  await sees(page.locator(".walk .log"), "even");
  await sees(page.getByRole("note"), "saved without their weighings");
  await press(page, "Assist");
  await sees(page, "20 cases are left");
  await sees(page, "What does 3 4 v 5 6 show?");
  await press(page, "Play");
  await sees(page, "12 cases are left, and 2 weighings.");
}

test("an older link opens with the work in every tab", async (t) => {
  await hasWorkInEveryTab(await open(t, `${origin}/${links.everyTab}`));
});

test("what an older page stored opens, with its draft and the user's own puzzle", async (t) => {
  const page = await open(t, `${origin}/licences.txt`);
  await page.evaluate(
    ({ entry, storage }) => {
      Object.assign(sessionStorage, storage);
      // The address is bare, so that all must come from the storage.
      history.replaceState(entry, "", "/");
    },
    { entry, storage },
  );
  await page.reload();
  await hasWorkInEveryTab(page);
  assert.equal(await field(page, "Type a move").inputValue(), "1 2 v");
  await page.reload();
  await pick(page, "your own");
  await sees(page, "10 cases are left, and 2 weighings.");
});

test("an older link to a stopped search opens at its place in the plan", async (t) => {
  const page = await open(t, `${origin}/${links.stopped}`);
  await sees(page, "Make all these weighings");
  await sees(page, "Weighing 2");
});

test("the results in an older link to a puzzle with weights are not replayed", async (t) => {
  const page = await open(
    t,
    `${origin}/#tab=solve&puzzle=coins+%3D+4%0Aweight+%3D+%5B1%2C2%2C2%2C3%5D&walk=%3D`,
  );
  await sees(page, "Your results may be for another strategy");
  await sees(page, "Weighing 1");
});

test("the results in an older link with a time limit wait until they are confirmed", async (t) => {
  const page = await open(t, `${origin}/${links.timeLimited}`);
  await sees(page, "Your results may be for another strategy");
  await sees(page, "Weighing 1");
  await press(page, "I made these weighings");
  await sees(page, "Weighing 2");
  await page.reload();
  await sees(page, "Weighing 2");
});
