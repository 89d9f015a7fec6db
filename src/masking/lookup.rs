//! Masked look-ups at fixed addresses.
