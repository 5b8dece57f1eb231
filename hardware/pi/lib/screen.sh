# shellcheck shell=bash disable=SC2154,SC2034
# The browser that shows the display on HDMI.

screen_packages=(cog libgles2 libgl1-mesa-dri fonts-dejavu-core)
screen_script=$root/usr/local/libexec/companion-screen

choose_screen() {
    if [[ ! $screen && -e $screen_script ]]; then screen=on; fi
    # Only a first install looks for a TV, so that an update never undoes --no-screen.
    if [[ ! $screen && ! -e ${system_files[shutdown.rules]} ]] && grep -qsx connected "$root"/sys/class/drm/*HDMI*/status; then
        step "A screen is plugged in, so it will show the game. To stop that, run this again with --no-screen."
        screen=on
    fi
}

configure_screen() {
    if [[ $screen != on ]]; then
        remove_screen
        return
    fi
    put "$screen_script" <"$here/files/screen.sh"
    install_unit companion-screen.service
    run systemctl restart companion-screen.service
}

remove_screen() {
    remove_unit companion-screen.service
    delete "$screen_script"
}
