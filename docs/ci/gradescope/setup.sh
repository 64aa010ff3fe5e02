#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image. Add the compilers that your students need.
set -euo pipefail
apt-get update
apt-get install -y --no-install-recommends g++ python3
chmod +x /autograder/source/juror
/autograder/source/juror doctor
