//! `groundcheck explain` and `groundcheck schema`.

use groundcheck::wording::quoted;
use groundcheck::{Code, codes, nearest_code, schemas};

use crate::Failure;
use crate::args::{Explain, ExplainFormat};
use crate::human::wrap;
use crate::output::write_line;
use crate::system::{Stream, System};

pub(crate) fn explain(arguments: &Explain, system: &dyn System) -> Result<(), Failure> {
    let chosen: Vec<&Code> = match &arguments.code {
        None => codes().collect(),
        Some(name) => named(name)?,
    };
    let (render, separator): (fn(&Code) -> String, _) = match arguments.format {
        ExplainFormat::Human if arguments.code.is_none() => (one_line, "\n"),
        ExplainFormat::Human => (in_full, "\n\n"),
        ExplainFormat::Json => (|code| serde_json::json!(code).to_string(), "\n"),
        ExplainFormat::Markdown => (markdown, "\n\n"),
    };
    write_line(system, Stream::Out, &chosen.into_iter().map(render).collect::<Vec<_>>().join(separator))?;
    Ok(())
}

/// One code, or all those of a check.
fn named(name: &str) -> Result<Vec<&'static Code>, Failure> {
    let prefix = name.to_uppercase() + "_";
    let chosen: Vec<_> = groundcheck::explain(name)
        .into_iter()
        .chain(codes().filter(|code| code.code.starts_with(&prefix)))
        .collect();
    if chosen.is_empty() {
        let hint = nearest_code(name)
            .map_or("`groundcheck explain` lists them.".to_owned(), |near| format!("Did you mean `{near}`?"));
        return Err(Failure(format!("there is no finding code {}. {hint}", quoted(name))));
    }
    Ok(chosen)
}

fn one_line(code: &Code) -> String {
    format!("{:<30} {:<8} {}", code.code, code.severity.name(), code.title)
}

fn in_full(code: &Code) -> String {
    let example = code.example.replace('\n', "\n    ");
    format!(
        "{} ({}): {}\n\n{}\n\nExample:\n\n    {example}",
        code.code,
        code.severity.name(),
        code.title,
        wrap(code.explanation)
    )
}

fn markdown(code: &Code) -> String {
    let language = if code.example.starts_with('{') { "json" } else { "text" };
    let Code { code: name, title, explanation, example, .. } = code;
    format!(
        "## {name}\n\n**{title}** ({}). {explanation}\n\n```{language}\n{example}\n```",
        code.severity.name()
    )
}

pub(crate) fn schema(name: Option<&str>, system: &dyn System) -> Result<(), Failure> {
    let schemas = schemas();
    let names: Vec<&str> = schemas.iter().map(|(name, _)| *name).collect();
    let text = match name.map(|name| (name, schemas.iter().find(|(known, _)| *known == name))) {
        None => names.join("\n"),
        Some((_, Some((_, schema)))) => format!("{schema:#}"),
        Some((name, None)) => {
            return Err(Failure(format!(
                "there is no schema {}. There are: {}.",
                quoted(name),
                names.join(", ")
            )));
        }
    };
    write_line(system, Stream::Out, &text)?;
    Ok(())
}
