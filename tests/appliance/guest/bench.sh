#!/bin/sh
# Gives the guest a Pi's 28 pins, and three radios: its own, a home router's and a phone's.
set -eu

chip=/sys/kernel/config/gpio-sim/header
mkdir -p $chip/bank
echo 28 >$chip/bank/num_lines
echo pinctrl-bcm2835 >$chip/bank/label
echo 1 >$chip/live

modprobe mac80211_hwsim radios=3
ip netns add router
ip netns add phone
iw phy phy1 set netns name router
iw phy phy2 set netns name phone
