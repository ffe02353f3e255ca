//! Expands xacro, as version 2 of the `xacro` program does, but with a closed subset of Python that runs no code.
//!
//! The crates `xacro-rs` and `xurdf` share an evaluator that has only doubles. The first lacks `in`, `if … else` and
//! `xacro:element`, and neither looks up packages as ROS does.

mod evaluate;
mod functions;
mod macros;
mod operators;
mod scopes;
mod syntax;
mod text;
mod value;
mod yaml;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use wildmatch::WildMatch;

use super::document::Document;
use super::folder_of;
use super::node::{Meter, Node};
use super::packages::Packages;
use crate::text::{listed, quoted};
use crate::{Cause, Error};
use scopes::{Scope, Scopes};
use value::Value;

/// Files of before 2019 may leave out the prefix, and the elements would then be skipped as another program's.
const BUILT_IN: &[&str] = &["if", "unless", "insert_block", "macro", "property", "include"];

/// The elements that may stand in a robot, a link or a joint though a macro has their name.
const STANDARD: &[&str] = &[
    "link",
    "joint",
    "material",
    "transmission",
    "gazebo",
    "ros2_control",
    "sensor",
    "inertial",
    "visual",
    "collision",
    "origin",
    "parent",
    "child",
    "axis",
    "limit",
    "mimic",
    "dynamics",
    "geometry",
    "group",
    "group_state",
];

/// What the expansions of a robot and its SRDF share.
pub(super) struct Context<'a> {
    /// The arguments that the user gives.
    given: &'a BTreeMap<String, String>,
    /// Those that the files declare or ask for.
    mentioned: HashSet<String>,
    /// What the files print with `xacro.warning` and `xacro.error`.
    pub warnings: BTreeSet<String>,
}

impl<'a> Context<'a> {
    pub fn new(given: &'a BTreeMap<String, String>) -> Self {
        Self { given, mentioned: HashSet::new(), warnings: BTreeSet::new() }
    }

    /// A misspelt name would quietly give the default robot.
    pub fn check_arguments(&self) -> Result<(), Cause> {
        let Some(name) = self.given.keys().find(|name| !self.mentioned.contains(*name)) else {
            return Ok(());
        };
        let mut known = Vec::from_iter(&self.mentioned);
        known.sort();
        let known = if known.is_empty() { "none".into() } else { listed(&known, 24) };
        Err(Cause::invalid(format_args!(
            "there is no xacro argument {}; there are {known}",
            quoted(name.as_bytes())
        )))
    }
}

pub(super) fn expand(
    document: &Rc<Document>,
    packages: &Packages,
    context: &mut Context,
) -> Result<Document, Error> {
    let root = Node::parse(document)?;
    let mut xacro = Xacro {
        packages,
        arguments: context.given.clone().into_iter().collect(),
        mentioned: &mut context.mentioned,
        warnings: &mut context.warnings,
        files: vec![document.path.clone()],
        scopes: Scopes::new(),
        macro_names: HashSet::new(),
        meter: Meter::default(),
    };
    let mut expanded = root.emptied();
    xacro.fill(&root, Scope::TOP, &mut expanded).map_err(|error| *error)?;
    // Last, so that the robot's name may use an argument that is declared inside.
    expanded.attributes = xacro.attributes(&root, Scope::TOP).map_err(|cause| root.source.error(cause))?;
    if expanded.name == "robot" {
        xacro.check_prefixes(&expanded)?;
    }
    Ok(expanded.to_document())
}

struct Xacro<'a> {
    packages: &'a Packages<'a>,
    arguments: HashMap<String, String>,
    mentioned: &'a mut HashSet<String>,
    warnings: &'a mut BTreeSet<String>,
    /// Those being included, the innermost last. Relative names start from it, even in another file's macro.
    files: Vec<PathBuf>,
    scopes: Scopes,
    macro_names: HashSet<String>,
    meter: Meter,
}

/// Why an element failed: for a cause of its own, or one within it that has its place already.
enum Failure {
    Own(Box<Cause>),
    Within(Box<Error>),
}

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        Self::Own(Box::new(cause))
    }
}

impl From<Box<Error>> for Failure {
    fn from(error: Box<Error>) -> Self {
        Self::Within(error)
    }
}

impl Xacro<'_> {
    /// Adds the expansions of the children of `node` to `out`.
    fn fill(&mut self, node: &Node, scope: Scope, out: &mut Node) -> Result<(), Box<Error>> {
        for child in &node.children {
            self.expand(child, scope, out).map_err(|failure| match failure {
                Failure::Own(cause) => Box::new(child.source.error(*cause)),
                Failure::Within(error) => error,
            })?;
        }
        Ok(())
    }

    /// As [`Self::fill`], for an element that leaves only its contents, so that an `xacro:attribute` in it is lost.
    fn splice(&mut self, node: &Node, scope: Scope, out: &mut Node) -> Result<(), Failure> {
        let mut contents = Node {
            name: String::new(),
            attributes: Vec::new(),
            children: Vec::new(),
            source: node.source.clone(),
        };
        self.fill(node, scope, &mut contents)?;
        out.children.append(&mut contents.children);
        Ok(())
    }

    fn expand(&mut self, node: &Rc<Node>, scope: Scope, out: &mut Node) -> Result<(), Failure> {
        self.meter.spend(node.bytes())?;
        self.meter.enter()?;
        match node.name.strip_prefix("xacro:") {
            None => self.copy(node, node.name.clone(), scope, out),
            Some("element") => self.element(node, scope, out),
            Some("attribute") => self.attribute(node, scope, out),
            Some("if") => self.conditional(node, true, scope, out),
            Some("unless") => self.conditional(node, false, scope, out),
            Some("include") => self.include(node, scope, out),
            Some("insert_block") => self.insert_block(node, scope, out),
            Some("arg") => self.declare_argument(node, scope),
            Some("property") => self.define_property(node, scope),
            Some("macro") => self.define_macro(node, scope),
            Some(_) => self.call(node, scope, out),
        }?;
        self.meter.leave();
        Ok(())
    }

    fn copy(&mut self, node: &Node, name: String, scope: Scope, out: &mut Node) -> Result<(), Failure> {
        let attributes = self.attributes(node, scope)?;
        let mut copy = Node { name, attributes, children: Vec::new(), source: node.source.clone() };
        self.fill(node, scope, &mut copy)?;
        out.children.push(Rc::new(copy));
        Ok(())
    }

    fn attributes(&mut self, node: &Node, scope: Scope) -> Result<Vec<(String, String)>, Cause> {
        let kept =
            node.attributes.iter().filter(|(key, _)| !key.starts_with("xacro:") && key != "xmlns:xacro");
        let value = |text: String| text.replace("file://package://", "package://");
        kept.map(|(key, text)| Ok((key.clone(), value(self.string(text, scope)?)))).collect()
    }

    fn element(&mut self, node: &Node, scope: Scope, out: &mut Node) -> Result<(), Failure> {
        let name = self.xml_name(node.require("xacro:name")?, scope)?;
        let attributes = node.attributes.iter().filter(|(key, _)| key != "xacro:name").cloned().collect();
        self.expand(&Rc::new(Node { name, attributes, ..node.clone() }), scope, out)
    }

    fn attribute(&mut self, node: &Node, scope: Scope, out: &mut Node) -> Result<(), Failure> {
        let name = self.xml_name(node.require("name")?, scope)?;
        self.meter.spend(out.attributes.len())?;
        out.attributes.retain(|(key, _)| *key != name);
        out.attributes.push((name, self.string(node.require("value")?, scope)?));
        Ok(())
    }

    fn xml_name(&mut self, text: &str, scope: Scope) -> Result<String, Cause> {
        let name = self.string(text, scope)?;
        match !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_.:-".contains(c)) {
            true => Ok(name),
            false => Err(Cause::invalid(format_args!("{} is no name for XML", quoted(name.as_bytes())))),
        }
    }

    fn conditional(
        &mut self,
        node: &Node,
        wanted: bool,
        scope: Scope,
        out: &mut Node,
    ) -> Result<(), Failure> {
        if self.flag(node.require("value")?, scope)? == wanted {
            self.splice(node, scope, out)
        } else {
            Ok(())
        }
    }

    fn declare_argument(&mut self, node: &Node, scope: Scope) -> Result<(), Failure> {
        let name = self.string(node.require("name")?, scope)?;
        self.mentioned.insert(name.clone());
        if let Some(default) = node.get("default").filter(|_| !self.arguments.contains_key(&name)) {
            let value = self.string(default, scope)?;
            self.arguments.insert(name, value);
        }
        Ok(())
    }

    fn argument(&mut self, name: &str) -> Result<String, Cause> {
        self.mentioned.insert(name.into());
        self.arguments.get(name).cloned().ok_or_else(|| {
            Cause::invalid(format_args!(
                "the xacro argument `{name}` has no value; give one, as in --arg {name}:=VALUE"
            ))
        })
    }

    fn include(&mut self, node: &Node, mut scope: Scope, out: &mut Node) -> Result<(), Failure> {
        let address = self.string(node.require("filename")?, scope)?;
        let is_optional = self.flag(node.get("optional").unwrap_or("false"), scope)?;
        if let Some(name) = node.get("ns").filter(|name| !name.is_empty()) {
            let (name, inner) = (self.string(name, scope)?, self.scopes.open(scope, true));
            self.scopes.set(scope, name, Value::Namespace(inner));
            scope = inner;
        }
        let paths = match self.matching(&address) {
            Err(_) if is_optional => self.check_package(&address).map(|()| Vec::new())?,
            paths => paths?,
        };
        for path in paths {
            let document = Rc::new(Document::open(&path).map_err(Box::new)?);
            self.meter.spend(document.text.len())?;
            self.files.push(path);
            self.splice(&Node::parse(&document).map_err(Box::new)?, scope, out)?;
            self.files.pop();
        }
        Ok(())
    }

    /// An optional file may be absent, but not its package: that would more likely be a wrong package path.
    fn check_package(&self, address: &str) -> Result<(), Cause> {
        let package = address.strip_prefix("package://").and_then(|rest| rest.split('/').next());
        package.map_or(Ok(()), |package| self.find(&format!("package://{package}/")).map(drop))
    }

    /// The file's own name may have `*` and `?` in it.
    fn matching(&self, address: &str) -> Result<Vec<PathBuf>, Cause> {
        let (folder, name) = address.rsplit_once('/').unwrap_or((".", address));
        if !name.contains(['*', '?']) {
            return Ok(vec![self.find(address)?]);
        }
        let entries = std::fs::read_dir(self.find(folder)?).into_iter().flatten().flatten();
        let pattern = WildMatch::new(name);
        let is_meant = |name: &str| !name.starts_with('.') && pattern.matches(name);
        let mut paths = Vec::from_iter(
            entries.filter(|it| is_meant(&it.file_name().to_string_lossy())).map(|it| it.path()),
        );
        paths.sort();
        match paths.is_empty() {
            true => Err(Cause::invalid(format_args!(
                "no file matches `{address}`; if that is meant, add optional=\"true\""
            ))),
            false => Ok(paths),
        }
    }

    fn find(&self, address: &str) -> Result<PathBuf, Cause> {
        self.packages.find(address, self.folder())
    }

    fn folder(&self) -> &Path {
        folder_of(&self.files[self.files.len() - 1])
    }

    fn check_prefixes(&self, parent: &Node) -> Result<(), Error> {
        for node in parent.elements() {
            let name = &*node.name;
            if BUILT_IN.contains(&name) || (self.macro_names.contains(name) && !STANDARD.contains(&name)) {
                return Err(node
                    .source
                    .error(Cause::invalid(format_args!("`{name}` must be written `xacro:{name}`"))));
            } else if matches!(name, "link" | "joint" | "collision") {
                self.check_prefixes(node)?;
            }
        }
        Ok(())
    }
}
