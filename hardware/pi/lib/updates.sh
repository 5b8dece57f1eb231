# shellcheck shell=bash disable=SC2154
# Records where this clone came from. The host page can update from there, and from nowhere else.

configure_updates() {
    local original=${COMPANION_ORIGINAL:-$clone} branch remote='' url='' ref=''
    put "$opt/update.sh" <"$here/files/update.sh"
    put "$units/companion-update.service" <"$here/files/companion-update.service"
    # The clone is usually another user's, and whoever runs its installer as root already trusts it.
    local git=(git -c "safe.directory=$original" -C "$original")
    if [[ -e $original/.git ]]; then
        "${git[@]}" rev-parse HEAD | put "$opt/commit" || true
        [[ ! $progress_file ]] || return 0
        branch=$("${git[@]}" branch --show-current) && remote=$("${git[@]}" config "branch.$branch.remote") &&
            ref=$("${git[@]}" config "branch.$branch.merge") && url=$("${git[@]}" remote get-url "$remote") || url=''
    fi
    if [[ $url ]]; then
        # Private, as an address can hold a password.
        put "$opt/remote" private <<<"$url"$'\n'"$ref"
    else
        delete "$opt/remote"
        warn "This folder follows no git remote, so the host page cannot update it. Update by running this again."
    fi
}
