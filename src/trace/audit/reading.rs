//! Whether the session's log shows that the agent saw the lines that it cites as strong evidence.

use super::Auditor;
use super::evidence::WeighedEvidence;
use crate::conversation::{Activity, Reading, Reads};
use crate::source::Span;
use crate::trace::codes::{TRACE_CITATION_NOT_READ, TRACE_READING_UNKNOWN};
use crate::util::wording::quoted_path;

/// The log of the session that wrote the trace.
pub(crate) struct Session<'a> {
    activity: &'a Activity,
    reads: Reads,
}

impl<'a> Session<'a> {
    pub(crate) fn of(activity: &'a Activity) -> Self {
        Self { activity, reads: Reads::of(activity) }
    }
}

/// For an item whose quote is in its file. `span` is where the trace cites it.
pub(super) fn check(auditor: &mut Auditor, item: &mut WeighedEvidence, span: Span) {
    let Some(Session { activity, reads }) = auditor.session else { return };
    let (Some(&first), Some(&last)) = (item.covered.first(), item.covered.last()) else { return };
    let reading = reads.find(&item.path, Some(first as u32..=last as u32), activity.events.len());
    let cited = quoted_path(&format!("{}:{first}-{last}", item.path));
    match reading {
        Reading::Seen(_) => item.shown.read = Some(true),
        Reading::NotSeen => {
            item.shown.read = Some(false);
            let message = format!("the session's log has no read or search that shows {cited}");
            let help = "Read the lines, and see that they bear the result out. If another session did, give its log.";
            auditor.report(&TRACE_CITATION_NOT_READ, span, message, help);
        }
        Reading::ChangedSince(position) => {
            item.shown.read = Some(false);
            let line = activity.events[position].line;
            let message =
                format!("{cited} was last read before its file was changed, at line {line} of the log");
            let help = "Read the lines again, and see that they still bear the result out.";
            auditor.report(&TRACE_CITATION_NOT_READ, span, message, help);
        }
        Reading::Unknown => {
            let message = format!("the session's log does not settle whether {cited} was read");
            let help = "Read the lines in this session, or give the log of the agent that did.";
            auditor.report(&TRACE_READING_UNKNOWN, span, message, help);
            auditor.findings.leave_open();
        }
    }
}
