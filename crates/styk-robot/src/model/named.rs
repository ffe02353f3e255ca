//! What a robot has names for: groups, states and a virtual joint; and the robot with some joints locked.

use std::collections::HashSet;

use super::Robot;
use crate::error::quoted;
use crate::{Error, Result, State};

impl Robot {
    /// The places in a configuration of the values of a group, in the group's order.
    pub fn group(&self, name: &str) -> Result<Vec<usize>> {
        let (groups, joints) = (&self.description().groups, &self.description().joints);
        let group = groups.iter().find(|group| group.name == name);
        let group = group.ok_or_else(|| Error::unknown("group", name, groups.iter().map(|it| &*it.name)))?;
        let members = group.joints.iter().filter_map(|name| joints.iter().find(|joint| joint.name == *name));
        let names =
            members.flat_map(|it| it.kind.values().iter().map(|(suffix, _)| it.name.clone() + suffix));
        Ok(names.filter_map(|name| self.0.variables.get(&name)).collect())
    }

    /// The values of a named state, less those that are no part of a configuration.
    ///
    /// States of one name in several groups are merged. Where they disagree, ask for `GROUP/NAME`.
    pub fn state(&self, name: &str) -> Result<Vec<(&str, f64)>> {
        let states = &self.description().states;
        if self.states_named(name).next().is_none() {
            return Err(Error::unknown("state", name, states.iter().map(|state| &*state.name)));
        }
        let mut slots = vec![None; self.variables().len()];
        for (joint, value) in self.states_named(name).flat_map(|state| &state.values) {
            let Some(at) = self.0.variables.get(joint) else { continue };
            if slots[at].replace(*value).is_some_and(|other| other != *value) {
                let fault = format!("has two values in the states {}; ask for GROUP/NAME", quoted(name));
                return Err(Error::joint(joint, fault));
            }
        }
        Ok(self.variables().iter().zip(slots).filter_map(|(it, value)| Some((&*it.name, value?))).collect())
    }

    /// The robot with these values [locked](crate::Description::locked) too.
    pub fn locked<'a>(&self, values: impl IntoIterator<Item = (&'a str, f64)>) -> Result<Self> {
        let mut description = self.description().clone();
        description.locked.extend(values.into_iter().map(|(name, value)| (name.into(), value)));
        Self::new(description)
    }

    /// The robot with all values outside a group locked. `rest` must have each of them, and may have others.
    pub fn only_group<'a>(&self, name: &str, rest: impl IntoIterator<Item = (&'a str, f64)>) -> Result<Self> {
        let free = HashSet::<usize>::from_iter(self.group(name)?);
        let is_held = |name: &str| self.0.variables.get(name).is_none_or(|at| !free.contains(&at));
        let robot = self.locked(rest.into_iter().filter(|(name, _)| is_held(name)))?;
        let missing = robot.variables().iter().filter(|it| is_held(&it.name));
        match Vec::from_iter(missing.map(|it| it.name.clone())) {
            joints if joints.is_empty() => Ok(robot),
            joints => Err(Error::MissingValues { joints }),
        }
    }

    /// The robot on its [virtual joint](crate::Description::virtual_joint), whose values come first. With none, it
    /// is the same robot.
    pub fn on_virtual_joint(&self) -> Result<Self> {
        match &self.description().virtual_joint {
            Some((name, kind)) => Self::new(self.description().clone().on_moving_base(name, *kind)),
            None => Ok(self.clone()),
        }
    }

    /// The robot, on its virtual joint if one of these states gives that a value.
    pub fn for_states<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let mut values = names.into_iter().flat_map(|name| self.states_named(name)).flat_map(|it| &it.values);
        if values.any(|(name, _)| self.is_virtual(name)) { self.on_virtual_joint() } else { Ok(self.clone()) }
    }

    fn states_named(&self, name: &str) -> impl Iterator<Item = &State> {
        let is_meant = move |it: &&State| it.name == name || format!("{}/{}", it.group, it.name) == name;
        self.description().states.iter().filter(is_meant)
    }

    /// Whether this names the virtual joint or one of its values, so that it needs [`Self::on_virtual_joint`].
    pub fn is_virtual(&self, name: &str) -> bool {
        self.description().virtual_joint.as_ref().is_some_and(|(joint, _)| {
            name.strip_prefix(joint).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        })
    }
}
