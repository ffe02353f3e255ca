//! The mesh of one representation item, with as little lost to single precision as the library allows.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use ifc_lite_core::{AttributeValue, DecodedEntity, EntityDecoder, IfcSchema, IfcType};
use ifc_lite_geometry::{BoolFailureReason, GeometryRouter, ProfileProcessor, kernel, orient_mesh_outward};

use super::file::File;
use super::mitres::{INNER_RADIUS, Path, RADIUS, square_ends};
use super::revolutions::Revolution;
use super::{Reason, SHARE_OF_REACH, advanced, clipping, curves, openings, profiles, warnings};
use crate::carve::Polyhedron;
use crate::limits::Budget;
use crate::model::short_name;
use crate::{Error, Mesh, guard};

/// An item whose centre is farther from its origin than this, in metres, is meshed again about its centre.
const FAR: f64 = 100.0;

/// Single precision is coarser than a millimetre beyond this, in metres.
const TOO_FAR: f64 = 16_000.0;

/// Of the greatest coordinate. An arc that ends at 1e-16 where a line begins at 0 would leave a solid open.
const NOISE: f32 = 1e-8;

/// Added lists of points are numbered up from here, where no file is likely to be.
const POINT_LISTS: u32 = 3 << 30;

/// The attributes of an `IfcSweptAreaSolid`, and one each of an arbitrary profile and an `IfcIndexedPolyCurve`.
const PROFILE: usize = 0;
const POSITION: usize = 1;
const OUTLINE: usize = 2;
const HOLES: usize = 3;
const SEGMENTS: usize = 1;

// Attributes of an `IfcBooleanResult`.
const OPERATOR: usize = 0;
const OPERANDS: [usize; 2] = [1, 2];

/// The attribute of a B-rep with voids.
const VOIDS: usize = 1;

pub(super) struct Item {
    pub(super) mesh: Mesh,
    /// The greatest coordinate that was rounded to single precision.
    pub(super) reach: f64,
    /// It is made of prisms over straight lines, and of half-spaces.
    pub(super) is_polyhedral: bool,
    /// From the mesh to the frame of the representation.
    frame: DAffine3,
}

impl Item {
    pub(super) fn placed(&self, transform: DAffine3) -> Mesh {
        let (transform, mut mesh) = (transform * self.frame, self.mesh.clone());
        mesh.vertices.iter_mut().for_each(|it| *it = transform.transform_point3((*it).into()).to_array());
        if transform.matrix3.determinant() < 0.0 {
            mesh.reverse();
        }
        mesh
    }
}

pub(super) struct ItemMesher<'a> {
    file: &'a File<'a>,
    budget: &'a Budget,
    decoder: EntityDecoder<'a>,
    /// It leaves lengths in the file's unit.
    router: GeometryRouter,
    curves: ProfileProcessor,
}

impl<'a> ItemMesher<'a> {
    pub(super) fn new(file: &'a File, budget: &'a Budget) -> Self {
        let curves = ProfileProcessor::new(IfcSchema::new());
        Self { file, budget, decoder: file.decoder(), router: GeometryRouter::new(), curves }
    }

    pub(super) fn mesh(&mut self, id: u32) -> Result<Item, Reason> {
        let item = guard::catching(|| self.try_mesh(id));
        self.decoder.clear_entity_cache();
        item.map_err(|error| {
            *self = Self::new(self.file, self.budget);
            format!("#{id}: {}", short_name(&error.to_string()))
        })
    }

    fn try_mesh(&mut self, id: u32) -> Result<Item, Error> {
        let record = self.decoder.decode_by_id(id).map_err(Error::invalid)?;
        let is_polyhedral = self.is_prism_over_lines(&record).unwrap_or(false);
        curves::amend(&record, &mut self.decoder, &self.curves)?;
        profiles::amend(&record, &mut self.decoder, &self.curves);
        self.solid(record).map(|item| Item { is_polyhedral: is_polyhedral || item.is_polyhedral, ..item })
    }

    fn solid(&mut self, record: DecodedEntity) -> Result<Item, Error> {
        if let Some(mesh) = advanced::tessellate(&record, &mut self.decoder, self.budget) {
            return Ok(Item { mesh, reach: 0.0, frame: DAffine3::IDENTITY, is_polyhedral: false });
        }
        let operands = self.operands(&record);
        let base = operands.as_ref().filter(|it| !it.1.is_empty()).map(|(base, _)| base.mesh.clone());
        if let Some(item) = operands.and_then(|(base, cutters)| self.difference(base, cutters)) {
            return Ok(item);
        }
        self.mitre_operands(&record)?;
        let is_polyhedral = self.is_prism_over_lines(&record).unwrap_or(false);
        let mut item = Item { is_polyhedral, ..self.whole(record.clone())? };
        let is_torn = is_boolean(&record) && !item.mesh.is_closed();
        if let Some(base) = base.or_else(|| is_torn.then(|| self.sources(&record))?).filter(Mesh::is_closed) {
            let width = openings::WIDEST_CRACK * openings::flush(self.file.metres_per_unit);
            let sealed = item.mesh.sealed(width + SHARE_OF_REACH * item.reach);
            item.mesh = sealed
                .ok_or_else(|| Error::invalid("a Boolean operation leaves it open"))?
                .without_flaps(&base);
        }
        Ok(item)
    }

    /// The solid at the start of a chain of differences, and what is taken from it, from the last to the first.
    fn operands(&mut self, record: &DecodedEntity) -> Option<(Item, Vec<DecodedEntity>)> {
        let (mut base, mut cutters) = (is_difference(record).then(|| record.clone())?, Vec::new());
        while is_difference(&base) {
            let [first, second] = OPERANDS.map(|at| self.decoder.decode_by_id(base.get_ref(at)?).ok());
            cutters.push(second?);
            base = first?;
        }
        cutters.retain(|cutter| self.bore(&mut base, cutter).is_none());
        Some((self.solid(base).ok()?, cutters))
    }

    /// The solids that a Boolean result is made from, as one mesh.
    fn sources(&mut self, record: &DecodedEntity) -> Option<Mesh> {
        let mut leaves = self.leaves(record);
        leaves.retain(|leaf| !leaf.ifc_type.is_subtype_of(IfcType::IfcHalfSpaceSolid));
        let meshes = leaves.into_iter().map(|leaf| Some(self.whole(leaf).ok()?.placed(DAffine3::IDENTITY)));
        Some(Mesh::joined(&meshes.collect::<Option<Vec<_>>>()?))
    }

    /// The operands of a tree of Boolean results that are none themselves.
    fn leaves(&mut self, record: &DecodedEntity) -> Vec<DecodedEntity> {
        let (mut pending, mut seen, mut leaves) =
            (vec![record.clone()], hashbrown::HashSet::new(), Vec::new());
        while let Some(node) = pending.pop() {
            if is_boolean(&node) {
                let operands = (0..3).filter_map(|at| node.get_ref(at)).filter(|&id| seen.insert(id));
                pending.extend(operands.filter_map(|id| self.decoder.decode_by_id(id).ok()));
            } else {
                leaves.push(node);
            }
        }
        leaves
    }

    /// Makes a swept disk hollow, if the cutter is a thinner one along the same directrix.
    fn bore(&mut self, pipe: &mut DecodedEntity, cutter: &DecodedEntity) -> Option<()> {
        [&*pipe, cutter].iter().all(|it| it.ifc_type == IfcType::IfcSweptDiskSolid).then_some(())?;
        let (radius, bore) = (cutter.get_float(RADIUS)?, pipe.get_float(INNER_RADIUS).unwrap_or(0.0));
        (radius > bore && radius < pipe.get_float(RADIUS)? && cutter.get_float(INNER_RADIUS).is_none())
            .then_some(())?;
        let [own, other] = [&*pipe, cutter].map(|it| Path::any(it, &mut self.decoder, &self.curves));
        own?.coincides(&other?, openings::flush(self.file.metres_per_unit)).then_some(())?;
        *Arc::make_mut(&mut pipe.attributes).get_mut(INNER_RADIUS)? = AttributeValue::Float(radius);
        Some(())
    }

    /// It is `None` if that is left to the library.
    fn difference(&mut self, mut item: Item, cutters: Vec<DecodedEntity>) -> Option<Item> {
        if cutters.is_empty() {
            return Some(item);
        }
        let flush = openings::flush(self.file.metres_per_unit);
        let whole = item.placed(DAffine3::IDENTITY);
        let mut cells = Vec::new();
        whole.is_closed().then_some(())?;
        for cutter in cutters.into_iter().rev() {
            cells.extend(if cutter.ifc_type.is_subtype_of(IfcType::IfcHalfSpaceSolid) {
                let boundary = cutter.get_ref(clipping::BOUNDARY);
                item.is_polyhedral &= boundary.is_none_or(|id| self.is_straight(id) == Some(true));
                clipping::cells(&cutter, &whole, flush, &mut self.decoder, &self.curves)?
            } else {
                let own = self.solid(cutter).ok()?;
                item.reach = item.reach.max(own.reach);
                item.is_polyhedral &= own.is_polyhedral;
                Polyhedron::new(&own.placed(DAffine3::IDENTITY), flush)?.into_cells()?
            });
        }
        let mesh = openings::FLUSH_SHARES.iter().find_map(|share| {
            let mut rest = Polyhedron::new(&whole, share * flush)?;
            cells.iter().try_for_each(|cell| rest.subtract(cell))?;
            rest.into_mesh()
        });
        let mesh = Some(mesh?.without_flaps(&whole)).filter(|mesh| !mesh.triangles.is_empty())?;
        Some(Item { mesh, frame: DAffine3::IDENTITY, ..item })
    }

    fn is_prism_over_lines(&mut self, record: &DecodedEntity) -> Option<bool> {
        (record.ifc_type == IfcType::IfcExtrudedAreaSolid).then_some(())?;
        let profile = self.decoder.decode_by_id(record.get_ref(PROFILE)?).ok()?;
        if !profile.ifc_type.is_subtype_of(IfcType::IfcArbitraryClosedProfileDef) {
            return Some(profile.ifc_type == IfcType::IfcRectangleProfileDef);
        }
        let mut outlines = profile.get_refs(HOLES).unwrap_or_default();
        outlines.push(profile.get_ref(OUTLINE)?);
        Some(outlines.into_iter().all(|outline| self.is_straight(outline) == Some(true)))
    }

    fn is_straight(&mut self, outline: u32) -> Option<bool> {
        let outline = self.decoder.decode_by_id(outline).ok()?;
        Some(match outline.ifc_type {
            IfcType::IfcIndexedPolyCurve => {
                let is_line = |it: &AttributeValue| it.as_typed().is_some_and(|it| it.0 == "IFCLINEINDEX");
                outline.get(SEGMENTS)?.as_list().is_none_or(|segments| segments.iter().all(is_line))
            }
            class => class == IfcType::IfcPolyline,
        })
    }

    /// Stands a mesh in for each operand of a Boolean result that the library would pinch or revolve coarsely.
    fn mitre_operands(&mut self, record: &DecodedEntity) -> Result<(), Error> {
        use AttributeValue::{EntityRef, Float, Integer, List, Null};
        for node in self.leaves(record) {
            if node.id != record.id
                && (node.ifc_type == IfcType::IfcRevolvedAreaSolid
                    || Path::of(&node, &mut self.decoder, &self.curves).is_some())
            {
                // The stand-ins of an earlier call, for an operand of this result, are still in use.
                let (id, list) = (node.id, POINT_LISTS + node.id % (1 << 29));
                let mesh = self.whole(node)?.placed(DAffine3::IDENTITY);
                let points = mesh.vertices.iter().map(|it| List(it.map(Float).into())).collect();
                let faces =
                    mesh.triangles.iter().map(|it| List(it.map(|at| Integer(i64::from(at) + 1)).into()));
                let attributes = vec![EntityRef(list), Null, Null, List(faces.collect()), Null];
                let added = [
                    DecodedEntity::new(list, IfcType::IfcCartesianPointList3D, vec![List(points)]),
                    DecodedEntity::new(id, IfcType::IfcTriangulatedFaceSet, attributes),
                ];
                self.decoder
                    .inject_shared_cache(&added.into_iter().map(|it| (it.id, Arc::new(it))).collect());
            }
        }
        Ok(())
    }

    fn whole(&mut self, mut record: DecodedEntity) -> Result<Item, Error> {
        let position = self.take_position(&mut record)?;
        let mut item = match Path::of(&record, &mut self.decoder, &self.curves) {
            Some(path) => self.mitred(&record, &path)?,
            None => self.mesh_near_origin(&record)?,
        };
        if let Some(finer) = self.revolved(&record, &item) {
            item = finer;
        }
        if let Some(path) = Path::any(&record, &mut self.decoder, &self.curves) {
            square_ends(&mut item.mesh, &path, item.frame.translation);
        }
        self.add_voids(&record, &mut item)?;
        item.frame = position * item.frame;
        match item.mesh.triangles.is_empty() {
            true => Err(Error::invalid(format_args!("this {} gives no faces", record.ifc_type.name()))),
            false => Ok(item),
        }
    }

    /// The library makes only the outer shell of a B-rep.
    fn add_voids(&mut self, record: &DecodedEntity, item: &mut Item) -> Result<(), Error> {
        let class = match record.ifc_type {
            IfcType::IfcFacetedBrepWithVoids => IfcType::IfcFacetedBrep,
            IfcType::IfcAdvancedBrepWithVoids => IfcType::IfcAdvancedBrep,
            _ => return Ok(()),
        };
        let mut corners = Vec::from_iter(item.mesh.corners());
        for shell in record.get_refs(VOIDS).unwrap_or_default() {
            let solid = DecodedEntity::new(shell, class.clone(), vec![AttributeValue::EntityRef(shell)]);
            let void = self.mesh_near_origin(&solid)?;
            let mut mesh = void.placed(item.frame.inverse());
            if mesh.volume() > 0.0 {
                mesh.reverse();
            }
            corners.extend(mesh.corners());
        }
        item.mesh = Mesh::welded(corners);
        Ok(())
    }

    fn mitred(&mut self, record: &DecodedEntity, path: &Path) -> Result<Item, Error> {
        let (section, reach) = if record.ifc_type == IfcType::IfcSweptDiskSolid {
            (path.disk(record)?, 0.0)
        } else {
            let metre = self.file.metres_per_unit.recip();
            let stub = path.stub(record, metre, &mut self.decoder);
            let stub = self.mesh_near_origin(&stub)?;
            (path.cap(&stub.placed(DAffine3::IDENTITY), metre), stub.reach)
        };
        Ok(Item {
            mesh: path.sweep(&section, self.budget)?,
            reach,
            frame: DAffine3::IDENTITY,
            is_polyhedral: false,
        })
    }

    /// It is `None` for another kind of item, and if the library's mesh serves.
    fn revolved(&mut self, record: &DecodedEntity, coarse: &Item) -> Option<Item> {
        (record.ifc_type == IfcType::IfcRevolvedAreaSolid).then_some(())?;
        let revolution = Revolution::of(record, &coarse.placed(DAffine3::IDENTITY), &mut self.decoder)?;
        let metre = self.file.metres_per_unit.recip();
        let stub = Revolution::stub(record, metre, &mut self.decoder)?;
        let stub = self.mesh_near_origin(&stub).ok()?;
        let mesh = revolution.sweep(&stub.placed(DAffine3::IDENTITY), metre)?;
        Some(Item { mesh, reach: stub.reach, frame: DAffine3::IDENTITY, is_polyhedral: false })
    }

    fn mesh_near_origin(&mut self, record: &DecodedEntity) -> Result<Item, Error> {
        let mut item = self.mesh_about(record, DVec3::ZERO)?;
        let centre = item.mesh.centre();
        if centre.length() * self.file.metres_per_unit > FAR {
            item = self.mesh_about(record, centre.round())?;
        }
        if item.reach * self.file.metres_per_unit > TOO_FAR {
            return Err(Error::invalid("its points are too far from its origin for single precision"));
        }
        Ok(item)
    }

    /// Takes its placement from a swept profile, to apply it in doubles.
    fn take_position(&mut self, record: &mut DecodedEntity) -> Result<DAffine3, Error> {
        use IfcType::*;
        let classes = [
            IfcExtrudedAreaSolid,
            IfcRevolvedAreaSolid,
            IfcSurfaceCurveSweptAreaSolid,
            IfcFixedReferenceSweptAreaSolid,
        ];
        let is_swept = classes.contains(&record.ifc_type);
        let Some(id) = record.get_ref(POSITION).filter(|_| is_swept) else { return Ok(DAffine3::IDENTITY) };
        Arc::make_mut(&mut record.attributes)[POSITION] = AttributeValue::Null;
        clipping::frame(id, &mut self.decoder)
    }

    /// The library moves the origin only for some classes of item. The mesh's own place tells whether it did.
    fn mesh_about(&mut self, record: &DecodedEntity, origin: DVec3) -> Result<Item, Error> {
        let (mesh, shift) = self.ask_library(record, origin)?;
        let is_extrusion = record.ifc_type == IfcType::IfcExtrudedAreaSolid;
        let offset = if is_extrusion { origin.with_z(0.0) } else { origin };
        let is_moved = mesh.centre().distance(origin - offset) < mesh.centre().distance(origin);
        let frame = DAffine3::from_translation(if is_moved { shift + offset } else { shift });
        Ok(Item { reach: mesh.reach(), mesh, frame, is_polyhedral: false })
    }

    /// A mesh that rounding has collapsed keeps its points, which tell where it is.
    fn ask_library(&mut self, record: &DecodedEntity, origin: DVec3) -> Result<(Mesh, DVec3), Error> {
        self.router.set_rtc_offset(origin.into());
        let (_budget, record) = (kernel::budget::enter_element(), self.with_profile_about(record, origin));
        let mut made = self.face_sets(&record).map_or_else(|| self.process(&record), Ok)?;
        if !made.positions.iter().all(|x| x.is_finite()) {
            return Err(Error::invalid("a coordinate is out of range"));
        }
        let noise = NOISE * made.positions.iter().fold(0.0, |far, x| x.abs().max(far));
        made.positions.iter_mut().filter(|x| x.abs() < noise).for_each(|x| *x = 0.0);
        orient_mesh_outward(&mut made);
        let mut mesh = from_library(&made, 1.0, DVec3::ZERO);
        // A clipped face and its cap may round one corner differently.
        if record.ifc_type.is_subtype_of(IfcType::IfcBooleanResult) && !mesh.is_closed() {
            let stitched = mesh.stitched(SHARE_OF_REACH * mesh.reach());
            if stitched.is_closed() {
                mesh = stitched;
            }
        }
        if mesh.triangles.is_empty() {
            mesh.vertices = points(&made).map(|point| point.to_array()).collect();
        }
        Ok((mesh, made.origin.into()))
    }

    fn process(&mut self, record: &DecodedEntity) -> Result<ifc_lite_geometry::Mesh, Error> {
        let mesh =
            || self.router.process_representation_item(record, &mut self.decoder).map_err(Error::invalid);
        let made = warnings::as_error(mesh);
        let is_whole = self.check_whole();
        made.and_then(|made| is_whole.map(|()| made))
    }

    /// The library reads polygons several times faster from a B-rep than from a surface model.
    fn face_sets(&mut self, record: &DecodedEntity) -> Option<ifc_lite_geometry::Mesh> {
        use IfcType::{IfcFaceBasedSurfaceModel, IfcFacetedBrep, IfcShellBasedSurfaceModel};
        matches!(record.ifc_type, IfcFaceBasedSurfaceModel | IfcShellBasedSurfaceModel).then_some(())?;
        let mut whole = ifc_lite_geometry::Mesh::new();
        for set in record.get_refs(0)? {
            let faces = self.decoder.get_entity_ref_list_fast(set)?;
            faces.into_iter().all(|face| self.file.is_a(face, b"IFCFACE")).then_some(())?;
            let brep = DecodedEntity::new(set, IfcFacetedBrep, vec![AttributeValue::EntityRef(set)]);
            let made = self.process(&brep).ok().filter(|made| made.origin == [0.0; 3])?;
            let first = (whole.positions.len() / 3) as u32;
            whole.indices.extend(made.indices.iter().map(|index| first + index));
            whole.positions.extend(made.positions);
        }
        Some(whole)
    }

    /// Civil models extrude profiles that are drawn in map coordinates. This wraps such a profile in an
    /// `IfcDerivedProfileDef` that moves it, under numbers that no file is likely to use.
    fn with_profile_about(&mut self, record: &DecodedEntity, origin: DVec3) -> DecodedEntity {
        use AttributeValue::{EntityRef, Enum, Float, List, Null};
        let mut record = record.clone();
        if origin == DVec3::ZERO || record.ifc_type != IfcType::IfcExtrudedAreaSolid {
            return record;
        }
        let [point, operator, profile] = [1, 2, 3].map(|n| u32::MAX - n);
        let drawn = std::mem::replace(&mut Arc::make_mut(&mut record.attributes)[0], EntityRef(profile));
        let added = [
            (point, IfcType::IfcCartesianPoint, vec![List(vec![Float(-origin.x), Float(-origin.y)])]),
            (
                operator,
                IfcType::IfcCartesianTransformationOperator2D,
                vec![Null, Null, EntityRef(point), Null],
            ),
            (
                profile,
                IfcType::IfcDerivedProfileDef,
                vec![Enum("AREA".into()), Null, drawn, EntityRef(operator), Null],
            ),
        ];
        let entry = |(id, class, attributes)| (id, Arc::new(DecodedEntity::new(id, class, attributes)));
        self.decoder.inject_shared_cache(&added.into_iter().map(entry).collect());
        record
    }

    /// The library goes on without a face or a cut that it cannot make, and only keeps a record.
    fn check_whole(&self) -> Result<(), Error> {
        use BoolFailureReason::{CutterUnionUnavailable, KernelError, NoBoundsOverlap};
        let failures = self.router.take_csg_failures().into_values().flatten();
        if let Some(class) = self.router.take_unsupported_items().into_keys().min() {
            return Err(Error::invalid(format_args!("an {class} in it cannot be read")));
        }
        let is_harmless = |it: &_| matches!(it, NoBoundsOverlap | CutterUnionUnavailable | KernelError(_));
        match failures.map(|failure| failure.reason).find(|reason| !is_harmless(reason)) {
            Some(reason) => Err(Error::invalid(format_args!("a Boolean operation failed: {reason}"))),
            None => Ok(()),
        }
    }
}

fn is_boolean(record: &DecodedEntity) -> bool {
    [IfcType::IfcBooleanResult, IfcType::IfcCsgSolid].into_iter().any(|it| record.ifc_type.is_subtype_of(it))
}

fn is_difference(record: &DecodedEntity) -> bool {
    matches!(record.ifc_type, IfcType::IfcBooleanResult | IfcType::IfcBooleanClippingResult)
        && record.get(OPERATOR).and_then(AttributeValue::as_enum) == Some("DIFFERENCE")
}

fn points(mesh: &ifc_lite_geometry::Mesh) -> impl Iterator<Item = DVec3> {
    mesh.positions.chunks_exact(3).map(|point| Vec3::from_slice(point).as_dvec3())
}

/// Its positions are multiplied by `scale`, and then moved by `shift`.
pub(super) fn from_library(mesh: &ifc_lite_geometry::Mesh, scale: f64, shift: DVec3) -> Mesh {
    let vertices = points(mesh).map(|point| (point * scale + shift).to_array()).collect();
    Mesh::joined(&[Mesh { vertices, triangles: mesh.indices.as_chunks().0.to_vec() }])
}
