//! Cargo notices an edit of an embedded file by itself, but not a new one.

fn main() {
    println!("cargo::rerun-if-changed=../../unity-addon");
    println!("cargo::rerun-if-changed=src/console/page");
}
