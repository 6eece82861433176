//! Little-endian fields at offsets that may be out of range.

pub(crate) trait Fields {
    fn word(&self, offset: usize) -> Option<u32>;
    fn half_word(&self, offset: usize) -> Option<u16>;
    /// A word that is an offset, a length or a count.
    fn size(&self, offset: usize) -> Option<usize>;
    fn range(&self, offset: usize, length: usize) -> Option<&[u8]>;
    /// The text up to the next zero.
    fn text(&self, offset: usize) -> Option<String>;
}

impl Fields for [u8] {
    fn word(&self, offset: usize) -> Option<u32> {
        Some(u32::from_le_bytes(*self.get(offset..)?.first_chunk()?))
    }

    fn half_word(&self, offset: usize) -> Option<u16> {
        Some(u16::from_le_bytes(*self.get(offset..)?.first_chunk()?))
    }

    fn size(&self, offset: usize) -> Option<usize> {
        self.word(offset).map(|word| word as usize)
    }

    fn range(&self, offset: usize, length: usize) -> Option<&[u8]> {
        self.get(offset..)?.get(..length)
    }

    fn text(&self, offset: usize) -> Option<String> {
        let text = self.get(offset..)?.split(|&byte| byte == 0).next()?;
        Some(String::from_utf8_lossy(text).into_owned())
    }
}
