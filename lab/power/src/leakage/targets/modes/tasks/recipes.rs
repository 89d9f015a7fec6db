//! The protocols of `examples/protocols`, in the clear. `lab/firmware/src/modes/recipes.rs` runs
//! the example's own source.

use aes_finalists::BlockCipher;

use super::{Block, Case, Task, TaskJob, xor};
use crate::leakage::experiment::inputs::Inputs;
use crate::leakage::targets::modes::exchange::cmac;

pub static ALL: [Task; 4] = [
    Task {
        name: "recipe-scp03",
        entry: "scp03",
        draw: |_, inputs| with_secret(inputs.secret(vec![0; 24])),
        expect: |job, Case { keys: [key, _], public, .. }| {
            let input = |counter| [&[0; 11][..], &[4, 0, 0, 192, counter], &public[0]].concat();
            (1..).flat_map(|counter| cmac(&job.cipher(key), &input(counter))).take(24).collect()
        },
    },
    Task {
        name: "recipe-bluetooth",
        entry: "bluetooth",
        draw: |job, inputs| with_secret(inputs.secret(short_key(job))),
        expect: |job, Case { keys: [key, _], public, .. }| {
            cmac(&job.cipher(&cmac(&job.cipher(&public[0]), key)), b"lebr").into()
        },
    },
    Task { name: "recipe-lorawan", entry: "lorawan", draw: draw_lorawan, expect: lorawan },
    Task { name: "recipe-she", entry: "she", draw: draw_she, expect: she },
];

fn with_secret(key: Vec<u8>) -> Case {
    Case { keys: [key, Vec::new()], ..Case::default() }
}

/// These protocols have only AES-128.
fn short_key(job: &TaskJob) -> Vec<u8> {
    job.fixed_key[..16].to_vec()
}

fn encrypted(job: &TaskJob, key: &[u8], block: &[u8]) -> Block {
    let mut block = block.try_into().expect("it is a block");
    job.cipher(key).encrypt(&mut block);
    block
}

/// A constant downlink, whose tag is wrong by one bit in the fixed class; a random one that is
/// authentic; and a random uplink.
fn draw_lorawan(job: &TaskJob, inputs: &mut Inputs) -> Case {
    let mut case = with_secret(inputs.secret(short_key(job)));
    let [forged, authentic, uplink, ..] = &mut case.public;
    add_lorawan_tag(job, &short_key(job), DOWN, forged);
    forged[14] ^= 1;
    authentic.copy_from_slice(&inputs.random(16));
    add_lorawan_tag(job, &case.keys[0], DOWN, authentic);
    uplink.copy_from_slice(&inputs.random(16));
    case
}

fn lorawan(job: &TaskJob, Case { keys: [app_key, _], public, .. }: &mut Case) -> Vec<u8> {
    add_lorawan_tag(job, app_key, UP, &mut public[2]).into()
}

const UP: u8 = 0;
const DOWN: u8 = 1;

/// Ends `packet` with its tag, and returns the session key.
fn add_lorawan_tag(job: &TaskJob, app_key: &[u8], link: u8, packet: &mut Block) -> Block {
    let key = encrypted(job, app_key, &1u128.to_le_bytes());
    let b0 = [0x49, 0, 0, 0, 0, link, 0, 0, 0, 0, 0, 0, 0, 0, 0, 12];
    let tag = cmac(&job.cipher(&key), &[&b0, &packet[..12]].concat());
    packet[12..].copy_from_slice(&tag[..4]);
    key
}

/// Both keys are secrets. The counter is random, and makes every message so.
fn draw_she(job: &TaskJob, inputs: &mut Inputs) -> Case {
    let mut case = with_secret(inputs.secret(short_key(job)));
    let [k1, k2] = she_keys(job, &case.keys[0]);
    let [_, first, second, ..] = &mut case.public;
    *first = encrypted(job, &k1, &[inputs.random(4), vec![0; 12]].concat());
    *second = encrypted(job, &k1, &xor(first, &inputs.secret(vec![0x5a; 16])));
    case.public[3] = cmac(&job.cipher(&k2), case.public[..3].as_flattened());
    case
}

fn she(job: &TaskJob, Case { keys: [authorising_key, _], public, .. }: &mut Case) -> Vec<u8> {
    let [m1, first, second, _, m4, m5] = public;
    let mut plain = [*first, *second];
    job.cipher(&she_keys(job, authorising_key)[0]).decrypt_batch(&mut plain);
    let (mut proof, key) = (plain[0], xor(&plain[1], first));
    proof[3] = proof[3] & 0xf0 | 8;
    let [k3, k4] = she_keys(job, &key);
    *m4 = encrypted(job, &k3, &proof);
    *m5 = cmac(&job.cipher(&k4), &[*m1, *m4].concat());
    key
}

fn she_keys(job: &TaskJob, key: &[u8]) -> [Vec<u8>; 2] {
    let compress = |hash: &[u8], block: &[u8]| xor(&xor(&encrypted(job, hash, block), block), hash);
    let constants = [0x0101_5348_4500_8000_u128, 0x0102_5348_4500_8000];
    constants.map(|start| compress(&compress(&[0; 16], key), &(start << 64 | 0xb0).to_be_bytes()))
}
