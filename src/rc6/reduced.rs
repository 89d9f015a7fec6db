/// Reserves the name.
#[derive(Debug)]
pub struct ReducedRc6;
