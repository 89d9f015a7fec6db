//! What `encrypt_file` does with each kind of output, with signals, and with its messages.

#[path = "../../examples/encrypt_file/staged.rs"]
mod staged;

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use aes::cipher::{KeyIvInit, StreamCipher};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tempfile::TempDir;

use crate::PROGRAMS;

const PLAIN: &[u8] = b"nine herons stood in the shallows";
const OLD: &[u8] = b"older contents\n";

fn ciphertext() -> Vec<u8> {
    let mut bytes = PLAIN.to_vec();
    ctr::Ctr128BE::<aes::Aes128>::new(&[0x11; 16].into(), &[0x22; 16].into())
        .apply_keystream(&mut bytes);
    bytes
}

/// A folder with the files `plain`, `key` and `old`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        for (name, bytes) in [("plain", PLAIN), ("key", &[b'1'; 32]), ("old", OLD)] {
            fs::write(folder.path().join(name), bytes).unwrap();
        }
        Self(folder)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// Each name, with its link's target or else its contents.
    fn listing(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().path());
        let mut listing: Vec<_> = entries
            .map(|path| format!("{path:?} {:?}", path.read_link().map_err(|_| fs::read(&path))))
            .collect();
        listing.sort();
        listing
    }

    /// In the script, `$0` is the program, and `encrypt OUTPUT` gives [`ciphertext`].
    fn shell(&self, script: &str) -> Command {
        let iv = "22".repeat(16);
        let script =
            format!("encrypt() {{ \"$0\" encrypt plain \"$1\" -k key --iv {iv}; }}; {script}");
        let mut shell = Command::new("sh");
        shell.current_dir(self.0.path()).args(["-ec", &script]).arg(&PROGRAMS["encrypt_file"]);
        shell
    }

    /// Returns standard output.
    fn run(&self, script: &str) -> Vec<u8> {
        let output = self.shell(script).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    fn refuses(&self, script: &str, cause: &str) {
        let before = self.listing();
        let output = self.shell(script).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{script}: {message}");
        assert!(message.contains(cause), "{script}: expected `{cause}` in: {message}");
        assert_eq!(self.listing(), before, "{script}");
    }
}

#[test]
fn standard_output_is_written_where_the_shell_points_it() {
    for name in ["/dev/stdout", "/dev/fd/1", "link"] {
        let folder = Folder::new();
        folder.run("ln -s /dev/stdout link");
        assert_eq!(folder.run(&format!("encrypt {name}")), ciphertext());

        folder.run(&format!("encrypt {name} >> old"));
        assert_eq!(folder.read("old"), [OLD, &ciphertext()].concat());

        folder.run(&format!("{{ printf '<'; encrypt {name}; printf '>'; }} > new 2>&1"));
        assert_eq!(folder.read("new"), [b"<", &ciphertext()[..], b">"].concat());
    }
}

#[test]
fn pipes_and_devices_are_written_and_not_replaced() {
    let folder = Folder::new();
    assert_eq!(
        folder.run("mkfifo pipe; cat pipe & encrypt pipe; wait; test -p pipe"),
        ciphertext()
    );
    assert_eq!(folder.run("encrypt /dev/fd/3 3>&1 > /dev/null"), ciphertext());
    let there_and_back = r#""$0" encrypt plain /dev/stdout -k key -m cbc |
                            "$0" decrypt /dev/stdin /dev/stdout -k key -m cbc"#;
    assert_eq!(folder.run(there_and_back), PLAIN);
}

#[test]
fn a_file_behind_another_descriptor_keeps_its_contents() {
    let folder = Folder::new();
    folder.run("ln -s /dev/fd/3 link");
    folder.refuses("encrypt /dev/fd/3 3>> old", "already open");
    folder.refuses("encrypt link 3>> old", "already open");
    folder.refuses("encrypt /dev/stdin < old", "already open");

    assert!(!folder.shell("encrypt /dev/stderr 2>> old").status().unwrap().success());
    assert!(folder.read("old").starts_with(&[OLD, b"error: cannot write /dev/stderr"].concat()));
}

#[test]
fn the_input_and_the_key_are_safe_under_any_name() {
    let folder = Folder::new();
    folder.run("ln plain hard; ln -s key soft");
    for output in ["hard", "soft", "/dev/stdout >> plain", "/dev/stdout >> key"] {
        folder.refuses(&format!("encrypt {output}"), "is the input or the key file");
    }
}

#[test]
fn a_bad_key_writes_nothing_to_a_stream() {
    let script = r#""$0" encrypt plain /dev/stdout -k key -m xts >> old"#;
    Folder::new().refuses(script, "XTS");
}

#[test]
fn links_stay_links() {
    let folder = Folder::new();
    folder.run("ln -s absent dangling; ln -s dangling chain; ln -s loop loop; ln -s old good");
    folder.refuses("encrypt dangling", "a link to a file that does not exist");
    folder.refuses("encrypt chain", "a link to a file that does not exist");
    folder.refuses("encrypt loop", "symbolic links");

    folder.run("encrypt good; test -L good");
    assert_eq!(folder.read("old"), ciphertext());
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = Folder::new();
    folder.run("chmod a-w old; ln -s old link");
    folder.refuses("encrypt old", "cannot write old: it is read-only");
    folder.refuses("encrypt link", "cannot write link: it is read-only");
}

#[test]
fn only_its_owner_can_read_the_output() {
    let folder = Folder::new();
    folder.run("umask 0; encrypt new");
    let mode = fs::metadata(folder.0.path().join("new")).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
}

#[test]
fn no_signal_leaves_plaintext_behind() {
    let folder = Folder::new();
    let before = folder.listing();
    for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP, Signal::SIGKILL] {
        let mut decrypt = folder.shell(r#"exec "$0" decrypt /dev/stdin old -k key -m cfb"#);
        let mut child = decrypt.stdin(Stdio::piped()).spawn().unwrap();
        // The program has written its first chunks by the time that it has read this much.
        let mut input = child.stdin.take().unwrap();
        input.write_all(&vec![0; 4 << 20]).unwrap();
        assert_eq!(folder.listing(), before);

        // Under `nohup`, or in a script's background, the first signal is inherited as ignored.
        let pid = Pid::from_raw(child.id().try_into().unwrap());
        kill(pid, signal).and_then(|()| kill(pid, Signal::SIGKILL)).unwrap();
        assert!(child.wait().unwrap().signal().is_some());
        assert_eq!(folder.listing(), before, "{signal}");
    }
}

#[test]
fn a_file_that_cannot_be_given_a_name_is_copied() {
    let folder = Folder::new();
    let mut staged = staged::Staged::new(folder.0.path().join("old")).unwrap();
    // No system lets a file that has lost its last name take a new one.
    staged.file = tempfile::NamedTempFile::new_in(folder.0.path()).unwrap().into_file();
    staged.file.write_all(PLAIN).unwrap();
    staged.commit().unwrap();
    assert_eq!((folder.read("old"), folder.listing().len()), (PLAIN.to_vec(), 3));
}

fn broken_pipe() -> io::PipeWriter {
    io::pipe().unwrap().1
}

#[test]
fn a_closed_standard_error_changes_no_outcome() {
    for (script, code) in [("encrypt new", 0), ("encrypt absent/new", 1), (r#""$0" --wrong"#, 2)] {
        let folder = Folder::new();
        let read_only = File::open(folder.0.path().join("old")).unwrap();
        for stderr in [Stdio::from(broken_pipe()), read_only.into()] {
            let status = folder.shell(script).stderr(stderr).status().unwrap();
            assert_eq!(status.code(), Some(code), "{script}");
        }
        assert!(code != 0 || folder.read("new") == ciphertext());
    }
}

#[test]
fn a_closed_standard_output_is_an_error() {
    let folder = Folder::new();
    // More than a pipe holds, in case another test's child has a copy of the reading end.
    let mut shell =
        folder.shell("dd if=/dev/zero of=plain bs=1024 count=2048; encrypt /dev/stdout");
    let output = shell.stdout(broken_pipe()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("/dev/stdout: Broken pipe"));
}

#[test]
fn messages_name_the_file_and_the_cause() {
    let folder = Folder::new();
    for (script, cause) in [
        ("encrypt absent/new", "cannot write absent/new: no file can be made in"),
        ("encrypt absent/new", "/absent: No such file or directory"),
        ("encrypt old/new", "cannot write old/new: Not a directory"),
        ("encrypt absent/", "cannot write absent/: "),
        (r#""$0" encrypt absent new -k key"#, "cannot read absent: No such file or directory"),
        (r#""$0" encrypt . new -k key"#, "cannot read .: it is a folder"),
        (r#""$0" decrypt old new -k key"#, "cannot decrypt old: it is shorter than the 16-byte IV"),
    ] {
        folder.refuses(script, cause);
    }
}
