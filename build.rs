//! `include_dir!` cannot tell Cargo about a file that is added to a folder it embeds.

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=assets/demo");
}
