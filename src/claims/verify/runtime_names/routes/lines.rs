//! Routes that are declared one to a line and nested by indentation: Rails, Sinatra, Phoenix and OpenAPI.

use super::registration::{Methods, Registration, Role, joined, method_called};
use crate::claims::verify::runtime_names::code_text::{contains_any, first_name, first_word, indentation};
use crate::code::{CodeFile, extension, without_comment};
use crate::util::identifier::names_in;

/// Each action of a resource, with whether it is of one member, its path, and its methods.
const ACTIONS: &[(&str, bool, &str, &[&str])] = &[
    ("index", false, "", &["GET"]),
    ("create", false, "", &["POST"]),
    ("new", false, "new", &["GET"]),
    ("show", true, "", &["GET"]),
    ("edit", true, "edit", &["GET"]),
    ("update", true, "", &["PUT", "PATCH"]),
    ("destroy", true, "", &["DELETE"]),
];

pub(super) fn may_have_routes(path: &str, bytes: &[u8]) -> bool {
    match extension(path) {
        "rb" => path.contains("routes") || contains_any(bytes, &["inatra"]),
        "ex" => path.ends_with("router.ex"),
        "yaml" | "yml" | "json" => {
            contains_any(bytes, &["openapi", "swagger"]) && contains_any(bytes, &["paths"])
        }
        _ => false,
    }
}

pub(super) fn registrations(file: &CodeFile) -> Vec<Registration> {
    if !may_have_routes(file.path, file.text.as_bytes()) {
        Vec::new()
    } else if matches!(extension(file.path), "rb" | "ex") {
        in_router(file)
    } else {
        in_openapi(file)
    }
}

/// An open block of a router.
struct Block {
    indentation: usize,
    prefix: String,
    /// For a resource, its path without the member's parameter. For any other block, the same as the prefix.
    collection: String,
}

fn in_router(file: &CodeFile) -> Vec<Registration> {
    let mut all = Vec::new();
    let mut blocks: Vec<Block> = Vec::new();
    for line in
        file.text.lines().map(|line| without_comment(file.path, line)).filter(|line| !line.trim().is_empty())
    {
        let depth = indentation(line);
        blocks.truncate(blocks.partition_point(|block| block.indentation < depth));
        let keyword = first_word(line.trim_start());
        let arguments = &line.trim_start()[keyword.len()..];
        let (prefix, collection) = blocks.last().map_or(("", ""), |block| (&block.prefix, &block.collection));
        let renamed = arguments.split_once("path:").and_then(|(_, path)| first_name(path));
        let name = renamed.or(first_name(arguments)).unwrap_or_default();
        let own = joined(prefix, name);
        let mut add = |prefix: &str, path: &str, methods| {
            all.push(Registration::new(file.path, prefix, path, Role::Endpoint(methods)))
        };
        let (prefix, collection) = match keyword {
            "namespace" | "scope" => (own.clone(), own),
            "collection" => (collection.to_owned(), collection.to_owned()),
            "resources" | "resource" => {
                let member = if keyword == "resources" { joined(&own, ":id") } else { own.clone() };
                for (_, is_of_member, path, methods) in
                    ACTIONS.iter().filter(|action| has_action(arguments, action.0))
                {
                    add(if *is_of_member { &member } else { &own }, path, Methods::Listed(methods.to_vec()));
                }
                (member, own)
            }
            // An engine or a gem adds routes of its own.
            "mount" | "forward" | "devise_for" => {
                let path = arguments.split(['"', '\'']).nth(1).unwrap_or(name);
                add(&joined(prefix, path), "*", Methods::Unstated);
                continue;
            }
            _ => {
                let prefix = if arguments.contains("on: :collection") { collection } else { prefix };
                match method_called(keyword) {
                    Some(method) if !name.is_empty() => add(prefix, name, Methods::Listed(vec![method])),
                    _ if matches!(keyword, "match" | "live") => add(prefix, name, Methods::Unstated),
                    _ => {}
                }
                continue;
            }
        };
        blocks.push(Block { indentation: depth, prefix, collection });
    }
    all
}

/// By the `only:` and `except:` of a resource. Phoenix calls `destroy` `delete`.
fn has_action(arguments: &str, action: &str) -> bool {
    let is_in =
        |list: &str| names_in(list).any(|name| name == action || (name, action) == ("delete", "destroy"));
    match (arguments.split_once("only:"), arguments.split_once("except:")) {
        (Some((_, only)), _) => is_in(only),
        (_, Some((_, except))) => !is_in(except),
        _ => true,
    }
}

fn in_openapi(file: &CodeFile) -> Vec<Registration> {
    let mut all = Vec::new();
    // The path whose operations are being read, with its indentation.
    let mut open_path = None;
    for line in file.text.lines().filter(|line| !line.trim().is_empty()) {
        let key = line
            .trim()
            .trim_end_matches(['{', '}', ' '])
            .strip_suffix(':')
            .unwrap_or_default()
            .trim_matches(['"', '\'']);
        match open_path {
            _ if key.starts_with('/') => open_path = Some((key, indentation(line))),
            Some((_, depth)) if indentation(line) <= depth => open_path = None,
            Some((path, _)) => {
                let methods = method_called(key).map(|method| Methods::Listed(vec![method]));
                all.extend(
                    methods.map(|methods| Registration::new(file.path, "", path, Role::Endpoint(methods))),
                );
            }
            None => {}
        }
    }
    all
}
