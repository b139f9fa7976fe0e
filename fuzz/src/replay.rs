//! An event log against a model.

use groundcheck::fsm::replay::{Options, Replay};
use groundcheck::{Report, Source};

use crate::parts;
use crate::promises::hold;

/// The report must not depend on where the log is cut into pieces.
pub(crate) fn replay(data: &[u8]) {
    let [model, log, options] = parts(data);
    let mut options: Options = serde_json::from_slice(options).unwrap_or_default();
    options.max_states = Some(50);
    let in_pieces_of = |length: usize| -> Report {
        let mut replay = Replay::new(Source::new("model", model), "log", options.clone());
        log.chunks(length).for_each(|piece| replay.push(piece));
        replay.finish()
    };
    let whole = in_pieces_of(usize::MAX);
    hold(&whole);
    assert_eq!(whole, in_pieces_of(1 + log.len() % 7));
}
