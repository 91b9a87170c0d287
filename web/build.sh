#!/usr/bin/env bash
# Builds the page into web/dist, a folder that any static host can serve.
set -euo pipefail
cd "$(dirname "$0")"
source ./toolchain.sh

cargo build --locked --profile page --target "$target" --target-dir target --package oddcoin-wasm
cargo run --locked --target-dir target --package oddcoin-bind --example bind -- \
  "target/$target/page/oddcoin_wasm.wasm" generated
cargo metadata --locked --format-version 1 --filter-platform "$target" >generated/crates.json
cargo tree --locked --target "$target" --package oddcoin-wasm --edges normal,no-proc-macro \
  --prefix none >generated/linked.txt
npm run --silent bundle
echo "The page is in $PWD/dist"
