//! Figures as the tables show them.

/// Three significant digits, or a whole number with its thousands marked.
pub fn number(value: f64) -> String {
    match value {
        ..0.9995 => format!("{value:.3}"),
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        _ => count(value.round() as usize),
    }
}

pub fn count(value: usize) -> String {
    grouped(value as u64)
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

pub fn time(nanos: f64) -> String {
    match nanos {
        ..999.5 => format!("{} ns", number(nanos)),
        ..999.5e3 => format!("{} µs", number(nanos / 1e3)),
        _ => format!("{} ms", number(nanos / 1e6)),
    }
}

/// A length, in the largest binary unit that divides it.
pub fn length(bytes: usize) -> String {
    match bytes.trailing_zeros() {
        ..10 => format!("{bytes} B"),
        10..20 => format!("{} KiB", bytes >> 10),
        _ => format!("{} MiB", bytes >> 20),
    }
}

pub fn ratio(value: f64) -> String {
    match value {
        ..0.0995 => format!("{value:.3}x"),
        ..0.995 => format!("{value:.2}x"),
        ..99.95 => format!("{value:.1}x"),
        _ => format!("{}x", number(value)),
    }
}
