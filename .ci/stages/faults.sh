# A sample of single faults, in the crate's checks and in the bootloader.

faults() {
    build_lab
    need_targets thumbv7em-none-eabi
    lab faults --quick
}
