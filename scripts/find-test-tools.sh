#!/bin/sh
# Make sure that the editor's checks have npx and a Chromium. The argument is the Python to use.
set -eu

have() {
    for name in "$@"; do
        command -v "$name" >/dev/null && return
    done
    return 1
}

from_debian() {
    [ "$(id -u)" = 0 ] && have apt-get && apt-get update -qq &&
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

have npx || from_debian nodejs npm || {
    echo "The page's type check and lint need Node.js with npx: please install it." >&2
    exit 1
}
# tests/editor/driving.py looks for the same names.
have chromium google-chrome || from_debian chromium fonts-liberation ||
    "$1" -m playwright install chromium
