/** Makes a page's workers slow or faulty at will, so that no test rests on timing. */

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import type { TestContext } from "node:test";
import type { Page } from "playwright-core";
import { address } from "../scripts/site";
import { blank, origin } from "./visit";

declare global {
  /** While it is there, the workers' answers wait in it. */
  var held: (() => void)[] | undefined;
  /** Each delivers again a report of progress that has come. */
  var reports: (() => void)[];
  /** For each puzzle file, the lengths of the strategies that its last run has announced. */
  var lengths: Record<string, number[] | undefined>;
  /** The workers that have been asked to solve. */
  var solvers: Worker[];
}

/** A message that calls a function on the other side. */
interface Call {
  path?: string[];
  argumentList?: { value?: number | string }[];
}

export async function visitWithWorkers(test: TestContext, tab: string, toml: string) {
  const page = await blank(test);
  await page.addInitScript(() => {
    /** What has come through the newest channel. A job makes its channel just before it is sent. */
    let newest: number[] = [];
    globalThis.solvers = [];
    globalThis.Worker = new Proxy(Worker, {
      construct(Real, [script, options]: [string, WorkerOptions]) {
        const worker = new Real(script, options);
        worker.addEventListener("message", (event: MessageEvent<unknown>) => {
          if (globalThis.held) event.stopImmediatePropagation();
          globalThis.held?.push(() =>
            worker.dispatchEvent(new MessageEvent("message", { data: event.data })),
          );
        });
        worker.postMessage = new Proxy(worker.postMessage.bind(worker), {
          apply(post, _, sent: [Call]) {
            if (sent[0].path?.[0] === "solve") {
              solvers.push(worker);
              lengths[String(sent[0].argumentList?.[0]?.value)] = newest;
            }
            Reflect.apply(post, worker, sent);
          },
        });
        return worker;
      },
    });
    globalThis.reports = [];
    globalThis.lengths = {};
    globalThis.MessageChannel = new Proxy(MessageChannel, {
      construct(Real) {
        const channel = new Real();
        const heard: number[] = (newest = []);
        channel.port1.addEventListener(
          "message",
          ({ data, isTrusted }: MessageEvent<Call | undefined>) => {
            if (!isTrusted) return;
            const best = data?.argumentList?.at(-1)?.value;
            if (typeof best === "number") heard.push(best);
            reports.push(() => channel.port1.dispatchEvent(new MessageEvent("message", { data })));
          },
        );
        return channel;
      },
    });
  });
  await page.goto(address(origin, tab, toml));
  return {
    page,
    hold: () => page.evaluate(() => void (globalThis.held = [])),
    release: () =>
      page.evaluate(() => {
        const answers = globalThis.held;
        globalThis.held = undefined;
        answers?.forEach((deliver) => deliver());
      }),
    /** The length of the shortest strategy that has been announced for a puzzle. */
    announced: async (toml: string) => {
      await page.waitForFunction((toml) => lengths[toml]?.length, toml);
      return page.evaluate((toml) => Math.min(...(lengths[toml] ?? [])), toml);
    },
    /** Makes every worker that has been asked to solve fail. */
    crashSolvers: () =>
      page.evaluate(() => {
        for (const worker of solvers) {
          worker.dispatchEvent(new ErrorEvent("error", { message: "out of memory" }));
        }
      }),
    /** Gives a way to make the reports so far come once more, as a stopped worker's may come late. */
    keepReports: async () => {
      const kept = await page.evaluateHandle(() => reports.slice());
      assert.ok(await kept.evaluate((all) => all.length > 0));
      return () => kept.evaluate((all) => all.forEach((deliver) => deliver()));
    },
  };
}

/** The next worker that is asked for this method of the library fails in place of answering. */
export function crashAt(page: Page, method: string): Promise<void> {
  return page.evaluate((method) => {
    const post = Reflect.get(Worker.prototype, "postMessage");
    Worker.prototype.postMessage = new Proxy(post, {
      apply(_, worker: Worker, sent: [{ path?: string[] }]) {
        if (sent[0].path?.[0] !== method) return void Reflect.apply(post, worker, sent);
        Worker.prototype.postMessage = post;
        worker.dispatchEvent(new ErrorEvent("error", { message: "out of memory" }));
      },
    });
  }, method);
}

/**
 * Gives every worker that is loaded from now on a clock that runs so many times too fast. It stands
 * still until the worker announces a strategy, so that there is one however busy the machine is.
 */
export async function speedUpClock(page: Page, factor: number): Promise<void> {
  const clock = `{
    const now = performance.now.bind(performance), post = MessagePort.prototype.postMessage;
    let start;
    performance.now = () => (start === undefined ? 0 : ${factor} * (now() - start));
    MessagePort.prototype.postMessage = function (message, ...rest) {
      if (message.argumentList?.at(-1)?.value !== undefined) start ??= now();
      post.call(this, message, ...rest);
    };
  }`;
  const body = clock + (await readFile("dist/worker.js", "utf8"));
  await page.route("**/worker.js", (route) => route.fulfill({ body }));
}
