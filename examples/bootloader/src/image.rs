//! The parts of an update.

/// In this order: the salt, the body's length as 32 big-endian bits, the body, and the tag.
pub struct Image<'a> {
    /// Random, and new for each image.
    pub salt: &'a [u8; 16],
    /// The application, in AES-CTR.
    pub body: &'a [u8],
    /// All that comes before the tag.
    pub authenticated: &'a [u8],
    /// AES-CMAC.
    pub tag: &'a [u8; 16],
}

impl<'a> Image<'a> {
    /// Finds the image at the start of `slot`. Nothing in it is trusted yet.
    pub fn parse(slot: &'a [u8]) -> Option<Self> {
        let (salt, rest) = slot.split_first_chunk()?;
        let (len, rest) = rest.split_first_chunk()?;
        let (body, rest) = rest.split_at_checked(u32::from_be_bytes(*len) as usize)?;
        let authenticated = slot.get(..slot.len() - rest.len())?;
        Some(Self { salt, body, authenticated, tag: rest.first_chunk()? })
    }
}
