# shellcheck shell=bash disable=SC2154,SC2034
# Frees the header's pins for buttons, and sets SPI up for the LEDs.
# config.txt gets one marked block, which also notes what was taken out of cmdline.txt.

boot_config=$root/boot/firmware/config.txt
boot_cmdline=$root/boot/firmware/cmdline.txt
block_start='# Table companion: start. The installer rewrites this block.'
block_end='# Table companion: end.'
taken_note='# Taken out of cmdline.txt: '
spi_buffer=spidev.bufsiz=32768
# Without this, a Zero 2 W can fail to join a network that offers both WPA2 and WPA3.
wifi_cure=brcmfmac.feature_disable=0x2282000

boot_block() {
    echo "$block_start"
    local word
    for word in "${taken[@]}"; do echo "$taken_note$word"; done
    cat "$here/files/boot.txt" "$here/files/boot-$reader.txt"
    echo "$block_end"
}

# Splits config.txt into `above`, `block` and `below`, and cmdline.txt into `words`.
read_boot() {
    local config
    config=$(tr -d '\r' <"$boot_config")
    if [[ $config == *"$block_start"* && $config != *"$block_start"*"$block_end"* ]]; then
        die "$boot_config has lost the line '$block_end' Put it back after the companion's settings."
    fi
    above=$(sed "/^$block_start/,\$d" <<<"$config")
    below=$(sed "0,/^$block_end/d" <<<"$config")
    below=${below:+$'\n'$below}
    block=$(sed -n "/^$block_start/,/^$block_end/p" <<<"$config")
    mapfile -t taken < <(sed -n "s/^$taken_note//p" <<<"$block")
    read -ra words <<<"$(tr '\r\n' '  ' <"$boot_cmdline")"
}

configure_boot() {
    local word kept=()
    read_boot
    if [[ ! $reader ]]; then
        if grep -qx enable_uart=1 <<<"$block"; then reader=uart; else reader=usb; fi
    fi
    for word in "${words[@]}"; do
        case $word in
        "$spi_buffer" | "$wifi_cure") ;;
        console=serial[0-9]* | console=ttyAMA* | console=ttyS* | spidev.bufsiz=*)
            [[ " ${taken[*]} " == *" $word "* ]] || taken+=("$word")
            ;;
        *) kept+=("$word") ;;
        esac
    done
    if grep -qs 'Zero 2' "$root/proc/device-tree/model" && [[ ${kept[*]} != *brcmfmac.feature_disable=* ]]; then
        kept+=("$wifi_cure")
    fi
    put_boot "$boot_config" "$above"$'\n\n'"$(boot_block)$below"
    put_boot "$boot_cmdline" "${kept[*]} $spi_buffer"
    while read -r word; do
        warn "'$word' in config.txt takes pins that buttons or LEDs may need. Remove it unless you use it."
    done < <(grep -E '^dtoverlay=(w1-gpio|spi[0-6]|uart[0-5]|i2c|pwm|gpio-|hifiberry)|^dtparam=i2s=on' <<<"$above$below")
}

restore_boot() {
    local word kept=()
    grep -qsF "$block_start" "$boot_config" || return 0
    read_boot
    for word in "${words[@]}"; do
        [[ " $spi_buffer $wifi_cure ${taken[*]} " == *" $word "* ]] || kept+=("$word")
    done
    kept=("${taken[@]}" "${kept[@]}")
    put_boot "$boot_cmdline" "${kept[*]}"
    put_boot "$boot_config" "$above$below"
}

put_boot() {
    [[ $(<"$1") != "$2" ]] || return 0
    put "$1" <<<"$2"
    needs_reboot=yes
}
