//! The tree of products, unfolded into parts with their paths of names.

use std::collections::{BTreeSet, VecDeque};

use glam::DAffine3;
use hashbrown::{HashMap, HashSet};
use stepmesh::internals::{Instance, Model, Units, decode_model};
use stepmesh::p21::{Exchange, Value};

use super::records::{self, first, items, named, reference, text};
use super::usages::{self, USAGE};
use crate::model::short_name;
use crate::{Error, Label, Part};

/// Every record that must end up in a part.
const SOLIDS: &[&str] = &["MANIFOLD_SOLID_BREP", "BREP_WITH_VOIDS", "FACETED_BREP", "TESSELLATED_SOLID"];

/// Solids without faces. OpenCASCADE would leave them out.
const PROCEDURAL_SOLIDS: &[&str] = &[
    "CSG_SOLID",
    "EXTRUDED_AREA_SOLID",
    "EXTRUDED_FACE_SOLID",
    "REVOLVED_AREA_SOLID",
    "REVOLVED_FACE_SOLID",
    "RULED_SURFACE_SWEPT_AREA_SOLID",
    "SOLID_REPLICA",
    "SURFACE_CURVE_SWEPT_AREA_SOLID",
    "SURFACE_CURVE_SWEPT_FACE_SOLID",
    "SWEPT_DISK_SOLID",
];

/// Parts of the names of the surfaces that have a size of their own.
const BOUNDED_SURFACES: &[&str] =
    &["BOUNDED_SURFACE", "TRIMMED_SURFACE", "COMPOSITE_SURFACE", "B_SPLINE_SURFACE"];

/// The library reports one component without a shape at a time, and each costs a pass over the file.
const MAX_EMPTY_COMPONENTS: usize = 100;

/// A longer path loses its start.
const MAX_PATH_BYTES: usize = 400;

/// What becomes one mesh: a solid, or all loose surfaces of a product.
pub(super) struct Body {
    pub(super) breps: Vec<(u64, Units)>,
    pub(super) is_solid: bool,
}

/// A child of a product.
enum Member {
    Body(usize),
    Product(usize, DAffine3),
}

/// The bodies, and the parts that place them, in millimetres.
pub(super) fn unfold(file: &mut Exchange) -> Result<(Vec<Body>, Vec<Part>), Error> {
    check_kinds(file)?;
    usages::rewrite(file)?;
    let surfaces = records::rewrite(file);
    let products = number_products(file);
    let model = decode(file)?;
    let instances = instance_names(file);
    let mut tree = Tree { file, model: &model, surfaces, products, instances, bodies: Vec::new() };
    let members = Vec::from_iter((0..model.parts.len()).map(|product| tree.members(product)));
    let roots = model.roots.iter().map(|root| (tree.product_name(root.part), member(root)));
    let mut roots = Vec::from_iter(roots);
    number_namesakes(&mut roots);
    // The name of a file's one assembly would start every path.
    if let [(name, Member::Product(root, _))] = &mut roots[..]
        && !model.parts[*root].children.is_empty()
    {
        name.clear();
    }
    let mut parts = Vec::new();
    place(&roots, &members, "", DAffine3::IDENTITY, &mut parts);
    let bodies = keep_placed(tree.bodies, &mut parts);
    check_all_placed(file, &bodies, &tree.surfaces)?;
    Ok((bodies, parts))
}

/// Refuses the shapes that the library would take for wires, or skip.
fn check_kinds(file: &Exchange) -> Result<(), Error> {
    if let Some((id, solid)) = named(file, PROCEDURAL_SOLIDS).first() {
        let class = &solid.name;
        return Err(Error::invalid(format_args!(
            "#{id} is a {class}, which has no faces; export it as a B-rep"
        )));
    }
    let shapes = named(file, &["GEOMETRICALLY_BOUNDED_SURFACE_SHAPE_REPRESENTATION", "SHAPE_REPRESENTATION"]);
    let mut listed = BTreeSet::from_iter(shapes.iter().flat_map(|&(id, _)| items(file, id)));
    let is_set = |id: &&u64| first(file, **id).is_some_and(|it| it.name == "GEOMETRIC_SET");
    listed.extend(Vec::from_iter(listed.iter().filter(is_set).flat_map(|&set| items(file, set))));
    let is_surface = |id: &&u64| {
        let mut records = file.entities.get(id).into_iter().flat_map(|entity| &entity.records);
        records.any(|record| BOUNDED_SURFACES.iter().any(|kind| record.name.contains(kind)))
    };
    match listed.iter().find(is_surface) {
        Some(id) => Err(Error::unsupported(format_args!("surface #{id} is in no face"))),
        None => Ok(()),
    }
}

/// The library tells products only by name, so each is named by its number. Returns the true names.
fn number_products(file: &mut Exchange) -> HashMap<u64, String> {
    let mut names = HashMap::new();
    for (&id, entity) in &mut file.entities {
        let record = &mut entity.records[0];
        if record.name == "PRODUCT" && record.params.len() > 1 {
            let name = [1, 0].into_iter().map(|at| text(record, at)).find(|name| !name.is_empty());
            names.insert(id, short_name(name.unwrap_or_default()));
            record.params[1] = Value::Str(id.to_string());
        }
    }
    names
}

/// A component that has no shape, here or in another file, is left out.
fn decode(file: &mut Exchange) -> Result<Model, Error> {
    use stepmesh::Error::{Invalid, NoGeometry, Unsupported};
    let is_usage = |file: &Exchange, id| first(file, id).is_some_and(|record| record.name == USAGE);
    for _ in 0..=MAX_EMPTY_COMPONENTS {
        match decode_model(file) {
            Ok(model) => return Ok(model),
            Err(Unsupported { id, .. }) if is_usage(file, id) => {
                refuse_external(file)?;
                // Other records still refer to it.
                file.entities.entry(id).and_modify(|usage| usage.records[0].name.clear());
            }
            Err(NoGeometry) => {
                refuse_external(file)?;
                return Err(Error::invalid("the file has no solid and no surface"));
            }
            Err(Invalid { id: 0, msg }) => return Err(Error::Invalid(msg)),
            Err(error @ Invalid { .. }) => return Err(Error::invalid(error)),
            Err(error) => return Err(Error::unsupported(error)),
        }
    }
    Err(Error::unsupported(format_args!("more than {MAX_EMPTY_COMPONENTS} components have no shape")))
}

fn refuse_external(file: &Exchange) -> Result<(), Error> {
    let names = ["DOCUMENT_FILE", "APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT", "DOCUMENT"];
    let documents = named(file, &names);
    let mut files = documents.iter().flat_map(|(_, it)| [text(it, 0), text(it, 1)]);
    let is_step = |name: &&str| [".stp", ".step"].iter().any(|end| name.to_lowercase().contains(end));
    let any = documents.iter().find(|(_, it)| it.name != "DOCUMENT").map(|(_, it)| text(it, 0));
    match files.find(is_step).or(any) {
        Some(name) => Err(Error::invalid(format_args!(
            "its parts are in other files, such as `{}`; export the assembly as a single file",
            short_name(name)
        ))),
        None => Ok(()),
    }
}

/// For a product and its child, the names of their usages in order. One that is made up is empty.
fn instance_names(file: &Exchange) -> HashMap<(u64, u64), VecDeque<String>> {
    let product = |definition| reference(first(file, reference(first(file, definition?)?, 2)?)?, 2);
    let mut names = HashMap::<_, VecDeque<_>>::new();
    for (_, usage) in named(file, &[USAGE]) {
        if let Some(pair) = product(reference(usage, 3)).zip(product(reference(usage, 4))) {
            names.entry(pair).or_default().push_back(given_name(text(usage, 1)));
        }
    }
    names
}

/// It is empty in place of what exporters write for no name.
fn given_name(name: &str) -> String {
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit()).to_lowercase();
    let is_filler = ["", "nauo", "none", "next assembly relationship"].contains(&stem.trim_end());
    if is_filler || name.starts_with("=>") { String::new() } else { short_name(name) }
}

struct Tree<'a> {
    file: &'a Exchange,
    model: &'a Model,
    surfaces: BTreeSet<u64>,
    products: HashMap<u64, String>,
    instances: HashMap<(u64, u64), VecDeque<String>>,
    bodies: Vec<Body>,
}

impl Tree<'_> {
    fn number(&self, product: usize) -> Option<u64> {
        self.model.parts[product].name.as_ref()?.parse().ok()
    }

    fn product_name(&self, product: usize) -> String {
        self.number(product).and_then(|id| self.products.get(&id)).cloned().unwrap_or_default()
    }

    /// The bodies and the children of a product, with names that differ.
    fn members(&mut self, product: usize) -> Vec<(String, Member)> {
        let part = &self.model.parts[product];
        let (surfaces, solids): (Vec<_>, _) = part.breps.iter().partition(|it| self.surfaces.contains(&it.0));
        let mut bodies = Vec::from_iter(solids.iter().map(|&it| Body { breps: vec![it], is_solid: true }));
        bodies.extend((!surfaces.is_empty()).then_some(Body { breps: surfaces, is_solid: false }));
        let is_alone = bodies.len() + part.children.len() == 1;
        let mut members = Vec::new();
        for body in bodies {
            let name = if is_alone { String::new() } else { self.body_name(&body) };
            members.push((name, Member::Body(self.bodies.len())));
            self.bodies.push(body);
        }
        for child in &part.children {
            let pair = self.number(product).zip(self.number(child.part));
            let given = pair.and_then(|pair| self.instances.get_mut(&pair)?.pop_front());
            let name = given.filter(|name| !name.is_empty()).unwrap_or_else(|| self.product_name(child.part));
            members.push((name, member(child)));
        }
        number_namesakes(&mut members);
        members
    }

    fn body_name(&self, body: &Body) -> String {
        let given = first(self.file, body.breps[0].0).map(|record| given_name(text(record, 0)));
        match given.filter(|name| !name.is_empty()) {
            _ if !body.is_solid => "surfaces".into(),
            name => name.unwrap_or_else(|| "solid".into()),
        }
    }
}

fn member(instance: &Instance) -> Member {
    let rows = instance.transform.m;
    let columns = [0, 1, 2, 3].map(|column| rows.map(|row| row[column]));
    Member::Product(instance.part, DAffine3::from_cols_array_2d(&columns))
}

fn number_namesakes(members: &mut [(String, Member)]) {
    let mut counts = HashMap::<String, (usize, usize)>::new();
    members.iter().for_each(|(name, _)| counts.entry_ref(name.as_str()).or_default().0 += 1);
    for (name, _) in members {
        if let Some((2.., number)) = counts.get_mut(name.as_str()) {
            *number += 1;
            *name = format!("{name} #{number}").trim_start().into();
        }
    }
}

/// The library has bounded the depth of the tree and the number of its leaves.
fn place(
    members: &[(String, Member)],
    products: &[Vec<(String, Member)>],
    path: &str,
    transform: DAffine3,
    parts: &mut Vec<Part>,
) {
    for (name, member) in members {
        let name = extended(path, name);
        match *member {
            Member::Body(mesh) => {
                parts.push(Part { label: Label { name, ..Label::default() }, mesh, transform, rounding: 0.0 })
            }
            Member::Product(child, own) => place(&products[child], products, &name, transform * own, parts),
        }
    }
}

fn extended(path: &str, name: &str) -> String {
    let path = format!("{path}{}{name}", if path.is_empty() || name.is_empty() { "" } else { "/" });
    let excess = path.len().saturating_sub(MAX_PATH_BYTES);
    match (excess..).find(|&at| path.is_char_boundary(at)) {
        Some(start @ 1..) => format!("…{}", &path[start..]),
        _ => path,
    }
}

fn keep_placed(bodies: Vec<Body>, parts: &mut [Part]) -> Vec<Body> {
    let (mut unused, mut numbers) = (Vec::from_iter(bodies.into_iter().map(Some)), HashMap::new());
    let mut placed = Vec::new();
    for part in parts {
        part.mesh = *numbers.entry(part.mesh).or_insert_with(|| {
            placed.extend(unused[part.mesh].take());
            placed.len() - 1
        });
    }
    placed
}

fn check_all_placed(file: &Exchange, bodies: &[Body], surfaces: &BTreeSet<u64>) -> Result<(), Error> {
    let placed = HashSet::<u64>::from_iter(bodies.iter().flat_map(|body| &body.breps).map(|brep| brep.0));
    // Surfaces outside the products are aids to construction and annotation.
    match named(file, SOLIDS).iter().find(|(id, _)| !placed.contains(id) && !surfaces.contains(id)) {
        Some((id, _)) => Err(Error::unsupported(format_args!("solid #{id} belongs to no part"))),
        None => Ok(()),
    }
}
