//! Checks an installed plugin's signature each time that it is used, against the bytes that will be loaded.

use std::path::Path;

use scenegate_gate::{Asks, Digest, Failure, Signer};
use scenegate_sandbox::Origin;

use crate::finder::Search;
use crate::signature::{self, Namespace, Signature, Signed};
use crate::source;

/// A plugin that may be loaded.
pub struct Verified {
    /// Where a signature was checked, this loads no bytes but those that were.
    pub origin: Origin,
    pub signer: Option<Signer>,
}

impl Search<'_> {
    /// Fails if a known publisher's signature does not match, or if one is required and missing.
    pub fn verify(self, name: &str, origin: Origin) -> Result<Verified, Failure> {
        let config = &self.rules.config;
        let has_checks =
            config.require_signatures || !config.publishers.is_empty() || !self.rules.lapsed_publishers.is_empty();
        // The bundled plugin is part of the binary.
        let Some(file) = origin.file().filter(|_| has_checks) else { return Ok(Verified { origin, signer: None }) };
        let what = format!("The plugin {name} ({origin})");
        let unloadable = |why: String| crate::invalid(format!("{what} cannot be loaded: {why}"));

        let sig_file = signature::file_beside(file);
        let claim = self.finder.signatures.get(&sig_file, || Some(Signature::beside(file, Namespace::Plugin)));
        let mut checked = None;
        let signed = Signed::judge(&claim.unwrap_or_else(signature::none), self.rules, |signature| {
            matches!(checked.insert(self.check(&origin, file, signature)), Ok((_, true)))
        });
        let digest = checked.transpose().map_err(unloadable)?.map(|(digest, _)| digest);
        signed.admit(&what, self.rules)?;

        let (Signed::By(publisher), Some(digest)) = (signed, digest) else {
            return Ok(Verified { origin, signer: None });
        };
        let signer = Signer { publisher: publisher.name, first_asks: self.first_asks(file) };
        Ok(Verified { origin: Origin::Project(file.into(), digest), signer: Some(signer) })
    }

    /// The digest of the plugin's bytes, and whether the signature is of those.
    fn check(self, origin: &Origin, file: &Path, signature: &Signature) -> Result<(Digest, bool), String> {
        let check = || {
            let (digest, bytes) = origin.read(self.rules.policy.limits.component_bytes())?;
            Ok((digest, signature.matches(&bytes)))
        };
        let is_meant = |digest: &Digest| !matches!(origin, Origin::Project(_, trusted) if trusted != digest);
        let holds = |(checked, (digest, _)): &(Signature, (Digest, bool))| checked == signature && is_meant(digest);
        let remember = || Some((signature.clone(), check().ok()?));
        let remembered = self.finder.checks.get_if(file, |known| known.as_ref().is_some_and(holds), remember);
        remembered.map_or_else(check, |(_, outcome)| Ok(outcome))
    }

    fn first_asks(self, file: &Path) -> Option<Asks> {
        if let Some(listed) = self.studio().and_then(|studio| studio.plugin(file)) {
            return Some(listed.first_asks.clone());
        }
        // Anyone else could write their own receipt.
        let receipt = (file.parent() == Some(&self.finder.user_folder)).then(|| source::receipt_file(file))?;
        self.finder.first_asks.get(&receipt, || source::first_asks(file))
    }
}
