//! The bitsliced kernels, `fixsliced` on words and `bit_planes` on vectors, and their parts.

pub(crate) mod bit_planes;
pub(crate) mod fixsliced;
pub(crate) mod linear_layers;
pub(crate) mod ordered_wire;
pub(crate) mod plane_mixing;
pub(crate) mod vector_steps;
