//! Reads one file's declarations with tree-sitter's grammar. Names are kept as they are written.

use std::sync::Arc;

use tree_sitter::{Node, Parser};

/// Of namespaces, classes, directives and type arguments. It keeps a hostile file from filling the stack.
const MAX_NESTING: usize = 64;

/// A type as the source spells it. An array is a `List` of its items, which Unity saves alike.
#[derive(Clone, Debug, Default)]
pub struct TypeName {
    pub name: String,
    pub arguments: Vec<TypeName>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// A struct or a record too.
    #[default]
    Class,
    Enum,
    Interface,
}

/// A field that Unity saves if it can save its type.
#[derive(Debug)]
pub struct Field {
    pub key: String,
    pub type_name: TypeName,
    /// From `[FormerlySerializedAs]`.
    pub former_keys: Vec<String>,
    /// It has `[SerializeReference]`.
    pub is_managed: bool,
    /// It is inside an `#if`.
    pub is_conditional: bool,
}

/// A type, or one part of a partial type.
#[derive(Debug, Default)]
pub struct Declaration {
    /// With its namespace and outer classes.
    pub full_name: String,
    pub path: String,
    pub line: usize,
    pub form: Form,
    pub is_nested: bool,
    pub is_partial: bool,
    pub is_serialisable: bool,
    /// Its file has a syntax error, so members may be missing.
    pub is_damaged: bool,
    pub parameters: Vec<String>,
    pub base: Option<TypeName>,
    pub fields: Vec<Field>,
    /// Each name with its number of parameters. A property's setter is `set_Name`.
    pub methods: Vec<(String, usize)>,
    pub usings: Arc<Usings>,
}

#[derive(Clone, Debug, Default)]
pub struct Usings {
    pub namespaces: Vec<String>,
    pub aliases: Vec<(String, TypeName)>,
}

pub fn declarations(path: &str, source: &str) -> Vec<Arc<Declaration>> {
    let mut parser = Parser::new();
    let tree =
        parser.set_language(&tree_sitter_c_sharp::LANGUAGE.into()).ok().and_then(|()| parser.parse(source, None));
    let Some(tree) = tree else { return Vec::new() };
    let mut file = File { path, source, is_damaged: tree.root_node().has_error(), found: Vec::new() };
    file.members(tree.root_node(), Context::default(), None);
    file.found
}

#[derive(Clone, Default)]
struct Context {
    /// The namespace or type that holds what is declared here.
    prefix: String,
    usings: Arc<Usings>,
    is_conditional: bool,
    depth: usize,
}

impl Context {
    fn qualified(&self, name: &str) -> String {
        if self.prefix.is_empty() { name.to_owned() } else { format!("{}.{name}", self.prefix) }
    }
}

struct File<'a> {
    path: &'a str,
    source: &'a str,
    is_damaged: bool,
    found: Vec<Arc<Declaration>>,
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

fn of_kind<'t>(node: Node<'t>, kind: &str) -> impl Iterator<Item = Node<'t>> {
    children(node).into_iter().filter(move |child| child.kind() == kind)
}

impl<'a> File<'a> {
    fn text(&self, node: Node<'_>) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default().trim_start_matches('@')
    }

    fn name(&self, node: Node<'_>) -> &'a str {
        node.child_by_field_name("name").map_or("", |name| self.text(name))
    }

    fn has_modifier(&self, node: Node<'_>, wanted: &[&str]) -> bool {
        of_kind(node, "modifier").any(|modifier| wanted.contains(&self.text(modifier)))
    }

    /// The attributes with this name, also those inside an `#if`.
    fn attributes<'t>(&self, node: Node<'t>, wanted: &str) -> Vec<Node<'t>> {
        let conditional = children(node).into_iter().filter(|child| child.kind().starts_with("preproc_if"));
        let lists = conditional.chain([node]).flat_map(|holder| of_kind(holder, "attribute_list"));
        let is_wanted = |one: &Node<'_>| super::short_name(self.name(*one)).trim_end_matches("Attribute") == wanted;
        lists.flat_map(|list| of_kind(list, "attribute")).filter(is_wanted).collect()
    }

    /// Gives back the context, with the `using` directives that it has met.
    fn members(&mut self, node: Node<'_>, mut context: Context, mut owner: Option<&mut Declaration>) -> Context {
        if context.depth > MAX_NESTING {
            return context;
        }
        for child in children(node) {
            let inner = |prefix| Context { prefix, depth: context.depth + 1, ..context.clone() };
            match (child.kind(), owner.as_deref_mut()) {
                ("using_directive", _) => self.using(child, Arc::make_mut(&mut context.usings)),
                ("namespace_declaration", _) => {
                    drop(self.members(child, inner(context.qualified(self.name(child))), None))
                }
                ("file_scoped_namespace_declaration", _) => {
                    context = self.members(child, inner(context.qualified(self.name(child))), None);
                }
                ("declaration_list" | "ERROR", owner) => {
                    drop(self.members(child, inner(context.prefix.clone()), owner))
                }
                (kind, owner) if kind.starts_with("preproc_") => {
                    let branch = Context { is_conditional: true, ..inner(context.prefix.clone()) };
                    context.usings = self.members(child, branch, owner).usings;
                }
                ("class_declaration" | "struct_declaration" | "record_declaration", owner) => {
                    self.declare(child, Form::Class, &context, owner.is_some());
                }
                ("enum_declaration", owner) => self.declare(child, Form::Enum, &context, owner.is_some()),
                ("interface_declaration", owner) => self.declare(child, Form::Interface, &context, owner.is_some()),
                ("field_declaration", Some(owner)) => owner.fields.extend(self.fields(child, &context)),
                ("property_declaration", Some(owner)) => self.property(child, &context, owner),
                ("method_declaration", Some(owner)) => {
                    let list = child.child_by_field_name("parameters");
                    let count = list.map_or(0, |list| {
                        of_kind(list, "parameter").count() + usize::from(!self.name(list).is_empty())
                    });
                    owner.methods.push((self.name(child).to_owned(), count));
                }
                _ => {}
            }
        }
        context
    }

    fn using(&self, node: Node<'_>, usings: &mut Usings) {
        let Some(target) = children(node).last().map(|&target| self.type_name(target, 0)) else { return };
        match self.name(node) {
            "" => usings.namespaces.push(target.name),
            alias => usings.aliases.push((alias.to_owned(), target)),
        }
    }

    fn declare(&mut self, node: Node<'_>, form: Form, context: &Context, is_nested: bool) {
        let parameters = of_kind(node, "type_parameter_list").flat_map(children);
        let mut declaration = Declaration {
            full_name: context.qualified(self.name(node)),
            path: self.path.to_owned(),
            line: node.child_by_field_name("name").unwrap_or(node).start_position().row + 1,
            form,
            is_nested,
            is_partial: self.has_modifier(node, &["partial"]),
            is_serialisable: !self.attributes(node, "Serializable").is_empty()
                && !self.has_modifier(node, &["abstract"]),
            is_damaged: self.is_damaged,
            parameters: parameters.map(|parameter| self.name(parameter).to_owned()).collect(),
            base: of_kind(node, "base_list").flat_map(children).next().map(|base| self.type_name(base, 0)),
            usings: Arc::clone(&context.usings),
            ..Declaration::default()
        };
        if let Some(body) = node.child_by_field_name("body") {
            let (prefix, depth) = (declaration.full_name.clone(), context.depth + 1);
            self.members(
                body,
                Context { prefix, depth, is_conditional: false, ..context.clone() },
                Some(&mut declaration),
            );
        }
        self.found.push(Arc::new(declaration));
    }

    fn fields(&self, node: Node<'_>, context: &Context) -> Vec<Field> {
        let is_public = self.has_modifier(node, &["public"]);
        let Some(variables) = of_kind(node, "variable_declaration").next() else { return Vec::new() };
        let names = of_kind(variables, "variable_declarator").map(|variable| self.name(variable).to_owned());
        names
            .filter_map(|key| self.field(node, key, variables.child_by_field_name("type")?, is_public, context))
            .collect()
    }

    fn property(&self, node: Node<'_>, context: &Context, owner: &mut Declaration) {
        let name = self.name(node);
        let mut accessors = node.child_by_field_name("accessors").into_iter().flat_map(children);
        if accessors.any(|accessor| self.name(accessor) == "set") {
            owner.methods.push((format!("set_{name}"), 1));
        }
        let key = format!("<{name}>k__BackingField");
        owner
            .fields
            .extend(node.child_by_field_name("type").and_then(|kind| self.field(node, key, kind, false, context)));
    }

    /// `None` for a field that Unity does not save.
    fn field(&self, node: Node<'_>, key: String, kind: Node<'_>, is_public: bool, context: &Context) -> Option<Field> {
        let has = |attribute| !self.attributes(node, attribute).is_empty();
        let is_managed = has("SerializeReference");
        let is_excluded = has("NonSerialized") || self.has_modifier(node, &["static", "const", "readonly"]);
        if is_excluded || !(is_public || is_managed || has("SerializeField")) {
            return None;
        }
        let former = self.attributes(node, "FormerlySerializedAs").into_iter();
        let former = former.filter_map(|attribute| self.text(attribute).split('"').nth(1));
        Some(Field {
            key,
            type_name: self.type_name(kind, 0),
            former_keys: former.map(str::to_owned).collect(),
            is_managed,
            is_conditional: context.is_conditional,
        })
    }

    fn type_name(&self, node: Node<'_>, depth: usize) -> TypeName {
        let part =
            |field| node.child_by_field_name(field).map(|part| self.type_name(part, depth + 1)).unwrap_or_default();
        match node.kind() {
            _ if depth > MAX_NESTING => TypeName::default(),
            "array_type" if self.text(node).ends_with("[]") => {
                TypeName { name: "List".into(), arguments: vec![part("type")] }
            }
            "alias_qualified_name" => part("name"),
            "qualified_name" => {
                let last = part("name");
                TypeName { name: format!("{}.{}", part("qualifier").name, last.name), ..last }
            }
            "generic_name" => {
                let arguments = of_kind(node, "type_argument_list").flat_map(children);
                TypeName {
                    name: of_kind(node, "identifier").map(|name| self.text(name)).collect(),
                    arguments: arguments.map(|argument| self.type_name(argument, depth + 1)).collect(),
                }
            }
            // The mark changes nothing for a string, and Unity does not save a nullable number.
            "nullable_type" if self.text(node) == "string?" => part("type"),
            _ => TypeName { name: self.text(node).to_owned(), arguments: Vec::new() },
        }
    }
}
