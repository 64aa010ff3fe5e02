//! The words and signs of a source file.

use std::collections::HashMap;
use std::ops::Range;

use super::grammar::Grammar;

#[derive(Clone, Debug)]
pub struct Token {
    pub span: Range<usize>,
    pub kind: TokenKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Code,
    /// A `<` or `>` around a generic's arguments.
    AngleBracket,
    /// A whole string or character.
    Text,
    Comment,
}

impl Grammar {
    /// In the order of the source. A file that is too large to read has none.
    pub fn tokens(&self, text: &[u8]) -> Vec<Token> {
        self.tokens_from(text, 0)
    }

    /// `offset` is where `text` lies in its file, and is 0 unless it is a macro's body.
    fn tokens_from(&self, text: &[u8], offset: usize) -> Vec<Token> {
        let Some(tree) = self.parse(text) else { return Vec::new() };
        let captures = self.matches(&tree, text).into_iter().flatten();
        let known = ["text", "comment", "bracket", "macro"];
        let captures: HashMap<_, _> =
            captures.filter(|it| known.contains(&it.0)).map(|(name, it)| (it.id(), name)).collect();
        let (mut tokens, mut cursor) = (Vec::new(), tree.walk());
        loop {
            let node = cursor.node();
            let capture = captures.get(&node.id()).copied();
            if capture.is_none() && cursor.goto_first_child() {
                continue;
            }
            let kind = match capture {
                Some("text") => TokenKind::Text,
                Some("comment") => TokenKind::Comment,
                Some("bracket") => TokenKind::AngleBracket,
                _ => TokenKind::Code,
            };
            let Range { start, end } = node.byte_range();
            if capture == Some("macro") && offset == 0 {
                tokens.extend(self.tokens_from(&text[start..end], start));
            } else if start < end {
                tokens.push(Token { span: offset + start..offset + end, kind });
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return tokens;
                }
            }
        }
    }
}
