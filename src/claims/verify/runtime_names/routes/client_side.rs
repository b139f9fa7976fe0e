//! The views of a router in the browser: React Router, Vue Router and Angular.

use super::marks::CLIENT_ROUTERS;
use super::registration::{Methods, Registration, Role};
use crate::claims::verify::runtime_names::code_text::{
    contains_any, first_quoted, line_after, places_in_code,
};
use crate::code::CodeFile;

/// `<Route path="/orders">`, `{ path: '/orders', component }`.
pub(super) fn registrations(file: &CodeFile) -> Vec<Registration> {
    if !contains_any(file.text.as_bytes(), CLIENT_ROUTERS) {
        return Vec::new();
    }
    let values = places_in_code(file, "path")
        .filter_map(|at| line_after(&file.text, at + "path".len()).strip_prefix(['=', ':']));
    let paths = values.filter(|value| value.trim_start().starts_with(['"', '\''])).filter_map(first_quoted);
    paths.map(|path| Registration::new(file.path, "", path, Role::Endpoint(Methods::ClientSide))).collect()
}
