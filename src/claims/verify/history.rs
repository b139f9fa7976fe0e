//! What a document needs to know of the project's repository. Git is asked once, for all of its claims.

use std::cell::OnceCell;
use std::rc::Rc;

use super::Verifier;
use super::addresses::{OwnRepository, own_repositories};
use super::outcome::Unread;
use super::{commits, forge_links};
use crate::claims::mention::RepositoryAddress;
use crate::claims::statement::Assertion;
use crate::workspace::{Checkout, GitObject};

#[derive(Default)]
pub(super) struct History {
    checkout: OnceCell<Checkout>,
    own_repositories: OnceCell<Vec<OwnRepository>>,
    is_git_asked: OnceCell<()>,
}

impl Verifier<'_> {
    pub(super) fn checkout(&self) -> &Checkout {
        self.history.checkout.get_or_init(|| self.project.files.checkout())
    }

    pub(super) fn own_repositories(&self) -> Result<&[OwnRepository], Unread> {
        if let Some(known) = self.history.own_repositories.get() {
            return Ok(known);
        }
        let found = own_repositories(self.project, self.checkout())?;
        Ok(self.history.own_repositories.get_or_init(|| found))
    }

    /// None if the address is another project's.
    pub(super) fn own_repository(
        &self,
        address: &RepositoryAddress,
    ) -> Result<Option<&OwnRepository>, Unread> {
        Ok(self.own_repositories()?.iter().find(|own| own.address == *address))
    }

    /// What git has under a name that one of the document's claims needs. None where there is no git.
    pub(super) fn git_object(&self, name: &str) -> Result<Option<Rc<GitObject>>, Unread> {
        if self.history.is_git_asked.get().is_none() {
            self.project.files.ask_git(self.names_for_git()?);
            self.history.is_git_asked.get_or_init(|| ());
        }
        Ok(self.project.files.git_object(name))
    }

    fn names_for_git(&self) -> Result<Vec<String>, Unread> {
        let mut names = Vec::new();
        for statement in &self.extracted.statements {
            match &statement.assertion {
                Assertion::Commit(claim) => names.push(commits::object_name(&claim.hash.value)),
                Assertion::ForgeLink(claim) => names.extend(forge_links::object_names(self, claim)?),
                _ => {}
            }
        }
        Ok(names)
    }
}
