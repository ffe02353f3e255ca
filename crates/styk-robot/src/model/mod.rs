//! The robot model: a description that has been validated, with its kinematic chain and link proxies.

mod drives;
mod named;
mod neighbours;
mod tree;
mod variables;

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::{Arc, OnceLock};

use styk::Pose;

use drives::DifferentialDrive;
pub use variables::Variable;
use variables::Variables;
pub(crate) use variables::check_configuration;

use crate::error::{MAX_COLLIDERS, MAX_LINKS, check_count, check_values, quoted};
use crate::kinematics::{Chain, Rigid};
use crate::proxy::LinkProxy;
use crate::proxy::pair_table::PairTable;
use crate::{Collider, Description, Error, Geometry, Result, Warning};

/// Bounds the memory of joint-pair tables to about a megabyte.
const MOST_TABLES: usize = 256;

/// A [`Description`] that has been validated, with its colliders prepared. Cloning is cheap.
#[derive(Clone)]
pub struct Robot(pub(crate) Arc<Prepared>);

pub(crate) struct Prepared {
    description: Description,
    variables: Variables,
    drives: Vec<DifferentialDrive>,
    pub chain: Chain,
    /// In the order of the description's links.
    pub links: Vec<Placement>,
    /// By link, the first link of the robot or the world that it is part of.
    pub first_links: Vec<usize>,
    pub colliders: Vec<PreparedCollider>,
    /// Links by number.
    pub allowed: Vec<[usize; 2]>,
    /// The sorted pairs of links that meet at a joint, whether or not they are allowed.
    pub adjacent: Vec<[usize; 2]>,
    warnings: Vec<Warning>,
    tables: OnceLock<Vec<([usize; 2], Arc<PairTable>)>>,
}

impl Prepared {
    /// Each with its colliders, the lower first. All checkers of the robot share them, through all edits.
    pub fn tables(&self) -> &[([usize; 2], Arc<PairTable>)] {
        self.tables.get_or_init(|| {
            let place = |[a, b]: [usize; 2]| a.min(b) + a.max(b) * self.links.len();
            let mut is_allowed = vec![false; self.links.len().pow(2)];
            self.allowed.iter().for_each(|&pair| is_allowed[place(pair)] = true);
            let table = |pair: [usize; 2]| {
                let colliders = pair.map(|number| &self.colliders[number]);
                let members = colliders.map(|it| (&it.proxy, it.placement.frame, it.placement.offset));
                let is_tested = !is_allowed[place(colliders.map(|it| it.link))];
                Some((pair, Arc::new(is_tested.then(|| PairTable::new(&self.chain, members))??)))
            };
            let pairs = (0..self.colliders.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
            pairs.filter_map(table).take(MOST_TABLES).collect()
        })
    }
}

/// The fixed pose of a link or a collider in a frame of the chain.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub frame: usize,
    pub offset: Rigid,
    /// The sum of the translations from the base to here.
    pub length: f64,
}

impl Placement {
    /// The same, in a chain where the robot's frames start at `first_frame`.
    pub fn renumbered(self, first_frame: usize) -> Self {
        Self { frame: self.frame + first_frame, ..self }
    }

    pub fn moved(self, local: Rigid) -> Self {
        Self { offset: self.offset * local, length: self.length + local.translation.length(), ..self }
    }
}

pub(crate) struct PreparedCollider {
    pub link: usize,
    pub placement: Placement,
    pub proxy: Arc<LinkProxy>,
}

impl Robot {
    /// Validates the description, and builds what speeds up the tests of each mesh.
    pub fn new(description: Description) -> Result<Self> {
        check_count("links", description.links.len(), MAX_LINKS)?;
        check_count(
            "colliders",
            description.links.iter().map(|link| link.colliders.len()).sum(),
            MAX_COLLIDERS,
        )?;
        let numbers = numbered("link", description.links.iter().map(|link| &*link.name))?;
        let variables = Variables::new(&description)?;
        let tree::Tree { mut chain, placements: links, first_links, ends } =
            tree::Tree::new(&description, &numbers, &variables)?;
        let mut colliders = Vec::new();
        for (number, link) in description.links.iter().enumerate() {
            for collider in &link.colliders {
                let (local, proxy) = prepare(collider, &link.name)?;
                let placement = links[number].moved(local);
                chain.reach = chain.reach.max(placement.length + proxy.reach());
                colliders.push(PreparedCollider { link: number, placement, proxy: Arc::new(proxy) });
            }
        }
        let adjacent = neighbours::neighbours(&description, &ends);
        let mut allowed = if description.allow_adjacent { adjacent.clone() } else { Vec::new() };
        let mut unknown = BTreeSet::new();
        for pair in &description.allowed {
            match pair.each_ref().map(|name| numbers.get(&**name).ok_or(name)) {
                [Ok(&a), Ok(&b)] => allowed.push([a, b]),
                found => unknown.extend(found.into_iter().filter_map(|it| it.err())),
            }
        }
        let mut warnings = warnings(&description, unknown);
        warnings
            .extend(variables.locked.iter().filter_map(|(variable, value)| beyond_limits(variable, *value)));
        let (drives, tables) = (DifferentialDrive::all(&description, &variables), OnceLock::new());
        Ok(Self(Arc::new(Prepared {
            description,
            variables,
            drives,
            chain,
            links,
            first_links,
            colliders,
            allowed,
            adjacent,
            warnings,
            tables,
        })))
    }

    /// What the robot was built from, unchanged.
    pub fn description(&self) -> &Description {
        &self.0.description
    }

    /// What a user should be told about the description.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    /// What each value of a configuration stands for. Fixed, mimic and locked joints have none.
    pub fn variables(&self) -> &[Variable] {
        &self.0.variables.list
    }

    /// The place of a named value in a configuration. A fixed or a mimic joint gives [`Error::TakesNoValue`].
    pub fn variable(&self, name: &str) -> Result<usize> {
        self.0.variables.index_of(name, &self.0.description.joints)
    }

    /// The configuration with these named values. Each must be known, and none may be missing or repeated.
    pub fn configuration<'a>(&self, values: impl IntoIterator<Item = (&'a str, f64)>) -> Result<Vec<f64>> {
        let mut slots = vec![None; self.variables().len()];
        for (name, value) in values {
            check_values(&[value], || format!("joint {}", quoted(name)))?;
            if slots[self.variable(name)?].replace(value).is_some() {
                return Err(Error::joint(name, "is given more than one value"));
            }
        }
        let missing = self.variables().iter().zip(&slots).filter(|(_, slot)| slot.is_none());
        let joints = Vec::from_iter(missing.map(|(variable, _)| variable.name.clone()));
        if joints.is_empty() {
            Ok(slots.into_iter().flatten().collect())
        } else {
            Err(Error::MissingValues { joints })
        }
    }

    /// A warning for each value that is beyond its joint's limits.
    pub fn limit_warnings(&self, configuration: &[f64]) -> Result<Vec<Warning>> {
        check_configuration(self.variables(), configuration)?;
        Ok(self
            .variables()
            .iter()
            .zip(configuration)
            .filter_map(|(it, &value)| beyond_limits(it, value))
            .collect())
    }

    /// The pose of each of the description's links, in the root link's frame.
    pub fn link_poses(&self, configuration: &[f64]) -> Result<Vec<Pose>> {
        check_configuration(self.variables(), configuration)?;
        let mut frames = Vec::new();
        self.0.chain.place(|_, frame| frame.value(configuration), &mut frames);
        Ok(self.0.links.iter().map(|placement| (frames[placement.frame] * placement.offset).pose()).collect())
    }
}

impl fmt::Debug for Robot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Description { name, links, .. } = self.description();
        write!(f, "Robot({name:?}, {} links, {} variables)", links.len(), self.variables().len())
    }
}

type Numbers<'a> = HashMap<&'a str, usize>;

fn numbered<'a>(kind: &'static str, names: impl Iterator<Item = &'a str>) -> Result<Numbers<'a>> {
    let mut numbers = HashMap::new();
    for (number, name) in names.enumerate() {
        if numbers.insert(name, number).is_some() {
            return Err(Error::Duplicate { kind, name: name.into() });
        }
    }
    Ok(numbers)
}

fn prepare(Collider { geometry, origin }: &Collider, link: &str) -> Result<(Rigid, LinkProxy)> {
    let in_link = |cause| Error::Collider { link: link.into(), cause };
    let mut proxy = geometry.shape().and_then(LinkProxy::new).map_err(in_link)?;
    if let Geometry::Cylinder { radius, half_height } = *geometry {
        proxy = proxy.within_radius(libm::hypot(radius, half_height));
    }
    let [x, y, z] = origin.xyz;
    check_values(&[x, y, z, proxy.reach()], || format!("a collider of link {}", quoted(link)))?;
    Ok(((*origin).try_into().map_err(in_link)?, proxy))
}

fn beyond_limits(variable: &Variable, value: f64) -> Option<Warning> {
    let limits = variable.limits.filter(|&[lower, upper]| value < lower || value > upper)?;
    Some(Warning::BeyondLimits { joint: variable.name.clone(), value, limits })
}

fn warnings(description: &Description, unknown: BTreeSet<&String>) -> Vec<Warning> {
    let bare = Vec::from_iter(description.links.iter().filter(|link| link.colliders.is_empty()));
    let drawn = Vec::from_iter(bare.iter().filter(|link| link.has_visual).map(|link| link.name.clone()));
    let mut warnings = Vec::from_iter(description.notes.iter().cloned().map(Warning::Note));
    if bare.len() == description.links.len() {
        warnings.push(Warning::NoGeometry);
    } else if !drawn.is_empty() {
        warnings.push(Warning::OnlyVisual { links: drawn });
    }
    if !unknown.is_empty() {
        warnings.push(Warning::UnknownInAllowed { links: unknown.into_iter().cloned().collect() });
    }
    warnings
}
