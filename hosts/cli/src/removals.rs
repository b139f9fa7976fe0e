//! Asks git which files were deleted or renamed. What that means for a claim is for the core to say.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::Path;

use groundcheck::Removal;

use crate::system::{Entry, System};

/// Going through all of a long history would take seconds. Merges do not count.
const MAX_COMMITS: usize = 500;
/// Of the untracked files, only so many are compared with what was deleted, and only those of at most this size.
const MAX_UNTRACKED_FILES: usize = 2000;
const MAX_UNTRACKED_BYTES: u64 = 1 << 20;
/// More new files than this with one content are boilerplate, and a removed one is not looked for among them.
const MAX_TWINS: usize = 100;
/// A partial clone must not fetch what it lacks, whatever git's version, and no file monitor is to be started.
const SETTINGS: &[&str] = &["-c", "protocol.allow=never", "-c", "core.fsmonitor=false"];
/// `-l` bounds the files that are compared pair by pair in one commit, in the place of `diff.renameLimit`.
const DIFF_OPTIONS: &[&str] = &["--raw", "-z", "--no-abbrev", "--ignore-submodules", "-l400"];
/// The second needs no content, which a partial clone may lack.
const RENAME_OPTIONS: [&str; 2] = ["-M50%", "-M100%"];

struct Git<'a> {
    root: &'a Path,
    system: &'a dyn System,
}

/// The files that came and went in one commit, or since the last.
#[derive(Default)]
struct Changes {
    removed: Vec<Removed>,
    /// The hash of each new file's content, and its path.
    added: Vec<(String, String)>,
}

struct Removed {
    path: String,
    hash: String,
    /// The path that git pairs it with, and the percentage of content that the two share.
    renamed: Option<(String, u8)>,
}

/// For each commit up to a revision, the newest first. With no revision, what is not yet committed comes before those.
pub(crate) fn recent(root: &Path, revision: Option<&str>, system: &dyn System) -> Vec<Vec<Removal>> {
    let git = Git { root, system };
    let Ok(prefix) = git.text(&["rev-parse", "--show-prefix"], "") else { return Vec::new() };
    let mut all = Vec::new();
    if revision.is_none() {
        all.push(git.uncommitted());
    }
    all.extend(git.committed(revision.unwrap_or("HEAD")).unwrap_or_default());
    all.iter().map(|changes| changes.removals(prefix.trim_end_matches('\n'))).collect()
}

impl Git<'_> {
    fn text(&self, arguments: &[&str], input: &str) -> io::Result<String> {
        let output = self.system.git(self.root, &[SETTINGS, arguments].concat(), input.as_bytes())?;
        Ok(String::from_utf8_lossy(&output).into_owned())
    }

    fn diff(&self, command: &[&str], input: &str) -> io::Result<Vec<Changes>> {
        let with = |renames| self.text(&[command, DIFF_OPTIONS, &[renames, "--", "."]].concat(), input);
        Ok(read_raw_diff(&with(RENAME_OPTIONS[0]).or_else(|_| with(RENAME_OPTIONS[1]))?))
    }

    fn committed(&self, revision: &str) -> io::Result<Vec<Changes>> {
        let limit = format!("--max-count={}", 2 * MAX_COMMITS);
        let history =
            self.text(&["rev-list", "--parents", &limit, "--end-of-options", revision, "--"], "")?;
        let mut commits = String::new();
        let mut count = 0;
        for line in history.lines() {
            let is_merge = line.split(' ').count() > 2;
            count += usize::from(!is_merge);
            if count <= MAX_COMMITS {
                commits.extend([line, "\n"]);
            }
        }
        // `-c` gives what a merge did itself, such as taking a branch's new file into a folder that had moved.
        self.diff(&["diff-tree", "--stdin", "-r", "-c", "--combined-all-paths"], &commits)
    }

    fn uncommitted(&self) -> Changes {
        let staged = self.diff(&["diff-index", "--cached", "HEAD"], "").unwrap_or_default();
        let mut changes = staged.into_iter().next().unwrap_or_default();
        // `--stage` gives the hashes but lists every file, so `-t` marks those that are gone with an `R`.
        let tracked = self.text(&["ls-files", "-z", "-t", "--full-name", "--deleted", "--stage"], "");
        let mut gone = HashSet::new();
        for line in tracked.as_deref().unwrap_or_default().split('\0') {
            if let Some((facts, path)) = line.split_once('\t')
                && let Some(hash) = facts.strip_prefix("R ").and_then(|facts| facts.split(' ').nth(1))
                && gone.insert(path)
            {
                changes.removed.push(Removed { path: path.to_owned(), hash: hash.to_owned(), renamed: None });
            }
        }
        changes.added.retain(|(_, path)| !gone.contains(&**path));
        if changes.removed.iter().any(|removed| removed.renamed.is_none()) {
            changes.added.extend(self.untracked().unwrap_or_default());
        }
        changes
    }

    /// The hash and the path of each small file that git does not track yet, as after a plain `mv`.
    fn untracked(&self) -> io::Result<Vec<(String, String)>> {
        let prefix = self.text(&["rev-parse", "--show-prefix"], "")?;
        let listing = self.text(&["ls-files", "-z", "--others", "--exclude-standard"], "")?;
        let is_small_file = |path: &&str| {
            let path = self.root.join(path);
            let content = || self.system.read_file(&path, MAX_UNTRACKED_BYTES + 1);
            matches!(self.system.kind(&path), Ok(Entry::File))
                && content().is_ok_and(|content| content.len() as u64 <= MAX_UNTRACKED_BYTES)
        };
        // Git reads one path to a line, and unquotes it.
        let is_plain = |path: &&str| !path.contains(['\n', '\r', '"']);
        let paths: Vec<String> = (listing.split_terminator('\0').take(MAX_UNTRACKED_FILES))
            .filter(is_plain)
            .filter(is_small_file)
            .map(|path| format!("{}{path}", prefix.trim_end_matches('\n')))
            .collect();
        let question: String = paths.iter().flat_map(|path| [path, "\n"]).collect();
        // Filters are programs that the repository's settings name.
        let hashes = self.text(&["hash-object", "--no-filters", "--stdin-paths"], &question)?;
        Ok(hashes.lines().map(str::to_owned).zip(paths).collect())
    }
}

/// Reads git's `--raw -z` format, in which each commit's hash comes before its entries.
fn read_raw_diff(output: &str) -> Vec<Changes> {
    let mut commits = Vec::new();
    let mut changes = Changes::default();
    let mut fields = output.split_terminator('\0');
    while let Some(field) = fields.next() {
        if field.starts_with(':') {
            changes.read_entry(field, &mut fields);
        } else if !changes.removed.is_empty() || !changes.added.is_empty() {
            commits.push(std::mem::take(&mut changes));
        }
    }
    commits.push(changes);
    commits
}

impl Changes {
    /// `header` has a colon for each parent, the modes and the hashes before and after, and the status.
    fn read_entry<'t>(&mut self, header: &str, fields: &mut impl Iterator<Item = &'t str>) -> Option<()> {
        let parent_count = header.bytes().take_while(|&byte| byte == b':').count();
        let words: Vec<&str> = header.split(' ').collect();
        let (&status, hashes) = words.get(parent_count + 1..)?.split_last()?;
        let &new_hash = hashes.last()?;
        let has_old_paths = parent_count > 1 || status.starts_with('R');
        let paths: Vec<&str> = fields.take(if has_old_paths { parent_count + 1 } else { 1 }).collect();
        let &new_path = paths.last()?;
        let letters = status.get(..parent_count)?;
        // A path that some parent of a merge already has was not made by the merge.
        if letters.chars().all(|letter| matches!(letter, 'A' | 'R')) {
            self.added.push((new_hash.to_owned(), new_path.to_owned()));
        } else if letters.chars().any(|letter| letter != 'D') {
            return None;
        }
        let parent = letters.find(['R', 'D'])?;
        let (&path, &hash) = (paths.get(parent)?, hashes.get(parent)?);
        // For a merge git gives no score, only that it is at least the threshold.
        let similarity = status[parent_count..].parse().unwrap_or(if hash == new_hash { 100 } else { 50 });
        let renamed = if path == new_path { None } else { Some((new_path.to_owned(), similarity)) };
        self.removed.push(Removed { path: path.to_owned(), hash: hash.to_owned(), renamed });
        Some(())
    }

    /// With paths from the root, whose own path from the top of the repository is `prefix`.
    fn removals(&self, prefix: &str) -> Vec<Removal> {
        let mut by_content: HashMap<&str, Vec<&str>> = HashMap::new();
        for (hash, path) in &self.added {
            by_content.entry(hash).or_default().push(path);
        }
        let from_root = |path: &str| path.strip_prefix(prefix).map(str::to_owned);
        let removal = |removed: &Removed| {
            let twins = by_content.get(&*removed.hash).map_or(&[][..], Vec::as_slice);
            let (mut new_paths, similarity) = match &removed.renamed {
                Some((path, similarity)) if twins.is_empty() => (vec![&**path], *similarity),
                _ if twins.len() > MAX_TWINS => (Vec::new(), 0),
                _ => (twins.to_vec(), 100),
            };
            // Git's own choice comes first.
            if let Some((chosen, _)) = &removed.renamed
                && let Some(position) = new_paths.iter().position(|path| path == chosen)
            {
                new_paths.swap(0, position);
            }
            // All empty files are alike, so that says little.
            let similarity = if is_empty_file(&removed.hash) { 0 } else { similarity };
            let new_paths = new_paths.into_iter().filter_map(from_root).collect();
            Some(Removal::renamed(from_root(&removed.path)?, new_paths, similarity))
        };
        self.removed.iter().filter_map(removal).collect()
    }
}

fn is_empty_file(hash: &str) -> bool {
    const WITH_SHA_1: &str = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";
    const WITH_SHA_256: &str = "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813";
    hash == WITH_SHA_1 || hash == WITH_SHA_256
}
