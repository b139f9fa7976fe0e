//! Whether the project serves a route.

mod annotations;
mod calls;
mod client_side;
mod files;
mod lines;
mod marks;
mod mounts;
mod registration;

use self::mounts::{Fit, fit};
use self::registration::{Methods, Registration, Role, Segment, segments};
use super::code_text::{is_in_comment, is_test_or_sample, places};
use super::{Evidence, Missing};
use crate::claims::ReasonCode;
use crate::claims::verify::Verifier;
use crate::claims::verify::outcome::Unread;
use crate::claims::verify::project::OpenFile;
use crate::claims::verify::search::Purpose;
use crate::code::is_source;
use crate::util::suggest::nearest;
use crate::util::wording::{listed, quoted, quoted_path};

/// Frameworks and their plugins add routes below these by themselves.
const BUILT_IN: &[&str] = &[
    "docs", "redoc", "openapi.json", "swagger", "swagger-ui", "swagger-ui.html", "actuator", "metrics",
    "graphql", "debug", "_next", ".well-known", "rails", "socket.io",
];
/// No route has more parts, and each part of a claim may cost a search.
const MAX_SEGMENTS: usize = 16;

/// All that the project registers.
pub(super) struct Routes<'a> {
    endpoints: Vec<&'a Registration>,
    mounts: Vec<&'a Registration>,
}

impl<'a> Routes<'a> {
    fn of_project(verifier: &Verifier<'a>) -> Result<Self, Unread> {
        let project = verifier.project;
        let has_pages = files::has_pages_router(project);
        let may_have_routes = |path: &str, bytes: &[u8]| {
            let is_marked = files::path_served_by(path, has_pages).is_some()
                || lines::may_have_routes(path, bytes)
                || marks::may_have_routes(path, bytes);
            is_marked && !is_test_or_sample(path)
        };
        let mut all = Vec::new();
        for path in verifier.search.paths_for(Purpose::RegistersRoutes, &may_have_routes)? {
            let read =
                || Ok(project.open(path)?.map(|file| registrations(&file, has_pages)).unwrap_or_default());
            all.extend(project.memo().get_or_try_init("routes", path, read)?);
        }
        let (mounts, endpoints) =
            all.into_iter().partition(|it: &&Registration| matches!(it.role, Role::Mount(_)));
        Ok(Self { endpoints, mounts })
    }
}

fn registrations(file: &OpenFile, has_pages: bool) -> Vec<Registration> {
    let mut all = Vec::from_iter(files::registration(file, has_pages));
    all.extend(lines::registrations(file));
    if marks::may_have_routes(file.path, file.text.as_bytes()) {
        let (registrations, prefixes) = calls::registrations(file);
        all.extend(registrations);
        all.extend(client_side::registrations(file));
        all.extend(annotations::registrations(file, &prefixes));
    }
    all
}

pub(super) fn evidence<'a>(
    verifier: &Verifier<'a>,
    path: &str,
    methods: &[&str],
) -> Result<Evidence<'a>, Unread> {
    let cache = &verifier.runtime_names.routes;
    let routes = match cache.get() {
        Some(routes) => routes,
        None => {
            let routes = Routes::of_project(verifier)?;
            cache.get_or_init(|| routes)
        }
    };
    let claimed = segments(path);
    if routes.endpoints.is_empty() || claimed.len() > MAX_SEGMENTS {
        return Ok(Evidence::NoClaim);
    }
    let mut exact = Vec::new();
    let mut is_possible = false;
    for &endpoint in &routes.endpoints {
        let may_answer = methods.is_empty() || methods.iter().any(|method| endpoint.may_answer(method));
        match fit(endpoint, &claimed, &routes.mounts) {
            Fit::Exact => exact.push(endpoint),
            Fit::Possible => is_possible |= may_answer,
            Fit::BelowUnknownPrefix(length) if may_answer && !is_possible => {
                is_possible = has_each_in_code(verifier, &claimed[..length])?;
            }
            _ => {}
        }
    }
    let unanswered = methods.iter().find(|method| !exact.iter().any(|endpoint| endpoint.answers(method)));
    let unclear = Ok(Evidence::Unclear(ReasonCode::MaybeBuiltAtRunTime));
    match (exact.first(), unanswered) {
        (Some(first), None) => {
            let answering = exact.iter().find(|it| methods.first().is_some_and(|method| it.answers(method)));
            Ok(Evidence::Declared(&answering.unwrap_or(first).file))
        }
        _ if is_possible => unclear,
        (Some(_), Some(method)) if exact.iter().any(|endpoint| endpoint.may_answer(method)) => unclear,
        (Some(_), Some(method)) => Ok(Evidence::Missing(wrong_method(path, method, &exact))),
        (None, _) if is_built_in(&claimed) || is_written_in_code(verifier, path, routes)? => unclear,
        (None, _) => Ok(Evidence::Missing(no_such_route(path, &claimed, routes))),
    }
}

fn is_built_in(claimed: &[Segment]) -> bool {
    claimed.first().and_then(Segment::literal).is_some_and(|first| BUILT_IN.contains(&first))
}

/// Whether code has each fixed part of a prefix, as it would if a setting held that prefix.
fn has_each_in_code(verifier: &Verifier, prefix: &[Segment]) -> Result<bool, Unread> {
    for part in prefix.iter().filter_map(Segment::literal) {
        let forms = [format!("/{part}"), format!("\"{part}"), format!("'{part}")];
        let forms = forms.each_ref().map(String::as_str);
        if verifier.search.files_containing(&forms)?.all(|file| is_test_or_sample(file.path)) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether code has the path in a way that is not known to register it: it may compare it with a request's, or send
/// a request to another service.
fn is_written_in_code(verifier: &Verifier, path: &str, routes: &Routes) -> Result<bool, Unread> {
    let fixed_parts =
        path.split(['{', '}', ':', '<', '>', '[', ']', '$']).filter(|part| part.starts_with('/'));
    let Some(last) = fixed_parts.map(|part| part.trim_end_matches('/')).rfind(|part| !part.is_empty()) else {
        return Ok(true);
    };
    let text = &last[1..];
    let has_it = |file: &OpenFile| {
        let is_in_path = |&at: &usize| file.text[..at].ends_with('/') || text.contains('/');
        places(&file.text, text).filter(is_in_path).any(|at| !is_in_comment(file, at))
    };
    // The routes of a file that was understood have been compared already.
    let is_understood = |path: &str| routes.endpoints.iter().any(|endpoint| endpoint.file == path);
    let mut files = verifier.search.files_containing(&[text])?;
    let is_known_part = routes
        .endpoints
        .iter()
        .chain(&routes.mounts)
        .any(|it| it.has_part(text.rsplit('/').next().unwrap_or(text)));
    Ok(files.any(|file| {
        is_source(file.path)
            && !is_test_or_sample(file.path)
            && !(is_known_part && is_understood(file.path))
            && has_it(&file)
    }))
}

fn wrong_method(path: &str, method: &str, endpoints: &[&Registration]) -> Missing {
    let mut answered: Vec<String> = Vec::new();
    for endpoint in endpoints {
        if let Role::Endpoint(Methods::Listed(methods)) = &endpoint.role {
            let new: Vec<_> =
                methods.iter().map(|it| (*it).to_owned()).filter(|it| !answered.contains(it)).collect();
            answered.extend(new);
        }
    }
    Missing {
        message: format!(
            "the route {} in {} answers {}, but not {method}",
            quoted(path),
            quoted_path(&endpoints[0].file),
            listed(answered, "and")
        ),
        near: None,
        is_tied_to_project: true,
    }
}

fn no_such_route(path: &str, claimed: &[Segment], routes: &Routes) -> Missing {
    let registered = || routes.endpoints.iter().chain(&routes.mounts);
    // Every service has routes below `/api/v1`.
    let is_distinctive =
        |part: &&str| *part != "api" && !part.trim_start_matches('v').starts_with(char::is_numeric);
    let subject = claimed.iter().filter_map(Segment::literal).find(is_distinctive);
    let of_like_length = routes.endpoints.iter().filter(|it| it.segments.len() == claimed.len());
    Missing {
        message: format!("the project has no route {}", quoted(path)),
        near: nearest(path, of_like_length.map(|it| &*it.path))
            .filter(|near| *near != path)
            .map(str::to_owned),
        is_tied_to_project: subject.is_some_and(|subject| registered().any(|it| it.has_part(subject))),
    }
}
