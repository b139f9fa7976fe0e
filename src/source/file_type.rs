//! What a file's name says of its content. Letter case does not matter.

/// The names under which agents look for their rules, besides Markdown files.
const RULE_FILES: &[&str] = &[
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
    ".roorules",
    ".kilocoderules",
    ".continuerules",
    ".goosehints",
    ".augment-guidelines",
    ".rules",
];
/// The folders that have a folder of rules, such as `.cursor/rules/` or `.roo/rules-code/`.
const AGENT_FOLDERS: &[&str] =
    &[".cursor", ".windsurf", ".roo", ".kilocode", ".continue", ".augment", ".amazonq", ".trae", ".claude"];
/// The documents that often have no ending.
const BARE_DOCUMENTS: &[&str] = &[
    "readme", "install", "contributing", "hacking", "todo", "notes", "plan", "design", "architecture",
    "roadmap", "building", "faq", "changelog", "changes", "news", "history",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileType {
    /// Also MDX, and an agent's rule file.
    Markdown,
    ReStructuredText,
    /// It may be a document, or a list, a log or anything else.
    PlainText,
    Json,
    JsonLines,
    Yaml,
    Mermaid,
    Plantuml,
    Graphviz,
    /// JavaScript or TypeScript.
    Script,
    /// A document or a statechart in a format for which there is no reader.
    UnreadFormat,
    Other,
}

impl FileType {
    pub(crate) fn of(path: &str) -> Self {
        let name = lower_case_name(path);
        let (stem, ending) = name.rsplit_once('.').unwrap_or((&name, ""));
        match ending {
            "md" | "markdown" | "mdown" | "mkd" | "mdx" | "mdc" => Self::Markdown,
            "rst" => Self::ReStructuredText,
            "json" => Self::Json,
            "jsonl" => Self::JsonLines,
            "yaml" | "yml" => Self::Yaml,
            "mmd" | "mermaid" => Self::Mermaid,
            "puml" | "plantuml" | "pu" | "iuml" | "wsd" => Self::Plantuml,
            "dot" | "gv" => Self::Graphviz,
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => Self::Script,
            "adoc" | "asciidoc" | "org" | "ipynb" | "tex" | "typ" | "textile" | "rdoc" | "pod" | "wiki"
            | "mediawiki" | "rmd" | "qmd" | "rtf" | "doc" | "docx" | "odt" | "pdf" | "scxml" => {
                Self::UnreadFormat
            }
            _ if is_rule_file(path) => Self::Markdown,
            "txt" | "text" => Self::PlainText,
            "" if BARE_DOCUMENTS.contains(&stem) => Self::PlainText,
            _ => Self::Other,
        }
    }
}

/// The last part of a path.
pub(crate) fn lower_case_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase()
}

/// Whether an agent's host loads the file as rules for work on the project.
pub(crate) fn is_rule_file(path: &str) -> bool {
    let name = lower_case_name(path);
    // Roo has a file for each mode, such as `.roorules-code`.
    if name.ends_with(".mdc") || RULE_FILES.contains(&&*name) || name.starts_with(".roorules-") {
        return true;
    }
    if name.contains('.') && !name.ends_with(".md") && !name.ends_with(".txt") {
        return false;
    }
    let folders = || path.split(['/', '\\']);
    folders().zip(folders().skip(1)).any(|(outer, inner)| {
        outer == ".clinerules" || (AGENT_FOLDERS.contains(&outer) && inner.starts_with("rules"))
    })
}
