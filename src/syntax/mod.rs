//! Reads source code with tree-sitter. What each language's syntax means is in `queries/`.

mod declarations;
mod grammar;
mod outline;
mod statements;
#[cfg(test)]
mod tests;
mod tokens;
mod words;

pub use declarations::{Declaration, Declarations, Declared, ImportedName};
pub use grammar::Grammar;
pub use outline::{Import, Include, Outline};
pub use statements::{Statement, Statements, Term, TermKind};
pub use tokens::{Token, TokenKind};
pub use words::{Word, WordRole};
