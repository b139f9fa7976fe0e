//! The project's own repository, as git's remote and the manifests give its address.

use super::outcome::Unread;
use super::project::{OpenFile, Project};
use crate::claims::mention::{ForgeLink, ForgeTarget, RepositoryAddress};
use crate::code::extension;
use crate::source::{Node, ParseErrors, parse_json, parse_toml};
use crate::workspace::{Checkout, join, split};

/// The folders in which a workspace keeps its own packages. A manifest elsewhere may be a copy of another project's.
const PACKAGE_FOLDERS: &[&str] = &["packages", "crates"];
const MAX_PACKAGES: usize = 8;

/// Where the manifests in JSON and TOML have the address, the surest place first. A home page may be any site.
const KEYS: &[&str] = &[
    "repository",
    "repository.url",
    "support.source",
    "package.repository",
    "workspace.package.repository",
    "tool.poetry.repository",
    "homepage",
    "package.homepage",
    "tool.poetry.homepage",
];
/// The same among Python's `project.urls`, whose labels are free text.
const URL_LABELS: &[&str] = &["repo", "source", "code", "github", "home"];

#[derive(Clone)]
pub(super) struct OwnRepository {
    pub address: RepositoryAddress,
    /// The project's root, as a path from the top of that repository.
    pub root_from_top: String,
    /// Only a manifest names it, and git's remote names another. The project may be a fork, or made from a template.
    pub may_be_upstream: bool,
}

/// The remote comes first.
pub(super) fn own_repositories(project: &Project, checkout: &Checkout) -> Result<Vec<OwnRepository>, Unread> {
    let remote = checkout.origin.as_deref().and_then(RepositoryAddress::parse);
    let mut declared = declared_in(project, &[String::new()])?;
    if declared.is_empty() && remote.is_none() {
        declared = declared_by_packages(project)?;
    }
    let may_be_upstream = remote.is_some();
    let of_remote = remote.map(|address| OwnRepository {
        address,
        root_from_top: checkout.root_from_top.clone(),
        may_be_upstream: false,
    });
    let of_manifests = declared.into_iter().map(|own| OwnRepository { may_be_upstream, ..own });
    Ok(of_remote.into_iter().chain(of_manifests).collect())
}

/// A workspace's own manifest often has no address. That of its packages counts if they agree on it.
fn declared_by_packages(project: &Project) -> Result<Vec<OwnRepository>, Unread> {
    let packages_in =
        |folder: &'static str| project.listing.children(folder).map(move |name| join(folder, name));
    let packages: Vec<String> =
        PACKAGE_FOLDERS.iter().flat_map(|folder| packages_in(folder)).take(MAX_PACKAGES).collect();
    let mut declared = declared_in(project, &packages)?.into_iter();
    Ok(match declared.next() {
        Some(first) if declared.all(|other| other.address == first.address) => {
            vec![OwnRepository { root_from_top: String::new(), ..first }]
        }
        _ => Vec::new(),
    })
}

fn declared_in(project: &Project, folders: &[String]) -> Result<Vec<OwnRepository>, Unread> {
    let mut manifests = Vec::new();
    for folder in folders {
        let names: &Vec<String> = project.memo().get_or_init("manifests in folder", folder, || {
            project.listing.children(folder).filter(|name| is_manifest(name)).map(str::to_owned).collect()
        });
        manifests.extend(names.iter().filter_map(|name| project.listing.listed(&join(folder, name))));
    }
    let declared =
        |file: &OpenFile| project.memo().get_or_init("address", file.path, || declared_by(file)).clone();
    Ok(project.open_each(&manifests)?.iter().filter_map(declared).collect())
}

fn is_manifest(name: &str) -> bool {
    matches!(name, "package.json" | "composer.json" | "Cargo.toml" | "pyproject.toml" | "go.mod")
        || !keys_by_line(name).is_empty()
}

/// For the manifests that are read by line: the words that lead to the address, the surest first.
fn keys_by_line(name: &str) -> &'static [&'static str] {
    match (name, extension(name)) {
        ("pom.xml", _) => &["<connection>", "<developerconnection>", "<url>"],
        ("setup.py" | "setup.cfg", _) => &["source", "repository", "url"],
        ("pubspec.yaml", _) => &["repository:", "homepage:"],
        ("mix.exs", _) => &["source_url", "repo_url", "scm_url", "\"github\""],
        ("gradle.properties", _) => &["pom_scm_url"],
        ("Directory.Build.props", _) | (_, "csproj") => &["<repositoryurl>", "<packageprojecturl>"],
        ("CMakeLists.txt", _) => &["homepage_url"],
        (_, "gemspec" | "podspec") => &["source_code_uri", ".source", "homepage"],
        _ => &[],
    }
}

fn declared_by(manifest: &OpenFile) -> Option<OwnRepository> {
    let text = &*manifest.text;
    let name = split(manifest.path).1;
    match extension(name) {
        "json" => declared_in_tree(&parse_json(text, 0..text.len(), &mut ParseErrors::default())?),
        "toml" => declared_in_tree(&parse_toml(text)?),
        "mod" => go_module(text),
        _ => keys_by_line(name).iter().find_map(|key| address_after(text, key)).and_then(at_address),
    }
}

fn declared_in_tree(manifest: &Node) -> Option<OwnRepository> {
    let labelled = |start: &&str| {
        let mut urls = manifest.members_at("project.urls");
        urls.find(|(label, _)| label.to_lowercase().starts_with(start))?.1.text()
    };
    let by_key = KEYS.iter().find_map(|key| manifest.text_at(key));
    let mut own = at_address(&expanded(by_key.or_else(|| URL_LABELS.iter().find_map(labelled))?))?;
    if let Some(folder) = manifest.text_at("repository.directory") {
        own.root_from_top = join("", folder.trim_start_matches('/'));
    }
    Some(own)
}

/// npm lets `acme/shop` and `gitlab:acme/shop` stand for addresses.
fn expanded(address: &str) -> String {
    match address.split_once(':') {
        Some(("github", path)) => format!("github.com/{path}"),
        Some(("gitlab", path)) => format!("gitlab.com/{path}"),
        Some(("bitbucket", path)) => format!("bitbucket.org/{path}"),
        None if address.matches('/').count() == 1 => format!("github.com/{address}"),
        _ => address.to_owned(),
    }
}

/// A package of a larger repository gives the address of its own folder.
fn at_address(address: &str) -> Option<OwnRepository> {
    let root_from_top = match ForgeLink::parse(address).map(|link| link.target) {
        Some(ForgeTarget::File(file)) if extension(&file.path).is_empty() => file.path,
        _ => String::new(),
    };
    Some(OwnRepository { address: RepositoryAddress::parse(address)?, root_from_top, may_be_upstream: false })
}

/// A module's path goes on from its repository to its folder, and may end in a version such as `v2`.
fn go_module(text: &str) -> Option<OwnRepository> {
    let module = text.lines().find_map(|line| line.strip_prefix("module"))?.split_whitespace().next()?;
    let module = match module.trim_matches('"').rsplit_once("/v") {
        Some((start, version)) if version.parse::<u32>().is_ok() => start,
        _ => module.trim_matches('"'),
    };
    let root_from_top = module.splitn(4, '/').nth(3).unwrap_or_default().to_owned();
    Some(OwnRepository { root_from_top, ..at_address(module)? })
}

/// The first address that follows a key on its line.
fn address_after<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    text.lines().filter(|line| !line.trim_start().starts_with('#')).find_map(|line| {
        let rest = &line[line.to_ascii_lowercase().find(key)?..];
        let start = rest.find("://").or(rest.find("git@"))?;
        rest[start..].split(|mark: char| mark.is_whitespace() || "\"'<),".contains(mark)).next()
    })
}
