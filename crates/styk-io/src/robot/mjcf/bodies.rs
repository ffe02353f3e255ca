//! From MJCF's nested bodies to links and joints. Values come in the order of MuJoCo's `qpos`.

use std::collections::HashSet;

use glam::{DAffine3, DVec3};
use styk_robot::{Description, Joint, JointKind, Link, Origin};

use super::defaults::{Attributes, CONTACT, Defaults, MAIN};
use super::geoms::{Geoms, PLANE_REACH};
use super::poses::{self, origin};
use super::{FLAG, Settings, unsupported, within};
use crate::error::Fault;
use crate::limits::LINKS;
use crate::robot::document::Document;
use crate::robot::element::Element;
use crate::text::quoted;

const WORLD: &str = "world";

const JOINT_KINDS: &[(&str, JointKind)] = &[
    ("hinge", JointKind::Revolute),
    ("slide", JointKind::Prismatic),
    ("ball", JointKind::Ball),
    ("free", JointKind::Floating),
];

pub(super) struct Body {
    pub name: String,
    /// The nearest body at or above it that has a joint or is a mocap body, or else the world, which is 0.
    pub weld: usize,
    /// That of the parent of `weld`.
    pub parent_weld: usize,
}

/// The geoms of a body that MuJoCo tests against the same others. Each such set is a link.
pub(super) struct Part {
    pub link: usize,
    pub body: usize,
    pub filter: Filter,
}

#[derive(PartialEq)]
pub(super) struct Filter {
    pub contype: i64,
    pub conaffinity: i64,
    /// The geom's name, if a `pair` has it.
    pub paired: Option<String>,
}

/// A collider as the file has it.
pub(in crate::robot) struct Geom {
    pub link: usize,
    /// That of its element.
    pub offset: usize,
    /// Its own or inherited.
    pub contact: Vec<(&'static str, String)>,
    pub is_plane: bool,
    pub is_in_world: bool,
    pub is_paired: bool,
}

pub(super) struct Model {
    pub description: Description,
    pub bodies: Vec<Body>,
    pub parts: Vec<Part>,
    pub geoms: Vec<Geom>,
}

/// A child of a body, with the pose and the class that the frames around it give.
struct Member<'a> {
    element: Element<'a>,
    frame: DAffine3,
    class: String,
}

struct Reader<'a> {
    model: Model,
    settings: &'a Settings,
    defaults: &'a Defaults<'a>,
    geoms: Geoms<'a>,
    paired: HashSet<String>,
    moving_joints: usize,
}

impl Model {
    pub fn read(root: Element, document: &Document, settings: &Settings) -> Result<Self, Fault> {
        let defaults = Defaults::read(root)?;
        let paired =
            within(root, "contact", "pair").flat_map(|pair| ["geom1", "geom2"].map(|key| pair.require(key)));
        let description = Description::new(root.get("model")?.unwrap_or_default());
        let mut reader = Reader {
            model: Self {
                description,
                bodies: vec![Body { name: WORLD.into(), weld: 0, parent_weld: 0 }],
                parts: Vec::new(),
                geoms: Vec::new(),
            },
            settings,
            defaults: &defaults,
            geoms: Geoms::new(root, document, settings, &defaults)?,
            paired: paired.collect::<Result<_, _>>()?,
            moving_joints: 0,
        };
        let mut members = Vec::new();
        for world in super::named(root, "worldbody") {
            reader.gather(world, DAffine3::IDENTITY, MAIN, &mut members)?;
        }
        let mut pending = reader.add_contents(0, members)?;
        while let Some((parent, member)) = pending.pop() {
            pending.extend(reader.add_body(parent, &member)?);
        }
        Ok(reader.model)
    }
}

/// Bodies that are yet to be read, each with its parent, the first last.
type Pending<'a> = Vec<(usize, Member<'a>)>;

impl<'a> Reader<'a> {
    fn gather(
        &self,
        owner: Element<'a>,
        frame: DAffine3,
        class: &str,
        members: &mut Vec<Member<'a>>,
    ) -> Result<(), Fault> {
        let class = owner.get("childclass")?.unwrap_or_else(|| class.into());
        for element in owner.children() {
            match element.name() {
                "body" | "geom" | "joint" | "freejoint" => {
                    members.push(Member { element, frame, class: class.clone() })
                }
                "frame" => self.gather(element, frame * self.own_pose(element)?, &class, members)?,
                "inertial" | "site" | "camera" | "light" | "plugin" => {}
                _ => return Err(unsupported(element)),
            }
        }
        Ok(())
    }

    fn own_pose(&self, element: Element) -> Result<DAffine3, Fault> {
        poses::pose(&Attributes::default().with(element)?, self.settings)
    }

    fn add_body(
        &mut self,
        parent: usize,
        Member { element, frame, class }: &Member<'a>,
    ) -> Result<Pending<'a>, Fault> {
        let number = self.model.bodies.len();
        let name =
            element.get("name")?.filter(|it| !it.is_empty()).unwrap_or_else(|| format!("body:{number}"));
        let mut members = Vec::new();
        self.gather(*element, DAffine3::IDENTITY, class, &mut members)?;
        let (joints, members): (Vec<_>, Vec<_>) =
            members.into_iter().partition(|it| it.element.name().ends_with("joint"));
        let is_mocap = element.choice("mocap", FLAG)? == Some(true);
        if is_mocap {
            self.note(format!("the mocap body {} stays where the file puts it", quoted(name.as_bytes())));
        }
        // Each joint hangs a frame from the last. `rest` is the body's pose in the last frame.
        let (mut last, mut rest) =
            (self.model.bodies[parent].name.clone(), *frame * self.own_pose(*element)?);
        for (at, member) in joints.iter().enumerate() {
            let mut joint;
            (joint, rest) = self.joint(member, &last, rest)?;
            if joint.kind == JointKind::Floating {
                self.check_free(member.element, parent == 0 && joints.len() == 1, &members)?;
            }
            if at + 1 == joints.len() && rest == DAffine3::IDENTITY {
                joint.child = name.clone();
            } else {
                self.model.description.links.push(Link::new(&joint.child));
            }
            last = joint.child.clone();
            self.model.description.joints.push(joint);
        }
        if last != name || joints.is_empty() {
            self.fix(&last, &name, origin(rest, *element)?);
        }
        let Body { weld, parent_weld, .. } = self.model.bodies[parent];
        let (weld, parent_weld) =
            if joints.is_empty() && !is_mocap { (weld, parent_weld) } else { (number, weld) };
        self.model.bodies.push(Body { name, weld, parent_weld });
        self.add_contents(number, members)
    }

    /// The joint, and the body's pose in the frame that it moves. `body` is that pose in `parent`.
    fn joint(
        &mut self,
        member: &Member<'a>,
        parent: &str,
        body: DAffine3,
    ) -> Result<(Joint, DAffine3), Fault> {
        let (element, attributes) = (member.element, self.defaults.of(member.element, &member.class)?);
        let name = element
            .get("name")?
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| format!("joint:{}", self.moving_joints));
        self.moving_joints += 1;
        let usual = if element.name() == "freejoint" { JointKind::Floating } else { JointKind::Revolute };
        let kind = attributes.choice("type", JOINT_KINDS)?.unwrap_or(usual);
        let mut joint = Joint::new(&name, kind, parent, &format!("{name}/frame"));
        if kind == JointKind::Floating {
            // Its values are the body's pose in the world.
            return Ok((joint, DAffine3::IDENTITY));
        }
        let anchor = member.frame.transform_point3(attributes.numbers("pos")?.unwrap_or_default().into());
        let axis = member.frame.transform_vector3(attributes.numbers("axis")?.map_or(DVec3::Z, DVec3::from));
        let unit = if kind == JointKind::Prismatic { 1.0 } else { self.settings.angle_unit };
        // The body is as the file draws it when the joint is at `ref`.
        let back = -unit * attributes.numbers("ref")?.map_or(0.0, |[value]| value);
        let to_zero = match kind {
            JointKind::Revolute => DAffine3::from_quat(poses::turn(axis, back)),
            JointKind::Prismatic => DAffine3::from_translation(poses::unit(axis) * back),
            _ => DAffine3::IDENTITY,
        };
        joint.origin = origin(body * DAffine3::from_translation(anchor) * to_zero, element)?;
        joint.axis = axis.into();
        if attributes.choice("limited", &[("true", true), ("auto", true), ("false", false)])? != Some(false) {
            let range = attributes
                .numbers::<2>("range")?
                .filter(|[lower, upper]| lower < upper && kind != JointKind::Ball);
            joint.limits = range.map(|ends| ends.map(|end| end * unit));
        }
        Ok((joint, DAffine3::from_translation(-anchor)))
    }

    fn check_free(&self, joint: Element, is_alone_in_world: bool, members: &[Member]) -> Result<(), Fault> {
        let by_default = self.settings.aligns_free_bodies;
        let aligns = joint
            .choice("align", &[("true", true), ("false", false), ("auto", by_default)])?
            .unwrap_or(by_default);
        if !is_alone_in_world {
            Err(joint.invalid("is free, so it must be the only joint of a body directly in the world"))
        } else if aligns && members.iter().all(|member| member.element.name() != "body") {
            Err(joint.invalid(
                "is aligned with its body's inertia, which styk does not work out; set `align` to false",
            ))
        } else {
            Ok(())
        }
    }

    /// Adds the body's link with its geoms, and gives its child bodies.
    fn add_contents(&mut self, body: usize, members: Vec<Member<'a>>) -> Result<Pending<'a>, Fault> {
        let (link, first_part) = (self.model.description.links.len(), self.model.parts.len());
        self.model.description.links.push(Link::new(&self.model.bodies[body].name));
        self.model.description.links[link].is_world = body == 0;
        let mut children = Vec::new();
        for member in members {
            member.element.check(LINKS.check(self.model.description.links.len() as u64))?;
            match member.element.name() {
                "body" => children.push((body, member)),
                "geom" => self.add_geom(&member, body, link, first_part)?,
                _ => return Err(member.element.invalid("cannot move the world")),
            }
        }
        LINKS.check(self.model.description.links.len() as u64)?;
        children.reverse();
        Ok(children)
    }

    fn add_geom(
        &mut self,
        member: &Member<'a>,
        body: usize,
        mut link: usize,
        first_part: usize,
    ) -> Result<(), Fault> {
        let (geom, attributes) = (member.element, self.defaults.of(member.element, &member.class)?);
        let mask = |key| Ok::<_, Fault>(attributes.numbers(key)?.map_or(1, |[mask]| mask as i64));
        let name = geom.get("name")?;
        let paired = name.clone().filter(|name| self.paired.contains(name));
        let is_paired = paired.is_some();
        let filter = Filter { contype: mask("contype")?, conaffinity: mask("conaffinity")?, paired };
        if filter == (Filter { contype: 0, conaffinity: 0, paired: None }) {
            self.model.description.links[link].has_visual = true;
            return Ok(());
        }
        let earlier = self.model.parts.len() - first_part;
        match self.model.parts[first_part..].iter().find(|part| part.filter == filter) {
            Some(part) => link = part.link,
            None => {
                if earlier > 0 {
                    let parent = self.model.bodies[body].name.clone();
                    let child = format!("{parent}/{}", name.unwrap_or_else(|| earlier.to_string()));
                    self.fix(&parent, &child, Origin::default());
                    link = self.model.description.links.len();
                    self.model.description.links.push(Link::new(child));
                }
                self.model.parts.push(Part { link, body, filter });
            }
        }
        let is_plane = attributes.get("type")?.as_deref() == Some("plane");
        let contact = CONTACT.into_iter().filter_map(|key| Some((key, attributes.get(key).ok()??))).collect();
        let (offset, is_in_world) = (geom.offset, body == 0);
        self.model.geoms.push(Geom { link, offset, contact, is_plane, is_in_world, is_paired });
        if is_plane {
            self.note(format!("a plane is checked only within {PLANE_REACH} m of its origin"));
        }
        let (geometry, pose) = self.geoms.shape(geom, &attributes)?;
        let own = &mut self.model.description.links[link];
        *own = std::mem::replace(own, Link::new("")).with(geometry, origin(member.frame * pose, geom)?);
        Ok(())
    }

    fn fix(&mut self, parent: &str, child: &str, origin: Origin) {
        let joint = Joint::new(&format!("{child}/fixed"), JointKind::Fixed, parent, child);
        self.model.description.joints.push(joint.with_origin(origin));
    }

    fn note(&mut self, note: String) {
        if self.model.description.notes.last() != Some(&note) {
            self.model.description.notes.push(note);
        }
    }
}
