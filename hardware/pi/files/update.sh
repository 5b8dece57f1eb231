#!/bin/bash
# Fetches the remote that the installer recorded into a clone that only root can write, and installs it.
set -euo pipefail

root=${COMPANION_TEST_ROOT:-}
opt=$root/opt/companion
export COMPANION_PROGRESS=$root/run/companion-update GIT_TERMINAL_PROMPT=0

end_with() {
    echo "$1" >"$COMPANION_PROGRESS"
    trap - EXIT
    exit
}

trap 'grep -qx undone "$COMPANION_PROGRESS" || end_with failed' EXIT
echo fetching >"$COMPANION_PROGRESS"
{ read -r url && read -r ref; } <"$opt/remote"
git init --quiet "$opt/source"
cd "$opt/source"
# Only one update runs at a time, so a lock is what a power cut left.
find .git -name '*.lock' -delete
timeout 600 git -c http.lowSpeedLimit=100 -c http.lowSpeedTime=30 fetch --quiet -- "$url" "$ref" || end_with offline
if git merge-base --is-ancestor FETCH_HEAD "$(<"$opt/commit")" 2>/dev/null; then end_with current; fi
git checkout --quiet --force --detach FETCH_HEAD
git clean --quiet -dfx
bash hardware/pi/install.sh
end_with updated
