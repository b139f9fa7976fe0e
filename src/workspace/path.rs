//! Paths as text, with `/` between their parts. The top of a snapshot is the empty path.

/// A path below a folder, with no `.` and no empty part. `..` is kept, since links give it its meaning.
pub(crate) fn join(folder: &str, path: &str) -> String {
    let starts_at_top = if folder.is_empty() { path } else { folder }.starts_with(['/', '\\']);
    let parts = [folder, path].into_iter().flat_map(|path| path.split(['/', '\\']));
    let mut joined = String::with_capacity(folder.len() + path.len() + 1);
    for part in parts.filter(|part| !matches!(*part, "" | ".")) {
        if starts_at_top || !joined.is_empty() {
            joined.push('/');
        }
        joined += part;
    }
    if starts_at_top && joined.is_empty() { "/".to_owned() } else { joined }
}

/// As [`join`], for parts that are already plain. A name keeps its backslashes, which Unix allows.
pub(crate) fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() || folder.ends_with('/') {
        [folder, name].concat()
    } else {
        [folder, "/", name].concat()
    }
}

/// Where a path leads for a program that runs in `folder`.
pub(crate) fn from_folder(folder: &str, path: &str) -> String {
    join(if is_absolute(path) { "" } else { folder }, path)
}

/// Whether it starts with a slash, or with a drive such as `C:/`.
pub(crate) fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..])
}

/// A path with `/` between its parts, and with each `..` taken back where there is a part before it.
pub(crate) fn normalized(path: &str) -> String {
    let plain = join("", path);
    let mut parts: Vec<&str> = Vec::new();
    for part in plain.split('/') {
        match parts.last() {
            Some(&last) if part == ".." && last != ".." && !last.is_empty() => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The folder of a path, and its last part.
pub(crate) fn split(path: &str) -> (&str, &str) {
    match path.rsplit_once(['/', '\\']) {
        Some(("", name)) => ("/", name),
        parts => parts.unwrap_or(("", path)),
    }
}

/// The rest of a path that starts with `folder`. It is empty for the folder itself.
pub(crate) fn relative_to<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || folder.ends_with('/') || rest.is_empty() {
        Some(rest)
    } else {
        rest.strip_prefix('/')
    }
}

/// The path itself, and then each folder above it.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |inner| {
        let outer = split(inner).0;
        let is_past_the_top = outer == *inner || (outer.is_empty() && is_absolute(path));
        if is_past_the_top { None } else { Some(outer) }
    })
}
