//! A mark waits for the teacher when juror or its machine may be the cause.
