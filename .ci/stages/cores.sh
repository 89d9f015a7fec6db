# On which cores `Hardened` compiles.

cores() {
    need_targets thumbv7em-none-eabi thumbv6m-none-eabi riscv32imc-unknown-none-elf
    local folder=$target/ci/cores triple flags library
    mkdir -p "$folder"
    rustc --edition 2024 --test build/settings.rs -o "$folder/settings"
    "$folder/settings" --quiet

    # Unoptimised builds are the quickest, and leave the blocks the fewest registers.
    core thumbv7em-none-eabi ""
    compiles rijndael::Hardened serpent::Hardened twofish::Hardened rc6::Hardened mars::Hardened

    for triple in thumbv6m-none-eabi riscv32imc-unknown-none-elf; do
        core "$triple" ""
        compiles rijndael::Hardened serpent::Hardened
        is_refused twofish::Hardened rc6::Hardened mars::Hardened
    done

    # Without compressed instructions this is another core, whatever its target is called.
    core riscv32imc-unknown-none-elf -Ctarget-feature=-c
    compiles 'serpent::Masked::<2>' 'serpent::Masked::<3>'
    is_refused rijndael::Hardened serpent::Hardened twofish::Hardened rc6::Hardened mars::Hardened
    core riscv32imc-unknown-none-elf -Ctarget-feature=-c --features hazmat
    compiles serpent::Hardened rc6::Hardened
}

# Builds the library for a target, with flags for rustc and options for cargo.
core() {
    triple=$1 flags="--sysroot $FIRMWARE_SYSROOT $2" library=$folder/$1/debug
    RUSTFLAGS="$flags -D warnings" CARGO_PROFILE_DEV_OPT_LEVEL=0 cargo build --quiet --locked --lib \
        --no-default-features --target "$triple" --target-dir "$folder" "${@:3}"
}

# Compiles a function that uses a type, against the last library.
use_type() {
    # shellcheck disable=SC2086
    rustc - --edition 2024 --crate-type lib --emit obj --out-dir "$folder" --target "$triple" $flags \
        -L "$library/deps" --extern "aes_finalists=$library/libaes_finalists.rlib" <<END
#![no_std]
use aes_finalists::*;
pub fn encrypt(rng: masking::MaskRng, block: &mut [u8; 16]) {
    let _ = masking::MaskedKey::from_shares([&block[..8], &block[8..]]);
    let cipher = $1::with_key(block, rng).unwrap();
    cipher.encrypt_shares(&mut core::array::from_fn(|_| *block));
    cipher.decrypt(block);
}
END
}

compiles() {
    local name
    for name; do use_type "$name"; done
}

is_refused() {
    local name
    for name; do
        if use_type "$name" 2>"$folder/errors"; then
            echo "$name compiles for $triple $flags"
            return 1
        fi
        grep -qF 'use `Masked<3>`' "$folder/errors" || { cat "$folder/errors"; return 1; }
    done
}
