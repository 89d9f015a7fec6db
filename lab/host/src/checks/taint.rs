//! Under Valgrind, with keys, data and masks marked secret, nothing branches on them or
//! computes an address from them. Only a verdict may decide a few branches.

use std::convert::Infallible;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use aes_finalists::masking::MaskRng;
use anyhow::{Context, Result, ensure};
use rand_core::{Rng, TryCryptoRng, TryRng, utils};
use results::Report;
use subjects::{Direction, Live, Subject, USUAL, Verdicts, held, lend, subject};

use super::backend::{Backend, title};
use super::random::random_bytes;
use super::valgrind::{self, is_secret, mark_public, mark_secret};

/// The most branches on secrets in one operation that gives verdicts. Each verdict is decided
/// twice, against faults.
const MOST_VERDICTS: usize = 8;

/// A verdict that is reached byte by byte.
const EARLY_EXIT: Subject = subject!(
    Subject { verdicts: Verdicts::InUse, leaks: true, ..USUAL },
    "a comparison that stops early",
    [u8; 16],
    |key, _| Ok(key[..16].try_into().unwrap()),
    |tag, _, _| _ = black_box(tag.iter().zip(*black_box(&*tag)).all(|(&a, b)| black_box(a) == b))
);

pub fn run(subjects: &[&Subject]) -> Result<()> {
    let log = env::current_exe()?.with_extension("valgrind.log");
    if !valgrind::is_running() {
        return restart_under_valgrind(&log);
    }
    let backends = Vec::from_iter(Backend::all());
    let titles: Vec<_> = backends.iter().map(title).collect();
    let mut report = Report::new(["type"].into_iter().chain(titles.iter().map(String::as_str)));
    if is_x86_feature_detected!("avx2") && backends.len() < 3 {
        report.fail("avx2", "Valgrind offers this back end, and it did not run");
    }
    let subjects = subjects.iter().copied().filter(|it| it.verdicts != Verdicts::AndALength);
    for subject in subjects.chain([&EARLY_EXIT]) {
        let mut cells = Vec::new();
        for backend in &backends {
            backend.select();
            let mut check =
                Check { subject, log: &log, flagged: false, verdicts: 0, problem: None };
            // Reports are slow, and one key is enough for a control.
            let keys = if subject.leaks { &subject.key_lengths[..1] } else { subject.key_lengths };
            keys.iter().for_each(|&len| check.key_length(len));
            let name = format!("{} on {}", subject.name, backend.name);
            let verdict = match (check.problem, subject.leaks, check.flagged) {
                (Some(problem), ..) => report.fail(&name, problem),
                (None, true, false) => report.fail(&name, "a control, and it passed"),
                (None, true, true) => "flagged (control)",
                (None, false, _) => "clean",
            };
            cells.push(match check.verdicts {
                0 => verdict.into(),
                count => format!("{verdict}, {count} on verdicts"),
            });
        }
        report.row(subject.name, cells);
    }
    report.finish()
}

fn restart_under_valgrind(log: &Path) -> Result<()> {
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--quiet", "--error-limit=no", "--leak-check=no"]);
    valgrind.arg(concat!("--suppressions=", env!("CARGO_MANIFEST_DIR"), "/valgrind.supp"));
    valgrind.arg(format!("--log-file={}", log.display()));
    valgrind.arg(env::current_exe()?).args(env::args_os().skip(1));
    let status = valgrind.status().context("cannot run valgrind; is it installed?")?;
    ensure!(status.success(), "{status}; Valgrind's reports are in {}", log.display());
    Ok(())
}

/// One type on one back end.
struct Check<'a> {
    subject: &'a Subject,
    log: &'a Path,
    flagged: bool,
    /// The most branches on verdicts in one operation.
    verdicts: usize,
    /// The first one.
    problem: Option<String>,
}

impl Check<'_> {
    fn key_length(&mut self, len: usize) {
        let subject = self.subject;
        let public_key = random_bytes(len, 1);
        let mut key = public_key.clone();
        mark_secret(&mut key);
        let masks = secret_masks();
        let mut mark = self.mark();
        subject.scope(&key, masks, &mut |mut cipher| {
            let may_decide = matches!(subject.verdicts, Verdicts::InSetup | Verdicts::Anywhere);
            self.judge(
                mark,
                if may_decide { MOST_VERDICTS } else { 0 },
                &format!("setup of a {len}-byte key"),
            );

            // With public data, only a key schedule that kept the marks can taint the output.
            let mut block = random_bytes(subject.block, 2);
            self.crypt(&mut cipher, Direction::Encrypt, &mut block);

            // The key's length changes rounds, and not the choice of a kernel.
            let stride = if len == subject.longest_key() { 1 } else { 8 };
            for len in subject.message_lengths().step_by(stride) {
                self.round_trip(&mut cipher, &public_key, len);
            }
            mark = self.mark();
        });
        self.judge(mark, 0, "drop");
    }

    fn round_trip(&mut self, cipher: &mut Live, public_key: &[u8], len: usize) {
        let plaintext = random_bytes(len, 3);
        let mut bytes = plaintext.clone();
        mark_secret(&mut bytes);
        self.crypt(cipher, Direction::Encrypt, &mut bytes);
        if let Some(reference) = self.subject.reference {
            let mut expected = plaintext.clone();
            reference(public_key, &mut expected);
            self.require(bytes == expected, || format!("{len} bytes differ from `Table`'s"));
        }
        mark_secret(&mut bytes);
        self.crypt(cipher, Direction::Decrypt, &mut bytes);
        self.require(bytes == plaintext, || format!("{len} bytes do not decrypt"));
    }

    /// Leaves `bytes` public.
    fn crypt(&mut self, cipher: &mut Live, direction: Direction, bytes: &mut [u8]) {
        let step = format!("{direction:?} of {} bytes", bytes.len());
        let mark = self.mark();
        (cipher.crypt)(direction, bytes);
        let allowed = match self.subject.verdicts {
            Verdicts::InUse => MOST_VERDICTS,
            // A checked cipher decides twice on each pair of blocks.
            Verdicts::Anywhere => MOST_VERDICTS.max(2 * bytes.len().div_ceil(32)),
            _ => 0,
        };
        self.judge(mark, allowed, &step);
        // An entry of a public table counts as public, so look-ups lose the marks.
        self.require(self.subject.leaks || is_secret(bytes), || format!("{step} lost the marks"));
        mark_public(bytes);
    }

    /// The number of reports so far, and the length of their text.
    fn mark(&self) -> (usize, usize) {
        (valgrind::reports(), fs::metadata(self.log).map_or(0, |file| file.len() as usize))
    }

    fn judge(&mut self, (reports, logged): (usize, usize), allowed: usize, step: &str) {
        let count = valgrind::reports() - reports;
        if count == 0 {
            return;
        }
        let text = fs::read_to_string(self.log).unwrap_or_default();
        let text = text.get(logged..).unwrap_or_default();
        let has_address = text.contains("Use of uninitialised value");
        if count <= allowed && !has_address {
            self.verdicts = self.verdicts.max(count);
            return;
        }
        self.flagged = true;
        self.require(self.subject.leaks, || {
            let first = Vec::from_iter(text.lines().take_while(|line| !line.ends_with("== ")));
            format!("{step} was flagged {count} times\n{}", first.join("\n"))
        });
    }

    fn require(&mut self, holds: bool, problem: impl FnOnce() -> String) {
        if !holds {
            self.problem.get_or_insert_with(problem);
        }
    }
}

/// A generator with a secret seed. Its verdict on the source is a branch on that seed, and is
/// public, so it comes before the counting of reports starts.
fn secret_masks() -> MaskRng {
    let mut masks = MaskRng::from_source(&mut SecretSource(0)).expect("the source is not stuck");
    let mut drawn = [0; 4];
    masks.fill_bytes(&mut drawn);
    assert!(is_secret(&drawn), "the masks are not marked secret");
    masks
}

struct SecretSource(u64);

impl TryRng for SecretSource {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0 += 1;
        bytes.copy_from_slice(&random_bytes(bytes.len(), self.0));
        mark_secret(bytes);
        Ok(())
    }
}

impl TryCryptoRng for SecretSource {}
