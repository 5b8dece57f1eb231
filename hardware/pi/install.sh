#!/bin/bash
# Sets up, updates or removes the table companion on Raspberry Pi OS. See docs/install.md.
# shellcheck source-path=SCRIPTDIR
# Git for Windows may have ended each line with CR, and made a text file of the link companion/web. If so, this
# runs from a mended copy. Until then, each line must end in a comment, which hides the CR from bash.
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")                             #
if grep -rq $'\r' "$here" || [[ -f $here/../../companion/web ]]; then         #
    exec bash <(tr -d '\r' <"$here/lib/from-windows.sh") "$here/../.." "$@" #
fi                                                                            #
set -euo pipefail
umask 022

# The tests set this to a scratch folder. It moves files only: apt-get and systemctl still come from PATH.
root=${COMPANION_TEST_ROOT:-}

source "$here/lib/actions.sh"
source "$here/lib/boot.sh"
source "$here/lib/hotspot.sh"
source "$here/lib/release.sh"
source "$here/lib/screen.sh"
source "$here/lib/updates.sh"

settings=$root/etc/companion
accounts=$root/etc/sysusers.d/companion.conf
command_link=$root/usr/local/bin/companion
declare -A system_files=(
    [shutdown.rules]=$root/etc/polkit-1/rules.d/50-companion.rules
    [buzzers.rules]=$root/etc/udev/rules.d/70-companion.rules
    [wifi-awake.conf]=$root/etc/NetworkManager/conf.d/50-companion.conf
)
watchdog=$root/etc/systemd/system.conf.d/50-companion.conf

usage() {
    cat <<'END'
Usage: sudo hardware/pi/install.sh [OPTION...]

Installs the table companion from this clone, or updates it. Decks, history and settings are kept.

  --dry-run          Show what would change, and change nothing.
  --hotspot NAME     Name the Wi-Fi network that opens when no known one is found. Asks for its password.
                     Without this, a first install makes up both.
  --no-hotspot       Never open one.
  --screen           Show the display on a TV that is plugged into HDMI.
                     A first install does this by itself if one is plugged in and switched on.
  --no-screen        Stop doing that.
  --fonts            Add fonts for printing and showing Japanese and Chinese.
  --reader usb|uart  Where the card reader is wired (at first, usb). uart takes GPIO 14 and 15.
  --remove           Remove the companion, but keep decks, history and settings.
  --remove --purge   Delete those too.
END
}

read_options() {
    while (($#)); do
        case $1 in
        --dry-run) dry_run=yes ;;
        --remove) remove=yes ;;
        --purge) purge=yes ;;
        --no-hotspot) hotspot=off ;;
        --screen) screen=on ;;
        --no-screen) screen=off ;;
        --fonts) fonts=yes ;;
        --hotspot)
            [[ ${2:-} && $2 != --* ]] || die "--hotspot needs a network name, such as: --hotspot 'Game Table'"
            hotspot=on hotspot_name=$2
            shift
            ;;
        --reader)
            [[ ${2:-} == usb || ${2:-} == uart ]] || die "--reader must be followed by usb or uart."
            reader=$2
            shift
            ;;
        -h | --help) usage && exit ;;
        *) die "There is no option '$1'. Run this with --help to list them." ;;
        esac
        shift
    done
    [[ $remove || ! $purge ]] || die "--purge deletes decks and history, and works only together with --remove."
    [[ ! $remove || ! $hotspot$reader$screen$fonts ]] ||
        die "--remove cannot be combined with hotspot, reader, screen or font options."
}

check_system() {
    [[ -f $boot_config && -f $boot_cmdline ]] ||
        die "There is no /boot/firmware/config.txt and cmdline.txt, so this is not Raspberry Pi OS Bookworm or Trixie." \
            "On another computer, use: pip install ."
    grep -Eqx 'VERSION_CODENAME="?(bookworm|trixie)"?' "$root/etc/os-release" ||
        die "This needs Raspberry Pi OS Bookworm or Trixie. Write one to the card with Raspberry Pi Imager."
    [[ $(dpkg --print-architecture) == arm64 ]] ||
        die "This needs the 64-bit Raspberry Pi OS. Write it to the card with Raspberry Pi Imager."
    [[ -f $clone/pyproject.toml ]] || die "Run this from a whole clone of the project: $clone has no pyproject.toml."
}

install_packages() {
    local package missing=()
    local wanted=(python3-venv python3-gpiozero python3-lgpio python3-spidev python3-evdev)
    wanted+=(polkitd dnsmasq-base iw git avahi-daemon)
    if [[ $screen == on ]]; then wanted+=("${screen_packages[@]}"); fi
    if [[ $fonts ]]; then wanted+=(fontconfig fonts-droid-fallback); fi
    for package in "${wanted[@]}"; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    step "Installing system packages"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=120)
    { run "${apt[@]}" update && run "${apt[@]}" install --yes --no-install-recommends "${missing[@]}"; } ||
        die "apt could not install ${missing[*]}. Check that the Pi is online, then run this again."
}

install_all() {
    check_system
    read_boot # Refuses a damaged config.txt before anything has changed.
    choose_hotspot
    choose_screen
    install_packages
    build_release

    step "Setting up the service"
    put "$accounts" <"$here/files/accounts.conf"
    run systemd-sysusers ${root:+"--root=$root"} companion.conf
    [[ -e $settings/config.toml ]] || put "$settings/config.toml" <"$here/files/config.toml"
    # The host page saves settings here.
    run chown --no-dereference "$(owner)" "$settings" "$settings/config.toml"
    link /opt/companion/current/bin/companion "$command_link"
    local had_key=''
    if [[ -e $data/host/key ]]; then had_key=yes; fi
    # Before the start, so that a first install which fails there still has its hotspot when it is run again.
    configure_hotspot
    start_release

    step "Setting up the Pi"
    local name
    for name in "${!system_files[@]}"; do put "${system_files[$name]}" <"$here/files/$name"; done
    configure_watchdog
    configure_boot
    configure_updates
    configure_screen
    put "$units/companion-root@.service" <"$here/files/companion-root@.service"
    install_unit companion-root.socket
    run systemctl start companion-root.socket
    if [[ ! $dry_run ]]; then say_how_to_get_in "$had_key"; fi
    finish "The table is running."
}

# Pi OS Trixie has a longer one of its own, and a short one can reset a slow Pi during an update.
configure_watchdog() {
    if grep -Eqx 'VERSION_CODENAME="?bookworm"?' "$root/etc/os-release"; then
        put "$watchdog" <"$here/files/watchdog.conf"
    else
        delete "$watchdog"
    fi
}

# The user and group numbers of the service.
owner() { awk -F: '$1 == "companion" { print $3 ":" $4 }' "$root/etc/passwd"; }

# An update from the host page writes to the journal, which must hold no secret.
say_how_to_get_in() {
    [[ ! $progress_file ]] || return 0
    if [[ $hotspot_made_up ]]; then
        step "Away from known Wi-Fi, the Pi opens the network '$hotspot_name', with the password $hotspot_password"
    fi
    if [[ $1 ]]; then
        step "To see the host page's link again: sudo companion host-key"
    else
        if [[ $screen != on ]]; then
            step "For a TV on the Pi's HDMI socket, run this again with --screen. For one with a browser, tap 'Connect a TV' on the page below."
        fi
        step "Open this link on your phone, and keep it. It is the key to settings, Wi-Fi, updates and backups."
        runuser -u companion -- "$opt/current/bin/companion" host-key || warn "Try: sudo companion host-key"
    fi
}

remove_all() {
    step "Removing the companion"
    remove_hotspot
    remove_screen
    remove_unit companion-root.socket
    remove_unit companion.service
    delete "$opt" "$command_link" "${system_files[@]}" "$watchdog" "$units"/companion-{root@,update}.service
    restore_boot
    if [[ $purge ]]; then
        delete "$data" "$data_snapshot" "$settings" "$accounts"
        local user
        for user in companion companion-screen; do
            if grep -qs "^$user:" "$root/etc/passwd"; then run userdel ${root:+--prefix "$root"} "$user"; fi
        done
        finish "The companion is removed, with its decks, history and settings."
    else
        finish "The companion is removed. Decks and history stay in /var/lib/companion, settings in /etc/companion."
    fi
}

finish() {
    if [[ $dry_run ]]; then
        step "That was a dry run: nothing was changed."
        return
    fi
    sync --file-system "$root/etc"
    step "$1"
    if [[ $needs_reboot ]]; then step "Restart the Pi to apply the new pin and network settings: sudo reboot"; fi
}

dry_run='' remove='' purge='' hotspot='' hotspot_name='' reader='' screen='' fonts='' needs_reboot=''
read_options "$@"
if [[ ! $dry_run ]]; then
    [[ $EUID == 0 || $root ]] || die "This changes the system, so run it with sudo. To only look, add --dry-run."
    exec {lock}>"$root/run/companion-install.lock"
    flock --nonblock "$lock" || die "The installer is already running. Wait for it to finish."
fi
if [[ $remove ]]; then remove_all; else install_all; fi
