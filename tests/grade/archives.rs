//! Students' archives of every kind.
