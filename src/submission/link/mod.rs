//! Finds the files that a program needs, by following what each one asks for.
//!
//! No `#include` or `import` is ever rewritten. A file that is not where it is looked for is moved
//! there, or a small file there passes the request on.

mod definitions;
mod includes;
mod linker;
mod modules;

pub use includes::is_system_header;
pub use linker::Linker;
