fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-cfg=aes_finalists_lab=\"no_barriers\"");
}
