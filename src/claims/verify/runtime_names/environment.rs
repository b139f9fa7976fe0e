//! Whether the project reads or sets an environment variable.

use super::code_text::{
    contains_any, first_word, has_any_spelling, has_in_code, is_in_string, is_test_or_sample,
    is_word_character, last_word, line_after, line_before, places, places_in_code, words_of,
};
use super::{Evidence, Missing, is_spelt_in_code, only_file};
use crate::claims::ReasonCode;
use crate::claims::statement::RuntimeNameClaim;
use crate::claims::verify::Verifier;
use crate::claims::verify::outcome::Unread;
use crate::claims::verify::project::OpenFile;
use crate::claims::verify::search::Purpose;
use crate::code::{CodeFile, extension, is_source};
use crate::util::suggest::{is_slip_for, nearest};
use crate::util::wording::{quoted, quoted_path};
use crate::workspace::split;

/// The system, a tool or a library reads these, so the project need not.
const WELL_KNOWN: &[&str] = &[
    "PATH", "HOME", "USER", "USERNAME", "USERPROFILE", "SHELL", "PWD", "TERM", "COLORTERM", "LANG", "TZ",
    "TMPDIR", "TEMP", "TMP", "EDITOR", "VISUAL", "PAGER", "BROWSER", "DISPLAY", "HOSTNAME", "COLUMNS",
    "APPDATA", "LOCALAPPDATA", "CI", "DEBUG", "NO_COLOR", "FORCE_COLOR", "CLICOLOR", "CLICOLOR_FORCE",
    "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS",
    "CLASSPATH", "VIRTUAL_ENV", "GOPATH", "GOROOT", "GOBIN", "GOOS", "GOARCH", "GOFLAGS", "GOPROXY",
    "GOPRIVATE", "GODEBUG", "GOGC", "GOMAXPROCS", "GOMEMLIMIT", "GO111MODULE", "KUBECONFIG", "PGHOST",
    "PGPORT", "PGUSER", "PGPASSWORD", "PGDATABASE", "RUBYOPT", "SOURCE_DATE_EPOCH", "REQUESTS_CA_BUNDLE",
];
/// How the variables of common tools and libraries start.
const WELL_KNOWN_PREFIXES: &[&str] = &[
    "XDG_", "LC_", "LD_", "DYLD_", "SSL_", "SSH_", "GPG_", "GIT_", "GITHUB_", "GH_", "GITLAB_", "CI_",
    "RUNNER_", "ACTIONS_", "NODE_", "NPM_", "YARN_", "PNPM_", "BUN_", "DENO_", "PYTHON", "PIP_", "UV_",
    "POETRY_", "CONDA_", "PYTEST_", "DJANGO_", "FLASK_", "RUST", "CARGO_", "CGO_", "JAVA_", "MAVEN_",
    "GRADLE_", "SPRING_", "ANDROID_", "DOTNET_", "ASPNETCORE_", "RAILS_", "RACK_", "BUNDLE_", "GEM_", "MIX_",
    "DOCKER_", "COMPOSE_", "AWS_", "AZURE_", "GOOGLE_", "CLOUDFLARE_", "VERCEL_", "OTEL_", "SENTRY_",
    "OPENAI_", "ANTHROPIC_", "CLAUDE_", "HF_", "CUDA_", "TF_", "NEXTAUTH_", "CLERK_", "PLAYWRIGHT_",
    "HOMEBREW_", "LANGCHAIN_", "CMAKE_", "PKG_CONFIG",
];
/// That the project has variables which start so does not show that another is its own.
const COMMON_STARTS: &[&str] =
    &["ALLOW_", "BUILD_", "DEFAULT_", "DISABLE_", "ENABLE_", "MAX_", "NO_", "USE_"];
/// Code with one of these declares variables as the fields of a schema, or takes them all at once.
const SCHEMA_MARKS: &[&str] = &[
    "createEnv", "cleanEnv", "BaseSettings", "(process.env)", "} = process.env", "ProcessEnv",
    "ImportMetaEnv", "Bindings", "interface Env",
];
/// Code with one of these lets a variable set any field or key, whose name it has in another spelling.
const BINDING_MARKS: &[&str] = &[
    "BaseSettings", "AutomaticEnv", "envconfig", "envy::", "Env::prefixed", "Environment::", "env)]", "env,",
    "auto_envvar_prefix",
];
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// A name with more words than this is not tried with each of them as the end of a prefix.
const MAX_PREFIX_WORDS: usize = 4;

pub(super) fn evidence<'a>(
    verifier: &Verifier<'a>,
    claim: &RuntimeNameClaim,
) -> Result<Evidence<'a>, Unread> {
    let name = &*claim.name.value;
    let mut named_file = None;
    if let Some(mention) = &claim.file {
        let Some(file) = only_file(verifier, &mention.path)? else { return Ok(Evidence::NoClaim) };
        if has_as_variable(&file, name) {
            return Ok(Evidence::Declared(file.path));
        }
        named_file = Some(file);
    }
    if named_file.is_none()
        && let Some(file) = verifier.search.first_where(name, |file| has_as_variable(file, name))?
    {
        return Ok(Evidence::Declared(file.path));
    }
    let files: Vec<OpenFile> = verifier.search.files_containing(&[name])?.collect();
    // A line that is commented out is how a sample of settings shows an optional variable.
    let is_mentioned = files.iter().any(|file| {
        if is_source(file.path) { has_in_code(file, name) } else { places(&file.text, name).next().is_some() }
    });
    // The file may have it through another, or "reads" may be said of a constant.
    if let Some(file) = &named_file
        && (is_mentioned || !(claim.is_explicit || speaks_of_environment(file)))
    {
        return Ok(Evidence::NoClaim);
    }
    if let Some(file) = files.iter().find(|file| has_as_variable(file, name)) {
        return Ok(Evidence::Declared(file.path));
    }
    if WELL_KNOWN.contains(&name) && named_file.is_none() {
        return Ok(Evidence::Unclear(ReasonCode::OtherProgram));
    }
    match built_at_run_time(verifier, name)? {
        Some(Evidence::Declared(path)) if named_file.as_ref().is_some_and(|file| file.path != path) => {
            return Ok(Evidence::NoClaim);
        }
        Some(evidence) => return Ok(evidence),
        None if is_mentioned => return Ok(Evidence::Unclear(ReasonCode::MaybeBuiltAtRunTime)),
        None => {}
    }
    let may_be_of_tool = named_file.is_none() && WELL_KNOWN_PREFIXES.iter().any(|it| name.starts_with(it));
    let missing = missing(verifier, name, named_file)?;
    if may_be_of_tool && !missing.near.as_ref().is_some_and(|near| is_close_to(name, near)) {
        return Ok(Evidence::Unclear(ReasonCode::OtherProgram));
    }
    Ok(Evidence::Missing(missing))
}

fn speaks_of_environment(file: &CodeFile) -> bool {
    contains_any(file.text.as_bytes(), &["env", "Env", "ENV"])
}

/// Whether a name that starts as a tool's do is more likely a mistake for one of the project's own.
fn is_close_to(name: &str, own: &str) -> bool {
    const SHARED_WORDS: usize = 3;
    let shared = name.split('_').zip(own.split('_')).take_while(|(one, other)| one == other);
    is_slip_for(name, own) || shared.count() >= SHARED_WORDS
}

fn missing(verifier: &Verifier, name: &str, named_file: Option<OpenFile>) -> Result<Missing, Unread> {
    const MAX_COMPARED_FILES: usize = 20;
    let start = name.split_inclusive('_').next().unwrap_or(name);
    let sources = verifier.search.files_containing(&[start])?.filter(|file| is_source(file.path));
    let files: Vec<OpenFile> = sources.take(MAX_COMPARED_FILES).collect();
    let mut relatives = Vec::new();
    for file in &files {
        let names = file.distinct_names().names().map(|other| other.trim_start_matches('$'));
        let with_same_start = names.filter(|other| other.starts_with(start)).take(MAX_COMPARED_FILES);
        relatives.extend(with_same_start.filter(|other| is_read_by_name(file, other)));
    }
    let message = match &named_file {
        Some(file) => {
            format!("{} is not in {}, nor anywhere else in the project", quoted(name), quoted_path(file.path))
        }
        None => format!("no code, script or settings file has the environment variable {}", quoted(name)),
    };
    Ok(Missing {
        message,
        is_tied_to_project: named_file.is_some()
            || (!relatives.is_empty() && !COMMON_STARTS.contains(&start)),
        near: nearest(name, relatives).map(str::to_owned),
    })
}

/// Whether a name is on a line that speaks of the environment.
fn is_read_by_name(file: &CodeFile, name: &str) -> bool {
    places_in_code(file, name).any(|at| line_before(&file.text, at).to_lowercase().contains("env"))
}

/// Whether a file has the name as that of a variable, and not as a constant's or in a message.
fn has_as_variable(file: &CodeFile, name: &str) -> bool {
    let is_program = is_source(file.path) && !matches!(extension(file.path), "sh" | "bash" | "ps1");
    let has_schema = || {
        split(file.path).1.to_lowercase().starts_with("env")
            || contains_any(file.text.as_bytes(), SCHEMA_MARKS)
    };
    let mut is_named_in_code = false;
    for at in places_in_code(file, name) {
        let (before, after) = (line_before(&file.text, at), line_after(&file.text, at + name.len()));
        let is_quoted =
            before.ends_with(QUOTES) && (after.starts_with(QUOTES) || after.starts_with([',', '=']));
        let is_expanded = ["$", "${", "$(", "%", "env:"].iter().any(|mark| before.ends_with(mark));
        let owner = before.strip_suffix('.').map(|lead| last_word(lead.trim_end_matches(['?', '!'])));
        let is_member = owner.is_some_and(|owner| owner.to_lowercase().contains("env"));
        // `${NAME}` in a template of JavaScript is code, and names a constant.
        let is_in_script = !is_program || is_in_string(file, at);
        let is_set = after.starts_with('=') || (!is_program && is_key(before, after));
        if is_quoted || is_member || (is_in_script && (is_expanded || is_set)) {
            return true;
        }
        is_named_in_code |= !is_in_script && !before.trim_end().ends_with("const");
    }
    is_named_in_code && has_schema()
}

/// `NAME: value`, `- NAME`, `name: NAME`, `ENV NAME value` or `secrets.NAME`, in a script or in settings.
fn is_key(before: &str, after: &str) -> bool {
    let lead = before.trim().trim_start_matches("- ");
    let is_alone = matches!(lead, "" | "-" | "ENV" | "ARG" | "export" | "name:" | "key:");
    let ends_there = after.trim().is_empty() || after.trim_start().starts_with([':', '=', '?']);
    (is_alone && (ends_there || lead == "ENV")) || before.ends_with("secrets.") || before.ends_with("vars.")
}

/// What speaks for a name that no file spells out. None if nothing does.
fn built_at_run_time<'a>(verifier: &Verifier<'a>, name: &str) -> Result<Option<Evidence<'a>>, Unread> {
    let unclear = Ok(Some(Evidence::Unclear(ReasonCode::MaybeBuiltAtRunTime)));
    for (end, _) in name.match_indices('_').take(MAX_PREFIX_WORDS) {
        let (prefix, rest) = (&name[..end], &name[end + 1..]);
        if let Some(evidence) = after_prefix(verifier, prefix, rest)? {
            return Ok(Some(evidence));
        }
        // `f"{provider}_API_KEY"`.
        let suffix = &name[end..];
        let is_appended = |file: &OpenFile| {
            file.text.match_indices(suffix).any(|(at, _)| {
                let before = &file.text[..at];
                (before.ends_with(['}', '"', '\'']) || before.ends_with("%s"))
                    && !file.text[at + suffix.len()..].starts_with(is_word_character)
            })
        };
        if verifier.search.files_containing(&[suffix])?.any(|file| is_appended(&file)) {
            return unclear;
        }
    }
    let binding_files = verifier.search.files_for(Purpose::BindsVariables, &|path, bytes| {
        is_bound_settings(path) || contains_any(bytes, BINDING_MARKS)
    })?;
    for file in binding_files {
        if is_settings_field(&file, name) && !file.text.contains("env_prefix") {
            return Ok(Some(Evidence::Declared(file.path)));
        }
        if has_any_spelling(&file, name) || (is_bound_settings(file.path) && has_each_word(&file, name)) {
            return unclear;
        }
    }
    Ok(None)
}

/// Spring and .NET let a variable override any key of these files.
fn is_bound_settings(path: &str) -> bool {
    let name = split(path).1;
    !is_source(path) && (name.starts_with("application") || name.starts_with("appsettings"))
}

/// For code that puts a prefix before names: `env_prefix="APP_"`, `SetEnvPrefix("app")`, `"APP_" + key`.
fn after_prefix<'a>(
    verifier: &Verifier<'a>,
    prefix: &str,
    rest: &str,
) -> Result<Option<Evidence<'a>>, Unread> {
    let mut is_declared_as_prefix = false;
    for spelling in [prefix.to_owned(), prefix.to_lowercase()] {
        let quoted_forms = QUOTES.map(|quote| format!("{quote}{spelling}"));
        let quoted_forms = quoted_forms.each_ref().map(String::as_str);
        let files = verifier.search.files_containing(&quoted_forms)?;
        for file in files.filter(|file| is_source(file.path) && !is_test_or_sample(file.path)) {
            for (at, _) in file.text.match_indices(&spelling) {
                let (before, after) = (line_before(&file.text, at), &file.text[at + spelling.len()..]);
                let is_whole = first_word(after).trim_matches('_').is_empty();
                if !before.ends_with(QUOTES) || !is_whole {
                    continue;
                }
                let lead = before.to_lowercase();
                if lead.contains("env")
                    && (lead.contains("prefix") || lead.contains("process(") || lead.contains(".env("))
                {
                    if is_settings_field(&file, rest) {
                        return Ok(Some(Evidence::Declared(file.path)));
                    }
                    is_declared_as_prefix = true;
                } else if after.starts_with('_') && lead.replace('_', "").contains("startswith") {
                    // Code that picks variables by how they start still has their keys.
                    is_declared_as_prefix = true;
                } else if after.starts_with('_') && spelling == prefix {
                    return Ok(Some(Evidence::Unclear(ReasonCode::MaybeBuiltAtRunTime)));
                }
            }
        }
    }
    if !is_declared_as_prefix {
        return Ok(None);
    }
    let has_key = is_spelt_in_code(verifier, rest)? || may_be_nested_key(verifier, rest)?;
    Ok(if has_key { Some(Evidence::Unclear(ReasonCode::MaybeBuiltAtRunTime)) } else { None })
}

/// `DB_HOST` may be the key `host` of a section `db`.
fn may_be_nested_key(verifier: &Verifier, name: &str) -> Result<bool, Unread> {
    let holds_settings =
        |path: &str, _: &[u8]| contains_any(path.to_lowercase().as_bytes(), &["conf", "setting", "option"]);
    Ok(verifier
        .search
        .files_for(Purpose::HoldsSettings, &holds_settings)?
        .iter()
        .any(|file| has_each_word(file, name)))
}

/// A field of pydantic's settings, or a key that viper is asked for.
fn is_settings_field(file: &CodeFile, name: &str) -> bool {
    let key = name.to_lowercase();
    let is_field = |spelling: &str| {
        places_in_code(file, spelling).any(|at| {
            line_before(&file.text, at).trim().is_empty() && file.text[at + spelling.len()..].starts_with(':')
        })
    };
    let is_asked_for = |at: usize| {
        let before = line_before(&file.text, at);
        before.ends_with("(\"")
            && [".Get", ".SetDefault", ".BindEnv"].iter().any(|call| before.contains(call))
    };
    (file.text.contains("BaseSettings") && (is_field(&key) || is_field(name)))
        || (file.text.contains("SetEnvPrefix") && places_in_code(file, &key).any(is_asked_for))
}

fn has_each_word(file: &CodeFile, name: &str) -> bool {
    let text = file.text.to_lowercase();
    words_of(name).iter().all(|word| text.contains(word))
}
