//! I-2: finds the payload. A path that broke the rule for paths is never looked up.

use super::gates::{GateId, Ledger};
use super::problem::Problem;
use super::reason::GateReason;
use super::{Details, Inputs, Options};
use crate::source::Node;
use crate::util::wording::{listed, quoted};
use crate::workspace::{File, join, split};

/// The payload's bytes. None if the ledger says why they cannot be had.
pub(super) fn find<'a>(
    envelope: &Node,
    inputs: Inputs<'a>,
    options: &Options,
    ledger: &mut Ledger,
    details: &mut Details,
) -> Option<&'a [u8]> {
    if !ledger.holds(GateId::E6) || !ledger.holds(GateId::I1) {
        return None;
    }
    let path = envelope.text_at("artifact.path")?;
    ledger.reach(GateId::I2);
    if inputs.payload.is_some() {
        return inputs.payload;
    }
    let problem = |message: String, help: &str| Problem::at(envelope, "artifact.path", message, help);
    let folder = split(ledger.sidecar.name()).0;
    let beside_sidecar = join(folder, split(path).1);
    let from_root = options.root.as_deref().map(|root| join(root, path));
    let from_sidecar = join(folder, path);
    let mut tried: Vec<String> = Vec::new();
    for candidate in [Some(beside_sidecar), from_root, Some(from_sidecar)].into_iter().flatten() {
        match inputs.files.get(&candidate) {
            File::Missing | File::Outside => {
                if !tried.contains(&candidate) {
                    tried.push(candidate);
                }
            }
            File::Unread => {
                ledger.findings.need(&candidate);
                details.payload = Some(candidate);
                ledger.leave_open(GateId::I2, GateReason::PayloadUnread, "the payload has not been read");
                return None;
            }
            File::Refused(cause) => {
                let message = format!("the payload {} {cause}", quoted(&candidate));
                ledger.breach(
                    GateId::I2,
                    GateReason::PayloadRefused,
                    problem(message, "It must be a regular file beside its sidecar."),
                );
                return None;
            }
            File::Content(content) => {
                if let Some(asked) = &options.for_payload
                    && join("", asked) != candidate
                {
                    let message =
                        format!("the envelope is for {}, not for {}", quoted(&candidate), quoted(asked));
                    let help = "Nothing vouches for the file that was asked about. The sender must seal it.";
                    ledger.breach(GateId::I2, GateReason::OtherPayload, problem(message, help));
                    return None;
                }
                details.payload = Some(candidate);
                return Some(content);
            }
        }
    }
    let message = format!("the payload is not at {}", listed(tried.iter().map(|path| quoted(path)), "or"));
    let help = "Keep the payload beside its sidecar, or give the project's folder with `--root`.";
    ledger.breach(GateId::I2, GateReason::PayloadMissing, problem(message, help));
    None
}
