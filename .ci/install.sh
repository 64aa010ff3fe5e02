#!/usr/bin/env bash
# Installs juror in each way that the README gives, and uses each copy outside the checkout as an
# ordinary user. The builds are not optimised, to save time.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"

cargo package --locked --no-verify --allow-dirty --target-dir "$work"
tar -xzf "$work"/package/juror-*.crate -C "$work"
crate=$(echo "$work"/juror-*)
export CARGO_TARGET_DIR=$checkout/target/install
cargo install --debug --locked --root "$work/from-crate" --path "$crate"
cargo install --debug --locked --root "$work/from-git" --git "file://$checkout"
.ci/static.sh dev "$work/static/bin/juror"

as_user=()
[ "$(id -u)" -ne 0 ] || as_user=(setpriv --reuid 4321 --regid 4321 --clear-groups)
chmod -R a+rX "$work"
for copy in from-crate from-git static; do
    home=$work/home-$copy
    mkdir -p "$home/class"
    cp -r "$crate/testdata/word-chain" "$home/tests"
    cp "$crate/problems/word-chain/solutions/accepted/backtrack.c" "$home/class/right.c"
    echo 'int main(void) {}' >"$home/class/silent.c"
    chmod -R a+rwX "$home"
    juror() { "${as_user[@]}" env -i -C "$home" HOME="$home" PATH=/usr/bin:/bin "$work/$copy/bin/juror" "$@"; }
    juror run tests
    juror grade tests class --out graded
    grep '^right,right,100,100,' "$home/graded/grades.csv"
    grep '^silent,silent,0,0,' "$home/graded/grades.csv"
done
