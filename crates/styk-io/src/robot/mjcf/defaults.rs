//! Default classes, and the attributes that an element has once its class has filled the gaps.

use std::collections::HashMap;

use super::named;
use crate::error::Fault;
use crate::robot::element::Element;
use crate::text::quoted;

/// The ways to give an orientation. One of them replaces any other that is inherited.
const ORIENTATIONS: [&str; 5] = ["quat", "euler", "axisangle", "xyaxes", "zaxis"];

/// The other attributes that are read.
const READ: &str = "type pos size fromto mesh axis range limited ref scale";

/// What a geom that takes the place of another has from it.
pub(super) const CONTACT: [&str; 10] = [
    "contype",
    "conaffinity",
    "condim",
    "friction",
    "solref",
    "solimp",
    "solmix",
    "margin",
    "gap",
    "priority",
];

/// Refuses an attribute that MuJoCo does not know, since a misspelt one would quietly leave a default.
pub(super) fn check_keys(element: Element) -> Result<(), Fault> {
    let keys = match element.name() {
        "compiler" => {
            "alignfree angle assetdir autolimits balanceinertia boundinertia boundmass conflict convexhull coordinate \
             discardvisual eulerseq exactmeshinertia fitaabb fusestatic inertiafromgeom inertiagrouprange meshdir \
             passthrough savecanonical savecompiled saveinertial settotalmass strippath texturedir usethread"
        }
        "body" | "frame" => {
            "axisangle childclass euler fuse gravcomp mocap name pos quat simple sleep user xyaxes zaxis"
        }
        "freejoint" => "align group name",
        "joint" => {
            "actuatorfrclimited actuatorfrcrange actuatorgravcomp armature axis class damping frictionloss group limited \
             margin name pos range ref solimpfriction solimplimit solreffriction solreflimit springdamper springref \
             springyield stiffness type user"
        }
        "geom" => {
            "adhesion axisangle castshadow class conaffinity condim contype density euler fitscale fluidcoef fluidshape \
             friction fromto gap group hfield margin mass material mesh name pos priority quat rgba shellinertia size \
             solimp solmix solref surfacevel type user xyaxes zaxis"
        }
        _ => {
            "class content_type face facetexcoord file inertia material maxhullvert name normal refpos refquat scale \
             smoothnormal texcoord vertex"
        }
    };
    element.allow_keys(&Vec::from_iter(keys.split(' ')))
}

/// For each attribute, the element that has the last word on it.
#[derive(Clone, Default)]
pub(super) struct Attributes<'a> {
    givers: HashMap<&'static str, Element<'a>>,
    /// A shorter `size` keeps the rest of the one that it inherits.
    pub size: [f64; 3],
}

impl<'a> Attributes<'a> {
    pub fn with(mut self, element: Element<'a>) -> Result<Self, Fault> {
        check_keys(element)?;
        let has = |key: &&str| element.attributes().flatten().any(|(name, _)| name == *key);
        if ORIENTATIONS.into_iter().filter(has).count() > 1 {
            return Err(element.invalid("has more than one orientation; keep one"));
        } else if ORIENTATIONS.iter().any(has) {
            self.givers.retain(|key, _| !ORIENTATIONS.contains(key));
        }
        self.givers
            .extend(READ.split(' ').chain(ORIENTATIONS).chain(CONTACT).filter(has).map(|key| (key, element)));
        if has(&"size") {
            let size = element.list("size")?;
            let own = self
                .size
                .get_mut(..size.len())
                .ok_or_else(|| element.invalid("has more than three sizes"))?;
            own.copy_from_slice(&size);
        }
        Ok(self)
    }

    pub fn get(&self, key: &str) -> Result<Option<String>, Fault> {
        self.givers.get(key).map_or(Ok(None), |element| element.get(key))
    }

    pub fn numbers<const N: usize>(&self, key: &str) -> Result<Option<[f64; N]>, Fault> {
        self.givers.get(key).map_or(Ok(None), |element| element.numbers(key))
    }

    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>, Fault> {
        self.givers.get(key).map_or(Ok(None), |element| element.choice(key, choices))
    }
}

/// By the name of the kind of element.
type Class<'a> = HashMap<&'static str, Attributes<'a>>;

pub(super) struct Defaults<'a>(HashMap<String, Class<'a>>);

pub(super) const MAIN: &str = "main";

impl<'a> Defaults<'a> {
    pub fn read(root: Element<'a>) -> Result<Self, Fault> {
        let mut defaults = Self(HashMap::from([(MAIN.into(), Class::new())]));
        for section in named(root, "default") {
            defaults.add(section, MAIN.into(), defaults.0[MAIN].clone())?;
        }
        Ok(defaults)
    }

    fn add(&mut self, element: Element<'a>, name: String, mut class: Class<'a>) -> Result<(), Fault> {
        for kind in ["geom", "joint", "mesh"] {
            for own in named(element, kind) {
                let attributes = class.remove(kind).unwrap_or_default().with(own)?;
                class.insert(kind, attributes);
            }
        }
        self.0.insert(name, class.clone());
        for inner in named(element, "default") {
            let name = inner.require("class")?;
            if self.0.contains_key(&name) {
                return Err(inner.invalid(format_args!("repeats the class {}", quoted(name.as_bytes()))));
            }
            self.add(inner, name, class.clone())?;
        }
        Ok(())
    }

    /// `inherited` is the nearest `childclass` around the element.
    pub fn of(&self, element: Element<'a>, inherited: &str) -> Result<Attributes<'a>, Fault> {
        let name = element.get("class")?.unwrap_or_else(|| inherited.into());
        let unknown = || {
            element
                .invalid(format_args!("has the class {}, which no `default` gives", quoted(name.as_bytes())))
        };
        self.0.get(&name).ok_or_else(unknown)?.get(element.name()).cloned().unwrap_or_default().with(element)
    }
}
