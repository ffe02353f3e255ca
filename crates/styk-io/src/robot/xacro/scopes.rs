//! Properties, blocks and macros by name. A macro's scope lies within that of its caller.

use std::collections::HashMap;
use std::rc::Rc;

use super::value::Value;
use super::{Failure, Node, Xacro};
use crate::Cause;
use crate::text::quoted;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scope(usize);

impl Scope {
    pub const TOP: Self = Self(0);
}

#[derive(Clone)]
pub(super) enum Entry {
    Value(Value),
    /// Text that is evaluated when it is first used.
    Lazy(Rc<str>),
    Evaluating,
    /// A block has its stars before its name, and a macro `xacro:`, so that neither hides a property.
    Node(Rc<Node>),
}

struct Table {
    parent: Option<Scope>,
    is_namespace: bool,
    entries: HashMap<String, Entry>,
}

pub(super) struct Scopes(Vec<Table>);

impl Scopes {
    pub fn new() -> Self {
        Self(vec![Table { parent: None, is_namespace: false, entries: HashMap::new() }])
    }

    pub fn open(&mut self, parent: Scope, is_namespace: bool) -> Scope {
        self.0.push(Table { parent: Some(parent), is_namespace, entries: HashMap::new() });
        Scope(self.0.len() - 1)
    }

    /// Text that looks like a number or a truth value becomes one.
    pub fn set(&mut self, scope: Scope, name: String, value: Value) {
        self.insert(scope, name, Entry::Value(value.literal()));
    }

    pub fn insert(&mut self, scope: Scope, name: String, entry: Entry) {
        self.0[scope.0].entries.insert(name, entry);
    }

    pub fn node(&self, scope: Scope, name: &str) -> Option<Rc<Node>> {
        if let (_, Entry::Node(node)) = self.get(scope, name)? { Some(node) } else { None }
    }

    /// With the scope that holds it.
    fn get(&self, scope: Scope, name: &str) -> Option<(Scope, Entry)> {
        self.outwards(scope).find_map(|at| Some((at, self.0[at.0].entries.get(name)?.clone())))
    }

    fn outwards(&self, scope: Scope) -> impl Iterator<Item = Scope> {
        std::iter::successors(Some(scope), |at| self.0[at.0].parent)
    }

    /// Seen from a macro, that is the scope of the namespace's user.
    fn parent(&self, scope: Scope) -> Option<Scope> {
        self.outwards(scope).skip(1).find(|at| self.0[scope.0].is_namespace || !self.0[at.0].is_namespace)
    }
}

impl Xacro<'_> {
    pub(super) fn property(&mut self, name: &str, scope: Scope) -> Result<Option<Value>, Cause> {
        match self.scopes.get(scope, name) {
            None | Some((_, Entry::Node(_))) => Ok(None),
            Some((_, Entry::Value(value))) => Ok(Some(value)),
            Some((_, Entry::Evaluating)) => Err(Cause::invalid(format_args!(
                "the property {} is defined by itself",
                quoted(name.as_bytes())
            ))),
            Some((owner, Entry::Lazy(text))) => {
                self.scopes.insert(owner, name.into(), Entry::Evaluating);
                let value = self.text(&text, owner)?.literal();
                self.scopes.insert(owner, name.into(), Entry::Value(value.clone()));
                Ok(Some(value))
            }
        }
    }

    pub(super) fn define_property(&mut self, node: &Rc<Node>, scope: Scope) -> Result<(), Failure> {
        let name = self.string(node.require("name")?, scope)?;
        if self.flag(node.get("remove").unwrap_or("false"), scope)? {
            for at in Vec::from_iter(self.scopes.outwards(scope)) {
                self.scopes.0[at.0].entries.remove(&name);
            }
            return Ok(());
        } else if node.get("default").is_some() && self.scopes.get(scope, &name).is_some() {
            return Ok(());
        }
        let (target, is_lazy) = match node.get("scope") {
            Some("global") => (Some(Scope::TOP), false),
            Some("parent") => (self.scopes.parent(scope), false),
            _ => (Some(scope), self.flag(node.get("lazy_eval").unwrap_or("true"), scope)?),
        };
        let Some(target) = target else { return Ok(()) };
        match node.get("value").or(node.get("default")) {
            None => self.scopes.insert(target, format!("**{name}"), Entry::Node(node.clone())),
            Some(text) if is_lazy => match Value::from(text).literal() {
                Value::Text(text) => self.scopes.insert(target, name, Entry::Lazy(text)),
                value => self.scopes.set(target, name, value),
            },
            Some(text) => {
                let value = self.text(text, scope)?;
                self.scopes.set(target, name, value);
            }
        }
        Ok(())
    }
}
