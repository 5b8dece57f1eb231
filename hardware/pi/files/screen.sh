#!/bin/sh
# Runs a browser while a screen is plugged in. It ends when the table's link changes, and systemd starts it again.
set -eu

link=/run/companion/screen

plugged_in() { grep -qsx connected /sys/class/drm/*/status; }

until plugged_in && shown=$(cat "$link" 2>/dev/null); do sleep 3; done
# In the environment, since any user can read a command line and the link holds the table code.
COG_URL=$(head -n 1 "$link") cog --platform=drm --webprocess-failure=restart &
browser=$!
# While the table restarts there is no link, and the page finds it again by itself.
while kill -0 "$browser" && plugged_in && [ "$(cat "$link" 2>/dev/null || echo "$shown")" = "$shown" ]; do sleep 3; done
