//! Look-ups in word tables that read every entry.
