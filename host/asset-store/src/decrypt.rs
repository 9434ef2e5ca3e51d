//! A download is AES-256-CBC with PKCS7 padding.

use aes::Aes256;
use aes::cipher::block_padding::Pkcs7;
use aes::cipher::{Array, BlockModeDecrypt, KeyIvInit};

const KEY_BYTES: usize = 32;

pub struct Decryptor {
    cipher: cbc::Decryptor<Aes256>,
    /// The last block holds the padding, so it waits until the end is known.
    held: Vec<u8>,
}

impl Decryptor {
    /// From 96 hexadecimal digits: the key, then the IV.
    pub fn new(digits: &str) -> Option<Self> {
        let bytes = hex::decode(digits).ok()?;
        let (key, iv) = bytes.split_at_checked(KEY_BYTES)?;
        Some(Self { cipher: cbc::Decryptor::new_from_slices(key, iv).ok()?, held: Vec::new() })
    }

    pub fn push(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.held.extend_from_slice(bytes);
        let whole_blocks = self.held.len().saturating_sub(1) / 16 * 16;
        let mut ready: Vec<u8> = self.held.drain(..whole_blocks).collect();
        self.cipher.decrypt_blocks(Array::slice_as_chunks_mut(&mut ready).0);
        ready
    }

    /// `None` if the download was cut short, or the key is wrong.
    pub fn finish(mut self) -> Option<Vec<u8>> {
        self.cipher.decrypt_padded::<Pkcs7>(&mut self.held).ok().map(<[u8]>::to_vec)
    }
}
