//! Look-ups in byte tables that read every entry.
