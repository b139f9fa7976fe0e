//! The digest of a document, whatever its layout and key order.

use sha2::{Digest, Sha256};

use super::{Node, Value};
use crate::util::digest::hex;
use crate::util::sort::Sort;
use crate::util::sort::utf16_order;

const FLUSH_BYTES: usize = 1 << 14;

/// SHA-256 of the document as JavaScript would write it, with sorted keys and no white space.
pub(crate) fn canonical_sha256(root: &Node) -> String {
    canonical_sha256_without(root, |_| false)
}

/// The same without the keys that are `is_left_out`, at every level.
pub(crate) fn canonical_sha256_without(root: &Node, is_left_out: fn(&str) -> bool) -> String {
    let mut writer = Writer { hasher: Sha256::new(), pending: Vec::new(), is_left_out };
    writer.node(root);
    hex(&writer.hasher.chain_update(writer.pending).finalize())
}

struct Writer {
    hasher: Sha256,
    pending: Vec<u8>,
    is_left_out: fn(&str) -> bool,
}

impl Writer {
    fn node(&mut self, node: &Node) {
        match &node.value {
            Value::Null => self.raw("null"),
            Value::Bool(flag) => self.raw(if *flag { "true" } else { "false" }),
            Value::Number(number) => self.raw(ryu_js::Buffer::new().format(*number)),
            Value::Text(text) => self.text(text),
            Value::List(items) => {
                self.raw("[");
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        self.raw(",");
                    }
                    self.node(item);
                }
                self.raw("]");
            }
            Value::Object(members) => {
                let mut sorted: Vec<_> =
                    members.iter().filter(|member| !(self.is_left_out)(&member.key)).collect();
                sorted.order_by(|left, right| utf16_order(&left.key, &right.key));
                self.raw("{");
                for (index, member) in sorted.into_iter().enumerate() {
                    if index > 0 {
                        self.raw(",");
                    }
                    self.text(&member.key);
                    self.raw(":");
                    self.node(&member.node);
                }
                self.raw("}");
            }
        }
        if self.pending.len() >= FLUSH_BYTES {
            self.hasher.update(&self.pending);
            self.pending.clear();
        }
    }

    fn raw(&mut self, text: &str) {
        self.pending.extend_from_slice(text.as_bytes());
    }

    fn text(&mut self, text: &str) {
        serde_json::to_writer(&mut self.pending, text).expect("a Vec accepts every write");
    }
}
