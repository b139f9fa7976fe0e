//! Routes that calls register: Express, Hono, Fastify, chi, gin, net/http, axum, Django, Laravel and the like.

use std::collections::HashMap;

use super::marks::JAVASCRIPT_SERVERS;
use super::mounts::{COMMON_NAMES, module_name};
use super::registration::{Methods, Mounted, Registration, Role, joined};
use crate::claims::verify::runtime_names::code_text::{
    contains_any, first_quoted, first_word, indentation, inside_bracket, last_word, line_before, text_after,
};
use crate::code::outline::{DefinitionKind, Import};
use crate::code::{CodeFile, extension};
use crate::util::identifier::{letters_and_digits, names_in};

/// Calls that give a prefix to the routes which are registered on their result, or inside them.
const GROUPING: &[&str] = &[
    "Group", "group", "MapGroup", "basePath", "PathPrefix", "scope", "prefix", "APIRouter", "Blueprint",
    "Router", "Elysia",
];
const MOUNTING: &[&str] =
    &["use", "mount", "Mount", "nest", "include_router", "register_blueprint", "register"];
/// Calls that register a path, and name its methods among their arguments if at all.
const HANDLING: &[&str] =
    &["Handle", "HandleFunc", "add_url_rule", "add_api_route", "add_route", "resource", "Route", "route"];
/// `axios.get("/orders", options)` sends a request, and looks like a registration.
const CLIENTS: &[&str] = &["axios", "http", "client", "request", "fetch", "ky", "agent", "session", "rest"];
/// More groups than this in one file are not followed, since the end of each must be looked for.
const MAX_GROUPS: usize = 200;

/// The prefix of each router that a file makes, by the router's name.
pub(super) type Prefixes = HashMap<String, String>;

/// A call, with the text around it.
struct Call<'f> {
    name: &'f str,
    receiver: &'f str,
    start: usize,
    /// What is before it on its line.
    lead: &'f str,
    arguments: &'f str,
    /// What follows its closing bracket.
    rest: &'f str,
}

impl<'f> Call<'f> {
    /// Its first argument, if that is a string.
    fn path(&self) -> Option<&'f str> {
        let first = self.arguments.trim_start().trim_start_matches('r');
        first.strip_prefix(['"', '\'', '`'])?.split(['"', '\'', '`']).next()
    }

    /// The string that it is given under a key: `prefix="/api"`.
    fn setting(&self, key: &str) -> Option<&'f str> {
        let value = self.arguments.split_once(key)?.1.trim_start().strip_prefix(['=', ':'])?.trim_start();
        if value.starts_with(['"', '\'']) { first_quoted(value) } else { None }
    }

    /// Its arguments after the first.
    fn later_arguments(&self) -> &'f str {
        self.arguments.split_once(',').map_or("", |(_, later)| later.trim_start())
    }

    /// The variable that its line sets.
    fn variable(&self) -> Option<&'f str> {
        let target = self.lead.split_once('=')?.0.split(':').next()?;
        Some(last_word(target.trim_end()))
    }
}

pub(super) fn registrations(file: &CodeFile) -> (Vec<Registration>, Prefixes) {
    let mut all = Vec::new();
    let mut prefixes = Prefixes::new();
    // The groups that are written as blocks, each with its end and its whole prefix.
    let mut groups: Vec<(usize, String)> = Vec::new();
    let is_server = !matches!(extension(file.path), "ts" | "js" | "tsx" | "jsx" | "py")
        || contains_any(file.text.as_bytes(), JAVASCRIPT_SERVERS);
    for call in calls(file) {
        let in_block = groups.iter().rev().find(|(end, _)| call.start < *end).map(|(_, prefix)| prefix);
        let prefix = prefixes.get(call.receiver).or(in_block).cloned().unwrap_or_default();
        if let Some(own) = group_prefix(&call) {
            match call.variable() {
                Some(variable) => _ = prefixes.insert(variable.to_owned(), joined(&prefix, own)),
                None if groups.len() < MAX_GROUPS => {
                    groups.push((block_end(file, &call), joined(&prefix, own)))
                }
                None => {}
            }
        } else if let Some((path, role)) = mount(file, &call).or_else(|| endpoint(file, &call, is_server)) {
            let holders = holders(file, &call);
            all.push(Registration { holders, ..Registration::new(file.path, &prefix, path, role) });
        }
    }
    (all, prefixes)
}

fn calls<'f>(file: &'f CodeFile) -> impl Iterator<Item = Call<'f>> {
    file.outline().calls.iter().filter_map(|call| {
        let lead = line_before(&file.text, call.name.start);
        let after = text_after(&file.text, call.name.end);
        let from_bracket = if after.starts_with('<') { &after[after.find('(')?..] } else { after };
        if lead.trim_start().starts_with(['@', '#', '[']) || !from_bracket.starts_with('(') {
            return None;
        }
        let arguments = inside_bracket(from_bracket);
        Some(Call {
            name: file.text.get(call.name.clone())?,
            receiver: call.receiver.clone().and_then(|span| file.text.get(span)).unwrap_or_default(),
            start: call.name.start,
            lead,
            arguments,
            rest: from_bracket.get(arguments.len() + 2..).unwrap_or_default(),
        })
    })
}

fn group_prefix<'f>(call: &Call<'f>) -> Option<&'f str> {
    let has_block = call.later_arguments().starts_with("func") || call.rest.trim_start().starts_with('{');
    if matches!(call.name, "Route" | "route") && has_block {
        return call.path();
    }
    if !GROUPING.contains(&call.name) {
        return None;
    }
    call.setting("prefix").or(call.path().filter(|path| path.starts_with('/') || call.name != "Blueprint"))
}

/// Where the lines end that are indented below a call's.
fn block_end(file: &CodeFile, call: &Call) -> usize {
    let depth = indentation(call.lead);
    let mut lines = file.text[call.start..].split_inclusive('\n');
    let first = lines.next().map_or(0, str::len);
    let below =
        lines.take_while(|line| line.trim().is_empty() || indentation(line) > depth || line.trim() == "{");
    call.start + first + below.map(str::len).sum::<usize>()
}

fn mount<'f>(file: &CodeFile, call: &Call<'f>) -> Option<(&'f str, Role)> {
    if call.name == "setGlobalPrefix" {
        return Some((call.path()?, Role::Mount(Mounted::Everything)));
    }
    let later = call.later_arguments();
    let is_mount = MOUNTING.contains(&call.name)
        || later.starts_with("include(")
        || (call.name == "route"
            && extension(file.path) != "rs"
            && call.path().is_some()
            && !later.is_empty());
    if !is_mount || (call.name == "register" && call.path().is_some()) {
        return None;
    }
    let (prefix, target) = match call.path() {
        // Middleware comes before the router.
        Some(path) => (path, later.trim_end_matches([',', ' ', '\n', '\r']).rsplit(',').next()?),
        None => (call.setting("prefix").unwrap_or_default(), call.arguments.split(',').next()?),
    };
    Some((prefix, Role::Mount(Mounted::Named(names_of_target(file, target)))))
}

/// The names in what is mounted, and the modules that they are imported from.
fn names_of_target(file: &CodeFile, target: &str) -> Vec<String> {
    let module_of = |written: &str| {
        module_name(&if written.contains('/') {
            written.to_owned()
        } else {
            written.replace("::", "/").replace('.', "/")
        })
    };
    if let Some(module) = first_quoted(target) {
        return vec![module_of(module)];
    }
    let mut names: Vec<String> = names_in(target).map(letters_and_digits).collect();
    // In `orders.router`, the router is another file's.
    if names.len() > 1 {
        names.retain(|name| !COMMON_NAMES.contains(&&**name));
    }
    let first = first_word(target.trim_start());
    // A module from which many routers are imported only passes them on. A renamed import has two names.
    let is_its_source =
        |import: &&Import| import.names.len() <= 2 && import.names.iter().any(|name| name == first);
    let imports = file.outline().imports.iter().filter(is_its_source);
    if first == target.trim().trim_end_matches("()") {
        names.extend(imports.map(|import| module_of(&import.module)));
    }
    names
}

fn endpoint<'f>(file: &CodeFile, call: &Call<'f>, is_server: bool) -> Option<(&'f str, Role)> {
    let endpoint = |path, methods| Some((path, Role::Endpoint(methods)));
    let language = extension(file.path);
    if call.name == "route"
        && let Some(path) = call.setting("url").or(call.setting("path"))
    {
        return endpoint(path, call.setting("method").map_or(Methods::Unstated, Methods::named_in));
    }
    let path = call.path()?;
    if let Some(methods) = Methods::of_function(call.name) {
        let receiver = call.receiver.to_lowercase();
        let is_router = ["app", "rout", "server", "fastify"].iter().any(|name| receiver.contains(name));
        let is_request = CLIENTS.iter().any(|name| receiver.contains(name)) || call.lead.contains("await ");
        let has_handler = !call.later_arguments().is_empty() || call.rest.trim_start().starts_with('{');
        let is_path = path.starts_with('/')
            || (path.is_empty() && language == "go")
            || receiver == "route"
            || call.name.starts_with("Map");
        return if is_path && has_handler && (is_router || is_server) && !is_request {
            endpoint(path, methods)
        } else {
            None
        };
    }
    if matches!(call.name, "path" | "re_path" | "url" | "register")
        && language == "py"
        && file.path.contains("urls")
    {
        return endpoint(path, Methods::Unstated);
    }
    if !HANDLING.contains(&call.name) {
        return None;
    }
    match path.split_once(' ') {
        Some((method, path)) => endpoint(path, Methods::named_in(method)),
        None if path.starts_with('/') => endpoint(path, methods_after_path(call, language)),
        None => None,
    }
}

/// `route("/a", get(list).post(add))`, `route("/a").get(list)`, `HandleFunc("/a", list).Methods("GET")`.
fn methods_after_path(call: &Call, language: &str) -> Methods {
    let mut text = String::new();
    if language == "rs" || call.arguments.contains("methods") {
        text += call.later_arguments();
    }
    let mut rest = call.rest.trim_start();
    while let Some(link) = rest.strip_prefix('.') {
        let name = first_word(link);
        let arguments = inside_bracket(&link[name.len()..]);
        if name == "Methods" || (name == "route" && call.name == "resource") {
            text += &format!(" {arguments}");
        } else if language != "rs" && Methods::of_function(name).is_some() {
            text += &format!(" {name}");
        } else {
            return Methods::named_in(&text);
        }
        match link.get(name.len() + arguments.len() + 2..) {
            Some(later) => rest = later.trim_start(),
            // The chain is longer than what is looked at.
            None => return Methods::Unstated,
        }
    }
    Methods::named_in(&text)
}

fn holders(file: &CodeFile, call: &Call) -> Vec<String> {
    const MAX_DEFINITIONS_BACK: usize = 50;
    let definitions = &file.outline().definitions;
    let earlier = &definitions[..definitions.partition_point(|it| it.extent.start <= call.start)];
    let around = earlier.iter().rev().take(MAX_DEFINITIONS_BACK).filter(|it| {
        it.extent.contains(&call.start) && (it.kind == DefinitionKind::Function || call.receiver.is_empty())
    });
    let names = around.map(|it| &*it.name).chain([call.receiver]);
    names.filter(|name| !name.is_empty()).map(letters_and_digits).collect()
}
