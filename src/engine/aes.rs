//! The AES instructions.
