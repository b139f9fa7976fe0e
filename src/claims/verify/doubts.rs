//! What the document as a whole says about how far any of its statements can be taken at its word.

use super::Verifier;
use crate::claims::Occasion;
use crate::claims::mention::Role;
use crate::claims::statement::{Assertion, ContentClaim, Statement, ValueClaim, Wording};
use crate::util::identifier::whole_names;
use crate::workspace::split;

impl Verifier<'_> {
    /// A short text is taken at its word. A long one also paraphrases, names what other projects have, and builds on
    /// what it proposed pages before, so an error in it needs evidence from the project.
    pub(super) fn is_short_text(&self) -> bool {
        const MAX_BYTES: usize = 2000;
        self.document.source.len() <= MAX_BYTES
    }

    pub(super) fn is_in_rule_file(&self) -> bool {
        const RULE_FILES: &[&str] = &["agents", "claude", "gemini", "contributing", "copilot-instructions"];
        let name = split(self.project.document.unwrap_or_default()).1.to_lowercase();
        RULE_FILES.contains(&name.split('.').next().unwrap_or_default())
            || name.ends_with("rules")
            || name.ends_with(".mdc")
    }

    pub(super) fn is_long_plan(&self) -> bool {
        self.neighbours.plans_new_files && !self.is_short_text()
    }

    /// A name that a document uses again, in prose or in code, is no slip of the pen.
    pub(super) fn is_repeated(&self, name: &str) -> bool {
        whole_names(self.document.source, name).nth(1).is_some()
    }

    pub(super) fn is_planned_name(&self, name: &str) -> bool {
        self.extracted.exemptions.is_planned_name(self.document, name)
    }

    /// A design tells in the present tense how things will be. Its words alone do not show that a name is there now.
    pub(super) fn may_describe_the_future(&self, statement: &Statement) -> bool {
        let is_taken_for_granted = matches!(statement.wording, Wording::Presupposed | Wording::Reported);
        self.neighbours.plans_new_files && !is_taken_for_granted && self.occasion == Occasion::Review
    }

    /// A long document gives values and sizes that were, or that are to be, in the same words as those that are.
    /// A long plan also says in the present tense what will be gone, and an archive has all as it once was.
    pub(super) fn may_be_of_another_time(&self, statement: &Statement) -> bool {
        match &statement.assertion {
            _ if self.is_short_text() => false,
            _ if is_archive(self.project.document_folder()) => !is_link(statement),
            _ if cites_lines(statement) => self.extracted.exemptions.warns_of_drift,
            _ if statement.wording == Wording::Denied => self.is_long_plan(),
            Assertion::Value(claim) => {
                statement.is_hedged || claim.is_in_brackets || !claim.constant.value.is_constant()
            }
            Assertion::Length(_) => statement.is_hedged,
            // A review counts the files that it has read, and a plan those that it changes.
            Assertion::Count(_) => statement.is_hedged || self.neighbours.plans_new_files,
            _ => false,
        }
    }
}

fn cites_lines(statement: &Statement) -> bool {
    match &statement.assertion {
        Assertion::Path(claim) => claim.mention.lines.is_some(),
        Assertion::Lines(_) => true,
        Assertion::Content(ContentClaim { place, .. }) | Assertion::Value(ValueClaim { place, .. }) => {
            place.lines.is_some()
        }
        _ => false,
    }
}

/// A reader follows a link today, however old the text around it is.
pub(super) fn is_link(statement: &Statement) -> bool {
    match &statement.assertion {
        Assertion::Path(claim) => claim.mention.role == Role::Link,
        assertion => matches!(assertion, Assertion::Anchor(_) | Assertion::ForgeLink(_)),
    }
}

/// Whether a folder is an archive or lies in one.
pub(in crate::claims) fn is_archive(folder: &str) -> bool {
    folder.split('/').any(|name| name.trim_start_matches(['_', '.']).starts_with("archive"))
}
