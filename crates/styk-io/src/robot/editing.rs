//! A robot's own file with other collision shapes. All else in it stays, but for comments and macros.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use quick_xml::escape::escape;
use styk_robot::{Description, Geometry, Link, Origin};

use super::document::Document;
use super::mjcf::{self, Geom};
use super::node::Node;
use super::packages::Packages;
use super::xacro::Context;
use super::{Urdf, expanded, folder_of};
use crate::Error;
use crate::text::quoted;

/// An element to write.
#[derive(Clone, Default)]
pub(crate) struct Tag {
    name: &'static str,
    attributes: Vec<(&'static str, String)>,
    children: Vec<Tag>,
}

impl Tag {
    pub fn new(name: &'static str) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn with(mut self, key: &'static str, value: impl ToString) -> Self {
        self.attributes.push((key, value.to_string()));
        self
    }

    /// With all the digits that it takes to read the same numbers back.
    pub fn numbers(self, key: &'static str, numbers: &[f64]) -> Self {
        self.with(key, Vec::from_iter(numbers.iter().map(|it| format!("{:?}", it + 0.0))).join(" "))
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    fn node(self, beside: &Node) -> Rc<Node> {
        Rc::new(Node {
            name: self.name.into(),
            attributes: self.attributes.into_iter().map(|(key, value)| (key.into(), value)).collect(),
            children: self.children.into_iter().map(|child| child.node(beside)).collect(),
            source: beside.source.clone(),
        })
    }
}

/// What takes the place of some of a link's colliders.
pub(crate) struct NewShapes<'a> {
    pub link: usize,
    /// By the number of the collider.
    pub is_replaced: &'a [bool],
    /// URDF's `collision` or MJCF's `geom`, in the link's frame.
    pub tags: Vec<Tag>,
}

/// A link's `inertial` in URDF.
pub(crate) struct Inertial {
    pub origin: Origin,
    pub mass: f64,
    /// xx, yy, zz, xy, xz and yz.
    pub moments: [f64; 6],
}

pub(crate) struct Editable {
    /// The meshes of MJCF are their triangles here.
    pub description: Description,
    pub path: PathBuf,
    /// With its macros and includes expanded.
    text: String,
    /// `None` for URDF.
    geoms: Option<Vec<Geom>>,
}

impl Editable {
    pub fn read(files: &Urdf) -> Result<Self, Error> {
        let (mut description, path) = (files.read()?, files.robot.path().to_owned());
        let packages = Packages::new(folder_of(&path), &files.package_paths);
        let document = expanded(&files.robot, &packages, &mut Context::new(&files.arguments))?;
        let read = document.with_root(|root| {
            (root.name() == "mujoco").then(|| mjcf::read_geoms(root, &document, true)).transpose()
        })?;
        let geoms = read.map(|(with_triangles, geoms)| {
            description.links = with_triangles.links;
            geoms
        });
        Ok(Self { description, text: document.text.clone(), path: path.clone(), geoms })
    }

    /// A URDF of one link, which has no collider yet.
    pub fn of_one_link(name: &str, path: &Path) -> Self {
        let mut description = Description::new(name);
        description.links.push(Link::new(name));
        let text = format!(r#"<robot name="{0}"><link name="{0}"/></robot>"#, escape(name));
        Self { description, path: path.into(), text, geoms: None }
    }

    pub fn is_mjcf(&self) -> bool {
        self.geoms.is_some()
    }

    fn geoms_of(&self, link: usize) -> impl Iterator<Item = &Geom> {
        self.geoms.iter().flatten().filter(move |geom| geom.link == link)
    }

    /// For each collider of a link, whether spheres or pieces take its place. The floor and walls of MJCF are no
    /// part of the robot, and what is convex needs no pieces.
    pub fn replaced(&self, link: usize, by_spheres: bool) -> Vec<bool> {
        let mut geoms = self.geoms_of(link);
        let colliders = self.description.links[link].colliders.iter();
        let is_replaced = colliders.map(|collider| match (&collider.geometry, geoms.next()) {
            (_, Some(geom)) if by_spheres => !geom.is_in_world && !geom.is_plane,
            (Geometry::Mesh(_), _) | (Geometry::Hull { .. }, None) => true,
            _ => by_spheres,
        });
        is_replaced.collect()
    }

    fn root(&self) -> Result<Node, Error> {
        Node::parse(&Rc::new(Document::new(self.path.clone(), self.text.clone())))
    }

    /// The text of a file with this root.
    pub fn text_of(&self, root: Tag) -> Result<String, Error> {
        Ok(text_of(&root.node(&self.root()?)))
    }

    /// By the name of the link. One that cannot be read is left out.
    pub fn inertials(&self) -> Result<HashMap<String, Inertial>, Error> {
        fn numbers<const N: usize>(node: Option<&Node>, key: &str) -> Option<[f64; N]> {
            let words = node?.get(key)?.split_whitespace();
            let numbers = words.map(|word| word.parse().ok().filter(|it: &f64| it.is_finite()));
            numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
        }
        let read = |link: &Rc<Node>| {
            let inertial = child(link, "inertial").filter(|_| link.name == "link")?;
            let [xyz, rpy] =
                ["xyz", "rpy"].map(|key| numbers(child(inertial, "origin"), key).unwrap_or_default());
            let moment = |key| numbers(child(inertial, "inertia"), key).map_or(0.0, |[it]| it);
            let ([mass], moments) = (
                numbers(child(inertial, "mass"), "value")?,
                ["ixx", "iyy", "izz", "ixy", "ixz", "iyz"].map(moment),
            );
            Some((link.get("name")?.trim().into(), Inertial { origin: Origin { xyz, rpy }, mass, moments }))
        };
        Ok(self.root()?.elements().filter_map(read).collect())
    }

    /// For a file in `folder`.
    pub fn edited_urdf(&self, shapes: Vec<NewShapes>, folder: &Path) -> Result<String, Error> {
        let mut root = rebased(&self.root()?, &way_between(folder, folder_of(&self.path)));
        let mut shapes = HashMap::<_, _>::from_iter(shapes.into_iter().map(|it| (it.link, it)));
        let links = root.children.iter_mut().filter(|child| child.name == "link");
        for (number, link) in links.enumerate() {
            let Some(NewShapes { is_replaced, tags, .. }) = shapes.remove(&number) else { continue };
            let (link, is_all) = (Rc::make_mut(link), is_replaced.iter().all(|&it| it));
            let is_mesh = |it: &Node| {
                child(it, "geometry").is_some_and(|it| it.elements().any(|it| it.name.ends_with("mesh")))
            };
            link.children.retain(|it| match &*it.name {
                "collision" => !is_all && !is_mesh(it),
                name => name != "collision_checking" || !is_all,
            });
            let new = Vec::from_iter(tags.into_iter().map(|tag| tag.node(link)));
            link.children.extend(new);
        }
        Ok(text_of(&root))
    }

    /// For a file in `folder`. The old geoms stay for their looks and their mass, and touch nothing.
    pub fn edited_mjcf(
        &self,
        shapes: Vec<NewShapes>,
        assets: Vec<Tag>,
        folder: &Path,
    ) -> Result<String, Error> {
        let (old, mut changes) = (self.root()?, HashMap::new());
        // What is new inherits from the main class, so what that would spoil is set back.
        let is_inherited = |kind: &str, key: &str| {
            let defaults = old.elements().filter(|it| it.name == "default");
            defaults.flat_map(|it| it.elements()).any(|it| it.name == kind && it.get(key).is_some())
        };
        for NewShapes { link, is_replaced, mut tags } in shapes {
            for (geom, _) in self.geoms_of(link).zip(is_replaced).filter(|it| *it.1) {
                if geom.is_paired {
                    let link = quoted(self.description.links[link].name.as_bytes());
                    let cause = format!(
                        "a `pair` names a geom of {link}, so no others can take its place; use contype and conaffinity"
                    );
                    return Err(Error::invalid_file(&self.path, cause));
                }
                let like_old = |mut tag: Tag| {
                    tag.attributes.extend(geom.contact.clone());
                    if is_inherited("geom", "mesh") && tag.attributes.iter().all(|it| it.0 != "mesh") {
                        tag = tag.with("mesh", "");
                    }
                    // In MuJoCo 3 an inherited `euler` or `zaxis` overrules a geom's own `quat`.
                    tag.with("class", "main").with("euler", "0 0 0").with("mass", 0).with("group", 3)
                };
                changes.insert(geom.offset, Vec::from_iter(tags.drain(..).map(like_old)));
            }
        }
        let mut root = with_geoms(&old, &mut changes, &mut Vec::new());
        let (way, mut compiler) = (way_between(folder, folder_of(&self.path)), Tag::new("compiler"));
        for key in ["meshdir", "texturedir"] {
            let compilers = root.elements().filter(|it| it.name == "compiler");
            let own = compilers.filter_map(|it| it.get(key).or(it.get("assetdir"))).last();
            compiler = compiler.with(key, slashed(&way.join(own.unwrap_or("."))));
        }
        let is_limited = is_inherited("mesh", "maxhullvert");
        let whole = |mesh: Tag| if is_limited { mesh.with("maxhullvert", -1) } else { mesh };
        let assets = (!assets.is_empty()).then(|| Tag::new("asset").holding(assets.into_iter().map(whole)));
        let compiler = (way != Path::new("")).then_some(compiler);
        let new = Vec::from_iter(compiler.into_iter().chain(assets).map(|tag| tag.node(&root)));
        root.children.extend(new);
        Ok(text_of(&root))
    }
}

fn child<'a>(node: &'a Node, name: &str) -> Option<&'a Node> {
    node.elements().find(|it| it.name == name).map(|it| &**it)
}

fn text_of(root: &Node) -> String {
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", root.to_document().text)
}

/// The new geoms are in their body's frame, so they wait in `pending` until any `frame` round the old one has ended.
fn with_geoms(node: &Node, changes: &mut HashMap<usize, Vec<Tag>>, pending: &mut Vec<Tag>) -> Node {
    let (mut copy, mut own) = (node.emptied(), Vec::new());
    if node.name == "geom"
        && let Some(tags) = changes.remove(&node.source.offset)
    {
        copy.attributes.retain(|(key, _)| key != "contype" && key != "conaffinity");
        copy.attributes.extend(["contype", "conaffinity"].map(|key| (key.into(), "0".into())));
        pending.extend(tags);
    }
    let pending = if node.name.ends_with("body") { &mut own } else { pending };
    copy.children = node.children.iter().map(|child| Rc::new(with_geoms(child, changes, pending))).collect();
    copy.children.extend(own.into_iter().map(|tag| tag.node(node)));
    copy
}

/// With `way` before each relative path of a mesh or a texture.
fn rebased(node: &Node, way: &Path) -> Node {
    let mut copy = node.emptied();
    for (key, value) in &mut copy.attributes {
        let path = value.strip_prefix("file://").unwrap_or(value);
        if key == "filename"
            && matches!(&*node.name, "mesh" | "texture")
            && !path.contains("://")
            && Path::new(path).is_relative()
        {
            *value = slashed(&way.join(path));
        }
    }
    copy.children = node.children.iter().map(|child| Rc::new(rebased(child, way))).collect();
    copy
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The path from one folder to another; an absolute one if they share only the root.
fn way_between(from: &Path, to: &Path) -> PathBuf {
    let [from, to] = [from, to].map(|it| it.canonicalize().unwrap_or_else(|_| it.into()));
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    if from != to && !from.components().take(shared).any(|it| matches!(it, Component::Normal(_))) {
        return to;
    }
    from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared)).collect()
}
