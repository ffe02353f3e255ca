//! The value of an expression.

use super::scopes::{Entry, Scope};
use super::syntax::Expression;
use super::value::{VALUE_BYTES, Value};
use super::{Xacro, functions, operators};
use crate::Cause;
use crate::text::quoted;

type Evaluated = Result<Value, Cause>;

impl Xacro<'_> {
    pub(super) fn evaluate(&mut self, expression: &Expression, scope: Scope) -> Evaluated {
        self.meter.spend(VALUE_BYTES)?;
        self.meter.enter()?;
        let value = match expression {
            Expression::Constant(value) => Ok(value.clone()),
            Expression::Name(name) => self.named(name, scope),
            Expression::List(items) => self.weighed(items, scope).map(Value::from_iter),
            Expression::Tuple(items) => self.weighed(items, scope).map(|items| Value::Tuple(items.into())),
            Expression::Unary(operator, operand) => {
                self.evaluate(operand, scope).and_then(|value| operators::unary(operator, &value))
            }
            Expression::Binary(operator, operands) => self.binary(operator, operands, scope),
            Expression::Comparison(first, rest) => self.comparison(first, rest, scope),
            Expression::Conditional(parts) => self
                .evaluate(&parts[1], scope)
                .and_then(|condition| self.evaluate(&parts[if condition.is_true() { 0 } else { 2 }], scope)),
            Expression::Attribute(owner, name) => {
                self.evaluate(owner, scope).and_then(|it| self.member(&it, name))
            }
            Expression::Index(parts) => self.index(parts, scope),
            Expression::Slice(parts) => {
                self.weighed(&parts[..], scope).and_then(|it| operators::slice(&it[0], [&it[1], &it[2]]))
            }
            Expression::Call(function, arguments) => self.apply(function, arguments, scope),
            Expression::Comprehension(names, parts) => self.comprehension(names, parts, scope),
        };
        self.meter.leave();
        value
    }

    /// For values that the next step may go through whole.
    fn whole(&mut self, expression: &Expression, scope: Scope) -> Evaluated {
        let value = self.evaluate(expression, scope)?;
        value.weigh(&mut self.meter).map(|()| value)
    }

    fn weighed(&mut self, expressions: &[Expression], scope: Scope) -> Result<Vec<Value>, Cause> {
        expressions.iter().map(|expression| self.whole(expression, scope)).collect()
    }

    fn named(&mut self, name: &str, scope: Scope) -> Evaluated {
        self.property(name, scope)?.or_else(|| functions::built_in(name)).ok_or_else(|| undefined(name))
    }

    fn member(&mut self, owner: &Value, name: &str) -> Evaluated {
        match owner {
            Value::Namespace(scope) => self.named(name, *scope),
            Value::BuiltIn(_) => functions::built_in(name).ok_or_else(|| undefined(name)),
            _ => operators::index(owner, &name.into(), &mut self.meter),
        }
    }

    fn index(&mut self, [owner, key]: &[Expression; 2], scope: Scope) -> Evaluated {
        operators::index(&self.evaluate(owner, scope)?, &self.whole(key, scope)?, &mut self.meter)
    }

    fn binary(&mut self, operator: &str, operands: &[Expression; 2], scope: Scope) -> Evaluated {
        let left = self.whole(&operands[0], scope)?;
        match (operator, left.is_true()) {
            ("and", false) | ("or", true) => Ok(left),
            ("and" | "or", _) => self.evaluate(&operands[1], scope),
            _ => operators::binary(operator, &left, &self.whole(&operands[1], scope)?, &mut self.meter),
        }
    }

    fn comparison(&mut self, first: &Expression, rest: &[(&str, Expression)], scope: Scope) -> Evaluated {
        let mut left = self.whole(first, scope)?;
        for (operator, next) in rest {
            let right = self.whole(next, scope)?;
            if !operators::compare(operator, &left, &right)? {
                return Ok(Value::Bool(false));
            }
            left = right;
        }
        Ok(Value::Bool(true))
    }

    fn apply(
        &mut self,
        function: &Expression,
        arguments: &[(Option<&str>, Expression)],
        scope: Scope,
    ) -> Evaluated {
        let (mut values, mut keywords) = (Vec::new(), Vec::new());
        for (keyword, argument) in arguments {
            let value = self.whole(argument, scope)?;
            match keyword {
                Some(keyword) => keywords.push((Value::from(*keyword), value)),
                None => values.push(value),
            }
        }
        let function = match function {
            Expression::Attribute(owner, name) => match self.whole(owner, scope)? {
                module @ (Value::BuiltIn(_) | Value::Namespace(_)) => self.member(&module, name)?,
                _ if !keywords.is_empty() => return Err(functions::refusal(name, &values)),
                owner => return functions::method(&owner, name, &values, &mut self.meter),
            },
            function => self.evaluate(function, scope)?,
        };
        match function {
            Value::BuiltIn(name) => self.function(&name, &values, keywords),
            other => Err(Cause::invalid(format_args!("{} is no function", other.brief()))),
        }
    }

    fn comprehension(
        &mut self,
        names: &[&str],
        [item, sequence, condition]: &[Expression; 3],
        outer: Scope,
    ) -> Evaluated {
        let (scope, mut items) = (self.scopes.open(outer, false), Vec::new());
        for value in self.whole(sequence, outer)?.items()? {
            let values = if names.len() == 1 { vec![value] } else { value.items()? };
            if values.len() != names.len() {
                return Err(Cause::invalid("a loop has more or fewer names than values"));
            }
            for (name, value) in names.iter().zip(values) {
                self.scopes.insert(scope, (*name).into(), Entry::Value(value));
            }
            if self.evaluate(condition, scope)?.is_true() {
                items.push(self.whole(item, scope)?);
            }
        }
        Ok(Value::from_iter(items))
    }
}

fn undefined(name: &str) -> Cause {
    Cause::invalid(format_args!("{} is no property, nor a function that styk has", quoted(name.as_bytes())))
}
