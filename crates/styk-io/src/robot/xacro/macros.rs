//! Macros, their parameters and their blocks.

use std::rc::Rc;

use super::scopes::{Entry, Scope};
use super::value::Value;
use super::{Failure, Node, Xacro};
use crate::Cause;
use crate::text::quoted;

/// `name`, `name:=default`, `name:=^` or `name:=^|default`.
struct Parameter<'a> {
    name: &'a str,
    /// Whether the caller's property of this name comes before the default.
    is_forwarded: bool,
    default: Option<&'a str>,
}

fn parameters(mut text: &str) -> Vec<Parameter<'_>> {
    let mut all = Vec::new();
    while !text.trim().is_empty() {
        text = text.trim_start();
        let (name, rest) =
            text.split_at(text.find(|c: char| c.is_whitespace() || c == '=').unwrap_or(text.len()));
        let after = rest.trim_start();
        let Some(rest) = after.strip_prefix(":=").or(after.strip_prefix('=')).map(str::trim_start) else {
            all.push(Parameter { name, is_forwarded: false, default: None });
            text = rest;
            continue;
        };
        let is_forwarded = rest.starts_with('^');
        let rest = rest.strip_prefix("^|").or(rest.strip_prefix('^')).unwrap_or(rest);
        let default;
        (default, text) = rest.split_at(default_length(rest));
        let default = Some(default).filter(|default| !default.is_empty());
        all.push(Parameter { name: name.trim_end_matches(':'), is_forwarded, default });
    }
    all
}

/// A default ends at a space, unless that is in quotes or in an opening `${…}` or `$(…)`.
fn default_length(text: &str) -> usize {
    for (open, close) in [("${", '}'), ("$(", ')')] {
        let mut ends = text.match_indices(close).map(|(at, _)| at + 1).take_while(|_| text.starts_with(open));
        if let Some(end) = ends.find(|&end| text[end..].chars().next().is_none_or(char::is_whitespace)) {
            return end;
        }
    }
    let mut quote = None;
    let is_end = |c: char| {
        match quote {
            None if c == '\'' || c == '"' => quote = Some(c),
            Some(open) if open == c => quote = None,
            _ => {}
        }
        quote.is_none() && c.is_whitespace()
    };
    text.find(is_end).unwrap_or(text.len())
}

impl Xacro<'_> {
    pub(super) fn define_macro(&mut self, node: &Rc<Node>, scope: Scope) -> Result<(), Failure> {
        let name = node.require("name")?.trim_start_matches("xacro:");
        self.macro_names.insert(name.into());
        self.scopes.insert(scope, format!("xacro:{name}"), Entry::Node(node.clone()));
        Ok(())
    }

    pub(super) fn call(&mut self, node: &Node, caller: Scope, out: &mut Node) -> Result<(), Failure> {
        let (body, scope) = self.bind(node, caller)?;
        self.splice(&body, scope, out)
    }

    /// The macro that is called, and a new scope with its parameters.
    fn bind(&mut self, node: &Node, caller: Scope) -> Result<(Rc<Node>, Scope), Failure> {
        let is_dynamic = node.name == "xacro:call";
        let name = if is_dynamic {
            self.string(node.require("macro")?, caller)?
        } else {
            node.name["xacro:".len()..].into()
        };
        let (body, home) = self.macro_named(&name, caller)?;
        let fault =
            |text: String| Cause::invalid(format_args!("the macro {} {text}", quoted(name.as_bytes())));
        let (mut unbound, scope) =
            (parameters(body.get("params").unwrap_or_default()), self.scopes.open(home, false));
        self.meter.spend(body.bytes() + unbound.len() * node.attributes.len())?;
        for (key, text) in node.attributes.iter().filter(|(key, _)| !(is_dynamic && key == "macro")) {
            if unbound.iter().all(|parameter| parameter.name != key) {
                return Err(fault(format!("has no parameter {}", quoted(key.as_bytes()))).into());
            }
            unbound.retain(|parameter| parameter.name != key);
            let value = self.text(text, caller)?;
            self.scopes.set(scope, key.clone(), value);
        }
        let mut given = node.emptied();
        self.fill(node, caller, &mut given)?;
        let mut blocks = given.elements();
        for parameter in unbound {
            let lacks = || fault(format!("is given no {}", quoted(parameter.name.as_bytes())));
            let entry = match parameter.name.starts_with('*') {
                true => Entry::Node(blocks.next().ok_or_else(lacks)?.clone()),
                false => Entry::Value(self.default(&parameter, caller)?.ok_or_else(lacks)?.literal()),
            };
            self.scopes.insert(scope, parameter.name.into(), entry);
        }
        match blocks.next() {
            Some(block) => {
                Err(fault(format!("has no use for the block {}", quoted(block.name.as_bytes()))).into())
            }
            None => Ok((body.clone(), scope)),
        }
    }

    /// With the scope that it runs in: the caller's, or that of its namespace.
    fn macro_named(&mut self, name: &str, mut scope: Scope) -> Result<(Rc<Node>, Scope), Cause> {
        let unknown = || Cause::invalid(format_args!("there is no macro {}", quoted(name.as_bytes())));
        let mut parts = name.split('.');
        let own = parts.next_back().unwrap_or_default();
        for part in parts {
            let Some(Value::Namespace(inner)) = self.property(part, scope)? else { return Err(unknown()) };
            scope = inner;
        }
        Ok((self.scopes.node(scope, &format!("xacro:{own}")).ok_or_else(unknown)?, scope))
    }

    fn default(&mut self, parameter: &Parameter, caller: Scope) -> Result<Option<Value>, Cause> {
        match if parameter.is_forwarded { self.property(parameter.name, caller)? } else { None } {
            None => parameter.default.map(|text| self.text(text, caller)).transpose(),
            forwarded => Ok(forwarded),
        }
    }

    pub(super) fn insert_block(&mut self, node: &Node, scope: Scope, out: &mut Node) -> Result<(), Failure> {
        let name = node.require("name")?;
        if let Some(block) = self.scopes.node(scope, &format!("**{name}")) {
            return self.splice(&block, scope, out);
        }
        let unknown = || Cause::invalid(format_args!("there is no block {}", quoted(name.as_bytes())));
        self.expand(&self.scopes.node(scope, &format!("*{name}")).ok_or_else(unknown)?, scope, out)
    }
}
