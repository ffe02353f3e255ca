// A robot among obstacles, as Pinocchio holds it.
#pragma once

#include <pinocchio/fwd.hpp>
// Pinocchio's first header must precede Boost's.
#include <coal/broadphase/broadphase_dynamic_AABB_tree.h>

#include <optional>
#include <pinocchio/collision/broadphase.hpp>
#include <pinocchio/parsers/srdf.hpp>
#include <pinocchio/parsers/urdf.hpp>

#include "protocol.hpp"

using Eigen::VectorXd;
using protocol::Request;
namespace pin = pinocchio;

inline std::string text(const Request& request, const std::string& name) {
  const auto& bytes = request.job.at(name);
  std::string text;
  for (double byte : bytes) text.push_back(char(int(byte)));
  return text;
}

// From a position and a quaternion (xyzw).
inline pin::SE3 pose_of(const double* row) {
  return {Eigen::Quaterniond(row[6], row[3], row[4], row[5]), Eigen::Vector3d(row[0], row[1], row[2])};
}

// Pinocchio takes the angle of a continuous joint as its cosine and sine.
inline const VectorXd& coordinates(const pin::Model& model, const VectorXd& values, VectorXd& q) {
  if (model.nq == model.nv) return values;
  for (int joint = 1; joint < model.njoints; ++joint) {
    int from = model.idx_vs[joint], to = model.idx_qs[joint];
    if (model.nqs[joint] == 1) q[to] = values[from];
    if (model.nqs[joint] == 2) q[to] = std::cos(values[from]), q[to + 1] = std::sin(values[from]);
  }
  return q;
}

struct Cell {
  pin::Model model;
  pin::GeometryModel geometry;
  // How many of the geometry's objects are the robot's own. They come first.
  size_t links;

  explicit Cell(const Request& request) : by_pairs(request.variant == "pairs") {
    pin::urdf::buildModel(text(request, "urdf"), model, false, true);
    pin::urdf::buildGeom(model, text(request, "urdf"), pin::COLLISION, geometry, text(request, "packages"));
    geometry.addAllCollisionPairs();
    pin::srdf::removeCollisionPairs(model, geometry, text(request, "srdf"));
    links = geometry.ngeoms;
    // A row is half extents and a pose.
    for (const double* row : request.rows("boxes", 10, [](const double* row) { return row; }))
      add("box" + std::to_string(geometry.ngeoms), std::make_shared<coal::Box>(2 * row[0], 2 * row[1], 2 * row[2]), pose_of(row + 3));
    for (auto& object : geometry.geometryObjects) object.geometry->computeLocalAABB();
    data.emplace(model);
    converted.resize(model.nq);
    prepare();
  }

  // An obstacle or, with a joint, a load. `prepare` must follow.
  void add(const std::string& name, std::shared_ptr<coal::CollisionGeometry> shape, const pin::SE3& pose, size_t joint = 0) {
    auto index = geometry.addGeometryObject({name, joint, 0, pose, shape});
    for (size_t other = 0; other < (joint ? index : links); ++other)
      if (!joint || geometry.geometryObjects[other].parentJoint != joint) geometry.addCollisionPair({other, index});
  }

  // Makes the working data anew, as Pinocchio needs after a change of shapes or pairs.
  void prepare() {
    placed.emplace(geometry);
    for (auto& settings : placed->collisionRequests) {
      settings.enable_contact = false;
      settings.distance_upper_bound = settings.break_distance = 0;
    }
    if (by_pairs) return;
    manager.emplace(&model, &geometry, &*placed);
    callback.emplace(geometry, *placed, true);
  }

  bool collides(const VectorXd& values) {
    pin::updateGeometryPlacements(model, *data, geometry, *placed, coordinates(model, values, converted));
    if (by_pairs) return pin::computeCollisions(geometry, *placed, true);
    manager->update(false);
    manager->collide(&*callback);
    return callback->collision;
  }

 private:
  bool by_pairs;
  VectorXd converted;
  std::optional<pin::Data> data;
  std::optional<pin::GeometryData> placed;
  std::optional<pin::BroadPhaseManagerTpl<coal::DynamicAABBTreeCollisionManager>> manager;
  std::optional<pin::CollisionCallBackDefault> callback;
};
