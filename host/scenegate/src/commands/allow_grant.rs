//! `scenegate allow grant` and `scenegate allow revoke`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{ArgGroup, Args};
use scenegate_gate::names::{self, quote};
use scenegate_gate::{
    AllowlistEntry, Build, Code, Digest, Failure, Grant, GrantedHost, Object, SecretGrant, check_settings,
};
use scenegate_home::Revoked;
use scenegate_plugins::report::Report;
use scenegate_plugins::{Listing, allowlist};
use serde_json::{Value, json};

use super::flags::{GatewayFlags, Output, parse_digest};
use super::installation::{Installation, no_such_plugin};
use crate::exit::Exit;

#[derive(Args)]
#[command(group(ArgGroup::new("place").args(["env", "file"]).requires("secret")))]
pub struct Give {
    plugin: String,
    /// A host that its tools declare, such as api.example.com or http://127.0.0.1:8080; may be repeated
    #[arg(long, value_name = "HOST", value_parser = parse_host)]
    host: Vec<GrantedHost>,
    /// A secret that its tools declare, for the host that they declare it for
    #[arg(long, value_name = "NAME", requires = "place")]
    secret: Option<String>,
    /// The variable that holds the secret, in the gateway's environment
    #[arg(long, value_name = "VARIABLE")]
    env: Option<String>,
    /// The file that holds the secret
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// A setting, whose value is JSON or plain text; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    setting: Vec<String>,
    /// Let a plan, which nobody confirms, GET and HEAD
    #[arg(long)]
    in_plans: bool,
    /// Let its read-only tools do more than GET and HEAD
    #[arg(long)]
    any_method: bool,
    /// Open its store again
    #[arg(long)]
    state: bool,
    /// The digest that `plugin inspect` showed; this also moves an earlier build's hosts and secrets to it
    #[arg(long, value_name = "DIGEST", value_parser = parse_digest)]
    sha256: Option<Digest>,
    /// Also for the later builds of the publisher that signed this one, while they ask for nothing new
    #[arg(long)]
    publisher: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: GatewayFlags,
}

#[derive(Args)]
pub struct Take {
    /// With no flag, it loses every host and secret
    plugin: String,
    /// A host; a name alone stands for every port; may be repeated
    #[arg(long, value_name = "HOST", value_parser = parse_host)]
    host: Vec<GrantedHost>,
    /// A secret; may be repeated
    #[arg(long, value_name = "NAME")]
    secret: Vec<String>,
    /// A setting, which goes back to its default; may be repeated
    #[arg(long, value_name = "NAME")]
    setting: Vec<String>,
    /// Keep its plans off the network
    #[arg(long)]
    in_plans: bool,
    /// Hold its read-only tools to GET and HEAD
    #[arg(long)]
    any_method: bool,
    /// Close its store; what is in it stays
    #[arg(long)]
    state: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: GatewayFlags,
}

fn parse_host(given: &str) -> Result<GrantedHost, String> {
    GrantedHost::try_from(given.to_owned())
}

pub fn give(arguments: &Give) -> Result<Exit> {
    let installation = Installation::locate(&arguments.flags)?;
    let (name, listing) = (&names::fold(&arguments.plugin), installation.listing()?);
    let report = Report::as_served(name, None, listing.clone()).with_context(|| match listing.plugin(name) {
        Some(plugin) => {
            format!("Nothing was granted: the plugin {name} is {}. {}", names::word(&plugin.state), plugin.error())
        }
        None => no_such_plugin(name),
    })?;
    let changed = Failure::new(Code::Refused, format!("{name} does not have that digest. Nothing was granted."));
    ensure!(arguments.sha256.is_none_or(|expected| report.plugin.sha256 == Some(expected)), changed);

    let earlier = installation.rules.config.plugins.get(name).cloned().unwrap_or_default();
    let mut grant = Grant {
        hosts: declared_hosts(&arguments.host, &report)?,
        in_plans: arguments.in_plans,
        any_method: arguments.any_method,
        state: arguments.state.then_some(true),
        settings: settings(&arguments.setting, &report)?,
        secrets: arguments
            .secret
            .iter()
            .map(|secret| secret_grant(secret, arguments, &report))
            .collect::<Result<_>>()?,
        ..Grant::default()
    };
    choose_builds(&mut grant, &earlier, arguments, (&report, &listing))?;
    ensure!(
        grant != Grant::default(),
        "Say what to grant, such as --host. `scenegate plugin inspect {name}` shows what it lacks."
    );
    installation.config().grant(name, &grant)?;
    conclude(&installation, name, arguments.output)
}

fn declared_hosts(hosts: &[GrantedHost], report: &Report) -> Result<Vec<GrantedHost>> {
    let declared = Vec::from_iter(report.tools.iter().flat_map(|tool| &tool.needs.hosts));
    // A private address is granted beside the declared name that leads to it.
    let is_of_use = |host: &&GrantedHost| declared.iter().any(|name| host.is_private() || host.is_for(name));
    match hosts.iter().find(|host| !is_of_use(host)) {
        Some(host) => {
            Err(anyhow!("No tool of {} declares the host {}. Nothing was granted.", report.plugin.name, host.name()))
        }
        None => Ok(hosts.to_vec()),
    }
}

fn secret_grant(name: &str, arguments: &Give, report: &Report) -> Result<(String, SecretGrant)> {
    let declared = report.tools.iter().flat_map(|tool| &tool.needs.secrets).filter(|secret| secret.name == name);
    let mut hosts = Vec::from_iter(declared.map(|secret| secret.host.to_ascii_lowercase()));
    ensure!(
        !hosts.is_empty(),
        "No tool of {} declares the secret {}. Nothing was granted.",
        report.plugin.name,
        quote(name)
    );
    hosts.dedup();
    // A secret goes to one host, so the operator chooses where a plugin wants it for several.
    let host = match (hosts.as_slice(), arguments.host.iter().find(|named| hosts.iter().any(|host| named.is_for(host))))
    {
        (_, Some(named)) => named.clone(),
        ([only], None) => parse_host(only).map_err(|why| anyhow!(why))?,
        (several, None) => {
            return Err(anyhow!("{name} is declared for {}. Choose one with --host.", several.join(", ")));
        }
    };
    let file = arguments.file.as_deref().map(std::path::absolute).transpose()?;
    let grant = SecretGrant { env: arguments.env.clone(), file, host };
    // A variable need only be set where the gateway runs.
    if grant.file.is_some() {
        scenegate_home::secrets::read(&grant).map_err(|why| anyhow!("Nothing was granted: {why}"))?;
    }
    Ok((name.into(), grant))
}

fn settings(given: &[String], report: &Report) -> Result<Object> {
    let plugin = &report.plugin;
    let parse = |assignment: &String| {
        let (name, text) = assignment.split_once('=').context("Write a setting as NAME=VALUE.")?;
        let schema =
            plugin.given.settings_schema.as_ref().with_context(|| format!("{} has no settings.", plugin.name))?;
        let kind = schema.get("properties").and_then(|all| all.get(name)?.get("type"));
        let is_text = kind.is_some_and(|kind| *kind == "string" || *kind == json!(["string", "null"]));
        let parsed = serde_json::from_str(text).ok().filter(|value: &Value| value.is_string() || !is_text);
        Ok((name.to_owned(), parsed.unwrap_or_else(|| text.into())))
    };
    let settings: Object = given.iter().map(parse).collect::<Result<_>>()?;
    // A schema that is too large to list has no properties here. It is still checked for each call.
    let schema = plugin.given.settings_schema.as_ref().and_then(Value::as_object);
    if let Some(schema) = schema.filter(|schema| schema.contains_key("properties") && !settings.is_empty()) {
        check_settings(&plugin.name, schema, &settings).map_err(|why| anyhow!("Nothing was granted. {why}"))?;
    }
    Ok(settings)
}

/// Settings never move a pin, and a new host does not bring an earlier build's hosts and secrets along unasked.
fn choose_builds(
    grant: &mut Grant,
    earlier: &Grant,
    arguments: &Give,
    (report, listing): (&Report, &Listing),
) -> Result<()> {
    let (plugin, digest) = (&report.plugin, report.plugin.sha256.context("It is not a WASM plugin.")?);
    let is_for_network = grant.concerns_network();
    let holds = earlier
        .lapse(Build { digest, earlier_builds: &[], signer: plugin.signer.as_ref(), asks: &report.asks() })
        .is_none();
    let (is_confirmed, name) = (arguments.sha256.is_some(), &plugin.name);
    ensure!(
        holds || is_confirmed || !earlier.concerns_network() || !(is_for_network || arguments.publisher),
        "Nothing was granted: {name} has a grant of the network for another build, and this one would get it too. Read \
         `scenegate plugin inspect {name}`, then add --sha256 {digest}. Or first run `scenegate allow revoke {name}`."
    );
    let stays_with_publisher = is_confirmed
        && earlier.publisher.as_deref().is_some_and(|publisher| {
            plugin.signer.as_ref().is_some_and(|signer| names::fold(&signer.publisher) == names::fold(publisher))
        });
    if arguments.publisher || stays_with_publisher {
        let entry =
            allowlist::by_publisher(&AllowlistEntry { sha256: Some(digest), ..AllowlistEntry::named(name) }, listing)?;
        (grant.publisher, grant.asks) = (entry.publisher, entry.asks);
    } else if is_confirmed || (is_for_network && !holds) {
        grant.sha256 = Some(digest);
    }
    Ok(())
}

pub fn take(arguments: &Take) -> Result<Exit> {
    let installation = Installation::locate(&arguments.flags)?;
    let (name, config) = (&names::fold(&arguments.plugin), installation.config());
    let mut revoked = Vec::from_iter(arguments.host.iter().cloned().map(Revoked::Host));
    revoked.extend(arguments.secret.iter().cloned().map(Revoked::Secret));
    revoked.extend(arguments.setting.iter().cloned().map(Revoked::Setting));
    revoked.extend(arguments.in_plans.then_some(Revoked::InPlans));
    revoked.extend(arguments.any_method.then_some(Revoked::AnyMethod));
    revoked.extend((revoked.is_empty() && !arguments.state).then_some(Revoked::Network));

    let earlier = installation.rules.config.plugins.get(name).cloned().unwrap_or_default();
    if let Some(absent) = revoked.iter().find(|part| !part.is_in(&earlier)) {
        return Err(anyhow!(
            "{} does not give {name} {absent}, so nothing was changed. What a studio file gives lasts until `scenegate \
             studio forget`.",
            config.file.display()
        ));
    }
    config.revoke_grant(name, &revoked)?;
    if arguments.state {
        config.grant(name, &Grant { state: Some(false), ..Grant::default() })?;
    }
    conclude(&installation, name, arguments.output)
}

/// Shows what the plugin has now, and what it still lacks.
fn conclude(installation: &Installation, name: &str, output: Output) -> Result<Exit> {
    let Report { plugin, tools } = Report::as_served(name, None, installation.listing()?).unwrap_or_default();
    let missing = BTreeSet::from_iter(tools.iter().flat_map(|tool| &tool.needs.missing_grants));
    let sends = tools.iter().filter_map(|tool| Some((&tool.name, tool.needs.can_send_project.as_ref()?)));
    let warnings = Vec::from_iter(sends.map(|(tool, how)| format!("{tool} CAN SEND YOUR PROJECT OUT. {how}")));
    let file = installation.config().file;

    let mut lines = vec![format!("Saved in {}.", file.display())];
    lines.extend(plugin.given.facts().into_iter().map(|(label, fact)| format!("  {label}: {fact}")));
    lines.extend(warnings.iter().filter(|_| !plugin.given.granted.is_empty()).cloned());
    lines.extend(missing.iter().map(ToString::to_string));
    let outcome = json!({"plugin": name, "granted": plugin.given.granted, "settings": plugin.given.settings,
                         "settingsError": plugin.given.settings_error, "missingGrants": missing, "warnings": warnings,
                         "config": file.to_string_lossy()});
    output.print(&outcome, &lines);
    Ok(Exit::Done)
}
