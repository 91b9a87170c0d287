import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { example } from "./command";
import { PHONE, TWELVE, field, pick, press, saved, sees, visit } from "./visit";

async function check(t: TestContext, strategy: string) {
  const page = await visit(t, "check", TWELVE);
  await page.getByLabel("Your strategy").fill(strategy);
  await press(page, "Check my strategy");
  return page;
}

test("a wrong strategy is explained, with the weighing that lost", async (t) => {
  const page = await check(t, "1-6 v 7-12\n1-3 v 4-6\n1 v 2");
  await sees(page, /^Wrong/);
  const path = page.getByRole("list", { name: "The way to the failure" }).getByRole("listitem");
  assert.equal(await path.count(), 3);
  assert.match(await path.first().innerText(), /Line 1\s*lost here/);
});

test("what was passed over is told, beside the strategy as it was read", async (t) => {
  const page = await check(
    t,
    "My solution\nWeigh 1 to 4 against 5 to 8.\nIf they balance, weigh 9 against 10.",
  );
  assert.match(await page.getByRole("note").innerText(), /Passed over.*line 1/);
  assert.match(await sees(page, "# line 2"), /^1-4 v 5-8 .*\n +=: 9 v 10 +# line 3\n$/);
});

test("a text that is not judged offers its reading, and Back restores the text", async (t) => {
  const text = "Weigh 1 to 4 against 5 to 8.\nUnless it rains, swap 9 and 10.";
  const page = await check(t, text);
  assert.match(await page.getByRole("alert").innerText(), /Not judged[^]*Unless/);
  const reading = await page.locator("pre.reading").innerText();
  assert.match(reading, /^1-4 v 5-8/m);
  await press(page, "Put this reading into the editor");
  await page.getByRole("alert").waitFor({ state: "detached" });
  assert.equal(await field(page, "Your strategy").inputValue(), reading);
  assert.equal(await page.locator(".panel .notice, .panel .busy").count(), 0);
  await press(page, "Check my strategy");
  await sees(page, /^Wrong/);
  await page.reload();
  await page.goBack();
  await sees(page, "Not judged");
  assert.equal(await field(page, "Your strategy").inputValue(), text);
});

test("a line that cannot be read is marked, and scrolled into view below wrapped ones", async (t) => {
  const page = await visit(t, "check", TWELVE, PHONE);
  const remarks = `# ${"A long remark. ".repeat(6)}\n`.repeat(30);
  await field(page, "Your strategy").fill(`${remarks}1 v 99\n${remarks}`);
  await press(page, "Check my strategy");
  assert.match(await page.getByRole("alert").innerText(), /line 31, column 5/);
  const mark = page.locator('.marked[data-text="1 v 99"]');
  const place = await mark.evaluate((it) => {
    const { x, y, width, height } = it.getBoundingClientRect();
    const over = document.elementFromPoint(x + width / 2, y + height / 2);
    return { under: over?.tagName, excess: over && over.scrollHeight - over.clientHeight };
  });
  assert.deepEqual(place, { under: "TEXTAREA", excess: 0 });
});

test("the guide stays beside a refusal, and fits the scale", async (t) => {
  const page = await check(t, "1 v 99");
  const guide = page.getByRole("region", { name: "How to write it" });
  await sees(page, "Not judged");
  await sees(guide, "left is lighter");
  for (const [name, phrase] of [
    ["ten bags", "the number that the scale shows"],
    ["detector two 15", "if a fake is among them"],
    ["three pans 64", "the lightest pan"],
    ["detector two 16", "1 2 are fake"],
  ] as const) {
    await pick(page, name);
    await sees(guide, phrase);
    assert.doesNotMatch(await guide.innerText(), /left is lighter|mirror/);
  }
});

test("a saved result is opened and judged, and a file that is no text changes nothing", async (t) => {
  const page = await visit(t, "solve", example("three-coins"));
  const [name, json] = await saved(page, "JSON");
  await press(page, "Check");
  await field(page, "Your strategy").fill("1 v 2");
  const open = (buffer: Buffer) =>
    page.setInputFiles("[type=file]", { name, mimeType: "text/plain", buffer });
  await open(Buffer.from("1 v 2 – é", "latin1"));
  await sees(page, "is not UTF-8 text");
  await open(Buffer.from(json));
  await sees(page, /^Right/);
  await page.goBack();
  await sees(page, /^Wrong/);
  assert.equal(await field(page, "Your strategy").inputValue(), "1 v 2");
});

test("a saved result with a claim that is unconfirmed is not shown as right", async (t) => {
  const page = await visit(t, "solve", example("three-coins"));
  const [, json] = await saved(page, "JSON");
  await press(page, "Check");
  const toneOf = async (text: string, words: RegExp) => {
    await field(page, "Your strategy").fill(text);
    await press(page, "Check my strategy");
    return page.locator(".notice", { hasText: words }).getAttribute("class");
  };
  assert.equal(await toneOf(json, /Right/), "notice good");
  const unheardOf = JSON.stringify({ ...JSON.parse(json), reason: { kind: "equal-pans" } });
  assert.equal(await toneOf(unheardOf, /unconfirmed/i), "notice open");
});
