# shellcheck shell=bash
# Runs the installer from a mended copy of the clone in $1, with the options that follow.
set -euo pipefail

original=$(realpath "$1")
copy=$(mktemp --directory)
trap 'rm -rf "$copy"' EXIT
mkdir "$copy/hardware"
cp -r "$original"/{companion,web,pyproject.toml,README.md,LICENSE} "$copy"
cp -r "$original/hardware/pi" "$copy/hardware"
find "$copy/hardware" -type f -exec sed -i 's/\r//g' {} +
rm -rf "$copy/companion/web"
ln -s ../web "$copy/companion/web"
COMPANION_ORIGINAL=$original bash "$copy/hardware/pi/install.sh" "${@:2}"
