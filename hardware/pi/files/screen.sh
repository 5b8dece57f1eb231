#!/bin/sh
# Runs a browser while a screen is plugged in. It ends when the table's link changes, and systemd starts it again.
set -eu

link=/run/companion/screen

plugged_in() { grep -qsx connected /sys/class/drm/*/status; }

until plugged_in && shown=$(cat "$link" 2>/dev/null); do sleep 3; done
# The link holds the table code, so it is kept off the command line and out of the log.
COG_URL=$(head -n 1 "$link") cog --platform=drm --webprocess-failure=restart 2>&1 | sed -u 's/code=[[:alnum:]]*//g' &
browser=$!
# While the table restarts there is no link, and the page finds it again by itself.
while kill -0 "$browser" 2>/dev/null && plugged_in && [ "$(cat "$link" 2>/dev/null || echo "$shown")" = "$shown" ]; do sleep 3; done
