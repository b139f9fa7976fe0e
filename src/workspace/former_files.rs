//! The files that git once had, and where they are now.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use super::path::{child, relative_to};
use super::{File, Removal, Workspace, split};

/// From this percentage of shared content on, two files are the same one whatever their names.
const SAME_FILE: u8 = 90;
/// The same for files whose names differ at most in their extensions.
const SAME_FILE_OF_SAME_NAME: u8 = 70;

/// Where a file or a folder went, after all its renames. It is for the caller to see whether it is still there.
#[derive(Clone)]
pub(crate) struct Destination {
    pub path: String,
    /// False if it was split or much changed on the way, or if another file has had one of its paths.
    pub is_certain: bool,
}

struct Fate {
    /// How many commits with removals came after the one that removed the file.
    age: usize,
    /// None if it was deleted.
    destination: Option<Destination>,
}

pub(crate) struct FormerFiles {
    paths: Workspace,
    /// What became of the last file that was at each path.
    fates: HashMap<String, Fate>,
    /// Worked out when first asked for, since that goes through all the files of a folder.
    folders: Mutex<BTreeMap<String, Option<Destination>>>,
}

impl FormerFiles {
    /// `commits` has the removals of each commit, the newest first.
    pub(crate) fn new(commits: Vec<Vec<Removal>>) -> Self {
        let mut former =
            Self { paths: Workspace::default(), fates: HashMap::new(), folders: Mutex::default() };
        // For each path, what its first removal after the current commit led to.
        let mut next_removal: HashMap<&str, Option<Destination>> = HashMap::new();
        for (age, removals) in commits.iter().enumerate() {
            let first_steps = first_steps(removals);
            let destinations: Vec<_> =
                first_steps.into_iter().map(|step| Some(followed(step?, &next_removal))).collect();
            for (removal, destination) in removals.iter().zip(destinations) {
                former.add(&removal.path, Fate { age, destination: destination.clone() });
                next_removal.insert(&removal.path, destination);
            }
        }
        former.paths.start_memo();
        former
    }

    /// `fate` is older than all that were added before.
    fn add(&mut self, path: &str, fate: Fate) {
        if let Some(later) = self.fates.get_mut(path) {
            // Several files had this path in turn, as the notes of each release may. A text can mean any of them.
            if let Some(destination) = &mut later.destination
                && fate.destination.is_none_or(|earlier| earlier.path != destination.path)
            {
                destination.is_certain = false;
            }
        } else if self.paths.set(path, File::Unread).is_ok() {
            self.fates.insert(path.to_owned(), fate);
        }
    }

    pub(crate) fn has_file(&self, path: &str) -> bool {
        self.fates.contains_key(path)
    }

    /// The former paths as a listing that has the same root as `current`.
    pub(crate) fn listing(&self, current: &Workspace) -> Workspace {
        Workspace { root: current.root.clone(), ..self.paths.clone() }
    }

    /// None if nothing was at the path, or if it was deleted.
    pub(crate) fn destination(&self, path: &str) -> Option<Destination> {
        if let Some(fate) = self.fates.get(path) {
            return fate.destination.clone();
        }
        let mut folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        folders.entry(path.to_owned()).or_insert_with(|| self.destination_of_folder(path)).clone()
    }

    /// Git knows only files. A folder went where most of its files did.
    fn destination_of_folder(&self, folder: &str) -> Option<Destination> {
        let files = || self.paths.below(folder).filter_map(|path| Some((path, self.fates.get(path)?)));
        let last_age = files().map(|(_, fate)| fate.age).min()?;
        let mut new_folders = Vec::new();
        let mut new_paths = HashSet::new();
        let mut deleted_count = 0;
        for (path, fate) in files() {
            match &fate.destination {
                Some(new) if relative_to(folder, &new.path).is_none() => {
                    new_folders.extend(new.path.strip_suffix(&path[folder.len()..]));
                    new_paths.insert(&*new.path);
                }
                // What was deleted while the folder lived on says nothing of where that went.
                None if fate.age == last_age => deleted_count += 1,
                _ => {}
            }
        }
        let new_folder = most_frequent(new_folders)?;
        let moved_count = new_paths.iter().filter(|path| relative_to(new_folder, path).is_some()).count();
        let total = new_paths.len() + deleted_count;
        let was_dissolved = relative_to(new_folder, folder).is_some();
        if was_dissolved || 2 * moved_count <= total {
            return None;
        }
        let is_certain = 10 * moved_count >= 9 * total;
        Some(Destination { path: new_folder.to_owned(), is_certain })
    }
}

/// Where each of one commit's removed files was right after it.
fn first_steps(removals: &[Removal]) -> Vec<Option<Destination>> {
    // Where the files of each folder went under their own names, as far as that is plain.
    let mut new_folders: HashMap<&str, Vec<&str>> = HashMap::new();
    for removal in removals {
        if let [only] = &removal.new_paths[..]
            && split(only).1 == split(&removal.path).1
        {
            new_folders.entry(split(&removal.path).0).or_default().push(split(only).0);
        }
    }
    new_folders.retain(|_, folders| folders.iter().all(|folder| *folder == folders[0]));
    let step = |removal: &Removal| {
        let first = removal.new_paths.first()?;
        let (folder, name) = split(&removal.path);
        // A file that went with all the others of its folder is the same one, even if it has twins or was edited.
        if let Some(folders) = new_folders.get(folder) {
            let path = child(folders[0], name);
            let has_company = folders.len() > 1 || removal.new_paths.len() > 1;
            if has_company && removal.new_paths.contains(&path) {
                return Some(Destination { path, is_certain: true });
            }
        }
        let least = if stem(first) == stem(name) { SAME_FILE_OF_SAME_NAME } else { SAME_FILE };
        let is_certain = removal.new_paths.len() == 1 && removal.similarity >= least;
        Some(Destination { path: first.clone(), is_certain })
    };
    removals.iter().map(step).collect()
}

/// Goes on from one rename through the later ones.
fn followed(step: Destination, next_removal: &HashMap<&str, Option<Destination>>) -> Destination {
    match next_removal.get(&*step.path) {
        None => step,
        Some(None) => Destination { is_certain: false, ..step },
        Some(Some(last)) => Destination { is_certain: step.is_certain && last.is_certain, ..last.clone() },
    }
}

fn stem(path: &str) -> &str {
    let name = split(path).1;
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn most_frequent(all: Vec<&str>) -> Option<&str> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for item in all {
        *counts.entry(item).or_default() += 1;
    }
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(item, _)| item)
}
