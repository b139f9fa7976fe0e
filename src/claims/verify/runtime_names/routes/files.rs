//! Routes that follow from where a file is: Next.js, SvelteKit, Nuxt, Astro and Remix.

use super::registration::{Methods, Registration, Role, method_called};
use crate::claims::statement::HTTP_METHODS;
use crate::claims::verify::project::Project;
use crate::claims::verify::runtime_names::code_text::has_in_code;
use crate::code::{CodeFile, extension};
use crate::workspace::split;

/// Whether a framework serves the folder `pages`, which many other projects have for their components.
pub(super) fn has_pages_router(project: &Project) -> bool {
    let is_settings = |path: &str| split(path).1.contains(".config.");
    ["next", "nuxt", "astro"].iter().any(|name| project.listing.named_like(name).any(is_settings))
}

pub(super) fn path_served_by(path: &str, has_pages_router: bool) -> Option<String> {
    if !matches!(extension(path), "ts" | "js" | "tsx" | "jsx" | "svelte" | "vue" | "astro") {
        return None;
    }
    let whole = format!("/{}", path.rsplit_once('.')?.0);
    let (folder, stem) = split(&whole);
    let folder = format!("{folder}/");
    let served = if matches!(stem, "route" | "page") && !folder.contains("/app/routes/") {
        folder.split_once("/app/")?.1.to_owned()
    } else if stem.starts_with("+server") || stem.starts_with("+page") {
        folder.split_once("/routes/")?.1.to_owned()
    } else if let Some((_, below)) = whole
        .split_once("/app/routes/")
        .filter(|_| extension(path).ends_with('x') || stem.starts_with("api."))
    {
        // Remix parts a path with dots, and starts the names of layouts with an underscore.
        let parts = below.trim_end_matches("/route").split(['.', '/']).filter(|part| !part.starts_with('_'));
        parts.map(|part| part.trim_end_matches('_')).collect::<Vec<_>>().join("/")
    } else if let Some((_, below)) = whole.split_once("/pages/") {
        if !has_pages_router && !below.starts_with("api/") {
            return None;
        }
        below.to_owned()
    } else {
        let below = whole.split_once("/server/")?.1;
        let (name, method) = below.rsplit_once('.').filter(|(_, end)| method_called(end).is_some()).unzip();
        if !has_pages_router && method.is_none() {
            return None;
        }
        let name = name.unwrap_or(below);
        if name.starts_with("api/") { name } else { name.strip_prefix("routes/")? }.to_owned()
    };
    // A group such as `(shop)` and a slot such as `@modal` are not in the address.
    let parts = served.split('/').filter(|part| !part.starts_with(['(', '@']) && *part != "index");
    Some(parts.collect::<Vec<_>>().join("/"))
}

pub(super) fn registration(file: &CodeFile, has_pages_router: bool) -> Option<Registration> {
    let path = path_served_by(file.path, has_pages_router)?;
    let name = split(file.path).1;
    let mut methods: Vec<&str> = name.split('.').skip(1).filter_map(method_called).collect();
    if methods.is_empty() && matches!(extension(name), "ts" | "js") {
        methods.extend(HTTP_METHODS.iter().filter(|method| is_handled(file, method)));
    }
    let names_all_methods =
        name.starts_with("route.") || name.starts_with("+server.") || name.matches('.').count() > 1;
    let mut all = Methods::Unstated;
    if !methods.is_empty() && (names_all_methods || !file.text.contains("else")) {
        all = Methods::Listed(methods);
    }
    Some(Registration::new(file.path, "", &path, Role::Endpoint(all)))
}

/// A handler of its own is exported under the method's name. A shared one compares the request's method with it.
fn is_handled(file: &CodeFile, method: &str) -> bool {
    if file.outline().exports.iter().any(|name| name == method) {
        return true;
    }
    let is_shared = !file.outline().exports.iter().any(|name| HTTP_METHODS.contains(&&**name));
    is_shared && has_in_code(file, method)
}
