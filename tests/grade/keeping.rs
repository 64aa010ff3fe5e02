//! Nothing of the teacher's is lost or undone.
