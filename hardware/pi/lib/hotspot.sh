# shellcheck shell=bash disable=SC2154,SC2034
# The Wi-Fi network that the Pi opens when it finds no known one.

hotspot_profile=$root/etc/NetworkManager/system-connections/companion-hotspot.nmconnection
hotspot_script=$root/usr/local/libexec/companion-hotspot
hotspot_refused=$root/etc/companion/stay-on-known-wifi
hotspot_made_up=''

# A first install gets a hotspot unless it is told otherwise. Later ones keep whatever is there.
choose_hotspot() {
    if [[ $hotspot == on ]]; then
        ask_hotspot_password
    elif [[ ! $hotspot && ! -L $opt/current && ! -e $hotspot_profile && ! -e $hotspot_refused ]]; then
        hotspot=on hotspot_made_up=yes
        hotspot_name="Game table $(random_text 2-9 3)"
        hotspot_password=$(random_text a-hjkmnp-z2-9 12)
    fi
}

# random_text CHARACTERS LENGTH
random_text() {
    local text
    text=$(head -c 4096 /dev/urandom | LC_ALL=C tr -dc "$1")
    echo "${text:0:$2}"
}

configure_hotspot() {
    case $hotspot in
    on)
        add_hotspot
        delete "$hotspot_refused"
        ;;
    off)
        remove_hotspot
        put "$hotspot_refused" <<<"The installer was run with --no-hotspot. It adds none while this file exists."
        ;;
    *) if [[ -e $hotspot_profile ]]; then install_hotspot_service; fi ;;
    esac
}

# Read from standard input, because an option would end up in the shell's history and sudo's log.
ask_hotspot_password() {
    local LC_ALL=C
    ((${#hotspot_name} <= 32)) || die "A Wi-Fi name holds 32 bytes, and this one has ${#hotspot_name}. Shorten it."
    IFS= read -rp "Choose a password for the hotspot: " hotspot_password || true
    hotspot_password=${hotspot_password%$'\r'}
    [[ $hotspot_password =~ ^[[:print:]]{8,63}$ ]] ||
        die "A Wi-Fi password has 8 to 63 characters: unaccented letters, digits, spaces and punctuation."
}

add_hotspot() {
    local ssid psk=${hotspot_password//\\/\\\\}
    # As a list of bytes, no name can be mistaken for the file's own syntax.
    ssid=$(printf %s "$hotspot_name" | od -An -v -tu1 | xargs printf '%s;')
    put "$hotspot_profile" private <<END
[connection]
id=companion-hotspot
uuid=6f1c0d0e-52b7-4f0a-9a41-7c3e8b1d2a65
type=wifi
autoconnect=false

[wifi]
mode=ap
band=bg
ssid=$ssid

[wifi-security]
key-mgmt=wpa-psk
proto=rsn;
pairwise=ccmp;
group=ccmp;
pmf=1
psk=${psk// /\\s}

[ipv4]
method=shared
address1=10.42.0.1/24

[ipv6]
method=disabled
END
    run nmcli connection load "$hotspot_profile" || true # Failing that, it is read at the next boot.
    install_hotspot_service
    needs_reboot=yes
    grep -q ieee80211_regdom= "$boot_cmdline" ||
        warn "Wi-Fi stays off until it has a country. Set yours, such as: sudo raspi-config nonint do_wifi_country GB"
}

install_hotspot_service() {
    put "$hotspot_script" <"$here/files/hotspot-fallback.sh"
    install_unit companion-hotspot.service
}

# An open hotspot stays up until the next boot, since this may be running over it.
remove_hotspot() {
    [[ -e $hotspot_profile ]] || return 0
    remove_unit companion-hotspot.service
    delete "$hotspot_profile" "$hotspot_script"
    needs_reboot=yes
}
