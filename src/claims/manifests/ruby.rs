//! `Gemfile` and `*.gemspec`. They are not run.

use super::{Dependency, quoted_texts};

/// From lines such as `gem "rails", "~> 7.1"`.
pub(super) fn dependencies(text: &str) -> Option<Vec<Dependency>> {
    let mut all = Vec::new();
    for line in text.lines().map(|line| line.split('#').next().unwrap_or_default().trim()) {
        let mut texts = quoted_texts(line);
        if (line.starts_with("gem ") || line.contains("_dependency"))
            && let Some(name) = texts.next()
        {
            let versions = texts.take_while(|text| !text.starts_with(char::is_alphabetic));
            all.push(Dependency::new(name, &Vec::from_iter(versions).join(", ")));
        }
    }
    Some(all)
}
