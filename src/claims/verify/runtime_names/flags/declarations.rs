//! The flags that a file declares or tests for. One that it only passes to another program is not among them.

use crate::claims::verify::runtime_names::code_text::{
    Bracket, Text, bracket_around, contains_any, first_quoted, first_word, inside_bracket, is_word_character,
    last_word, line_before, places_in_code, strings, text_after, text_before, words_of,
};
use crate::code::outline::{Definition, Span};
use crate::code::{CodeFile, extension, is_source};

/// Calls that look for a string among the arguments, or compare it with one.
const COMPARING: &[&str] = &[
    "includes", "indexof", "contains", "has", "startswith", "starts_with", "hasprefix", "strip_prefix",
    "equals", "strcmp", "strncmp", "index", "in", "some", "in_array",
];
/// Calls that declare a flag by its name alone, with no dashes.
const DECLARING_BY_NAME: &[&str] = &[
    "long", "alias", "visible_alias", "option", "addoption", "inputoption", "optflag", "optopt", "optmulti",
    "longopt", "flag",
];

/// A quick test that spares most files their outline.
pub(super) fn may_declare_flags(path: &str, bytes: &[u8]) -> bool {
    let marks: &[&str] = match extension(path) {
        "sh" | "bash" | "zsh" | "" => &["--"],
        "go" => &["\"--", "flag.", "Flag", "long:\""],
        "rs" => &["\"--", "long", "argh", "getopts"],
        "py" => &["\"--", "'--", "typer", "DEFINE_"],
        "rb" => &["\"--", "'--", "Thor"],
        "ts" | "js" | "mjs" | "cjs" | "mts" => {
            &["'--", "\"--", ", --", "yargs", "parseArgs", "meow", "oclif", "citty"]
        }
        "tsx" | "jsx" | "vue" | "svelte" => &[],
        _ if is_source(path) => &["\"--", "'--", "Option(", "@Option", "@Flag", "_argument"],
        _ => &[],
    };
    contains_any(bytes, marks)
}

/// Each with its dashes.
pub(super) fn declared_flags(file: &CodeFile) -> Vec<String> {
    let mut flags = Vec::new();
    if matches!(extension(file.path), "sh" | "bash" | "zsh" | "") {
        return in_shell_script(file);
    }
    for text in strings(file) {
        if text.content.starts_with('-') {
            flags.extend(with_dashes(file, &text));
        } else if is_name(text.content) && declares_by_name(file, &text) {
            flags.push(format!("--{}", text.content));
        } else if let Some((_, tag)) = text.content.split_once("long:\"") {
            flags.extend(tag.split('"').next().map(|name| format!("--{name}")));
        }
    }
    for definition in &file.outline().definitions {
        flags.extend(of_annotated_field(file, definition));
        flags.extend(of_typer_command(file, definition));
    }
    flags.extend(as_keys(file));
    flags
}

fn is_name(text: &str) -> bool {
    text.len() > 1 && text.chars().all(|mark| is_word_character(mark) || mark == '-')
}

/// The flag that libraries make of a field: `--dry-run` for `dry_run` or `dryRun`.
fn flag_for(name: &str) -> String {
    format!("--{}", words_of(name).join("-"))
}

/// The long flags in `-f, --force <level>`, `--color/--no-color` or `--[no-]color`.
fn flags_in(text: &str) -> Vec<String> {
    let mut flags = Vec::new();
    for word in text.split([' ', ',', '/', '|', '"', '\'']) {
        if let Some(name) = word.strip_prefix("--[no-]") {
            flags.extend([format!("--{name}"), format!("--no-{name}")]);
        } else if let Some(name) = word.strip_prefix("--").and_then(|rest| rest.split(['=', '[', ':']).next())
            && is_name(name)
        {
            flags.push(format!("--{name}"));
        }
    }
    flags
}

/// The patterns of a `case`, and what an argument is compared with.
fn in_shell_script(file: &CodeFile) -> Vec<String> {
    let mut flags = Vec::new();
    for line in file.text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        if let Some((pattern, _)) = line.split_once(')')
            && pattern.split('|').all(|choice| !choice.trim().contains([' ', '$']))
        {
            flags.extend(flags_in(pattern.trim_start_matches('(')));
        }
        if line.contains("[ ") {
            let compared = line.split("= ").skip(1).filter_map(|rest| rest.split(' ').next());
            flags.extend(compared.flat_map(flags_in));
        }
    }
    flags
}

/// For a string that starts with a dash.
fn with_dashes(file: &CodeFile, text: &Text) -> Vec<String> {
    let mut flags = flags_in(text.content);
    if flags.is_empty() || is_compared(file, text) {
        return flags;
    }
    let Some(mut bracket) = bracket_around(file, text.span.start) else { return Vec::new() };
    // `names = {"-f", "--force"}` is a list inside the call.
    if bracket.callee.is_empty()
        && let Some(outer) = bracket_around(file, bracket.start)
        && outer.callee.starts_with(char::is_uppercase)
    {
        bracket = outer;
    }
    if !is_declaring_call(&bracket) {
        return Vec::new();
    }
    if inside_bracket(text_after(&file.text, bracket.start)).contains("BooleanOptionalAction") {
        flags.push(flags[0].replacen("--", "--no-", 1));
    }
    flags
}

/// `arg == "--force"`, `case "--force":`, `"--force" => …`, `"--force" in args`.
fn is_compared(file: &CodeFile, text: &Text) -> bool {
    let before = line_before(&file.text, text.span.start).trim();
    let after = text_after(&file.text, text.span.end).trim_start();
    before.ends_with("==")
        || matches!(first_word(before), "case" | "when") && !before.contains([':', '('])
        || ["=>", "->", "==", "| ", "in ", "not in ", ": Boolean", ": String", ": Number"]
            .iter()
            .any(|mark| after.starts_with(mark))
}

fn is_declaring_call(bracket: &Bracket) -> bool {
    let callee = bracket.callee.to_lowercase();
    let receiver = last_word(bracket.lead.trim_end_matches('.')).to_lowercase();
    // A browser's driver is given its flags with `options.add_argument`.
    let is_passed_on = callee.contains("argument") && (receiver.contains("options") || receiver == "opts");
    let is_looked_up =
        callee.contains("arg") && ["get", "has", "read", "parse"].iter().any(|it| callee.starts_with(it));
    !is_passed_on
        && (["option", "argument", "flag", "switch"].iter().any(|word| callee.contains(word))
            || matches!(&*callee, "on" | "opt" | "parameter")
            || is_looked_up
            || COMPARING.contains(&&*callee))
}

/// `.long("force")`, `long = "force"`, `Flags().Bool("force", …)`, `{"force", no_argument, …}`.
fn declares_by_name(file: &CodeFile, text: &Text) -> bool {
    let before = text_before(&file.text, text.span.start).trim_end();
    let key = before.strip_suffix(['=', ':']).map(|lead| last_word(lead.trim_end()));
    let next = first_word(text_after(&file.text, text.span.end).trim_start_matches([',', ' ', '\t']));
    if next.ends_with("_argument")
        || (extension(file.path) == "rs" && matches!(key, Some("long" | "alias" | "visible_alias")))
    {
        return true;
    }
    let Some(bracket) = bracket_around(file, text.span.start) else { return false };
    if key.is_some() {
        return key == Some("Name") && bracket.callee.ends_with("Flag");
    }
    // Only the first string is the name, unless that is the short form.
    let earlier = first_quoted(&file.text[bracket.start..text.span.start]);
    if earlier.is_some_and(|earlier| earlier.len() > 1) {
        return false;
    }
    DECLARING_BY_NAME.contains(&&*bracket.callee.to_lowercase())
        || bracket.callee.starts_with("DEFINE_")
        || (extension(file.path) == "go" && is_go_declaration(&bracket))
}

fn is_go_declaration(bracket: &Bracket) -> bool {
    const TYPES: &[&str] =
        &["String", "Bool", "Int", "Uint", "Float", "Duration", "Count", "Var", "Func", "Text"];
    let receiver = last_word(bracket.lead.trim_end_matches(['.', '(', ')'])).to_lowercase();
    let is_flag_set = receiver.contains("flag") || matches!(&*receiver, "fs" | "f" | "pf" | "set");
    let is_helper = bracket.callee.to_lowercase().starts_with("add") && bracket.callee.contains("Flag");
    is_helper || (is_flag_set && TYPES.iter().any(|name| bracket.callee.starts_with(name)))
}

/// A field whose flag has its name: `#[arg(long)] dry_run`, `@Flag var dryRun`.
fn of_annotated_field(file: &CodeFile, field: &Definition) -> Option<String> {
    let mut annotations = field.annotations.iter().filter_map(|span| file.text.get(span.clone()));
    let takes_name =
        annotations.any(|annotation| match first_word(annotation.trim_start_matches(['#', '[', '@'])) {
            "arg" | "clap" | "structopt" | "bpaf" => {
                annotation.split(['(', ',', ')']).any(|setting| setting.trim() == "long")
            }
            "argh" => {
                !annotation.contains("long =")
                    && (annotation.contains("switch") || annotation.contains("option"))
            }
            "Option" | "Flag" => extension(file.path) == "swift" && !annotation.contains("customLong"),
            _ => false,
        });
    if !takes_name {
        return None;
    }
    let parent = field.parent.and_then(|parent| file.outline().definitions.get(parent));
    let mut around =
        parent.into_iter().flat_map(|it| &it.annotations).filter_map(|span| file.text.get(span.clone()));
    let keeps_underscores = around.any(|it| it.contains("snake") && !it.contains("serde"));
    Some(if keeps_underscores { format!("--{}", field.name) } else { flag_for(&field.name) })
}

/// Typer makes a flag of each parameter that has a default, and of a truth value its negation too.
fn of_typer_command(file: &CodeFile, function: &Definition) -> Vec<String> {
    let (Some(parameters), "py") = (&function.parameters, extension(file.path)) else { return Vec::new() };
    let text = |span: &Option<Span>| span.clone().and_then(|span| file.text.get(span)).unwrap_or_default();
    let mut annotations = function.annotations.iter().filter_map(|span| file.text.get(span.clone()));
    let is_command =
        annotations.any(|it| it.contains(".command(") || it.contains(".callback(")) && file.has("typer");
    let mut flags = Vec::new();
    for parameter in parameters {
        let written = [text(&parameter.declared_type), text(&parameter.default)].concat();
        let is_option = written.contains("typer.Option") || (is_command && parameter.default.is_some());
        if is_option
            && !written.contains("Argument(")
            && !written.contains("\"--")
            && !written.contains("'--")
        {
            flags.push(flag_for(&parameter.name));
            if written.contains("bool") {
                flags.push(flag_for(&format!("no_{}", parameter.name)));
            }
        }
    }
    flags
}

/// Keys of an object of options: `force: { type: 'boolean' }`, `force: Flags.boolean()`. And Thor's `option :force`.
fn as_keys(file: &CodeFile) -> Vec<String> {
    let mut flags = Vec::new();
    if file.has("Thor") {
        let names = file.text.lines().filter_map(|line| line.trim().split_once("option :"));
        flags.extend(
            names.filter(|(lead, _)| !lead.contains('#')).map(|(_, rest)| flag_for(first_word(rest))),
        );
    }
    if !contains_any(file.text.as_bytes(), &["yargs", "parseArgs", "meow", "oclif", "citty"]) {
        return flags;
    }
    let described = places_in_code(file, "type").filter_map(|at| {
        let value = first_quoted(text_after(&file.text, at).lines().next()?)?;
        if matches!(value, "boolean" | "string" | "number" | "array") {
            Some(bracket_around(file, at)?.start)
        } else {
            None
        }
    });
    for value_start in described.chain(places_in_code(file, "Flags")) {
        let Some(lead) = line_before(&file.text, value_start).trim_end().strip_suffix(':') else { continue };
        let key = lead.rsplit([' ', '\t', '{', ',']).next().unwrap_or_default().trim_matches(['"', '\'']);
        if is_name(key) {
            flags.push(format!("--{key}"));
            // Node's own parser takes a key as it is written.
            if !file.has("parseArgs") {
                flags.push(flag_for(key));
            }
        }
    }
    flags
}
