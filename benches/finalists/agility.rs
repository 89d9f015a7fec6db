//! Schneier and Whiting's gateway: short packets, each under one of very many keys.

use catalogue::{Cipher, Variant};
use chacha20::ChaCha8Rng;
use contenders::{Keyring, ours};
use rand_core::{Rng, SeedableRng};
use results::{Table, units};
use std::time::Duration;
use stopwatch::{Job, Options, Race};

const KEYS: usize = 100_000;
const PACKET_BLOCKS: usize = 4;

/// Enough that no sample finds all its keys in a cache by luck.
const PACKETS_PER_SAMPLE: usize = 2000;

/// Long, since a race of one job would otherwise fit inside a busy spell of the machine.
const TURN: Duration = Duration::from_millis(15);

/// What the gateway stores for each key.
#[derive(Clone, Copy)]
enum Store {
    Cipher(Variant),
    /// Only the key, from which it builds the default type for every packet.
    Key,
}

const STORES: [(&str, Store); 4] = [
    ("Table", Store::Cipher(Variant::Table)),
    ("default", Store::Cipher(Variant::Default)),
    ("Compact", Store::Cipher(Variant::Compact)),
    ("Rekeyed", Store::Key),
];

pub fn run(options: &Options) {
    let mut keys = vec![[0; 16]; KEYS];
    ChaCha8Rng::seed_from_u64(1).fill_bytes(keys.as_flattened_mut());

    let columns = STORES.into_iter().flat_map(|(name, _)| [name, "MB"]);
    let mut table = Table::new(["Cipher"].into_iter().chain(columns));
    for cipher in Cipher::ALL {
        let figures = STORES.into_iter().flat_map(|(name, store)| {
            let measured = measure(options, cipher, name, store, &keys);
            let megabytes = |(_, bytes_per_key)| units::number((KEYS * bytes_per_key) as f64 / 1e6);
            [measured.map(|(nanos, _)| units::time(nanos)), measured.map(megabytes)]
        });
        table.measured_row(&[&cipher], figures);
    }
    table.print_with_note(
        "Key agility",
        "Time to encrypt a 64-byte packet under a random one of 100,000 128-bit keys, and the\n\
         megabytes stored. Rekeyed stores bare keys, and builds the default type for each packet.",
    );
}

/// The time per packet and the bytes per key. Each store has a race to itself: together they
/// would fill gigabytes, and evict each other from the caches.
fn measure(
    options: &Options,
    cipher: Cipher,
    name: &str,
    store: Store,
    keys: &[[u8; 16]],
) -> Option<(f64, usize)> {
    let contender = match store {
        Store::Cipher(variant) => ours::unmasked(cipher, variant)?,
        Store::Key => ours::default(cipher),
    };
    let title = format!("agility {cipher} {name}");
    if !options.selects(&title) {
        return None;
    }
    let keys = if options.test { &keys[..100] } else { keys };
    let (keyring, bytes_per_key): (Keyring, _) = match store {
        Store::Cipher(_) => (contender.keyring(keys), contender.size()),
        Store::Key => {
            let keys = keys.to_vec();
            let encrypt = move |index: usize, packet: &mut [[u8; 16]]| {
                contender.with(&keys[index], |cipher| cipher.encrypt_batch(packet));
            };
            (Box::new(encrypt), 16)
        }
    };
    let mut race = Race::new(&title).in_turns_of(TURN);
    race.add((), traffic(keyring, keys.len()));
    Some((race.run(options).get(())?, bytes_per_key))
}

/// A job whose unit is one packet. The last ciphertext chooses the next key, which makes the
/// order random and keeps the core from fetching a key early.
fn traffic(keyring: Keyring, keys: usize) -> Job {
    let mut packet = [[0; 16]; PACKET_BLOCKS];
    Job::new(move || {
        for _ in 0..PACKETS_PER_SAMPLE {
            let random = u64::from(u128::from_le_bytes(packet[0]) as u32);
            keyring(((random * keys as u64) >> 32) as usize, &mut packet);
        }
    })
    .per(PACKETS_PER_SAMPLE)
}
