# shellcheck shell=bash disable=SC2154
# Every change to the system goes through these, which is what makes --dry-run complete.

units=$root/etc/systemd/system

step() { printf '==> %s\n' "$*"; }
warn() { printf 'Warning: %s\n' "$*" >&2; }

die() {
    printf 'Error: %s\n' "$*" >&2
    exit 1
}

# Tells the host page how far its update has got.
progress_file=${COMPANION_PROGRESS:-}
progress() { if [[ $progress_file ]]; then echo "$1" >"$progress_file"; fi; }

run() {
    if [[ $dry_run ]]; then printf 'would run: %s\n' "$*"; else "$@"; fi
}

# put PATH [private] < TEXT. A power cut leaves the old file or the new one, never half of one.
put() {
    local path=$1 private=${2:-} text
    text=$(cat)
    if cmp --silent "$path" - <<<"$text"; then return; fi
    if [[ $dry_run ]]; then
        echo "would write: $path"
        if [[ -r $path && ! $private ]]; then diff "$path" - <<<"$text" | grep '^[<>]' || true; fi
        return
    fi
    mkdir -p "${path%/*}"
    (
        if [[ $private ]]; then umask 077; fi
        # The service may write in one of these folders, so root never follows a link that it finds there.
        rm -f "$path.tmp"
        set -o noclobber
        printf '%s\n' "$text" >"$path.tmp"
    )
    sync "$path.tmp"
    mv -T "$path.tmp" "$path"
}

# link TARGET PATH, replacing PATH in one step.
link() {
    run mkdir -p "${2%/*}"
    run ln -sfn "$1" "$2.tmp"
    run mv -T "$2.tmp" "$2"
}

delete() { run rm -rf -- "$@"; }

install_unit() {
    put "$units/$1" <"$here/files/$1"
    run systemctl daemon-reload
    run systemctl --quiet enable "$1"
}

remove_unit() {
    [[ -e $units/$1 ]] || return 0
    run systemctl --quiet disable --now "$1"
    delete "$units/$1"
    run systemctl daemon-reload
}
