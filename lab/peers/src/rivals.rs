//! Every way in which another library can do a piece of work, each checked against this crate.

use crate::native::{Features, Library, Peer, Route};
use aes_finalists::BlockCipher;
use catalogue::Cipher;
use contenders::{Direction, Message, Work, ours, rustcrypto};
use stopwatch::Job;

/// CBC encryption is one block at a time too. On this many it hides a library's cost per call.
const CBC_BLOCKS: usize = 256;

/// The rivals' names and their jobs, whose unit is one piece of `work`.
pub fn all(cipher: Cipher, key: &[u8], work: Work, features: Features) -> Vec<(String, Job)> {
    let (direction, routes): (_, &[_]) = match work {
        Work::KeySetup => (Direction::Encrypt, &[Route::Block, Route::Ecb]),
        Work::Block(way @ Direction::Encrypt) => (way, &[Route::Block, Route::Ecb, Route::Cbc]),
        Work::Block(way @ Direction::Decrypt) => (way, &[Route::Block, Route::Ecb]),
        Work::UnchainedBlock => unreachable!("no case has unchained calls"),
        Work::Batch(way @ Direction::Encrypt, _) => (way, &[Route::Ecb, Route::Ctr]),
        Work::Batch(way @ Direction::Decrypt, _) => (way, &[Route::Ecb, Route::Cbc]),
    };
    let ours = ours::table(cipher);
    let mut rivals = Vec::new();
    for library in Library::all() {
        for &route in routes {
            let Some(mut peer) = Peer::open(library, cipher, route, direction, key) else {
                continue;
            };
            let name = format!("{library} {route}");
            let agrees = agrees(&mut peer, route, direction, &*ours.keyed(key));
            assert!(agrees, "{name} does not {direction} as this crate's {cipher} does");
            rivals.push((name, job(peer, route, work)));
        }
    }
    // The `aes` crate cannot be kept from the AES instructions at run time.
    if (features == Features::All || cipher != Cipher::Rijndael)
        && let Some(contender) = rustcrypto::contender(cipher, 8 * key.len())
    {
        contender.assert_agrees(&ours, key);
        rivals.push(("RustCrypto".to_owned(), contender.job(key, work)));
    }
    rivals
}

fn job(mut peer: Peer, route: Route, work: Work) -> Job {
    let (bytes, pieces) = match work {
        Work::KeySetup => return Job::new(move || peer.set_key()),
        Work::Block(_) if route == Route::Cbc => (16 * CBC_BLOCKS, CBC_BLOCKS),
        Work::Batch(_, bytes) => (bytes, 1),
        _ => (16, 1),
    };
    let mut message = Message::new(bytes);
    Job::new(move || peer.apply(message.as_chunks_mut().0)).per(pieces)
}

/// Whether a fresh `peer` gives what its mode gives over `ours`, from an IV of zeros.
fn agrees(peer: &mut Peer, route: Route, direction: Direction, ours: &dyn BlockCipher) -> bool {
    let input = Message::new(16 * CBC_BLOCKS).as_chunks().0.to_vec();
    let mut output = input.clone();
    peer.apply(&mut output);

    let (plain, secret) = match direction {
        Direction::Encrypt => (input, output),
        Direction::Decrypt => (output, input),
    };
    let word = u128::from_be_bytes;
    let encrypt = |value: u128| {
        let mut block = value.to_be_bytes();
        ours.encrypt(&mut block);
        word(block)
    };
    (0..plain.len()).all(|i| {
        let expected = match route {
            Route::Cbc if i > 0 => encrypt(word(plain[i]) ^ word(secret[i - 1])),
            Route::Ctr => word(plain[i]) ^ encrypt(i as u128),
            _ => encrypt(word(plain[i])),
        };
        word(secret[i]) == expected
    })
}
