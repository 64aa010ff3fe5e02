//! Test data that would give wrong marks is found before judging.
