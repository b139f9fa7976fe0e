//! Goes through the statements of a file, and gathers what its language finds in them.

mod block;

use std::collections::HashSet;

pub(super) use self::block::{Block, Content};
use super::head::Head;
use super::tokens::{TokenKind, TokenRange, Tokens};
use super::{Definition, DefinitionKind, FileOutline, Import, Visibility, calls};
use crate::util::sort::Sort;

/// A name that is copied for each member or each import is cut to this, so that memory stays linear.
const MAX_COPIED_BYTES: usize = 256;

pub(super) struct Reader<'a> {
    pub tokens: &'a Tokens<'a>,
    pub outline: FileOutline,
    /// The block of the statement that is being read.
    pub block: Block,
    /// For each token, whether it is the name in a declaration, and so no call.
    pub is_declared: Vec<bool>,
    /// The blocks that statements have announced.
    blocks: Vec<Block>,
    /// For each token, the position in `blocks` of the one that it opens, counted from 1. Zero if there is none.
    block_numbers: Vec<u32>,
    /// Each with the byte at which it is written.
    exports: Vec<(usize, String)>,
    /// The names that have been assigned to in each function or type.
    assigned: HashSet<(Option<usize>, &'a str)>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(tokens: &'a Tokens<'a>, outline: FileOutline) -> Self {
        Self {
            tokens,
            outline,
            block: Block {
                content: Content::Statements,
                owner: None,
                function: None,
                enclosing_type: None,
                is_local: false,
                visibility: Visibility::Public,
                next_statement: 0,
            },
            is_declared: vec![false; tokens.list.len()],
            blocks: Vec::new(),
            block_numbers: vec![0; tokens.list.len()],
            exports: Vec::new(),
            assigned: HashSet::new(),
        }
    }

    /// Reads the statements of all blocks. `statement` is given the first token of one and returns where the next may
    /// start. `other_block` is given each opening bracket that no statement has announced.
    pub(super) fn walk(
        &mut self,
        statement: fn(&mut Self, usize) -> usize,
        other_block: fn(&mut Self, usize) -> Block,
    ) {
        let mut outer_blocks = Vec::new();
        let mut at = 0;
        while let Some(token) = self.tokens.list.get(at) {
            if token.kind == TokenKind::Close {
                self.block = outer_blocks.pop().unwrap_or(self.block);
            } else if at >= self.block.next_statement
                && self.block.content != Content::Expression
                && !self.tokens.is(at, ";")
            {
                self.block.next_statement = statement(self, at);
            }
            if token.kind == TokenKind::Open {
                let inner = match self.block_numbers[at] {
                    0 => Block { next_statement: at, ..other_block(self, at) },
                    number => self.blocks[number as usize - 1],
                };
                if inner.content == Content::Opaque {
                    at = self.tokens.next(at);
                    continue;
                }
                outer_blocks.push(std::mem::replace(&mut self.block, inner));
            }
            at += 1;
        }
    }

    /// The usual `other_block`: braces hold local statements, and other brackets an expression.
    pub(super) fn local_block(&mut self, open: usize) -> Block {
        self.block.anonymous(if self.tokens.is(open, "{") {
            Content::Statements
        } else {
            Content::Expression
        })
    }

    /// Says what a bracket that is yet to be reached holds, and returns that to be adjusted.
    pub(super) fn announce(&mut self, open: usize, block: Block) -> &mut Block {
        self.blocks.push(Block { next_statement: open, ..block });
        let number = self.blocks.len();
        if let Some(entry) = self.block_numbers.get_mut(open) {
            *entry = number as u32;
        }
        &mut self.blocks[number - 1]
    }

    /// The block that is the body of the last definition.
    pub(super) fn body(&self, content: Content) -> Block {
        let last = self.outline.definitions.len().checked_sub(1);
        match self.outline.definitions.last().map(|definition| definition.kind) {
            Some(DefinitionKind::Function) => Block { function: last, ..self.block.anonymous(content) },
            Some(DefinitionKind::Constant | DefinitionKind::Variable | DefinitionKind::Field) => {
                Block { content, owner: last, ..self.block }
            }
            _ => Block { content, owner: last, enclosing_type: last, function: None, ..self.block },
        }
    }

    /// Makes a bracket the body of the last definition.
    pub(super) fn announce_body(&mut self, open: usize, content: Content) -> &mut Block {
        self.announce(open, self.body(content))
    }

    /// Adds a definition in the current block. It reaches from its head to the token before `end`.
    pub(super) fn define(
        &mut self,
        head: &mut Head,
        name: usize,
        kind: DefinitionKind,
        end: usize,
    ) -> &mut Definition {
        self.define_in(self.block, head, name, kind, end)
    }

    pub(super) fn define_in(
        &mut self,
        block: Block,
        head: &mut Head,
        name: usize,
        kind: DefinitionKind,
        end: usize,
    ) -> &mut Definition {
        let tokens = self.tokens;
        if let Some(is_declared) = self.is_declared.get_mut(name) {
            *is_declared = true;
        }
        let (text, name_start) = self.tokens.bare_name(name);
        let definition = Definition {
            name: text.to_owned(),
            name_start,
            kind,
            parent: None,
            owner: block.owner.map(|owner| short_copy(&self.outline.definitions[owner].name)),
            extent: tokens.start(head.start.min(name))..tokens.end(end.max(name + 1) - 1),
            annotations: std::mem::take(&mut head.annotations),
            parameters: None,
            declared_type: None,
            value: None,
            visibility: if block.is_local {
                Visibility::Local
            } else {
                head.visibility.unwrap_or(block.visibility)
            },
            supertypes: Vec::new(),
            may_generate_members: false,
        };
        let position = self.outline.definitions.len();
        self.outline.definitions.push(definition);
        &mut self.outline.definitions[position]
    }

    /// As [`Self::define`], for a field of the enclosing type that is declared in a method or its parameters.
    pub(super) fn define_field_of_type(
        &mut self,
        head: &mut Head,
        name: usize,
        end: usize,
    ) -> &mut Definition {
        let block = self.block;
        let is_local = block
            .enclosing_type
            .is_some_and(|owner| self.outline.definitions[owner].visibility == Visibility::Local);
        self.define_in(
            Block { owner: block.enclosing_type, is_local, ..block },
            head,
            name,
            DefinitionKind::Field,
            end,
        )
    }

    /// Whether a name is new in a function or a type. From now on it is not.
    pub(super) fn is_first_assignment(&mut self, scope: Option<usize>, name: usize) -> bool {
        self.assigned.insert((scope, self.tokens.bare_name(name).0))
    }

    pub(super) fn owner(&mut self) -> Option<&mut Definition> {
        self.outline.definitions.get_mut(self.block.owner?)
    }

    pub(super) fn owner_kind(&self) -> Option<DefinitionKind> {
        self.block.owner.map(|owner| self.outline.definitions[owner].kind)
    }

    /// Notes that code may add names to the current block's owner, or else to the file.
    pub(super) fn note_generated_names(&mut self) {
        if let Some(owner) = self.owner() {
            owner.may_generate_members = true;
        }
        if !self.block.is_local && self.block.content == Content::Statements {
            self.outline.may_generate_names = true;
        }
    }

    /// Adds an import that is written in these tokens.
    pub(super) fn import(&mut self, module: &str, written: TokenRange) -> &mut Import {
        let span = self.tokens.span(written).unwrap_or_default();
        let position = self.outline.imports.len();
        self.outline.imports.push(Import {
            module: short_copy(module),
            names: Vec::new(),
            is_wildcard: false,
            span,
        });
        &mut self.outline.imports[position]
    }

    /// Adds the import of a path whose last part is a name or `*`, and which `as` may follow.
    pub(super) fn import_path(&mut self, start: usize, written: TokenRange) {
        let tokens = self.tokens;
        let end = tokens.path_end(start);
        if tokens.is(end + 1, "*") {
            self.import(tokens.text_of(start..end), written).is_wildcard = true;
        } else if end > start {
            let module = if end > start + 2 { start..end - 2 } else { start..end };
            let names = &mut self.import(tokens.text_of(module), written).names;
            names.push(tokens.text(end - 1).to_owned());
            if tokens.is(end, "as") {
                names.push(tokens.text(end + 1).to_owned());
            }
        }
    }

    /// Exports the name in a token.
    pub(super) fn export(&mut self, name: usize) {
        let (text, start) = self.tokens.bare_name(name);
        self.export_as(text, start);
    }

    pub(super) fn export_as(&mut self, name: &str, byte: usize) {
        self.exports.push((byte, name.to_owned()));
    }

    /// Exports the definitions so far that pass a test. An extension defines no name.
    pub(super) fn export_definitions(&mut self, is_exported: fn(&Definition) -> bool) {
        for definition in &self.outline.definitions {
            if definition.kind != DefinitionKind::Extension && is_exported(definition) {
                self.exports.push((definition.name_start, definition.name.clone()));
            }
        }
    }

    pub(super) fn finish(mut self) -> FileOutline {
        if self.outline.language.is_some() {
            calls::find(self.tokens, &self.is_declared, &mut self.outline.calls);
        }
        let mut outline = self.outline;
        outline.calls.order_by_key(|call| call.name.start);
        outline.imports.order_by_key(|import| import.span.start);
        outline.definitions.order_by_key(|definition| definition.extent.start);
        set_parents(&mut outline.definitions);
        self.exports.order_by_key(|(byte, _)| *byte);
        let mut seen = HashSet::with_capacity(self.exports.len());
        let names = self.exports.iter().map(|(_, name)| name);
        outline.exports = names.filter(|name| seen.insert(name.as_str())).cloned().collect();
        outline
    }
}

pub(super) fn short_copy(name: &str) -> String {
    name[..name.floor_char_boundary(MAX_COPIED_BYTES)].to_owned()
}

/// A definition's parent is the innermost whose extent has its own in it. Those of `a, b = f()` have the same extent,
/// and neither is in the other.
fn set_parents(definitions: &mut [Definition]) {
    for at in 1..definitions.len() {
        let extent = &definitions[at].extent;
        let mut candidate = Some(at - 1);
        while let Some(outer) = candidate.map(|position| &definitions[position])
            && (outer.extent.end < extent.end || outer.extent == *extent)
        {
            candidate = outer.parent;
        }
        definitions[at].parent = candidate;
    }
}
