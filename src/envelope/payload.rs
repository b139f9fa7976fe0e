//! I-2: finds the payload. A path that broke the rule for paths is never looked up.

use super::gates::{GateId, Ledger};
use super::{Details, Inputs, Options};
use crate::source::{Node, ParseError};
use crate::util::wording::{listed, quoted};
use crate::workspace::{File, join, split};

pub(super) fn find<'a>(
    envelope: &Node,
    inputs: Inputs<'a>,
    options: &Options,
    ledger: &mut Ledger,
    details: &mut Details,
) -> Option<&'a [u8]> {
    let path =
        envelope.text_at("artifact.path").filter(|_| ledger.holds(GateId::E6) && ledger.holds(GateId::I1))?;
    let fault =
        |message: String, help: &str| Some(ParseError::new(envelope.span_at("artifact.path"), message, help));
    if inputs.payload.is_some() {
        ledger.gate(GateId::I2);
        return inputs.payload;
    }
    let folder = split(ledger.sidecar.name()).0;
    let from_root = options.root.as_deref().map(|root| join(root, path));
    let mut tried: Vec<String> = Vec::new();
    for candidate in
        [Some(join(folder, split(path).1)), from_root, Some(join(folder, path))].into_iter().flatten()
    {
        let fault = match inputs.files.get(&candidate) {
            File::Missing | File::Outside => {
                tried.extend((!tried.contains(&candidate)).then_some(candidate));
                continue;
            }
            File::Unread => {
                ledger.findings.need(&candidate);
                details.payload = Some(candidate);
                ledger.leave_open(GateId::I2, "the payload has not been read");
                return None;
            }
            File::Refused(cause) => fault(
                format!("the payload {} {cause}", quoted(&candidate)),
                "It must be a regular file beside its sidecar.",
            ),
            File::Content(content) => {
                match options.for_payload.as_deref().filter(|asked| join("", asked) != candidate) {
                    Some(asked) => fault(
                        format!("the envelope is for {}, not for {}", quoted(&candidate), quoted(asked)),
                        "Nothing vouches for the file that was asked about. The sender must seal it.",
                    ),
                    None => {
                        ledger.gate(GateId::I2);
                        details.payload = Some(candidate);
                        return Some(content);
                    }
                }
            }
        };
        ledger.judge(GateId::I2, fault);
        return None;
    }
    let message = format!("the payload is not at {}", listed(tried.iter().map(|path| quoted(path)), "or"));
    ledger.judge(
        GateId::I2,
        fault(message, "Keep the payload beside its sidecar, or give the project's folder with `--root`."),
    );
    None
}
