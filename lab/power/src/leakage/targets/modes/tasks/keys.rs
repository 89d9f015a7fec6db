//! The operations that make one `MaskedKey` from others. `lab/firmware/src/modes/keys.rs` runs them.

use aes_finalists::BlockCipher;
use aes_kw::{AesKw, AesKwp, InnerInit};

use super::{Case, DRAWN_LEN, Task, TaskJob, xor};
use crate::leakage::experiment::inputs::Inputs;
use crate::leakage::targets::modes::exchange::cmac;

/// It uses no cipher, so it runs for one cipher's types only.
pub static COMPOSE: Task = Task {
    name: "key-compose",
    entry: "compose",
    draw: |_, inputs| Case {
        keys: [vec![0x5a; 18], vec![0; 18]].map(|key| inputs.secret(key)),
        drawn: inputs.secret(vec![0; DRAWN_LEN]).try_into().expect("the length is kept"),
        ..Case::default()
    },
    expect: |_, Case { keys: [key, other], drawn, public }| {
        [&xor(key, other)[..17], other, &public[0][..3], other, &drawn[..7]].concat()
    },
};

pub static WITH_A_CIPHER: [Task; 4] = [
    Task {
        name: "key-blocks",
        entry: "blocks",
        draw: |job, inputs| both_secret(job, inputs, 48),
        expect: |job, Case { keys: [first, key], .. }| {
            let (cipher, mut encrypted, mut decrypted) =
                (job.cipher(first), key.clone(), key.clone());
            cipher.encrypt_batch(encrypted.as_chunks_mut().0);
            cipher.decrypt_batch(decrypted.as_chunks_mut().0);
            xor(&encrypted, &decrypted)
        },
    },
    // In the fixed class, the refused tag is wrong by one bit.
    Task {
        name: "key-cmac",
        entry: "cmac",
        draw: |job, inputs| {
            let mut case = both_secret(job, inputs, 18);
            case.public[1] = cmac(&job.cipher(&job.fixed_key), &[0; 3 + 18]);
            case.public[1][2] ^= 1;
            case
        },
        expect: |job, Case { keys: [first, key], public, .. }| {
            cmac(&job.cipher(first), &[&public[0][..3], key].concat()).into()
        },
    },
    // The wrapped key is the secret, and the padded unwrap is accepted.
    Task {
        name: "key-wrap",
        entry: "wrap",
        draw: |job, inputs| {
            let keys = [inputs.random(job.fixed_key.len()), inputs.secret(vec![0; 16])];
            let mut case = Case { keys, ..Case::default() };
            let kek: &dyn BlockCipher = &job.cipher(&case.keys[0]);
            let kwp = AesKwp::inner_init(kek);
            kwp.wrap_key(&case.keys[1][..3], &mut case.public[0]).expect("one block holds it");
            case
        },
        expect: wrap,
    },
    // The key-encryption key is the secret. In the fixed class, one bit of padding is wrong.
    Task {
        name: "key-wrap-refused",
        entry: "wrap",
        draw: |job, inputs| {
            let keys = [inputs.secret(job.fixed_key.clone()), inputs.random(16)];
            let mut case = Case { keys, ..Case::default() };
            case.public[0] = [0xa6, 0x59, 0x59, 0xa6, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 1, 0];
            job.cipher(&job.fixed_key).encrypt(&mut case.public[0]);
            case
        },
        expect: wrap,
    },
];

/// The cipher's key, and another of `len` bytes.
fn both_secret(job: &TaskJob, inputs: &mut Inputs, len: usize) -> Case {
    let keys = [job.fixed_key.clone(), vec![0; len]].map(|key| inputs.secret(key));
    Case { keys, ..Case::default() }
}

fn wrap(job: &TaskJob, case: &mut Case) -> Vec<u8> {
    let Case { keys: [kek, key], public: [incoming, padded, plain @ ..], .. } = case;
    let kek: &dyn BlockCipher = &job.cipher(kek);
    AesKw::inner_init(kek).wrap_key(key, plain.as_flattened_mut()).expect("it fits");
    AesKwp::inner_init(kek).wrap_key(&key[..5], padded).expect("it fits");
    [&key[..5], AesKwp::inner_init(kek).unwrap_key(incoming, &mut [0; 8]).unwrap_or_default()]
        .concat()
}
