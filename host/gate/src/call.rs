//! Turns a caller's name and arguments into the one canonical form that is classified and sent.

use std::sync::Arc;

use serde_json::Value;

use crate::catalogue::{self, BATCH, Tool};
use crate::footprint::{Footprint, Tracer};
use crate::names::{self, quote};
use crate::signature::arguments_object;
use crate::{Code, Effect, Failure, Object, PluginTool, Policy, Site, Surroundings, paths, pipeline, plain_text};

/// A batch nested deeper than this is project-changing, whatever it holds.
const MAX_CLASSIFIED_BATCH_DEPTH: usize = 4;
/// Each level of a batch is three levels of JSON, so this stays within the limit on those.
const MAX_BATCH_DEPTH: usize = 32;

/// A normalised call. One whose arguments are wrong can be classified, but never allowed.
#[derive(Debug)]
pub struct Call {
    pub(crate) tool: String,
    pub(crate) parameters: Object,
    /// Every tool that the call would run, itself first.
    pub(crate) members: Vec<Member>,
    pub(crate) fault: Option<Failure>,
    /// `None` until it has been addressed.
    pub(crate) site: Option<Site>,
}

#[derive(Debug)]
pub(crate) struct Member {
    pub name: String,
    pub origin: Origin,
    pub footprint: Footprint,
    /// The tool that was called, when this one runs in its place.
    called_as: Option<String>,
}

impl Member {
    fn new(name: &str, origin: Origin) -> Self {
        let footprint = match &origin {
            Origin::Catalogue(tool) => Footprint::of_tool(tool),
            // These are judged by the calls that they make, if they can make any.
            Origin::Batch | Origin::OpaqueBatch(_) | Origin::Plugin(_) | Origin::Unusable => Footprint::default(),
            Origin::Custom { .. } | Origin::Pipeline => Footprint::of_unknown_code(),
        };
        let called_as = matches!(origin, Origin::Pipeline).then(|| pipeline::COMMAND.into());
        Self { name: name.into(), origin, footprint, called_as }
    }

    /// Every name by which a rule can mean it, folded.
    pub fn spellings(&self) -> Vec<String> {
        self.called_as.iter().chain([&self.name]).flat_map(|name| catalogue::spellings(name)).collect()
    }
}

#[derive(Debug)]
pub(crate) enum Origin {
    Catalogue(&'static Tool),
    Batch,
    /// A batch whose risk cannot be told from its commands, and why.
    OpaqueBatch(String),
    Plugin(Arc<PluginTool>),
    /// How many of the Editor's custom tools have this name, in any letter case.
    Custom {
        announced: usize,
    },
    /// `unity.command`, under the name that the allowlist knows its command by.
    Pipeline,
    /// A name that nothing can answer to.
    Unusable,
}

impl Call {
    /// A call to a catalogue tool, a batch or one of the Editor's custom tools.
    pub fn to_editor(name: &str, arguments: &Value, policy: &Policy, surroundings: &dyn Surroundings) -> Self {
        let site = surroundings.site();
        let tracer = Tracer::new(surroundings, site.as_ref().map(|site| site.addon));
        let mut walk = Walk { policy, surroundings, tracer, members: Vec::new(), fault: None };
        let (tool, normalised) = walk.command(name, arguments.clone(), 0);
        let parameters = if walk.fault.is_none() { normalised } else { as_given(arguments) };
        Self { tool, parameters, members: walk.members, fault: walk.fault, site }
    }

    pub fn to_plugin(tool: &Arc<PluginTool>, arguments: &Value) -> Self {
        let normalised = arguments_object(arguments.clone()).and_then(|given| tool.signature.normalise(given));
        Self {
            fault: normalised.as_ref().err().map(|problem| Failure::invalid(format!("{}: {problem}", tool.name()))),
            parameters: normalised.unwrap_or_else(|_| as_given(arguments)),
            members: vec![Member::new(tool.name(), Origin::Plugin(tool.clone()))],
            site: None,
            tool: tool.name().into(),
        }
    }

    /// A call to a name that a plugin reserves but cannot serve.
    pub fn unservable(name: &str, arguments: &Value, why: Failure) -> Self {
        Self {
            tool: name.into(),
            parameters: as_given(arguments),
            members: vec![Member::new(name, Origin::Unusable)],
            site: None,
            fault: Some(why),
        }
    }

    /// Stands for every call of a catalogue tool, to tell a caller what it may do. It can never be allowed.
    pub fn of_any_arguments(name: &str) -> Self {
        let origin = match catalogue::find(name) {
            Some(tool) if tool.name == BATCH => Origin::Batch,
            Some(tool) => Origin::Catalogue(tool),
            None => Origin::Unusable,
        };
        let members = vec![Member::new(name, origin)];
        Self { members, ..Self::unservable(name, &Value::Null, Failure::invalid("It has no arguments.")) }
    }

    /// For a plugin's run, once the project whose files it reads is known.
    #[must_use]
    pub fn at(self, site: Option<Site>) -> Self {
        Self { site, ..self }
    }

    /// For the `script.execute` that runs a script plugin's command, which a rule can name too.
    #[must_use]
    pub fn for_script(mut self, command: Option<&str>) -> Self {
        for member in self.members.iter_mut().filter(|member| member.name == "script.execute") {
            member.called_as = command.map(str::to_owned);
        }
        self
    }

    pub fn tool(&self) -> &str {
        &self.tool
    }

    pub fn parameters(&self) -> &Object {
        &self.parameters
    }

    /// What is wrong with the name or arguments.
    pub fn fault(&self) -> Option<&Failure> {
        self.fault.as_ref()
    }

    /// Every tool that the call would run, itself first.
    pub fn tools(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|member| member.name.as_str())
    }

    /// Whether any tool that it would run has this effect.
    pub fn has_effect(&self, effect: Effect) -> bool {
        self.members.iter().any(|member| member.footprint.effects.contains(&effect))
    }

    /// The first name in the call that nothing is known to answer to. The stock add-on may run it all the same.
    pub fn unknown_tool(&self) -> Option<&str> {
        let unknown = self.members.iter().find(|member| matches!(member.origin, Origin::Custom { announced: 0 }));
        unknown.map(|member| member.name.as_str())
    }
}

/// What a dry run shows of arguments that are wrong.
fn as_given(arguments: &Value) -> Object {
    arguments_object(arguments.clone()).unwrap_or_default()
}

/// Goes on past a fault, so that a dry run can still classify every command. It moves the arguments, since a copy at
/// each level of a batch would multiply them.
struct Walk<'a> {
    policy: &'a Policy,
    surroundings: &'a dyn Surroundings,
    tracer: Tracer<'a>,
    members: Vec<Member>,
    fault: Option<Failure>,
}

impl Walk<'_> {
    fn command(&mut self, name: &str, arguments: Value, depth: usize) -> (String, Object) {
        let name = name.trim();
        let Some(tool) = catalogue::find(name) else {
            return self.custom_command(name, arguments);
        };
        let parameters = if tool.name == BATCH {
            self.batch(tool, arguments, depth + 1)
        } else if tool.cli {
            self.cli_command(tool, arguments, depth)
        } else {
            let parameters =
                self.normalise(tool, arguments).unwrap_or_else(|problem| self.reject(&tool.name, &problem));
            let footprint = self.tracer.trace(tool, &parameters);
            self.members.push(Member { footprint, ..Member::new(&tool.name, Origin::Catalogue(tool)) });
            parameters
        };
        (tool.name.clone(), parameters)
    }

    fn normalise(&self, tool: &Tool, arguments: Value) -> Result<Object, String> {
        let mut parameters = tool.signature.normalise(arguments_object(arguments)?)?;
        paths::confine(tool, &mut parameters, self.surroundings)?;
        if tool.name == catalogue::WRITE_TEXT {
            plain_text::check_arguments(&parameters)?;
        }
        Ok(parameters)
    }

    fn cli_command(&mut self, tool: &'static Tool, arguments: Value, depth: usize) -> Object {
        let checked = self.normalise(tool, arguments).and_then(|parameters| match depth {
            0 => pipeline::check(&tool.name, &parameters).map(|()| parameters),
            _ => Err("it goes through Unity's own CLI, so it cannot be in a batch. Call it on its own.".into()),
        });
        let mut member = Member::new(&tool.name, Origin::Catalogue(tool));
        let parameters = checked.map(|mut parameters| {
            if tool.name == pipeline::COMMAND {
                // The operator's spelling is sent, so that other letter case cannot reach another command.
                let name = pipeline::allowlist_name(&parameters);
                let name =
                    self.policy.allowlist.entries_for(&name).first().map_or(name.clone(), |entry| entry.tool.clone());
                parameters.extend(name.split_once('.').map(|(_, command)| ("name".into(), command.into())));
                member = Member::new(&name, Origin::Pipeline);
            }
            parameters
        });
        self.members.push(member);
        parameters.unwrap_or_else(|problem| self.reject(&tool.name, &problem))
    }

    /// Notes the first fault.
    fn reject(&mut self, tool: &str, problem: &str) -> Object {
        self.fault.get_or_insert_with(|| Failure::invalid(format!("{tool}: {problem}")));
        Object::new()
    }

    fn custom_command(&mut self, name: &str, arguments: Value) -> (String, Object) {
        let member = self.resolve_custom(name).unwrap_or_else(|problem| {
            self.fault.get_or_insert_with(|| Failure::invalid(problem));
            Member::new(name, Origin::Unusable)
        });
        let tool = member.name.clone();
        self.members.push(member);
        let parameters = arguments_object(arguments).unwrap_or_else(|problem| self.reject(&tool, &problem));
        (tool, parameters)
    }

    fn resolve_custom(&self, name: &str) -> Result<Member, String> {
        names::check_tool_name(name)?;
        if pipeline::is_allowlist_name(name) {
            return Err(format!(
                "{name} is how the allowlist names a Pipeline command. Call it through unity.command."
            ));
        }
        if names::family(name).is_some_and(|plugin| self.surroundings.is_plugin(&plugin)) {
            return Err(format!(
                "{name} is a plugin's tool, which cannot run inside a batch or another plugin. Call it on its own."
            ));
        }
        let folded = names::fold(name);
        let announced: Vec<&String> =
            self.surroundings.custom_tools().iter().filter(|tool| names::fold(tool) == folded).collect();
        let canonical = match announced.as_slice() {
            // The stock add-on runs tools that it never announced. It gets the operator's spelling, so that a
            // caller cannot reach a different tool by changing the case of an allowed name.
            [] => self.policy.allowlist.entries_for(name).first().map_or(name, |entry| &entry.tool),
            [only] => only,
            twins if twins.iter().any(|twin| *twin == name) => name,
            twins => return Err(format!("{name} could be any of {twins:?}. Spell it exactly.")),
        };
        names::check_tool_name(canonical)?;
        Ok(Member::new(canonical, Origin::Custom { announced: announced.len() }))
    }

    fn batch(&mut self, tool: &Tool, arguments: Value, depth: usize) -> Object {
        let index = self.members.len();
        self.members.push(Member::new(BATCH, Origin::Batch));
        let (parameters, opaque) = match self.rebuild_batch(tool, arguments, depth) {
            Ok(parameters) => {
                let too_deep = depth > MAX_CLASSIFIED_BATCH_DEPTH;
                (parameters, too_deep.then(|| format!("it is nested more than {MAX_CLASSIFIED_BATCH_DEPTH} deep.")))
            }
            Err(problem) => (self.reject(BATCH, &problem), Some(problem)),
        };
        if let (Some(why), Some(member)) = (opaque, self.members.get_mut(index)) {
            member.origin = Origin::OpaqueBatch(why);
        }
        parameters
    }

    /// Each command becomes exactly `{tool, params}`, so no Editor can read it another way.
    fn rebuild_batch(&mut self, tool: &Tool, arguments: Value, depth: usize) -> Result<Object, String> {
        if depth > MAX_BATCH_DEPTH {
            return Err(format!("it is nested more than {MAX_BATCH_DEPTH} deep."));
        }
        let mut parameters = self.normalise(tool, arguments)?;
        let commands = parameters.get_mut("commands").and_then(Value::as_array_mut);
        let commands = commands.filter(|commands| !commands.is_empty()).ok_or("it has no commands.")?;
        let limit = self.policy.limits.batch_commands();
        let mut malformed = None;
        let mut remaining = commands.len();
        for (index, command) in commands.iter_mut().enumerate() {
            // The outermost batch is a member, but not a command.
            if self.members.len() - 1 + remaining > limit {
                let problem = format!("it has more than {limit} commands (max_batch_commands). Split it.");
                self.fault = Some(Failure::new(Code::LimitExceeded, format!("{BATCH}: {problem}")));
                return Err(problem);
            }
            remaining -= 1;
            match batch_item(command.take()) {
                Ok((name, arguments)) => {
                    let (tool, params) = self.command(&name, arguments, depth);
                    *command = Value::from_iter([("tool", Value::String(tool)), ("params", Value::Object(params))]);
                }
                Err(problem) => drop(malformed.get_or_insert_with(|| format!("command {} {problem}", index + 1))),
            }
        }
        malformed.map_or(Ok(parameters), Err)
    }
}

fn batch_item(item: Value) -> Result<(String, Value), String> {
    const SHAPE: &str = r#"Write it as {"tool": "…", "params": {…}}."#;
    let Value::Object(mut item) = item else { return Err(format!("is not an object. {SHAPE}")) };
    if let Some(key) = item.keys().find(|key| !matches!(key.as_str(), "tool" | "params" | "parameters")) {
        return Err(format!("has the unknown key {}. {SHAPE}", quote(key)));
    }
    let Some(Value::String(name)) = item.remove("tool") else { return Err(format!("names no tool. {SHAPE}")) };
    match (item.remove("params"), item.remove("parameters")) {
        (Some(_), Some(_)) => Err(format!("has both params and parameters. {SHAPE}")),
        (params, parameters) => Ok((name, params.or(parameters).unwrap_or_default())),
    }
}
