//! Tests of the core's source itself: which way its imports point, and what it makes public.

mod imports;
mod surface;

use std::fs;
use std::path::{Path, PathBuf};

/// Each file of the core, with the first part of its path: its top module, or `lib`.
fn sources() -> Vec<(String, syn::File)> {
    let mut pending = vec![PathBuf::from("src")];
    let mut all = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let top = Path::new(path.iter().nth(1).unwrap()).file_stem().unwrap();
            let file = syn::parse_file(&fs::read_to_string(&path).unwrap()).unwrap();
            all.push((top.to_str().unwrap().to_owned(), file));
        }
    }
    all
}
