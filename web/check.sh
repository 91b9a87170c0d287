#!/usr/bin/env bash
# Builds the page, lints and type-checks it, and drives it in Chromium and Firefox.
set -euo pipefail
cd "$(dirname "$0")"
# Some tests compare the page with the command.
if [[ -z ${ODDCOIN-} && ! -x ../target/debug/oddcoin ]]; then
  (cd .. && cargo build --locked)
fi
source ./toolchain.sh

./build.sh
shellcheck ./*.sh
cargo clippy --locked --target "$target" --target-dir target --package oddcoin-wasm -- -D warnings
cargo clippy --locked --target-dir target --package oddcoin-bind --all-targets -- -D warnings
npm run types
npm run lint
npm test
