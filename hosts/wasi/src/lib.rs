//! The command as WebAssembly. One module serves two hosts, so that the package has the command only once:
//!
//! - wrapped as a WASI 0.2 component, it starts in [`wasi`], and sees only its preopened folders;
//! - Node takes the module out of that component, and starts it in [`node`].
#![cfg(target_arch = "wasm32")]

#[path = "../../js/src/allocator.rs"]
mod allocator;
mod node;
mod wasi;
