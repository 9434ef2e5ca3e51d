//! `scenegate audit`

#[derive(clap::Args)]
pub struct Audit {}

pub fn run(_: &Audit) -> anyhow::Result<crate::Exit> {
    anyhow::bail!("There is no audit log yet.")
}
