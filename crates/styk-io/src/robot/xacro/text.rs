//! Text with `${expressions}` and `$(substitutions)` in it.

use std::env;

use super::scopes::Scope;
use super::value::Value;
use super::{Xacro, syntax};
use crate::Cause;
use crate::text::quoted;

impl Xacro<'_> {
    /// Text that is one expression keeps that expression's type.
    pub(super) fn text(&mut self, mut text: &str, scope: Scope) -> Result<Value, Cause> {
        self.meter.enter()?;
        self.meter.spend(text.len())?;
        let mut pieces = Vec::new();
        while !text.is_empty() {
            let piece;
            (piece, text) = self.piece(text, scope)?;
            pieces.push(piece);
        }
        self.meter.leave();
        if pieces.len() == 1 {
            return Ok(pieces.remove(0));
        }
        Ok(pieces.iter().map(|piece| self.shown(piece)).collect::<Result<String, _>>()?.into())
    }

    pub(super) fn string(&mut self, text: &str, scope: Scope) -> Result<String, Cause> {
        let value = self.text(text, scope)?;
        self.shown(&value)
    }

    pub(super) fn flag(&mut self, text: &str, scope: Scope) -> Result<bool, Cause> {
        let value = self.text(text, scope)?;
        value.as_flag().ok_or_else(|| {
            let [text, value] = [text, &value.to_string()].map(|it| quoted(it.as_bytes()));
            Cause::invalid(format_args!("the condition {text} is {value}, which is neither true nor false"))
        })
    }

    fn shown(&mut self, value: &Value) -> Result<String, Cause> {
        value.weigh(&mut self.meter).map(|()| value.to_string())
    }

    /// The first piece, and the text after it.
    fn piece<'a>(&mut self, text: &'a str, scope: Scope) -> Result<(Value, &'a str), Cause> {
        let dollars = text.len() - text.trim_start_matches('$').len();
        let close = match text[dollars..].chars().next() {
            Some('{' | '(') if dollars > 1 => return Ok((text[1..=dollars].into(), &text[dollars + 1..])),
            Some('{') if dollars == 1 => '}',
            Some('(') if dollars == 1 => ')',
            _ => {
                let (plain, rest) =
                    text.split_at(text[dollars..].find('$').map_or(text.len(), |at| at + dollars));
                return Ok((plain.into(), rest));
            }
        };
        let unclosed = || Cause::invalid(format_args!("{} lacks its `{close}`", quoted(text.as_bytes())));
        let (inside, rest) = text[2..].split_once(close).ok_or_else(unclosed)?;
        let inside = self.string(inside, scope)?;
        Ok((if close == '}' { self.expression(&inside, scope)? } else { self.substitution(&inside)? }, rest))
    }

    /// An error says which expression it is in, and only the innermost.
    pub(super) fn expression(&mut self, source: &str, scope: Scope) -> Result<Value, Cause> {
        const PLACE: &str = ", in the expression ";
        syntax::parse(source).and_then(|it| self.evaluate(&it, scope)).map_err(|cause| match cause {
            Cause::Invalid(text) if !text.contains(PLACE) => {
                Cause::invalid(format_args!("{text}{PLACE}`{:.120}`", source.trim()))
            }
            cause => cause,
        })
    }

    fn substitution(&mut self, source: &str) -> Result<Value, Cause> {
        let unset = |name| Cause::invalid(format_args!("the environment variable `{name}` is not set"));
        let text = match Vec::from_iter(source.split_whitespace())[..] {
            ["arg", name] => self.argument(name)?,
            // It is looked up when a file in it is opened, so a package that only Gazebo needs may be absent.
            ["find", package] => format!("package://{package}"),
            ["env", name] => env::var(name).map_err(|_| unset(name))?,
            ["optenv", name, ref default @ ..] => env::var(name).unwrap_or_else(|_| default.join(" ")),
            ["cwd"] => env::current_dir().map_err(Cause::invalid)?.display().to_string(),
            _ => {
                let name = format!("the substitution {}", quoted(source.as_bytes()));
                return Err(Cause::feature(name, "use arg, find, env, optenv or cwd, or run `xacro` first"));
            }
        };
        Ok(text.into())
    }
}
