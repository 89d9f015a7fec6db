//! Streaming in fixed memory, and sharing a chunk among the cores.

use std::io::{Read, Write};
use std::sync::Mutex;
use std::{iter, thread};

use aes_finalists::with_clean_stack;

use crate::Result;

const BLOCK: usize = 16;

pub struct Chunks<'a> {
    pub input: &'a mut dyn Read,
    pub output: &'a mut dyn Write,
    /// Goes out with the first chunk, so that a bad key writes nothing, even to a stream.
    pub header: &'a [u8],
}

pub struct Chunk<'a> {
    pub bytes: &'a mut Vec<u8>,
    /// The position in the stream.
    pub offset: u64,
    pub is_last: bool,
}

impl Chunks<'_> {
    /// Copies the input to the output through `process`, `len` bytes at a time.
    ///
    /// The last chunk absorbs a remainder of less than a block, so it has at least one block if
    /// the input does. Padding and ciphertext stealing both rely on that.
    pub fn each(self, len: usize, mut process: impl FnMut(Chunk) -> Result<()>) -> Result<()> {
        let mut bytes = Vec::with_capacity(len + 2 * BLOCK);
        let mut offset = 0;
        loop {
            let missing = len + BLOCK - bytes.len();
            let is_last = self.input.take(missing as u64).read_to_end(&mut bytes)? < missing;
            let ahead = if is_last { Vec::new() } else { bytes.split_off(len) };
            process(Chunk { bytes: &mut bytes, offset, is_last })?;
            if offset == 0 {
                self.output.write_all(self.header)?;
            }
            self.output.write_all(&bytes)?;
            if is_last {
                return Ok(());
            }
            bytes.clear();
            bytes.extend(ahead);
            offset += len as u64;
        }
    }
}

/// Gives each worker a piece of `bytes` in whole `unit`s, with its stream offset. The pieces go to
/// this thread, and to as many others as the system will start.
pub fn in_parallel<W: Send>(
    workers: &mut [W],
    bytes: &mut [u8],
    offset: u64,
    unit: usize,
    work: impl Fn(&mut W, u64, &mut [u8]) -> Result<()> + Sync,
) -> Result<()> {
    let piece_len = bytes.len().div_ceil(workers.len()).max(1).next_multiple_of(unit);
    let pieces = workers.iter_mut().zip(bytes.chunks_mut(piece_len)).enumerate();
    let (count, pieces) = (pieces.len(), Mutex::new(pieces));
    let take_pieces = || {
        let next = || pieces.lock().expect("nothing panics under the lock").next();
        iter::from_fn(next).try_for_each(|(i, (worker, piece))| {
            work(worker, offset + (i * piece_len) as u64, piece)
        })
    };
    thread::scope(|scope| {
        let start =
            |_| thread::Builder::new().spawn_scoped(scope, || with_clean_stack(take_pieces));
        let threads: Vec<_> = (1..count).map(start).map_while(|thread| thread.ok()).collect();
        take_pieces()?;
        threads.into_iter().try_for_each(|thread| thread.join().expect("a worker panicked"))
    })
}
