#!/bin/sh
# Runs once at boot, even if the table cannot start. After that the table decides, as it knows when a game is on.
# NetworkManager's own autoconnect is no use here, as a hotspot is available before any scan has finished.
set -eu

for _ in $(seq 20); do
    if LC_ALL=C nmcli --terse --fields TYPE,STATE device | grep -q '^wifi:connected'; then
        echo "Wi-Fi is connected, so no hotspot is needed."
        exit
    fi
    sleep 3
done
echo "No known Wi-Fi was found, so the hotspot opens at 10.42.0.1."
nmcli connection up id companion-hotspot
