#!/usr/bin/env bash
# Installs the committed code from git and from its package, and runs each outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."
repository=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Optimising would only slow the check.
install_and_run() {
  cargo install --quiet --debug --target-dir "$repository/target/install" --root "$@"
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
install_and_run from-git --locked --git "file://$scratch/copy"

# The packages of the inner crates stand in for a registry.
find package -maxdepth 1 -name '*.crate' -exec tar -xf {} \;
patches=()
for part in check engine model; do
  patches+=(--config "patch.crates-io.oddcoin-$part.path='$(echo "$scratch/oddcoin-$part"-*)'")
done
install_and_run from-package --path oddcoin-[0-9]* "${patches[@]}"
