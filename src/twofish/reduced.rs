/// Reserves the name.
#[derive(Debug)]
pub struct ReducedTwofish;
