/** The command and its examples, with which the page is compared. */

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const PROGRAM = process.env.ODDCOIN || "../target/debug/oddcoin";

/** What the command prints: its output, or its error if it fails or has no output. */
export function oddcoin(...args: string[]): string {
  const { stdout, stderr, status, error } = spawnSync(PROGRAM, args, { encoding: "utf8" });
  if (error) throw error;
  return status === 2 ? stderr : stdout || stderr;
}

export function example(name: string): string {
  return readFileSync(`../puzzles/${name}.toml`, "utf8");
}
