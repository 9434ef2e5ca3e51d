//! `scenegate store`

use anyhow::Result;
use clap::{Args, Subcommand};
use indicatif::HumanBytes;
use scenegate_asset_store::{Listing, Purchases, Store};
use scenegate_home::Home;
use serde_json::{Value, json};

use super::flags::Output;
use super::gateway_access::block_on_one_thread;
use crate::exit::Exit;
use crate::terminal::{ProgressBar, outline, table, warn};

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print JSON, and nothing else, on standard output
    #[arg(id = "store_json", long = "json", global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Show the packages in Unity's download cache and in ours; this needs no account
    List,
    /// Find your purchases by words, or list them all
    Search {
        words: Vec<String>,
        /// How many to pass over
        #[arg(long, default_value_t = 0)]
        offset: u32,
        /// The most to show
        #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..=500))]
        limit: u32,
    },
    /// Show a package's version, publisher and Unity versions
    Info { id: u64 },
    /// Download a purchase, and print the file's path
    Download { id: u64 },
}

pub fn run(Arguments { command, json }: Arguments) -> Result<Exit> {
    let (output, home) = (Output { json }, Home::locate()?);
    block_on_one_thread(async {
        match command {
            Command::List => {
                let listing = scenegate_asset_store::list(&home.package_folders());
                listing.warnings.iter().for_each(warn);
                output.print(&listing, &[listing_text(&listing)]);
                return Ok(if listing.warnings.is_empty() { Exit::Done } else { Exit::Failed });
            }
            Command::Search { words, offset, limit } => {
                let purchases = Store::sign_in()?.search(&words.join(" "), offset, limit).await?;
                output.print(&purchases, &purchases_text(&purchases, offset));
            }
            Command::Info { id } => {
                let product = json!(Store::sign_in()?.product(id).await?);
                output.print(&product, &[outline(&product)]);
            }
            Command::Download { id } => {
                let (store, mut bar) = (Store::sign_in()?, ProgressBar::default());
                home.create()?;
                let file =
                    scenegate_asset_store::download(&store, id, &home.downloads(), move |progress| bar.show(progress))
                        .await?;
                let path = file.display().to_string();
                output.print(&json!({"packageId": id, "path": path}), &[path]);
            }
        }
        Ok(Exit::Done)
    })?
}

fn listing_text(listing: &Listing) -> String {
    if listing.packages.is_empty() {
        let folders = listing.folders.join(" or ");
        return format!("There is no package in {folders}. If Unity's cache was moved, set ASSETSTORE_CACHE_PATH.");
    }
    let rows = listing.packages.iter().map(|package| {
        let publisher = package.publisher.clone().unwrap_or_default();
        [package.name.clone(), publisher, HumanBytes(package.bytes).to_string(), package.path.clone()]
    });
    table([["NAME", "PUBLISHER", "SIZE", "PATH"].map(str::to_owned)].into_iter().chain(rows))
}

fn purchases_text(Purchases { total, results }: &Purchases, offset: u32) -> Vec<String> {
    let id = |id: &Value| id.as_str().map_or_else(|| id.to_string(), str::to_owned);
    let rows = results.iter().map(|purchase| [id(&purchase.package_id), purchase.display_name.clone()]);
    let next = u64::from(offset) + results.len() as u64;
    let more = if next < *total { format!(" For more, add --offset {next}.") } else { String::new() };
    let rows = (!results.is_empty()).then(|| table([["ID", "NAME"].map(str::to_owned)].into_iter().chain(rows)));
    rows.into_iter().chain([format!("{} of {total} purchases.{more}", results.len())]).collect()
}
