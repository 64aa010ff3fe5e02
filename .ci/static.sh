#!/usr/bin/env bash
# Usage: static.sh PROFILE FILE
# Builds juror for this machine with a Cargo profile, as one FILE that needs no libraries.
set -euo pipefail
profile=$1
file=$2

host=$(rustc --print host-tuple)
# With a target named, the flag does not reach procedural macros, which cannot be static.
RUSTFLAGS='-C target-feature=+crt-static' cargo build --locked --profile "$profile" --target "$host"
install -D "${CARGO_TARGET_DIR:-target}/$host/${profile/#dev/debug}/juror" "$file"
headers=$(readelf --program-headers "$file")
if [[ $headers == *INTERP* ]]; then
    echo 'the static build needs a loader' >&2
    exit 1
fi
