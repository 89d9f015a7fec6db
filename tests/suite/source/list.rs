//! The list of types in `lab/catalogue`, from which the benches and the lab work, is complete, and
//! each type on it goes through the conformance suite. `tests/examples` checks `encrypt_file`.

use std::collections::BTreeSet;
use std::fs;

use catalogue::{Cipher, Subject, Variant};

fn source(path: &str) -> String {
    let text = fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    text.lines().flat_map(|line| [line.split("//").next().unwrap(), "\n"]).collect()
}

/// The types that a module declares or exports at its top level.
fn public_types(module: &str) -> BTreeSet<String> {
    let mut types = BTreeSet::new();
    for item in module.split("\npub ").skip(1) {
        let item = item.split(';').next().unwrap();
        let words = item.split(|c: char| !c.is_alphanumeric() && c != '_');
        let names = words.filter(|word| word.starts_with(char::is_uppercase)).map(String::from);
        match item.split(' ').next().unwrap() {
            "use" if item.contains('*') => panic!("`pub {item}` hides the names that it exports"),
            "use" => types.extend(names),
            "type" | "struct" | "enum" => types.extend(names.take(1)),
            _ => {}
        }
    }
    types
}

/// `Checked` lies in no cipher's module, and has tests of its own.
fn listed() -> impl Iterator<Item = Subject> {
    Subject::listed().into_iter().filter(|subject| subject.variant != Variant::Checked)
}

#[test]
fn the_list_has_every_public_cipher_type() {
    for cipher in Cipher::ALL {
        let listed = listed().filter(|subject| subject.cipher == cipher);
        assert_eq!(
            public_types(&source(&format!("src/{}/mod.rs", cipher.name()))),
            listed.map(|subject| subject.type_name()).collect(),
            "the library (left) and lab/catalogue/src/list.rs (right) differ for {cipher}"
        );
    }
}

#[test]
fn every_listed_type_has_conformance_tests() {
    for subject in listed() {
        let (file, mention) = match subject.variant.is_masked() {
            true => ("masked", format!(", {},", subject.rust_type("Masks"))),
            false => (subject.cipher.name(), format!(", {};", subject.type_name())),
        };
        let path = format!("tests/suite/{file}.rs");
        assert!(source(&path).contains(&mention), "{path} has no line for {subject}");
    }
}
