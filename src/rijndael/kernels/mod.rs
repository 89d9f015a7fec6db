//! The kernels, a file for each layout of the data. Each has a round loop of its own, because the
//! layouts merge or skip different steps. `rounds` is the plain form that they are tested against.

pub(super) mod aes_instructions;
pub(super) mod aes_key_schedule;
pub(super) mod bit_planes;
pub(super) mod fixsliced;
pub(super) mod linear_layers;
pub(super) mod on_the_fly;
pub(super) mod ordered_wire;
pub(super) mod plane_mixing;
pub(super) mod shuffles;
pub(super) mod tables;
pub(super) mod wide_orders;
