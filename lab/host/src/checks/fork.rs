//! A process, two of its children and a grandchild all draw different masks.

use std::collections::HashSet;
use std::io::{self, PipeWriter, Read, Write};

use aes_finalists::masking::MaskRng;
use aes_finalists::rc6;
use anyhow::{Result, ensure};
use chacha20::ChaCha8Rng;
use rand_core::{CryptoRng, SeedableRng};
use results::Report;

const PROCESSES: usize = 4;

/// Enough to cover a generator's buffer and the start of the next.
type Sample = [[u8; 16]; 20];

type Sampler = Box<dyn FnMut() -> Sample>;

pub fn run() -> Result<()> {
    let repeating = || ChaCha8Rng::seed_from_u64(1);
    let sources = [
        ("MaskRng", false, draws(MaskRng::from_os()?)),
        ("output shares of rc6::Masked<2>", false, shares(MaskRng::from_os()?)?),
        ("ChaCha8Rng (control)", true, draws(repeating())),
        ("output shares with ChaCha8Rng (control)", true, shares(repeating())?),
    ];
    let mut report = Report::new(["source", "16-byte draws", "distinct"]);
    for (name, is_control, mut sampler) in sources {
        // The fork finds a buffer that is partly spent.
        sampler();
        let bytes = sample_family(&mut sampler)?;
        let all = bytes.as_chunks::<16>().0;
        let distinct = all.iter().collect::<HashSet<_>>().len();
        if distinct != if is_control { all.len() / PROCESSES } else { all.len() } {
            report.fail(name, format!("{distinct} of {} draws are distinct", all.len()));
        }
        report.row(name, vec![all.len().to_string(), distinct.to_string()]);
    }
    report.finish()
}

fn draws(mut rng: impl CryptoRng + 'static) -> Sampler {
    Box::new(move || {
        let mut sample = Sample::default();
        rng.fill_bytes(sample.as_flattened_mut());
        sample
    })
}

/// The first share of the same ciphertext, again and again.
fn shares(rng: impl CryptoRng + 'static) -> Result<Sampler> {
    let cipher = rc6::Masked::<2, _>::with_key(&[7; 16], rng)?;
    Ok(Box::new(move || {
        std::array::from_fn(|_| {
            let mut shares = [[0; 16]; 2];
            cipher.encrypt_shares(&mut shares);
            shares[0]
        })
    }))
}

/// One sample from each process. None draws before the last fork that it makes.
fn sample_family(sampler: &mut Sampler) -> Result<Vec<u8>> {
    let (mut reader, writer) = io::pipe()?;
    let mut send = |mut pipe: &PipeWriter| Ok(pipe.write_all(sampler().as_flattened())?);
    in_child(|| send(&writer))?;
    in_child(|| in_child(|| send(&writer)).and_then(|()| send(&writer)))?;
    send(&writer)?;
    drop(writer);
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    ensure!(bytes.len() == PROCESSES * size_of::<Sample>(), "a process sent no sample");
    Ok(bytes)
}

/// Forks, and waits until the child has done `job`.
fn in_child(job: impl FnOnce() -> Result<()>) -> Result<()> {
    // SAFETY: this program has one thread.
    let child = unsafe { libc::fork() };
    ensure!(child >= 0, "cannot fork: {}", io::Error::last_os_error());
    if child == 0 {
        let status = job().is_err().into();
        // SAFETY: `_exit` has no preconditions.
        unsafe { libc::_exit(status) };
    }
    let mut status = 0;
    // SAFETY: `status` is writable.
    let waited = unsafe { libc::waitpid(child, &mut status, 0) };
    ensure!(waited == child && status == 0, "a child failed");
    Ok(())
}
