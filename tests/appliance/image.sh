#!/bin/bash
# Builds the emulated Pi in the folder $1: kernel, initrd, board.dtb and disk.img. A finished step is not repeated.
set -euo pipefail
cache=$1
root=$cache/root

# What Pi OS Lite and the installer would bring, then what the test needs. The guest cannot download.
packages=(
    systemd-sysv udev dbus kmod linux-image-arm64 network-manager wpasupplicant wireless-regdb nftables avahi-daemon
    polkitd dnsmasq-base git ca-certificates python3-venv python3-gpiozero python3-spidev python3-evdev
    cog libgles2 libgl1-mesa-dri fontconfig fonts-dejavu-core fonts-droid-fallback
    hostapd iw iproute2 procps e2fsprogs linux-headers-arm64 make
)

step() {
    [[ ! -e $cache/$1.done ]] || return 0
    "$1"
    touch "$cache/$1.done"
}

# shellcheck disable=SC2016
debian() {
    rm -rf "$root"
    mmdebstrap --arch=arm64 --variant=minbase --include="${packages[*]}" \
        --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
        --customize-hook='chroot "$1" sh -c "cd /usr/src && apt-get download linux-source-6.12"' \
        trixie "$root" http://deb.debian.org/debian
}

# Debian's kernel leaves out gpio-sim, so it is built as a module, with the irq_sim that it needs.
pins() {
    local source=$root/usr/src/pins kernel
    kernel=$(basename "$root"/lib/modules/*)
    mkdir -p "$source"
    dpkg-deb --extract "$root"/usr/src/linux-source-*.deb "$source"
    tar -xf "$source"/usr/src/linux-source-*.tar.xz -C "$source" --transform 's,.*/,,' \
        linux-source-6.12/{drivers/gpio/gpio-sim.c,drivers/gpio/gpiolib.h,kernel/irq/irq_sim.c}
    rm -r "${source:?}/usr"
    sed -i 's/handle_simple_irq(irq_to_desc(irqnum))/generic_handle_irq(irqnum)/' "$source/irq_sim.c"
    printf '#include <linux/module.h>\nMODULE_LICENSE("GPL");\n' >>"$source/irq_sim.c"
    echo 'obj-m := gpio-sim.o irq_sim.o' >"$source/Kbuild"
    chroot "$root" make -C "/lib/modules/$kernel/build" M=/usr/src/pins modules
    install -D -t "$root/lib/modules/$kernel/extra" "$source"/*.ko
    chroot "$root" depmod "$kernel"
}

# Debian has no python3-lgpio. PyPI's build for Python 3.11 loads in 3.13, and is packaged under that name.
lgpio() {
    local package=$root/tmp/lgpio modules=usr/lib/python3/dist-packages
    rm -rf "$package"
    python3 -m pip install --quiet --target "$package/$modules" --python-version 3.11 --only-binary :all: \
        --platform manylinux_2_34_aarch64 lgpio==0.2.2.0
    mv "$package/$modules"/_lgpio.*.so "$package/$modules/_lgpio.so"
    mkdir "$package/DEBIAN"
    printf '%s\n' 'Package: python3-lgpio' 'Version: 0.2.2.0' 'Architecture: arm64' 'Maintainer: none' \
        'Description: lgpio' >"$package/DEBIAN/control"
    dpkg-deb --build "$package" "$package.deb"
    chroot "$root" dpkg --install /tmp/lgpio.deb
}

# gpiozero takes the board from this revision, which is a Zero 2 W's.
board() {
    qemu-system-aarch64 -M "virt,dumpdtb=$cache/board.dtb" -cpu cortex-a53 -m 512 -nic none -display none
    fdtput -c "$cache/board.dtb" /system
    fdtput -t x "$cache/board.dtb" /system linux,revision 902120
    cp "$root"/boot/vmlinuz-* "$cache/kernel"
    cp "$root"/boot/initrd.img-* "$cache/initrd"
}

disk() {
    cp -r "$(dirname "$0")/files/." "$root"
    chroot "$root" sh -c 'groupadd -rf gpio && groupadd -rf spi && systemctl enable appliance-bench appliance-stages'
    chroot "$root" systemctl mask hostapd serial-getty@ttyAMA0 apt-daily.timer apt-daily-upgrade.timer e2scrub_reap
    echo gametable >"$root/etc/hostname"
    mkdir -p "$root/share"
    rm -f "$root"/usr/src/*.deb "$cache/disk.img"
    mke2fs -q -t ext4 -d "$root" "$cache/disk.img" 6G
}

for name in debian pins lgpio board disk; do step "$name"; done
