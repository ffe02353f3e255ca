//! Names the shared library as it is installed.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_target =
        |key: &str, value: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).is_ok_and(|it| it == value);
    if is_target("VENDOR", "apple") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libstyk.0.dylib");
    } else if is_target("FAMILY", "unix") {
        // It stays mapped after `dlclose`, since its threads live on.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libstyk.so.0,-z,nodelete");
    }
}
