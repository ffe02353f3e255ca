//! Which value of a configuration drives each joint.

use std::collections::HashMap;

use super::{Numbers, numbered};
use crate::error::{MAX_LINKS, check_count, check_values, is_in_range, quoted};
use crate::kinematics::Source;
use crate::{Error, Joint, JointKind, Mimic, Result};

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

pub(super) struct Variables {
    pub list: Vec<Variable>,
    numbers: HashMap<String, usize>,
    /// By joint. Any further values of the joint follow this one.
    pub sources: Vec<Source>,
}

impl Variables {
    pub fn new(joints: &[Joint]) -> Result<Self> {
        check_count("joints", joints.len(), MAX_LINKS)?;
        let joint_numbers = numbered("joint", joints.iter().map(|joint| &*joint.name))?;
        let (mut list, mut firsts) = (Vec::new(), Vec::new());
        for joint in joints {
            firsts.push(list.len());
            if joint.mimic.is_none() {
                list.extend(own_variables(joint)?);
            }
        }
        let numbers = numbered("joint", list.iter().map(|variable| &*variable.name))?;
        let numbers = numbers.into_iter().map(|(name, number)| (name.to_owned(), number)).collect();
        let sources = (0..joints.len()).map(|joint| source_of(joint, joints, &joint_numbers, &firsts));
        Ok(Self { sources: sources.collect::<Result<_>>()?, list, numbers })
    }

    pub fn index_of(&self, name: &str, joints: &[Joint]) -> Result<usize> {
        self.numbers.get(name).copied().ok_or_else(|| match joints.iter().find(|joint| joint.name == name) {
            Some(Joint { kind: JointKind::Fixed, .. }) => {
                Error::TakesNoValue { joint: name.into(), leader: None }
            }
            Some(Joint { mimic: Some(mimic), .. }) => {
                Error::TakesNoValue { joint: name.into(), leader: Some(mimic.leader.clone()) }
            }
            _ => Error::unknown("joint", name, self.list.iter().map(|variable| &*variable.name)),
        })
    }
}

fn own_variables(joint: &Joint) -> Result<Vec<Variable>> {
    let (lengths, angles): (&[&str], &[&str]) = match joint.kind {
        JointKind::Fixed => (&[], &[]),
        JointKind::Revolute => (&[], &[""]),
        JointKind::Prismatic => (&[""], &[]),
        JointKind::Planar => (&["/x", "/y"], &["/theta"]),
        JointKind::Floating => (&["/x", "/y", "/z"], &["/roll", "/pitch", "/yaw"]),
    };
    let limits = joint.limits.filter(|_| has_one_value(joint));
    if let Some([lower, upper]) =
        limits.filter(|[lower, upper]| lower > upper || lower.is_nan() || upper.is_nan())
    {
        return Err(Error::joint(
            &joint.name,
            format_args!("has the limits {lower} to {upper}; put the lower first"),
        ));
    }
    let suffixes =
        lengths.iter().map(|suffix| (suffix, false)).chain(angles.iter().map(|suffix| (suffix, true)));
    Ok(suffixes
        .map(|(suffix, is_angle)| Variable { name: joint.name.clone() + suffix, limits, is_angle })
        .collect())
}

fn has_one_value(joint: &Joint) -> bool {
    matches!(joint.kind, JointKind::Revolute | JointKind::Prismatic)
}

/// Follows mimic joints to the one that leads them all.
fn source_of(joint: usize, joints: &[Joint], numbers: &Numbers, firsts: &[usize]) -> Result<Source> {
    let mut source = Source::of(joint);
    for _ in 0..joints.len() {
        let follower = &joints[source.variable];
        let Some(Mimic { leader, multiplier, offset }) =
            follower.mimic.as_ref().filter(|_| follower.kind != JointKind::Fixed)
        else {
            return Ok(Source { variable: firsts[source.variable], ..source });
        };
        let fault = |why| Error::joint(&follower.name, format_args!("mimics {}, {why}", quoted(leader)));
        let &variable = numbers.get(&**leader).ok_or_else(|| fault("but there is no such joint"))?;
        if !has_one_value(follower) || !has_one_value(&joints[variable]) {
            return Err(fault("but both must be revolute, continuous or prismatic"));
        }
        let offset = source.multiplier * offset + source.offset;
        source = Source { variable, multiplier: source.multiplier * multiplier, offset };
        check_values(&[source.multiplier, offset], || {
            format!("the mimic of joint {}", quoted(&follower.name))
        })?;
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
