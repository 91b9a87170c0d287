#!/usr/bin/env bash
# Installs the committed code from git and from its package, and runs each outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."
repository=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Optimising would only slow the check.
export CARGO_PROFILE_DEV_OPT_LEVEL=0

install_and_run() {
  cargo install --quiet --locked --debug --target-dir "$repository/target/install" --root "$@"
  "$1/bin/oddcoin" solve 12 --summary | grep 'Optimal: 3 weighings'
  "$1/bin/oddcoin" solve sort-five --summary | grep 'Optimal: 7 weighings'
}

cargo package --quiet --locked --no-verify --allow-dirty --target-dir "$scratch"
# A repository of one commit, since cargo cannot always fetch from a shallow clone.
git archive --prefix=copy/ HEAD | tar -x -C "$scratch"
cd "$scratch"
git -C copy init --quiet
git -C copy add --all
git -C copy -c user.name=oddcoin -c user.email=oddcoin@example.invalid commit --quiet -m Copy
tar -xf package/oddcoin-*.crate
install_and_run from-git --git "file://$scratch/copy"
install_and_run from-package --path oddcoin-*
