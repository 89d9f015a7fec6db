//! The library's imports follow the layers that `docs/architecture.md` draws.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Who may import from above, as the page says.
const EXCEPTIONS: [(&str, &str); 3] =
    [("low/arch", "words"), ("low/arch", "simd"), ("shell", "rustcrypto")];

/// The folders that begin each line of the drawing, from the top.
fn layers() -> Vec<Vec<String>> {
    let page = fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let drawing = page.split("```").nth(1).unwrap().lines().skip(1);
    let folders = |line: &str| {
        line.split_whitespace().map_while(|word| word.strip_suffix('/')).map(String::from).collect()
    };
    drawing.filter(|line| !line.starts_with("  ")).map(folders).collect()
}

/// Each file below `path`, with each name that follows `crate::` outside its comments and tests.
fn imports(path: &Path) -> BTreeSet<(String, String)> {
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|it| imports(&it.unwrap().path())).collect();
    }
    let file = path.strip_prefix(format!("{ROOT}/src")).unwrap().to_str().unwrap();
    let text = fs::read_to_string(path).unwrap();
    let code =
        text.lines().take_while(|&line| line != "mod tests {" && !file.ends_with("tests.rs"));
    code.flat_map(|line| line.split("//").next().unwrap().split("crate::").skip(1))
        .map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap())
        .map(|name| (file.replace('\\', "/"), name.into()))
        .collect()
}

/// The imports of another folder that is not in a lower layer.
fn violations(layers: &[Vec<String>]) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for (depth, layer) in layers.iter().enumerate() {
        let forbidden = layers[..=depth].concat();
        for folder in layer {
            let all = imports(&Path::new(ROOT).join("src").join(folder)).into_iter();
            found.extend(all.filter(|(_, name)| name != folder && forbidden.contains(name)));
        }
    }
    found.retain(|(file, name)| {
        !EXCEPTIONS.iter().any(|(from, to)| file.starts_with(from) && name == to)
    });
    found
}

#[test]
fn the_drawing_has_every_folder() {
    let entries = Path::new(ROOT).join("src").read_dir().unwrap().map(Result::unwrap);
    let folders = entries.filter(|entry| entry.path().is_dir());
    let names = folders.map(|folder| folder.file_name().into_string().unwrap());
    assert_eq!(BTreeSet::from_iter(names), BTreeSet::from_iter(layers().concat()));
}

#[test]
fn imports_run_downwards() {
    let mut layers = layers();
    assert_eq!(violations(&layers), []);
    layers.reverse();
    assert_ne!(violations(&layers), [], "the control");
}
