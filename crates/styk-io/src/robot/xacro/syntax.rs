//! Parses the subset of Python's expressions that robot files use, by precedence climbing.

use super::value::Value;
use crate::Cause;
use crate::limits::{EXPRESSION_DEPTH, EXPRESSION_TOKENS};
use crate::text::quoted;

pub(super) enum Expression<'a> {
    Constant(Value),
    Name(&'a str),
    List(Vec<Self>),
    Tuple(Vec<Self>),
    Unary(&'a str, Box<Self>),
    Binary(&'a str, Box<[Self; 2]>),
    /// As in `a < b <= c`.
    Comparison(Box<Self>, Vec<(&'a str, Self)>),
    /// The value if true, the condition, and the value if false.
    Conditional(Box<[Self; 3]>),
    Attribute(Box<Self>, &'a str),
    Index(Box<[Self; 2]>),
    /// The sequence, the start and the end.
    Slice(Box<[Self; 3]>),
    /// Each argument may have a keyword.
    Call(Box<Self>, Vec<(Option<&'a str>, Self)>),
    /// The names of the loop; and the item, the sequence and the condition.
    Comprehension(Vec<&'a str>, Box<[Self; 3]>),
}

const COMPARISON: u8 = 4;
const SIGN: u8 = 7;

/// How tightly an operator between two operands binds.
fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "or" => 1,
        "and" => 2,
        "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not" | "is" => COMPARISON,
        "+" | "-" => 5,
        "*" | "/" | "//" | "%" => 6,
        "**" => SIGN + 1,
        _ => return None,
    })
}

pub(super) fn parse(source: &str) -> Result<Expression<'_>, Cause> {
    let mut parser = Parser { tokens: tokens(source)?, at: 0, depth: 0 };
    let first = parser.expression()?;
    parser.tuple(first, "")
}

fn tokens(source: &str) -> Result<Vec<&str>, Cause> {
    let (mut rest, mut tokens) = (source.trim_start(), Vec::new());
    while let Some(first) = rest.chars().next() {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let length = if first == '\'' || first == '"' {
            rest[1..].find(first).ok_or_else(|| Cause::invalid("a quote is not closed"))? + 2
        } else if is_number(rest) {
            let is_end = |&(at, c): &(usize, char)| {
                !(is_word(c) || c == '.' || ("+-".contains(c) && rest[..at].ends_with(['e', 'E'])))
            };
            rest.char_indices().find(is_end).map_or(rest.len(), |(at, _)| at)
        } else if is_word(first) {
            rest.find(|c| !is_word(c)).unwrap_or(rest.len())
        } else if ["**", "//", "==", "!=", "<=", ">="].iter().any(|sign| rest.starts_with(sign)) {
            2
        } else {
            first.len_utf8()
        };
        tokens.push(&rest[..length]);
        EXPRESSION_TOKENS.check(tokens.len() as u64)?;
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn is_number(text: &str) -> bool {
    text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit())
}

struct Parser<'a> {
    tokens: Vec<&'a str>,
    at: usize,
    depth: u64,
}

type Parsed<'a> = Result<Expression<'a>, Cause>;

impl<'a> Parser<'a> {
    /// The end is an empty token.
    fn peek(&self) -> &'a str {
        self.tokens.get(self.at).copied().unwrap_or_default()
    }

    fn take(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, token: &str) -> Result<(), Cause> {
        if self.take(token) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn unexpected(&self) -> Cause {
        match self.peek() {
            "" => Cause::invalid("the end comes too soon"),
            token => Cause::invalid(format_args!("{} is not understood here", quoted(token.as_bytes()))),
        }
    }

    fn name(&mut self) -> Result<&'a str, Cause> {
        let name = self.peek();
        let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_') && name != "lambda";
        if is_name { self.expect(name).map(|()| name) } else { Err(self.unexpected()) }
    }

    fn expression(&mut self) -> Parsed<'a> {
        let value = self.operation(1)?;
        if !self.take("if") {
            return Ok(value);
        }
        let condition = self.operation(1)?;
        self.expect("else")?;
        Ok(Expression::Conditional(Box::new([value, condition, self.nested(Self::expression)?])))
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<'a>) -> Parsed<'a> {
        self.depth += 1;
        let parsed = EXPRESSION_DEPTH.check(self.depth).and_then(|()| parse(self));
        self.depth -= 1;
        parsed
    }

    /// Takes the operators that bind at least as tightly as `least`.
    fn operation(&mut self, least: u8) -> Parsed<'a> {
        let mut left = self.nested(Self::operand)?;
        while let Some(level) = precedence(self.peek()).filter(|&level| level >= least) {
            if level == COMPARISON {
                left = self.comparison(left)?;
                continue;
            }
            let operator = self.peek();
            self.at += 1;
            let right = self.nested(|it| it.operation(if operator == "**" { SIGN } else { level + 1 }))?;
            left = Expression::Binary(operator, Box::new([left, right]));
        }
        Ok(left)
    }

    fn comparison(&mut self, first: Expression<'a>) -> Parsed<'a> {
        let mut rest = Vec::new();
        while precedence(self.peek()) == Some(COMPARISON) {
            let mut operator = self.peek();
            self.at += 1;
            if operator == "not" {
                operator = self.expect("in").map(|()| "not in")?;
            } else if operator == "is" && self.take("not") {
                operator = "is not";
            }
            rest.push((operator, self.operation(COMPARISON + 1)?));
        }
        Ok(Expression::Comparison(Box::new(first), rest))
    }

    fn operand(&mut self) -> Parsed<'a> {
        if let operator @ ("not" | "-" | "+") = self.peek() {
            self.at += 1;
            let operand = self.operation(if operator == "not" { COMPARISON } else { SIGN })?;
            return Ok(Expression::Unary(operator, Box::new(operand)));
        }
        let mut value = self.atom()?;
        loop {
            value = if self.take(".") {
                Expression::Attribute(Box::new(value), self.name()?)
            } else if self.take("(") {
                Expression::Call(Box::new(value), self.separated(")", Self::argument)?)
            } else if self.take("[") {
                self.subscript(value)?
            } else {
                return Ok(value);
            };
        }
    }

    fn atom(&mut self) -> Parsed<'a> {
        let token = self.peek();
        let constant = match token {
            "(" | "[" => return self.bracketed(),
            "None" => Some(Value::None),
            "True" | "False" => Some(Value::Bool(token == "True")),
            _ if token.starts_with(['\'', '"']) => {
                Some(token[1..token.len() - 1].into()).filter(|_| !token.contains('\\'))
            }
            _ if is_number(token) => Value::number(token),
            _ => return self.name().map(Expression::Name),
        };
        let constant = constant.ok_or_else(|| self.unexpected())?;
        self.at += 1;
        Ok(Expression::Constant(constant))
    }

    fn bracketed(&mut self) -> Parsed<'a> {
        let close = if self.take("(") { ")" } else { self.expect("[").map(|()| "]")? };
        if self.take(close) {
            return Ok(if close == ")" {
                Expression::Tuple(Vec::new())
            } else {
                Expression::List(Vec::new())
            });
        }
        let first = self.expression()?;
        if self.peek() == "for" {
            self.comprehension(first).and_then(|it| self.expect(close).map(|()| it))
        } else if close == ")" {
            self.tuple(first, close)
        } else {
            self.items(first, close).map(Expression::List)
        }
    }

    /// With no comma it is just `first`.
    fn tuple(&mut self, first: Expression<'a>, close: &str) -> Parsed<'a> {
        if self.take(close) { Ok(first) } else { self.items(first, close).map(Expression::Tuple) }
    }

    fn items(&mut self, first: Expression<'a>, close: &str) -> Result<Vec<Expression<'a>>, Cause> {
        let rest = if self.take(",") {
            self.separated(close, Self::expression)?
        } else {
            self.expect(close).map(|()| Vec::new())?
        };
        Ok([first].into_iter().chain(rest).collect())
    }

    fn separated<T>(
        &mut self,
        close: &str,
        item: fn(&mut Self) -> Result<T, Cause>,
    ) -> Result<Vec<T>, Cause> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(item(self)?);
            if self.peek() != close {
                self.expect(",")?;
            }
        }
        Ok(items)
    }

    fn argument(&mut self) -> Result<(Option<&'a str>, Expression<'a>), Cause> {
        let keyword = (self.tokens.get(self.at + 1) == Some(&"=")).then(|| self.name()).transpose()?;
        self.at += usize::from(keyword.is_some());
        let value = self.expression()?;
        Ok((keyword, if self.peek() == "for" { self.comprehension(value)? } else { value }))
    }

    fn comprehension(&mut self, item: Expression<'a>) -> Parsed<'a> {
        self.expect("for")?;
        let (names, sequence) = (self.separated("in", Self::name)?, self.operation(1)?);
        let condition =
            if self.take("if") { self.operation(1)? } else { Expression::Constant(Value::Bool(true)) };
        Ok(Expression::Comprehension(names, Box::new([item, sequence, condition])))
    }

    fn subscript(&mut self, value: Expression<'a>) -> Parsed<'a> {
        let end = |it: &mut Self, next| {
            if it.peek() == next { Ok(Expression::Constant(Value::None)) } else { it.expression() }
        };
        let first = end(self, ":")?;
        let subscript = match self.take(":") {
            true => Expression::Slice(Box::new([value, first, end(self, "]")?])),
            false => Expression::Index(Box::new([value, first])),
        };
        self.expect("]").map(|()| subscript)
    }
}
