//! What a framework is told of one path: which methods it answers, or which routes are mounted below it.

use crate::claims::statement::HTTP_METHODS;
use crate::util::identifier::names_in;

pub(super) struct Registration {
    pub file: String,
    /// With the prefixes that are declared around it in its own file.
    pub path: String,
    pub segments: Vec<Segment>,
    pub role: Role,
    /// The names by which it can be mounted: its router's, and that of the function that it is in.
    pub holders: Vec<String>,
}

pub(super) enum Role {
    Endpoint(Methods),
    Mount(Mounted),
}

#[derive(Clone)]
pub(super) enum Methods {
    Listed(Vec<&'static str>),
    /// Every request reaches the handler, which may then turn some methods away.
    Unstated,
    /// It is a view that the browser shows without asking the server.
    ClientSide,
}

pub(super) enum Mounted {
    /// The routers, functions and modules with these names.
    Named(Vec<String>),
    Everything,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Segment {
    Literal(String),
    Parameter,
    /// It stands for the rest of the path.
    Wildcard,
}

impl Segment {
    pub(super) fn literal(&self) -> Option<&str> {
        match self {
            Self::Literal(text) => Some(text),
            _ => None,
        }
    }
}

impl Registration {
    pub(super) fn new(file: &str, prefix: &str, own_path: &str, role: Role) -> Self {
        let path = joined(prefix, own_path);
        Self { file: file.to_owned(), segments: segments(&path), path, role, holders: Vec::new() }
    }

    pub(super) fn answers(&self, method: &str) -> bool {
        match &self.role {
            Role::Endpoint(Methods::Listed(methods)) => methods.contains(&method),
            Role::Endpoint(Methods::Unstated) => method == "GET",
            _ => false,
        }
    }

    /// Frameworks answer HEAD and OPTIONS by themselves.
    pub(super) fn may_answer(&self, method: &str) -> bool {
        let is_listed = matches!(self.role, Role::Endpoint(Methods::Listed(_)));
        self.answers(method) || !is_listed || matches!(method, "HEAD" | "OPTIONS")
    }

    pub(super) fn has_part(&self, part: &str) -> bool {
        self.segments.iter().any(|segment| segment.literal() == Some(part))
    }
}

impl Methods {
    /// Those that a text names, in any letter case: `methods=["POST"]`, `get(list).post(add)`, `http.MethodPut`.
    pub(super) fn named_in(text: &str) -> Self {
        let methods: Vec<_> =
            names_in(text).filter_map(|name| method_called(name.trim_start_matches("Method"))).collect();
        if methods.is_empty() { Self::Unstated } else { Self::Listed(methods) }
    }

    /// For a function or an annotation that is named after its method: `get`, `GetMapping`, `MapGet`, `HttpGet`.
    pub(super) fn of_function(name: &str) -> Option<Self> {
        let name = ["Map", "Http", "add_"].iter().find_map(|start| name.strip_prefix(start)).unwrap_or(name);
        if matches!(name, "all" | "All" | "any" | "Any") {
            return Some(Self::Listed(HTTP_METHODS.to_vec()));
        }
        method_called(name.trim_end_matches("Mapping")).map(|method| Self::Listed(vec![method]))
    }
}

pub(super) fn method_called(name: &str) -> Option<&'static str> {
    HTTP_METHODS.iter().copied().find(|method| method.eq_ignore_ascii_case(name))
}

/// A path below a prefix, with one slash before each part. One that is longer than any real path is cut.
pub(super) fn joined(prefix: &str, path: &str) -> String {
    const MAX_PARTS: usize = 32;
    let parts = prefix.split('/').chain(path.trim_start_matches('^').trim_end_matches('$').split('/'));
    parts.filter(|part| !part.is_empty()).take(MAX_PARTS).flat_map(|part| ["/", part]).collect()
}

/// A parameter may be written `{id}`, `:id`, `<int:id>`, `[id]`, `$id` or `(?P<id>…)`.
pub(super) fn segments(path: &str) -> Vec<Segment> {
    let segment = |part: &str| {
        if part.contains("...")
            || part.contains("path:")
            || part.contains(":path")
            || part.trim_start_matches('{').starts_with('*')
        {
            Segment::Wildcard
        } else if part.starts_with([':', '$']) || part.contains(['{', '<', '[', '(']) {
            Segment::Parameter
        } else {
            Segment::Literal(part.to_owned())
        }
    };
    path.split('/').filter(|part| !part.is_empty()).map(segment).collect()
}
