# The bootloader in QEMU, on images that OpenSSL makes.

cortex_m_bootloader() {
    need_lints
    need_targets thumbv7em-none-eabi
    need_packages qemu-system-arm binutils openssl xxd
    .ci/bootloader
}
