//! Routes that decorators and annotations declare: FastAPI, Flask, NestJS, Spring, JAX-RS, ASP.NET, actix and Symfony.

use super::calls::Prefixes;
use super::registration::{Methods, Registration, Role, joined};
use crate::claims::verify::runtime_names::code_text::{first_quoted, last_word};
use crate::code::outline::{Definition, DefinitionKind};
use crate::code::{CodeFile, extension};
use crate::util::identifier::letters_and_digits;

/// Annotations that give a path, and name its methods among their arguments if at all.
const ROUTING: &[&str] =
    &["route", "Route", "api_route", "websocket", "RequestMapping", "Path", "Controller"];

/// `@router.get("/orders", tags=[…])`.
struct Annotation<'f> {
    receiver: &'f str,
    name: &'f str,
    arguments: &'f str,
}

impl<'f> Annotation<'f> {
    /// Empty if it gives no path, and None if a constant holds it.
    fn path(&self) -> Option<&'f str> {
        let is_path_key = |key: &str| matches!(key.trim_matches(['{', ' ']), "value" | "path");
        let first = self.arguments.trim_start();
        match first.split_once(['=', ':']).filter(|(key, _)| !key.contains(['"', '\''])) {
            Some((key, value)) if is_path_key(key) => first_quoted(value.split(',').next()?),
            Some(_) => Some(
                first
                    .split_once("value =")
                    .or(first.split_once("path ="))
                    .and_then(|(_, it)| first_quoted(it))
                    .unwrap_or_default(),
            ),
            None if first.is_empty() || first.starts_with(')') => Some(""),
            None if first.starts_with(['"', '\'', '{', '[']) => first_quoted(first),
            None => None,
        }
    }

    fn is_routing(&self) -> bool {
        ROUTING.contains(&self.name) || Methods::of_function(self.name).is_some()
    }
}

fn annotations<'f>(file: &'f CodeFile, definition: &'f Definition) -> impl Iterator<Item = Annotation<'f>> {
    let written = definition.annotations.iter().filter_map(|span| file.text.get(span.clone()));
    let all = written.map(|text| {
        let (head, arguments) = text.split_once('(').unwrap_or((text.trim_end_matches(']'), ""));
        let name = last_word(head);
        Annotation {
            receiver: last_word(head[..head.len() - name.len()].trim_end_matches('.')),
            name,
            arguments,
        }
    });
    all.filter(Annotation::is_routing)
}

pub(super) fn registrations(file: &CodeFile, prefixes: &Prefixes) -> Vec<Registration> {
    let definitions = &file.outline().definitions;
    // These annotate the requests of a client in the same way.
    if file.has("FeignClient") || file.has("retrofit2") || file.has("Refit") {
        return Vec::new();
    }
    let mut all = Vec::new();
    for handler in definitions.iter().filter(|it| !it.annotations.is_empty()) {
        let is_view = handler.kind == DefinitionKind::Function || extension(file.path) == "py";
        let class = handler.parent.and_then(|parent| definitions.get(parent));
        let class_prefix = class.and_then(|class| prefix_of(file, class)).unwrap_or_default();
        if is_view {
            all.extend(of_handler(file, handler, &class_prefix, prefixes));
        }
    }
    all
}

fn prefix_of(file: &CodeFile, class: &Definition) -> Option<String> {
    let path =
        annotations(file, class).filter_map(|annotation| annotation.path()).find(|path| !path.is_empty())?;
    Some(path.replace("[controller]", &class.name.trim_end_matches("Controller").to_lowercase()))
}

fn of_handler(
    file: &CodeFile,
    handler: &Definition,
    class_prefix: &str,
    prefixes: &Prefixes,
) -> Vec<Registration> {
    let own: Vec<Annotation> = annotations(file, handler).collect();
    // JAX-RS and ASP.NET can give the method in one annotation and the path in another.
    let has_method_apart = own.iter().any(|it| Methods::of_function(it.name).is_some());
    let path_apart = own.iter().find(|it| matches!(it.name, "Path" | "Route")).and_then(Annotation::path);
    let mut all = Vec::new();
    for annotation in &own {
        let Some(mut path) = annotation.path() else { continue };
        let methods = match (Methods::of_function(annotation.name), annotation.arguments.split_once("method"))
        {
            (Some(methods), _) => methods,
            (None, _) if has_method_apart && path_apart.is_some() => continue,
            (None, Some((_, named))) => Methods::named_in(named),
            (None, None) if annotation.name == "route" && handler.kind == DefinitionKind::Function => {
                Methods::Listed(vec!["GET"])
            }
            (None, None) => Methods::Unstated,
        };
        // `@mock.patch("app.db")` is no route.
        if extension(file.path) == "py" && !path.is_empty() && !path.starts_with('/') {
            continue;
        }
        if path.is_empty() {
            path = path_apart.unwrap_or_default();
        }
        let is_absolute = extension(file.path) == "cs" && path.starts_with(['/', '~']);
        let router_prefix = prefixes.get(annotation.receiver).map_or("", String::as_str);
        let prefix = if is_absolute { String::new() } else { joined(router_prefix, class_prefix) };
        all.push(Registration {
            holders: vec![letters_and_digits(annotation.receiver), letters_and_digits(&handler.name)],
            ..Registration::new(file.path, &prefix, path.trim_start_matches('~'), Role::Endpoint(methods))
        });
    }
    all
}
