// The tasks that change a cell before each answer.
#pragma once

#include <coal/BVH/BVH_model.h>
#include <coal/octree.h>

#include "cell.hpp"

using Points = Eigen::Matrix<double, Eigen::Dynamic, 3>;

inline Points points_of(const Request& request, const std::string& name) {
  const auto& values = request.job.at(name);
  return Eigen::Map<const Eigen::Matrix<double, Eigen::Dynamic, 3, Eigen::RowMajor>>(values.data(), values.size() / 3, 3);
}

// Makes an octree the obstacle named `scan`, in place of any earlier one.
inline void set_scan(Cell& cell, const Points& points, double size) {
  if (cell.geometry.existGeometryName("scan")) cell.geometry.removeGeometryObject("scan");
  auto octree = coal::makeOctree(points, size);
  octree->computeLocalAABB();
  cell.add("scan", octree, pin::SE3::Identity());
  cell.prepare();
}

inline auto mesh_of(const Request& request) {
  auto mesh = std::make_shared<coal::BVHModel<coal::OBBRSS>>();
  mesh->beginModel();
  mesh->addSubModel(request.triples<coal::Vec3s>("vertices"), request.triples<coal::Triangle>("triangles"));
  mesh->endModel();
  mesh->computeLocalAABB();
  return mesh;
}

// Gives whether the task is one of these, and has then served it.
inline bool serve_edits(const Request& request, Cell& cell) {
  // `edited` gets a configuration and its number.
  auto serve = [&](auto edited) {
    size_t number = 0;
    auto read = [&](const double* row) { return std::pair(VectorXd(Eigen::Map<const VectorXd>(row, cell.model.nv)), number++); };
    protocol::serve_queries(request.rows("configurations", cell.model.nv, read), edited);
    return true;
  };
  if (request.task == "robot-load") return serve([&](const VectorXd& values, size_t) { return Cell(request).collides(values); });
  if (request.task == "robot-move") {
    auto poses = request.rows("moves", 7, pose_of);
    return serve([&](const VectorXd& values, size_t number) {
      cell.geometry.geometryObjects[cell.links].placement = poses[number];
      return cell.collides(values);
    });
  }
  if (request.task == "robot-attach") {
    auto mesh = mesh_of(request);
    const auto& link = cell.model.frames[cell.model.getFrameId(text(request, "link"), pin::BODY)];
    return serve([&](const VectorXd& values, size_t) {
      cell.add("load", mesh, link.placement * pose_of(request.find("grasp")), link.parentJoint);
      cell.prepare();
      bool collides = cell.collides(values);
      cell.geometry.removeGeometryObject("load");
      return collides;
    });
  }
  if (request.task != "robot-frame") return false;
  Points points = points_of(request, "points");
  return serve([&](const VectorXd& values, size_t) {
    set_scan(cell, points, *request.find("size"));
    return cell.collides(values);
  });
}
