//! Experiments on environments: comparing policies, solving a world exactly, and learning it.
//! The commands and the page's worker run this same code, and get the same numbers.

pub(crate) mod compare;
pub(crate) mod learn;

use crate::engine::Environment;
use crate::protocol::Session;

/// An environment's experiments. Each is compiled for that environment, so types are erased once a run.
pub struct Lab {
    runner: fn(&Session, u64) -> Option<Box<dyn compare::Runner>>,
    arena: fn(&Session) -> Option<Box<dyn learn::Arena>>,
}

impl Lab {
    pub const fn of<E: Environment>() -> Self {
        Self { runner: compare::runner::<E>, arena: learn::arena::<E> }
    }
}

/// To at most this many decimals, without trailing zeros or a sign on zero.
pub fn decimal(value: f64, places: usize) -> String {
    let text = format!("{value:.places$}");
    let text = if places > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0" } else { text }.to_owned()
}

/// `1,000,000`.
pub fn with_commas(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", with_commas(count / 1000), count % 1000),
    }
}

#[cfg(test)]
#[test]
fn numbers_are_written_for_people() {
    assert_eq!(
        [decimal(0.30004, 3), decimal(-0.0001, 2), decimal(100.0, 2), decimal(100.0, 0)],
        ["0.3", "0", "100", "100"]
    );
    assert_eq!([with_commas(999), with_commas(1_002_030)], ["999", "1,002,030"]);
}
