//! Finds files and folders by less than their whole path.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::ops::Bound;
use std::sync::Arc;

use super::{File, Workspace, join, normalized, split};
use crate::util::vocabulary::Vocabulary;

/// A file, or with a shorter length a folder that it is in, under the hash of that one's stem.
pub(super) type Named = (u64, Arc<str>, usize);

/// A name up to its first dot that is not its start.
fn stem(name: &str) -> &str {
    &name[..name.bytes().skip(1).position(|byte| byte == b'.').map_or(name.len(), |dot| dot + 1)]
}

fn hash(name: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(stem(name).to_ascii_lowercase().as_bytes());
    hasher.finish()
}

/// `/c` and `/b/c` for `a/b/c`.
fn short_ends(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').take(2).map(|(at, _)| &path[at..])
}

/// A name such as `index.ts` can match so many files that reading them all would be no check of any.
pub(crate) const MAX_MATCHES: usize = 100;

/// What a path is from the root and from a document's folder, as far as that stays inside.
pub(crate) fn candidates(written: &str, document: Option<&str>) -> Vec<String> {
    let path = written.trim_start_matches(['@', '/']);
    let folder = document.map(|document| split(document).0).filter(|folder| !folder.is_empty());
    let mut all: Vec<String> = [Some(normalized(path)), folder.map(|folder| normalized(&join(folder, path)))]
        .into_iter()
        .flatten()
        .collect();
    all.retain(|path| !path.is_empty() && path != ".." && !path.starts_with("../"));
    all
}

impl Workspace {
    /// The files and folders that a path in a document stands for: its candidates, or else those that end in it.
    pub(crate) fn resolve(&self, written: &str, document: Option<&str>) -> Vec<&str> {
        let plain = join("", written.trim_start_matches('@'));
        let name = split(&plain).1;
        let candidates = candidates(written, document);
        let mut found: Vec<&str> = candidates.iter().filter_map(|path| self.listed(path)).collect();
        let is_route = written.starts_with('/') && !name.contains('.');
        // A bare name that the root has may as well mean its namesake further down.
        if (found.is_empty() || (name == plain && !written.starts_with("./")))
            && !written.starts_with('~')
            && !is_route
        {
            let suffix = format!("/{}", plain.trim_start_matches("../").trim_start_matches('/'));
            let further =
                self.ending_in(name, &suffix).filter(|path| !candidates.iter().any(|known| known == path));
            found.extend(further.take(MAX_MATCHES + 1).filter_map(|path| self.listed(path)));
        }
        found
    }

    /// The files and folders with a name whose paths end in a `suffix`, which starts with `/`.
    fn ending_in<'s>(&'s self, name: &str, suffix: &'s str) -> impl Iterator<Item = &'s str> {
        /// Fewer files of one name are gone through about as fast as an index.
        const MANY_NAMESAKES: usize = 50;
        let candidates: Box<dyn Iterator<Item = &str>> = if self.with_hash_of(name).len() < MANY_NAMESAKES {
            Box::new(self.named_like(name))
        } else {
            let by_end = self.memo().get_or_init("namesakes", stem(name), || {
                let mut by_end: HashMap<String, Vec<String>> = HashMap::new();
                for path in self.named_like(name) {
                    for end in short_ends(path) {
                        by_end.entry(end.to_owned()).or_default().push(path.to_owned());
                    }
                }
                by_end
            });
            let paths = short_ends(suffix).last().and_then(|end| by_end.get(end));
            Box::new(paths.into_iter().flatten().map(String::as_str))
        };
        candidates.filter(move |path| path.ends_with(suffix))
    }

    pub(crate) fn is_folder(&self, path: &str) -> bool {
        self.below(path).next().is_some()
    }

    /// A plain path as the workspace has it, if a file or a folder is there.
    pub(crate) fn listed(&self, path: &str) -> Option<&str> {
        if let Some((path, file)) = self.filled.get_key_value(path)
            && **file != File::Missing
        {
            return Some(path);
        }
        let path = &*self.follow_links(path);
        match self.shared.files.get_key_value(path) {
            Some((path, file)) if *file != File::Missing => Some(path),
            _ => self.below(path).next()?.get(..path.len()),
        }
    }

    /// The names of the files and folders in a folder. What lies further down is jumped over.
    pub(crate) fn children(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        let prefix = self.prefix_of(folder);
        let mut from = Bound::Included(prefix.clone());
        std::iter::from_fn(move || {
            let (path, _) = self
                .shared
                .files
                .range::<str, _>((from.as_ref().map(String::as_str), Bound::Unbounded))
                .next()?;
            let rest = path.strip_prefix(&prefix)?;
            // `0` is the character after `/`.
            from = rest.split_once('/').map_or(Bound::Excluded(path.to_string()), |(name, _)| {
                Bound::Included(format!("{prefix}{name}0"))
            });
            rest.split('/').next()
        })
    }

    /// Whether a folder has a file or a folder whose name starts in some way.
    pub(crate) fn has_child_starting_with(&self, folder: &str, start: &str) -> bool {
        let prefix = self.prefix_of(folder) + start;
        let mut from_there = self.shared.files.range::<str, _>((Bound::Included(&*prefix), Bound::Unbounded));
        from_there.next().is_some_and(|(path, _)| path.starts_with(&prefix))
    }

    /// The files and folders whose name starts as this one's does, up to a dot and in any letter case.
    pub(crate) fn named_like(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        let own = stem(name).to_owned();
        let paths = self.with_hash_of(name).iter().map(|(_, path, end)| &path[..*end]);
        paths.filter(move |path| stem(split(path).1).eq_ignore_ascii_case(&own))
    }

    fn with_hash_of(&self, name: &str) -> &[Named] {
        let all = self.shared.by_name.get_or_init(|| {
            let (mut all, mut last) = (Vec::with_capacity(self.shared.files.len()), "");
            for path in self.shared.files.keys() {
                let shared = path.bytes().zip(last.bytes()).take_while(|(one, other)| one == other).count();
                let ends =
                    (shared..path.len()).filter(|&end| path.as_bytes()[end] == b'/').chain([path.len()]);
                all.extend(ends.map(|end| (hash(split(&path[..end]).1), path.clone(), end)));
                last = path;
            }
            all.sort_by_key(|(hash, ..)| *hash);
            all
        });
        let wanted = hash(name);
        let from_there = &all[all.partition_point(|(hash, ..)| *hash < wanted)..];
        &from_there[..from_there.partition_point(|(hash, ..)| *hash == wanted)]
    }

    /// Up to three paths that a missing name may stand for: in the likely folders with another case or extension,
    /// the same name elsewhere, or a slip.
    pub(crate) fn near_paths<'a>(&self, name: &str, folders: impl Iterator<Item = &'a str>) -> Vec<&str> {
        const MAX_COMPARED: usize = 2000;
        let folders: Vec<&str> = folders.collect();
        let alike = || self.named_like(name).take(MAX_COMPARED);
        let is_same_sort = |path: &&str| split(path).1.matches('.').count() == name.matches('.').count();
        let beside = alike().filter(|path| folders.contains(&split(path).0)).filter(is_same_sort);
        let elsewhere = alike().filter(|path| split(path).1.eq_ignore_ascii_case(name));
        let is_slip =
            |near: &&str| strsim::osa_distance(stem(near), stem(name)) <= 2.max(stem(name).len() / 5);
        let slips = folders.iter().filter_map(|folder| {
            let children = || Vocabulary::from_iter(self.children(folder).take(MAX_COMPARED));
            let near = self.memo().get_or_init("children", folder, children).nearest(name);
            self.listed(&join(folder, near.filter(is_slip)?))
        });
        let mut near = Vec::new();
        for path in
            beside.take(3).chain(elsewhere.take(3)).chain(slips).chain(alike().filter(is_same_sort).take(1))
        {
            if near.len() < 3 && !near.contains(&path) {
                near.push(path);
            }
        }
        near
    }
}
