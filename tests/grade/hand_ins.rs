//! Correct work gets its marks, in whatever shape it was handed in.
