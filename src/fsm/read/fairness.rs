//! What a system declares to be fair.

use super::ModelReader;
use crate::fsm::fairness::{Fairness, Subject};
use crate::source::{Field, Fields};
use crate::util::suggest::suggest;
use crate::util::wording::quoted;

impl<'a> ModelReader<'a> {
    pub(super) fn fairness(&mut self, root: &Fields<'a>) {
        self.model.fairness = self.list(root.get("fair"), Self::fair).concat();
    }

    fn fair(&mut self, item: Field<'a>) -> Option<Vec<Fairness>> {
        let fields =
            self.errors.object(item, "an item of `fair`", &["machine", "event", "channel", "strong"])?;
        let is_strong = self.is_set(&fields, "strong");
        let subjects = match ["machine", "event", "channel"].map(|key| fields.get(key)) {
            [Some(machine), None, None] => self.fair_machines(machine)?,
            [None, Some(event), None] => {
                self.known_event(event).map(|event| Subject::of_event(&self.model, event))?
            }
            [None, None, Some(channel)] => {
                let channel = self.channels.find(&mut self.errors, channel)?;
                vec![Subject::Delivery(channel), Subject::Removal(channel)]
            }
            _ => {
                let message = "an item of `fair` names one machine, one event or one channel";
                return self.add_error(
                    item.span(),
                    message,
                    "Give it one of the keys `machine`, `event` and `channel`.",
                );
            }
        };
        self.spend(self.model.machines.len(), item.span())?;
        Some(subjects.into_iter().map(|subject| Fairness { subject, is_strong, span: item.span() }).collect())
    }

    fn fair_machines(&mut self, field: Field<'a>) -> Option<Vec<Subject>> {
        let name = self.errors.name(field)?;
        let Some(machines) = self.machines_by_name.get(name) else {
            let help = suggest(name, self.machines_by_name.keys().map(|name| &**name));
            return self.add_error(field.span(), format!("there is no machine {}", quoted(name)), help);
        };
        Some(machines.clone().map(Subject::Machine).collect())
    }
}
