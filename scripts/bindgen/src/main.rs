//! `groundcheck-bindgen MODULE FOLDER` writes a module's JavaScript glue, as `wasm-bindgen --target no-modules` does.
//!
//! That command comes with a test runner and its web server, and takes twice as long to compile.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args_os());
    let [_, module, folder] = &arguments[..] else {
        return Err("usage: groundcheck-bindgen MODULE FOLDER".into());
    };
    // A module's imports are named after its glue. With one name for all, the same glue fits each module.
    Ok(Bindgen::new()
        .input_path(module)
        .out_name("glue")
        .no_modules(true)?
        .typescript(true)
        .generate(folder)?)
}
