//! What an SRDF adds to a robot: the pairs of links that may touch, groups, states and a virtual joint.

use std::collections::{BTreeSet, HashMap, HashSet};

use styk::Pose;
use styk_robot::{Description, Group, Joint, JointKind, Link, Origin, State};

use super::element::{Element, check_root};
use crate::error::Fault;
use crate::limits::{GROUP_STEPS, PAIRED_NAMES};
use crate::text::quoted;

pub(super) fn read(robot: Element, description: &mut Description) -> Result<(), Fault> {
    check_root(&robot)?;
    if let Some(link) = robot.all("link")?.next() {
        return Err(link.invalid("shows that this is a URDF, where an SRDF is expected"));
    }
    (description.allowed, description.allow_adjacent) = (allowed_pairs(robot, &description.links)?, false);
    for element in robot.all("virtual_joint")? {
        read_virtual_joint(element, description)?;
    }
    for property in robot.all("joint_property")? {
        let is = |key, value: &str| property.get(key).map(|it| it.is_some_and(|it| it.trim() == value));
        if is("property_name", "motion_model")? && is("value", "diff_drive")? {
            description.differential_drives.push(property.require("joint_name")?);
        }
    }
    let groups = robot.all("group")?.map(|group| Ok((group.get("name")?.unwrap_or_default(), group)));
    let groups = groups.collect::<Result<Vec<_>, Fault>>()?;
    let mut members = Members::new(description, &groups);
    let read = groups.iter().map(|(name, _)| Ok(Group::new(name, members.of(name)?)));
    description.groups = read.collect::<Result<_, Fault>>()?;
    let joints = description.joints.iter().map(|joint| (&joint.name, joint.kind));
    let kinds = joints.chain(description.virtual_joint.iter().map(|(name, kind)| (name, *kind))).collect();
    for element in robot.all("group_state")? {
        match read_state(element, &kinds)? {
            Ok(state) => description.states.push(state),
            Err(note) => description.notes.push(note),
        }
    }
    Ok(())
}

/// As in MoveIt, the first one that holds the root counts. A fixed one changes nothing.
fn read_virtual_joint(element: Element, description: &mut Description) -> Result<(), Fault> {
    let kind = match &*element.get("type")?.unwrap_or_default().to_ascii_lowercase() {
        "planar" => JointKind::Planar,
        "floating" => JointKind::Floating,
        _ => return Ok(()),
    };
    let (name, child) = (element.require("name")?, element.require("child_link")?);
    let is_root = description.links.iter().any(|link| link.name == child)
        && description.joints.iter().all(|joint| joint.child != child);
    if is_root {
        description.virtual_joint.get_or_insert((name, kind));
    }
    Ok(())
}

/// The state, or a note on why it is left out. Joints that the robot lacks are passed over, as in MoveIt.
fn read_state(element: Element, kinds: &HashMap<&String, JointKind>) -> Result<Result<State, String>, Fault> {
    let (name, group) = (element.get("name")?.unwrap_or_default(), element.get("group")?.unwrap_or_default());
    let mut values = Vec::new();
    for joint in element.all("joint")? {
        let joint_name = joint.get("name")?.unwrap_or_default();
        let Some(&kind) = kinds.get(&joint_name).filter(|&&kind| kind != JointKind::Fixed) else { continue };
        let numbers = joint.list("value").ok().and_then(|numbers| match (kind, &numbers[..]) {
            (JointKind::Floating, &[x, y, z, i, j, k, w]) => {
                let Origin { xyz, rpy } =
                    Origin::of(Pose::from_quaternion_xyzw([x, y, z], [i, j, k, w]).ok()?);
                Some([xyz, rpy].concat())
            }
            _ => (kind != JointKind::Floating && numbers.len() == kind.values().len()).then_some(numbers),
        });
        let Some(numbers) = numbers else {
            let [name, joint] = [name, joint_name].map(|name| quoted(name.as_bytes()));
            return Ok(Err(format!(
                "the SRDF's state {name} is left out: its value for {joint} does not fit"
            )));
        };
        values.extend(kind.values().iter().map(|(suffix, _)| joint_name.clone() + suffix).zip(numbers));
    }
    Ok(Ok(State::new(name, group, values)))
}

/// Resolves groups, which list joints, links, chains and other groups, into joints.
struct Members<'a> {
    /// The joint that moves each link.
    above: HashMap<&'a str, &'a Joint>,
    groups: HashMap<&'a str, Element<'a>>,
    steps: u64,
}

impl<'a> Members<'a> {
    fn new(description: &'a Description, groups: &'a [(String, Element<'a>)]) -> Self {
        let above = description.joints.iter().map(|joint| (&*joint.child, joint)).collect();
        Self { above, groups: groups.iter().map(|(name, group)| (&**name, *group)).collect(), steps: 0 }
    }

    /// Each joint comes once, even if groups hold each other.
    fn of(&mut self, group: &str) -> Result<Vec<String>, Fault> {
        let (mut joints, mut opened) = (Vec::new(), HashSet::from([group.to_owned()]));
        let mut pending = Vec::from_iter(self.groups[group].children().rev());
        while let Some(member) = pending.pop() {
            let (name, known) = (member.get("name")?.unwrap_or_default(), joints.len());
            match member.name() {
                "joint" => joints.push(name),
                "link" => joints.extend(self.above.get(&*name).map(|joint| joint.name.clone())),
                "chain" => {
                    let [base, tip] =
                        [member.get("base_link")?, member.get("tip_link")?].map(Option::unwrap_or_default);
                    joints.extend(self.chain(&base, &tip).map(|joint| joint.name.clone()));
                }
                "group" if opened.insert(name.clone()) => {
                    pending
                        .extend(self.groups.get(&*name).into_iter().flat_map(|group| group.children().rev()));
                }
                _ => {}
            }
            let climbed = if member.name() == "chain" { self.above.len() } else { 0 };
            self.steps += (1 + climbed + joints[known..].iter().map(String::len).sum::<usize>()) as u64;
            member.check(GROUP_STEPS.check(self.steps))?;
        }
        let mut seen = HashSet::new();
        joints.retain(|joint| seen.insert(joint.clone()));
        Ok(joints)
    }

    /// The joints on the way from one link to another.
    fn chain(&self, base: &str, tip: &str) -> impl Iterator<Item = &'a Joint> {
        let [mut up, mut down] = [base, tip].map(|link| {
            let joints = std::iter::successors(self.above.get(link), |joint| self.above.get(&*joint.parent));
            // The joints have not yet been checked for a loop.
            Vec::from_iter(joints.take(self.above.len()).copied())
        });
        while up.last().zip(down.last()).is_some_and(|(a, b)| a.name == b.name) {
            up.pop();
            down.pop();
        }
        up.into_iter().chain(down.into_iter().rev())
    }
}

fn allowed_pairs(robot: Element, links: &[Link]) -> Result<Vec<[String; 2]>, Fault> {
    let (enabled, listed) = (pairs(robot, "enable_collisions")?, pairs(robot, "disable_collisions")?);
    let [enabled, mut listed] = [&enabled, &listed].map(|all| BTreeSet::from_iter(all.iter().map(sorted)));
    let exempt = robot.all("disable_default_collisions")?.map(|element| element.require("link"));
    let exempt = exempt.collect::<Result<BTreeSet<_>, _>>()?;
    let names = BTreeSet::from_iter(links.iter().map(|link| &*link.name));
    // A name that the robot lacks goes into a pair, which does nothing but raise the warning.
    let mentioned = exempt.iter().map(String::as_str).chain(enabled.iter().flatten().copied());
    listed.extend(mentioned.filter(|name| !names.contains(*name)).map(|name| [name; 2]));

    let marked = Vec::from_iter(names.iter().map(|&name| (name, exempt.contains(name))));
    let defaults = || (0..marked.len()).flat_map(|first| exempt_pairs(marked[first], &marked[first + 1..]));
    PAIRED_NAMES.check(defaults().map(|[a, b]| (a.len() + b.len()) as u64).sum())?;
    // Enabling only makes exceptions to the defaults.
    let kept = defaults().filter(|pair| !enabled.contains(pair) && !listed.contains(pair));
    Ok(kept.chain(listed.iter().copied()).map(|pair| pair.map(Into::into)).collect())
}

/// A link's name, and whether it is exempt.
type Marked<'a> = (&'a str, bool);

fn exempt_pairs<'a>(link: Marked<'a>, later: &[Marked<'a>]) -> impl Iterator<Item = [&'a str; 2]> {
    later.iter().filter(move |other| link.1 || other.1).map(move |other| [link.0, other.0])
}

fn pairs(robot: Element, name: &'static str) -> Result<Vec<[String; 2]>, Fault> {
    robot.all(name)?.map(|pair| Ok([pair.require("link1")?, pair.require("link2")?])).collect()
}

fn sorted([a, b]: &[String; 2]) -> [&str; 2] {
    [a.min(b), a.max(b)]
}
