//! Makes `.unitypackage` files, sound and crafted. The binary's tests use it too.

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::{Builder, EntryType, Header};

pub struct Package(Builder<GzEncoder<Vec<u8>>>);

impl Package {
    pub fn new() -> Self {
        Self(Builder::new(GzEncoder::new(Vec::new(), Compression::fast())))
    }

    /// Without content, it is a folder.
    pub fn asset(self, guid: &str, pathname: &str, content: Option<&str>) -> Self {
        let meta = format!("fileFormatVersion: 2\nguid: {guid}\n");
        let parts = [("asset", content), ("asset.meta", Some(meta.as_str())), ("pathname", Some(pathname))];
        let parts = parts.into_iter().filter_map(|(part, text)| Some((format!("./{guid}/{part}"), text?)));
        parts.fold(self, |package, (name, text)| package.entry(EntryType::Regular, &name, text, text.len() as u64))
    }

    /// The name and size go into the header as they are.
    pub fn entry(mut self, kind: EntryType, name: &str, content: &str, size: u64) -> Self {
        let mut header = Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(kind);
        header.set_size(size);
        header.set_cksum();
        self.0.append(&header, content.as_bytes()).unwrap();
        self
    }

    pub fn bytes(self) -> Vec<u8> {
        self.0.into_inner().unwrap().finish().unwrap()
    }
}
