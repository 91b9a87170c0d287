/** Bundles the page, with the examples, the WebAssembly module and the licences, into `dist`. */

import { build } from "esbuild";
import { readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { notices, type Metadata } from "./licences";

const PUZZLES = "../puzzles";

const examples = readdirSync(PUZZLES)
  .filter((file) => file.endsWith(".toml"))
  .map((file) => ({
    name: basename(file, ".toml"),
    toml: readFileSync(join(PUZZLES, file), "utf8"),
  }))
  .sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: [
    "src/index.html",
    "src/icon.svg",
    "src/main.tsx",
    "src/worker.ts",
    "generated/oddcoin_bg.wasm",
  ],
  entryNames: "[name]",
  outdir: "dist",
  loader: { ".html": "copy", ".svg": "copy", ".wasm": "copy" },
  define: { EXAMPLES: JSON.stringify(examples) },
  bundle: true,
  metafile: true,
  minify: true,
  format: "esm",
  target: "es2023",
});

const crates = JSON.parse(readFileSync("generated/crates.json", "utf8")) as Metadata;
const linked = readFileSync("generated/linked.txt", "utf8");
writeFileSync("dist/licences.txt", notices(metafile, crates, linked));
