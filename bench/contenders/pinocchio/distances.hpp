// All pairs within a margin, signed, with their gradients in the joints. Each mesh is taken as its convex hull.
#pragma once

#include <coal/BVH/BVH_model.h>
#include <coal/shape/convex.h>

#include <pinocchio/algorithm/jacobian.hpp>
#include <pinocchio/collision/distance.hpp>

#include "cell.hpp"

inline void use_hulls(pin::GeometryModel& geometry) {
  for (auto& object : geometry.geometryObjects)
    if (auto mesh = std::dynamic_pointer_cast<coal::BVHModelBase>(object.geometry)) {
      mesh->buildConvexHull(true, "Qt");
      object.geometry = mesh->convex;
      object.geometry->computeLocalAABB();
    }
}

// The manager culls with the margin as Coal's security margin. The variant `pairs` measures every pair, and
// `spheres` those whose bounding spheres are within the margin.
inline void serve_distances(const Request& request, Cell& cell) {
  const double margin = *request.find("margin");
  const pin::Model& model = cell.model;
  pin::GeometryModel& geometry = cell.geometry;
  use_hulls(geometry);
  pin::Data data(model);
  pin::GeometryData placed(geometry);
  for (auto& settings : placed.collisionRequests) {
    settings.enable_contact = true;
    settings.security_margin = settings.distance_upper_bound = margin;
    settings.break_distance = 0;
  }
  pin::BroadPhaseManagerTpl<coal::DynamicAABBTreeCollisionManager> manager(&model, &geometry, &placed);
  pin::CollisionCallBackDefault callback(geometry, placed, false);
  pin::Data::Matrix6x jacobian(6, model.nv);
  VectorXd converted(model.nq), gradient(model.nv);
  std::vector<Eigen::Vector3d> centres(geometry.ngeoms);

  // What a pair adds to the answer.
  auto term = [&](size_t pair, double distance, const auto& points, const Eigen::Vector3d& normal) {
    if (distance > margin) return 0.0;
    gradient.setZero();
    for (int side = 0; side < 2; ++side) {
      const auto& ends = geometry.collisionPairs[pair];
      auto joint = geometry.geometryObjects[side ? ends.second : ends.first].parentJoint;
      if (joint == 0) continue;
      jacobian.setZero();
      pin::getJointJacobian(model, data, joint, pin::WORLD, jacobian);
      Eigen::Matrix<double, 6, 1> wrench;
      wrench << normal, points[side].cross(normal);
      gradient.noalias() += jacobian.transpose() * (wrench * (side ? 1.0 : -1.0));
    }
    return (margin - distance) * (1 + gradient.mean());
  };
  auto are_near = [&](const pin::CollisionPair& pair) {
    auto radius = [&](size_t at) { return geometry.geometryObjects[at].geometry->aabb_radius; };
    double reach = radius(pair.first) + radius(pair.second) + margin;
    return (centres[pair.first] - centres[pair.second]).squaredNorm() <= reach * reach;
  };
  const bool by_manager = request.variant.empty(), by_spheres = request.variant == "spheres";
  auto read = [&](const double* row) { return std::pair(VectorXd(Eigen::Map<const VectorXd>(row, model.nv)), 0); };
  protocol::serve_queries(request.rows("configurations", model.nv, read), [&](const VectorXd& values, int) {
    pin::computeJointJacobians(model, data, coordinates(model, values, converted));
    pin::updateGeometryPlacements(model, data, geometry, placed);
    if (by_manager) {
      manager.update(false);
      manager.collide(&callback);
    }
    for (size_t at = 0; by_spheres && at < centres.size(); ++at)
      centres[at] = placed.oMg[at].act(geometry.geometryObjects[at].geometry->aabb_center);
    double sum = 0;
    for (size_t pair = 0; pair < geometry.collisionPairs.size(); ++pair) {
      if (!by_manager && !by_spheres) {
        const auto& found = pin::computeDistance(geometry, placed, pair);
        sum += term(pair, found.min_distance, found.nearest_points, found.normal);
        continue;
      }
      if (by_spheres && are_near(geometry.collisionPairs[pair])) pin::computeCollision(geometry, placed, pair);
      if (auto& found = placed.collisionResults[pair]; found.isCollision()) {
        const auto& contact = found.getContact(0);
        sum += term(pair, contact.normal.dot(contact.nearest_points[1] - contact.nearest_points[0]), contact.nearest_points, contact.normal);
        found.clear();
      }
    }
    return sum;
  });
}
