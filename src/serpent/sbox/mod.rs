//! The eight S-boxes as circuits, in three sets that each save something else.
//!
//! The circuits were found by simulated annealing. Nothing rests on that search: the tests check
//! each one against the specification's table on every input.

pub(super) mod fewest_ands;
pub(super) mod fewest_gates;
pub(super) mod three_input;
