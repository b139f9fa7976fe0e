//! Web addresses of a repository, of its files and of its commits, on GitHub, GitLab, Gitea or Bitbucket.

use super::percent_decoded;
use crate::code::Lines;

const GITHUB: &str = "github.com";
const GITHUB_RAW_HOSTS: &[&str] = &["raw.githubusercontent.com", "raw.github.com"];
const OTHER_FORGES: &[&str] = &["gitlab", "bitbucket", "codeberg", "gitea", "forgejo", "sr.ht"];
/// What follows the repository in the address of a file or a folder.
const FILE_VIEWS: &[&str] = &["blob", "tree", "raw", "blame", "edit", "src", "media"];

/// A host and a path in lower case, such as `github.com/acme/shop`.
#[derive(Clone, PartialEq, Eq)]
pub(in crate::claims) struct RepositoryAddress(String);

pub(in crate::claims) struct ForgeLink {
    pub repository: RepositoryAddress,
    pub target: ForgeTarget,
}

pub(in crate::claims) enum ForgeTarget {
    File(ForgeFile),
    Commit(String),
}

/// A file or a folder.
#[derive(Clone)]
pub(in crate::claims) struct ForgeFile {
    /// `HEAD`, a branch, a tag or a commit. An address does not show where a branch with a slash in its name ends, so
    /// this is then only its first part.
    pub revision: String,
    /// From the top of the repository. Empty for the top itself.
    pub path: String,
    /// What follows the `#`. It may be empty.
    pub fragment: String,
}

/// The host and the parts of the path. A user's name, a port and a query are dropped.
fn host_and_parts(address: &str) -> Option<(String, Vec<&str>)> {
    let address = address.split(['?', '#']).next()?;
    let (authority, path) = match address.split_once("://") {
        Some((_, rest)) => rest.split_once('/')?,
        // `git@github.com:acme/shop`, or a Go module's `github.com/acme/shop`.
        None => address.split_once([':', '/'])?,
    };
    let host = authority.rsplit('@').next()?.split(':').next()?.to_lowercase();
    let parts = path.split('/').filter(|part| !part.is_empty()).collect();
    Some((host.trim_start_matches("www.").to_owned(), parts))
}

/// The parts that name the repository, and those after them.
fn split_off_repository<'p, 't>(host: &str, parts: &'p [&'t str]) -> Option<(&'p [&'t str], &'p [&'t str])> {
    // GitLab has groups within groups, and ends the repository's path with `/-/`.
    match parts.iter().position(|part| *part == "-") {
        Some(dash) if host != GITHUB && dash >= 2 => Some((&parts[..dash], &parts[dash + 1..])),
        _ => parts.split_at_checked(2),
    }
}

impl RepositoryAddress {
    fn new(host: &str, parts: &[&str]) -> Self {
        Self(format!("{host}/{}", parts.join("/").trim_end_matches(".git").to_lowercase()))
    }

    /// Reads the address as a manifest or a remote gives it. It may go on to a page of the repository.
    pub(in crate::claims) fn parse(address: &str) -> Option<Self> {
        let (host, parts) = host_and_parts(address.trim())?;
        let (repository, rest) = split_off_repository(&host, &parts)?;
        let is_in_subgroup = host.contains("gitlab")
            && !parts.contains(&"-")
            && !rest.first().is_some_and(|view| FILE_VIEWS.contains(view));
        if !host.contains('.') {
            return None;
        }
        Some(Self::new(&host, if is_in_subgroup { &parts } else { repository }))
    }

    pub(in crate::claims) fn is_on_github(&self) -> bool {
        self.0.starts_with("github.")
    }

    /// Any other host may be that of a home page.
    pub(in crate::claims) fn is_on_other_forge(&self) -> bool {
        let host = self.0.split('/').next().unwrap_or_default();
        OTHER_FORGES.iter().any(|name| host.contains(name))
    }
}

impl ForgeLink {
    pub(in crate::claims) fn parse(address: &str) -> Option<Self> {
        if !address.starts_with("https://") && !address.starts_with("http://") {
            return None;
        }
        let fragment = percent_decoded(address.split_once('#').map_or("", |(_, fragment)| fragment));
        let (host, parts) = host_and_parts(address)?;
        let is_raw = GITHUB_RAW_HOSTS.contains(&&*host);
        let host = if is_raw { GITHUB } else { &host };
        let (repository, rest) = split_off_repository(host, &parts)?;
        let target = match rest {
            _ if is_raw => file_at(rest, fragment)?,
            // The repository's own page shows its README.
            [] if host == GITHUB && !fragment.is_empty() && !shows_other_tab(address) => {
                file_at(&["HEAD"], fragment)?
            }
            ["commit" | "commits", hash] => ForgeTarget::Commit((*hash).to_owned()),
            // Gitea says what sort of revision follows.
            [view, "branch" | "tag" | "commit", rest @ ..] if FILE_VIEWS.contains(view) => {
                file_at(rest, fragment)?
            }
            [view, rest @ ..] if FILE_VIEWS.contains(view) => file_at(rest, fragment)?,
            _ => return None,
        };
        Some(Self { repository: RepositoryAddress::new(host, repository), target })
    }
}

fn shows_other_tab(address: &str) -> bool {
    address.contains("tab=") && !address.contains("tab=readme")
}

/// `parts` are those of a revision and a path.
fn file_at(parts: &[&str], fragment: String) -> Option<ForgeTarget> {
    let (["refs", "heads" | "tags", revision, path @ ..] | [revision, path @ ..]) = parts else {
        return None;
    };
    let path = percent_decoded(&path.join("/"));
    Some(ForgeTarget::File(ForgeFile { revision: (*revision).to_owned(), path, fragment }))
}

impl ForgeFile {
    /// The lines of `#L10-L20`, of GitLab's `#L10-20` or of Bitbucket's `#lines-10:20`.
    pub(in crate::claims) fn lines(&self) -> Option<Vec<Lines>> {
        match self.fragment.strip_prefix("lines-") {
            Some(numbers) => super::parse_ranges(&numbers.replace(':', "-")),
            None => super::parse_ranges(self.fragment.strip_prefix('L')?),
        }
    }
}
