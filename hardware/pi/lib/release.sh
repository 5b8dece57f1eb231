# shellcheck shell=bash disable=SC2154
# Each version gets an environment of its own, and `current` stays on it only once it has started.

clone=$(realpath "$here/../..")
opt=$root/opt/companion
data=$root/var/lib/companion
data_snapshot=$data.before-update

build_release() {
    step "Building the companion, which can take a few minutes"
    progress building
    previous=$(readlink "$opt/current" || true)
    # A venv cannot be moved, so two names take turns.
    if [[ $previous == venv-a ]]; then release='venv-b'; else release='venv-a'; fi
    local venv=$opt/$release
    delete "$venv"
    # lgpio and spidev come from apt, and a plain venv would not see them.
    if ! { run python3 -m venv --system-site-packages "$venv" &&
        run "$venv/bin/pip" install --quiet --use-pep517 --no-cache-dir --disable-pip-version-check "$clone"; }; then
        delete "$venv"
        die "The companion could not be built, and any installed version is untouched." \
            "Check that the Pi is online and its card is not full, then run this again."
    fi
    run sync --file-system "$venv"
}

start_release() {
    snapshot_taken='' previous_unit=''
    if [[ $previous && -e $units/companion.service ]]; then
        previous_unit=$(<"$units/companion.service")
        wait_for_the_game
        progress starting
        # On any way out, Ctrl-C and a dropped SSH connection included.
        trap roll_back EXIT
        run systemctl stop companion.service
        snapshot_data
    fi
    link "$release" "$opt/current"
    install_unit companion.service
    if ! run starts_and_stays_up; then
        journalctl --unit companion.service --lines 15 --no-pager --output cat >&2 || true
        die "The companion did not start. Its last words are above; fix what they name, then run this again."
    fi
    trap - EXIT
    # Kept, it would hold on to games that the owner later deletes.
    delete "$data_snapshot"
    if [[ $previous ]]; then delete "$opt/$previous"; fi
}

# A game may have begun since the host page asked for this update.
wait_for_the_game() {
    while [[ $progress_file && -e $root/run/companion/playing ]]; do
        progress waiting
        sleep 5
    done
}

# A new version may convert the data before it fails, and the old one could not read that.
snapshot_data() {
    [[ -d $data ]] || return 0
    delete "$data_snapshot"
    run cp --archive "$data" "$data_snapshot"
    run sync --file-system "$data_snapshot"
    snapshot_taken=yes
}

starts_and_stays_up() {
    local first
    systemctl restart companion.service || return
    first=$(systemctl show --value --property MainPID companion.service)
    sleep 3
    [[ $first != 0 && $(systemctl show --value --property MainPID companion.service) == "$first" ]]
}

roll_back() {
    set +e
    trap '' HUP INT PIPE
    run systemctl stop companion.service
    if [[ $snapshot_taken ]]; then
        delete "$data"
        run mv -T "$data_snapshot" "$data"
    fi
    link "$previous" "$opt/current"
    put "$units/companion.service" <<<"$previous_unit"
    delete "$opt/$release"
    run systemctl daemon-reload
    progress undone
    if run systemctl start companion.service; then
        warn "The update was undone, and the version you had is running again."
    else
        warn "The update was undone, but the version you had does not start either. Check /etc/companion/config.toml."
    fi
    exit 1
}
