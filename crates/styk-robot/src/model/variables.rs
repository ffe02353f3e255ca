//! Which value of a configuration drives each joint.

use std::collections::HashMap;
use std::f64::consts::PI;

use super::{Numbers, numbered};
use crate::error::{MAX_LINKS, check_count, check_values, is_in_range, quoted};
use crate::kinematics::Source;
use crate::{Description, Error, Joint, JointKind, Mimic, Result};

/// One value of a configuration.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variable {
    /// The joint's name, with a suffix such as `/x` if it has several values.
    pub name: String,
    /// The least and greatest value.
    pub limits: Option<[f64; 2]>,
    /// Whether it is an angle in radians, or a length.
    pub is_angle: bool,
}

impl Variable {
    /// Whether it is an angle with no limits, which may [wrap](crate::Checker::set_wrap).
    #[inline]
    pub fn is_continuous(&self) -> bool {
        self.is_angle && self.limits.is_none()
    }

    /// Where a planner draws it from: its limits, or −π to π for an angle that has none. A length with none has no range.
    pub fn range(&self) -> Option<[f64; 2]> {
        self.limits.or(self.is_angle.then_some([-PI, PI]))
    }
}

/// What sets one value of a joint.
#[derive(Clone, Copy)]
pub(super) enum Input {
    Moving(Source),
    Held(f64),
}

pub(super) struct Variables {
    pub list: Vec<Variable>,
    numbers: HashMap<String, usize>,
    pub locked: Vec<(Variable, f64)>,
    /// By joint, for each of its values.
    pub inputs: Vec<Vec<Input>>,
}

impl Variables {
    pub fn new(Description { joints, locked, .. }: &Description) -> Result<Self> {
        check_count("joints", joints.len(), MAX_LINKS)?;
        let joint_numbers = numbered("joint", joints.iter().map(|joint| &*joint.name))?;
        let own = joints.iter().map(own_variables).collect::<Result<Vec<_>>>()?;
        let names = numbered("joint", own.iter().flatten().map(|variable| &*variable.name))?;
        let mut held = HashMap::new();
        for (name, value) in locked {
            check_values(&[*value], || format!("the locked joint {}", quoted(name)))?;
            if !names.contains_key(&**name) {
                return Err(not_a_variable(name, joints, own.iter().flatten()));
            } else if held.insert(name, *value).is_some_and(|other| other != *value) {
                return Err(Error::joint(name, "is locked at more than one value"));
            }
        }
        let (mut list, mut locked) = (Vec::new(), Vec::new());
        let mut input = |variable: Variable| match held.get(&variable.name) {
            Some(&value) => {
                locked.push((variable, value));
                Input::Held(value)
            }
            None => {
                list.push(variable);
                Input::Moving(Source::of(list.len() - 1))
            }
        };
        let own = Vec::from_iter(own.into_iter().map(|all| Vec::from_iter(all.into_iter().map(&mut input))));
        let inputs = (0..joints.len()).map(|joint| inputs_of(joint, joints, &joint_numbers, &own));
        let numbers = list.iter().enumerate().map(|(number, it)| (it.name.clone(), number)).collect();
        Ok(Self { inputs: inputs.collect::<Result<_>>()?, list, numbers, locked })
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    pub fn index_of(&self, name: &str, joints: &[Joint]) -> Result<usize> {
        self.get(name).ok_or_else(|| match self.locked.iter().find(|(variable, _)| variable.name == name) {
            Some((_, value)) => {
                Error::joint(name, format_args!("is locked at {value}, so it takes no value"))
            }
            None => not_a_variable(name, joints, self.list.iter()),
        })
    }
}

fn not_a_variable<'a>(name: &str, joints: &[Joint], known: impl Iterator<Item = &'a Variable>) -> Error {
    match joints.iter().find(|joint| joint.name == name) {
        Some(Joint { kind: JointKind::Fixed, .. }) => {
            Error::TakesNoValue { joint: name.into(), leader: None }
        }
        Some(Joint { mimic: Some(mimic), .. }) => {
            Error::TakesNoValue { joint: name.into(), leader: Some(mimic.leader.clone()) }
        }
        _ => Error::unknown("joint", name, known.map(|variable| &*variable.name)),
    }
}

fn own_variables(joint: &Joint) -> Result<Vec<Variable>> {
    if joint.mimic.is_some() {
        return Ok(Vec::new());
    }
    let limits = joint.limits.filter(|_| has_one_value(joint));
    if let Some([lower, upper]) =
        limits.filter(|[lower, upper]| lower > upper || lower.is_nan() || upper.is_nan())
    {
        return Err(Error::joint(
            &joint.name,
            format_args!("has the limits {lower} to {upper}; put the lower first"),
        ));
    }
    let variable = |&(suffix, is_angle)| Variable { name: joint.name.clone() + suffix, limits, is_angle };
    Ok(joint.kind.values().iter().map(variable).collect())
}

fn has_one_value(joint: &Joint) -> bool {
    joint.kind.values().len() == 1
}

/// Follows mimic joints to the one that leads them all. A fixed leader is at 0.
fn inputs_of(joint: usize, joints: &[Joint], numbers: &Numbers, own: &[Vec<Input>]) -> Result<Vec<Input>> {
    let (mut at, mut factor, mut shift) = (joint, 1.0, 0.0);
    for _ in 0..joints.len() {
        let follower = &joints[at];
        if follower.kind == JointKind::Fixed {
            return Ok(vec![Input::Held(shift)]);
        }
        let Some(Mimic { leader, multiplier, offset }) = &follower.mimic else {
            let followed = |input: &Input| match *input {
                Input::Moving(source) => {
                    Input::Moving(Source { multiplier: factor, offset: shift, ..source })
                }
                Input::Held(value) => Input::Held(factor * value + shift),
            };
            return Ok(own[at].iter().map(followed).collect());
        };
        let fault = |why| Error::joint(&follower.name, format_args!("mimics {}, {why}", quoted(leader)));
        at = *numbers.get(&**leader).ok_or_else(|| fault("but there is no such joint"))?;
        if !has_one_value(follower) || joints[at].kind.values().len() > 1 {
            return Err(fault("but both must be revolute, continuous or prismatic"));
        }
        (factor, shift) = (factor * multiplier, factor * offset + shift);
        check_values(&[factor, shift], || format!("the mimic of joint {}", quoted(&follower.name)))?;
    }
    Err(Error::joint(
        &joints[joint].name,
        "mimics joints that mimic each other in a loop; let one of them lead",
    ))
}

#[inline]
pub(crate) fn check_configuration(variables: &[Variable], values: &[f64]) -> Result<()> {
    #[cold]
    fn fault(variables: &[Variable], values: &[f64]) -> Error {
        match variables.iter().zip(values).find(|(_, value)| !is_in_range(**value)) {
            Some((variable, &value)) => {
                Error::OutOfRange { place: format!("joint {}", quoted(&variable.name)), value }
            }
            None => Error::WrongLength {
                given: values.len(),
                joints: variables.iter().map(|variable| variable.name.clone()).collect(),
            },
        }
    }
    let is_valid = values.len() == variables.len() && values.iter().all(|&value| is_in_range(value));
    if is_valid { Ok(()) } else { Err(fault(variables, values)) }
}
