//! The bulky parts of both hosts' entries that an activity takes nothing from.

use crate::source::Unwanted::{self, Below, Key};

pub(super) const IN_CLAUDE_LOG: &[Unwanted] = &[
    // Of a `progress` entry, which repeats a subagent's messages or a command's output so far.
    Key("data"),
    Key("snapshot"),
    Key("rendered"),
    Key("shape"),
    Key("params"),
    Below("message", &[Key("usage"), Below("content", CLAUDE_BLOCK)]),
    Below(
        "toolUseResult",
        &[
            Key("content"),
            Key("newString"),
            Key("oldString"),
            Key("originalFile"),
            Key("originalFileContents"),
            Key("structuredPatch"),
            Below("file", &[Key("content"), Key("base64")]),
        ],
    ),
];

/// `source` is a picture.
const CLAUDE_BLOCK: &[Unwanted] =
    &[Key("thinking"), Key("signature"), Key("source"), Below("content", &[Key("source")])];

pub(super) const IN_CODEX_LOG: &[Unwanted] = &[
    Key("metadata"),
    Below(
        "payload",
        &[
            Key("base_instructions"),
            Key("collaboration_mode"),
            Key("developer_instructions"),
            Key("encrypted_content"),
            Key("ghost_commit"),
            Key("info"),
            Key("instructions"),
            Key("parsed_cmd"),
            Key("permission_profile"),
            Key("rate_limits"),
            Key("replacement_history"),
            Key("sandbox_policy"),
            Key("state"),
            Key("summary"),
            Key("user_instructions"),
            Below("content", &[Key("image_url")]),
            Below("output", &[Key("image_url")]),
        ],
    ),
];
