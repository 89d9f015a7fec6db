//! SCP03, Bluetooth, LoRaWAN and AUTOSAR's SHE with keys that are never whole.
//!
//! Copy what you need from `recipes.rs`. This program checks each recipe against answers from other
//! software, and `lab leakage mode recipe` tests the same file for leaks.

mod recipes;

use aes_finalists::masking::{MaskRng, MaskedKey};
use aes_finalists::{BlockCipher, Error, rijndael};

/// For three shares, make this `rijndael::Masked<3, R>`.
type Aes<R> = rijndael::Hardened<R>;
const SHARES: usize = 2;

fn main() -> Result<(), Error> {
    let rng = &mut MaskRng::from_os()?;
    scp03(rng)?;
    bluetooth(rng)?;
    lorawan(rng)?;
    she(rng)?;
    println!("SCP03, Bluetooth, LoRaWAN and SHE agree with other software");
    Ok(())
}

/// The answers are from Python's `cryptography` 51.0.1.
fn scp03(rng: &mut MaskRng) -> Result<(), Error> {
    for (static_key, purpose, challenges, expected) in [
        (
            "eac4e8e00c2896830540b512b3f7b8d3",
            4,
            "e7a2fa97043f0d146a0603db4fc35627",
            "e7fd8dcb127df5159b21221bfa96062d",
        ),
        (
            "48db815af9f6c09c18e3405afe7c575061e47429500867fcb3f1d4d3b820fdc7",
            6,
            "fd5793a513261dcff18966ff429ca1fe",
            "a247f8883ed55d2d2babcf42a98c497e",
        ),
    ] {
        let (static_key, challenges) = (test_key(static_key, rng)?, bytes::<16>(challenges));
        let key = recipes::scp03_session_key(&static_key, purpose, &challenges, rng)?;
        assert_eq!(check_value(&key, rng)?, expected);
    }
    Ok(())
}

/// The link key of a long-term key. The answer is from Bumble 0.0.236.
fn bluetooth(rng: &mut MaskRng) -> Result<(), Error> {
    let long_term_key = test_key("48bf550cf19b2b7426f6da23de037d5b", rng)?;
    let salt = b"\0\0\0\0\0\0\0\0\0\0\0\0tmp1";
    let intermediate = recipes::bluetooth_h7(salt, &long_term_key, rng)?;
    let link_key = recipes::bluetooth_h6(&intermediate, b"lebr", rng)?;
    assert_eq!(check_value(&link_key, rng)?, "060660781cb8a919692b8f03d0436523");
    Ok(())
}

/// The key and the downlink are from `lora-packet` 0.9.3, and the uplink's tag is OpenSSL's CMAC.
fn lorawan(rng: &mut MaskRng) -> Result<(), Error> {
    let app_key = test_key("b567da5d3fd070951cd64e44872b62ac", rng)?;
    let key = recipes::lorawan_session_key(&app_key, 1, &bytes("87fe59060c1ac97a"), rng)?;
    assert_eq!(check_value(&key, rng)?, "241becb0a448d4e3155ad0b093832025");

    let (aes, device) = (Aes::with_masked_key(&key, rng)?, 0x2129_2893);
    let packet = bytes::<22>("6093282921000500074c0776078407f3cd2de043279f");
    recipes::lorawan_verify(&aes, device, 5, &packet)?;
    assert_eq!(recipes::lorawan_verify(&aes, device, 6, &packet), Err(Error::Authentication));
    let uplink = bytes::<12>("409328292100060007aabbcc");
    assert_eq!(recipes::lorawan_tag(&aes, device, 6, &uplink), bytes("ad134c78"));
    Ok(())
}

/// The messages are from SecureHardwareExtension 1.0.1.
fn she(rng: &mut MaskRng) -> Result<(), Error> {
    let authorising_key = test_key("efc09ea48595400aeb981daf97fec0ec", rng)?;
    let m1 = bytes("040db102621c4ce299d7a5afcb88a241");
    let m2 = ["dc5b09a9f6daad51c0153ddb82c1b81d", "6fc4483dc6fae2a9efc4f7928982ba75"].map(bytes);
    let m3 = bytes("2207daa1ec877775d904cf28b0e99c19");
    let (key, [a, b, c, d, ..]) = recipes::she_update(&authorising_key, (&m1, &m2, &m3), rng)?;
    assert_eq!(check_value(&key, rng)?, "97cbe7373ae97ee2412e57d8d76de158");

    let counter = u32::from_be_bytes([a, b, c, d]) >> 4;
    let (end_of_m4, m5) = recipes::she_confirm(&key, &m1, counter, rng)?;
    assert_eq!(end_of_m4, bytes("a84fe41d8783975d5a320f619559bb55"));
    assert_eq!(m5, bytes("4f8228ca32508a6839ec7408512422e6"));

    let forged = recipes::she_update(&authorising_key, (&m1, &[m2[0], m1], &m3), rng);
    assert_eq!(forged.unwrap_err(), Error::Authentication);
    Ok(())
}

/// These keys are no secrets. A device would `load` or unwrap its own.
fn test_key(digits: &str, rng: &mut MaskRng) -> Result<MaskedKey<SHARES>, Error> {
    MaskedKey::mask(&hex::decode(digits).unwrap(), rng)
}

/// A key cannot be read, so it is known by what it makes of a block of zeros.
fn check_value(key: &MaskedKey<SHARES>, rng: &mut MaskRng) -> Result<String, Error> {
    let mut block = [0; 16];
    Aes::with_masked_key_in(&mut None, key, rng)?.encrypt(&mut block);
    Ok(hex::encode(block))
}

fn bytes<const LEN: usize>(digits: &str) -> [u8; LEN] {
    hex::decode(digits).unwrap().try_into().unwrap()
}
