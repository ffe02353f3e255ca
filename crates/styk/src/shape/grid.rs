//! Height fields and voxel sets as shapes.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::{Bounds, Class, Geometry, Mesh, Placed, Shape};
use crate::error::Result;
use crate::grid::Grid;
use crate::heightfield::HeightField;
use crate::math::{Isometry, Vec3, max, max_norm};
use crate::voxels::Voxels;

#[derive(Clone)]
pub(crate) enum GridShape {
    HeightField(HeightField),
    Voxels(Voxels),
}

impl Deref for GridShape {
    type Target = dyn Grid;

    #[inline]
    fn deref(&self) -> &Self::Target {
        match self {
            Self::HeightField(field) => field,
            Self::Voxels(voxels) => voxels,
        }
    }
}

impl GridShape {
    /// Those of an empty one are its origin.
    pub fn bounds(&self) -> Bounds {
        let (center, half) =
            self.aabb().map_or((Vec3::ZERO, Vec3::ZERO), |aabb| (aabb.center(), aabb.half()));
        Bounds { center, half, radius: 0.0 }
    }

    #[inline]
    pub fn reach(&self) -> f64 {
        let corner = self.aabb().map_or(Vec3::ZERO, |aabb| aabb.high.max(-aabb.low));
        max(corner.length(), max_norm(corner))
    }

    /// The shorter side of a cell.
    pub fn cell_size(&self) -> f64 {
        match self {
            Self::HeightField(field) => field.spacing()[0].min(field.spacing()[1]),
            Self::Voxels(voxels) => voxels.size(),
        }
    }

    /// Calls `visit` with a [part](Grid::part).
    #[inline]
    pub fn with_part<T>(&self, number: u32, floor: Vec3, visit: impl FnOnce(&Placed) -> T) -> T {
        let (convex, origin) = self.part(number, floor);
        visit(&Placed { class: Class::Convex(&convex), pose: Isometry::shift(origin) })
    }

    /// Visits the cubes of a voxel set, or the ground as one mesh, which is closed if it has depth.
    pub fn each_piece(
        &self,
        pose: &Isometry,
        visit: &mut dyn FnMut(&Geometry, &Isometry) -> Result<()>,
    ) -> Result<()> {
        match self {
            _ if self.aabb().is_none() => Ok(()),
            Self::HeightField(field) => {
                let (vertices, triangles) = field.triangles(field.is_solid());
                let mesh = Mesh::new(vertices, triangles)?;
                visit(&Geometry::Mesh(if field.is_solid() { mesh.solid() } else { mesh.hollow() }), pose)
            }
            Self::Voxels(voxels) => {
                let cube = Geometry::Convex(voxels.cube());
                let at = |cell| Isometry { translation: pose.apply(voxels.center(cell)), ..*pose };
                voxels.cells().try_for_each(|cell| visit(&cube, &at(cell)))
            }
        }
    }

    /// A total order among those of one kind.
    pub fn compare(&self, other: &Self) -> Ordering {
        let ends = |grid: &Self| grid.aabb().map(|aabb| [aabb.low.to_array(), aabb.high.to_array()]);
        let order = ends(self).partial_cmp(&ends(other)).filter(|order| order.is_ne());
        let by_content = || match (self, other) {
            _ if std::ptr::eq(self, other) => None,
            (Self::Voxels(a), Self::Voxels(b)) => {
                Some(a.len().cmp(&b.len()).then_with(|| a.cells().cmp(b.cells())))
            }
            (Self::HeightField(a), Self::HeightField(b)) => {
                let [own, other] =
                    [a, b].map(|it| (it.columns(), it.spacing(), it.up().name(), it.heights()));
                own.partial_cmp(&other).map(|order| order.then_with(|| a.parts().cmp(b.parts())))
            }
            _ => None,
        };
        order.or_else(by_content).unwrap_or(Ordering::Equal)
    }
}

impl fmt::Debug for GridShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::HeightField(field) => field.fmt(f),
            Self::Voxels(voxels) => voxels.fmt(f),
        }
    }
}

impl Shape<3> {
    /// Solid ground under a grid of heights, as [`HeightField::new`] makes it.
    pub fn height_field(heights: &[f64], columns: usize, spacing: impl Into<[f64; 2]>) -> Result<Self> {
        HeightField::new(heights, columns, spacing).map(Self::from)
    }

    /// Solid cubes on a grid, as [`Voxels::new`] makes them.
    pub fn voxels(cells: impl IntoIterator<Item = impl Into<[i32; 3]>>, size: f64) -> Result<Self> {
        Voxels::new(cells, size).map(Self::from)
    }

    /// The filled cells of a voxel set, and their size. `None` for any other shape, and for cells of no size.
    pub fn voxel_cells(&self) -> Option<(impl Iterator<Item = [i32; 3]>, f64)> {
        self.as_voxels().filter(|it| it.size().is_normal()).map(|it| (it.cells(), it.size()))
    }

    /// The height field that the shape is, if any.
    pub fn as_height_field(&self) -> Option<&HeightField> {
        if let Class::Grid(GridShape::HeightField(field)) = self.0.class() { Some(field) } else { None }
    }

    /// The same, to edit. If clones of the shape share it, it is copied first, and they keep the old one.
    pub fn as_height_field_mut(&mut self) -> Option<&mut HeightField> {
        if let GridShape::HeightField(field) = self.grid_mut()? { Some(field) } else { None }
    }

    /// The voxel set that the shape is, if any.
    pub fn as_voxels(&self) -> Option<&Voxels> {
        if let Class::Grid(GridShape::Voxels(voxels)) = self.0.class() { Some(voxels) } else { None }
    }

    /// The same, to edit. If clones of the shape share it, it is copied first, and they keep the old one.
    pub fn as_voxels_mut(&mut self) -> Option<&mut Voxels> {
        if let GridShape::Voxels(voxels) = self.grid_mut()? { Some(voxels) } else { None }
    }

    fn grid_mut(&mut self) -> Option<&mut GridShape> {
        if let Geometry::Grid(grid) = &mut self.0 { Some(Arc::make_mut(grid)) } else { None }
    }
}

impl From<HeightField> for Shape<3> {
    fn from(field: HeightField) -> Self {
        Self(Geometry::Grid(Arc::new(GridShape::HeightField(field))))
    }
}

impl From<Voxels> for Shape<3> {
    fn from(voxels: Voxels) -> Self {
        Self(Geometry::Grid(Arc::new(GridShape::Voxels(voxels))))
    }
}
