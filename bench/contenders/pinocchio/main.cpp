// Pinocchio's kinematics with Coal's tests, behind its dynamic-tree manager. The variant `pairs` goes through
// the list of pairs instead.
#include <pinocchio/fwd.hpp>
// Pinocchio's first header must precede Boost's.
#include <coal/broadphase/broadphase_dynamic_AABB_tree.h>

#include <pinocchio/collision/broadphase.hpp>
#include <pinocchio/parsers/srdf.hpp>
#include <pinocchio/parsers/urdf.hpp>

#include "protocol.hpp"

using Eigen::MatrixXd;
using Eigen::VectorXd;
using protocol::Request;
namespace pin = pinocchio;

std::string text(const Request& request, const std::string& name) {
  const auto& bytes = request.job.at(name);
  std::string text;
  for (double byte : bytes) text.push_back(char(int(byte)));
  return text;
}

// A row is half extents, a position and a quaternion (xyzw).
void add_boxes(const Request& request, pin::GeometryModel& geometry) {
  size_t links = geometry.ngeoms;
  for (const double* row : request.rows("boxes", 10, [](const double* row) { return row; })) {
    pin::SE3 pose(Eigen::Quaterniond(row[9], row[6], row[7], row[8]), Eigen::Vector3d(row[3], row[4], row[5]));
    auto box = std::make_shared<coal::Box>(2 * row[0], 2 * row[1], 2 * row[2]);
    auto index = geometry.addGeometryObject({"box" + std::to_string(geometry.ngeoms), 0, 0, pose, box});
    for (size_t link = 0; link < links; ++link) geometry.addCollisionPair({link, index});
  }
}

// Pinocchio takes the angle of a continuous joint as its cosine and sine.
const VectorXd& coordinates(const pin::Model& model, const VectorXd& values, VectorXd& q) {
  if (model.nq == model.nv) return values;
  for (int joint = 1; joint < model.njoints; ++joint) {
    int from = model.idx_vs[joint], to = model.idx_qs[joint];
    if (model.nqs[joint] == 1) q[to] = values[from];
    if (model.nqs[joint] == 2) q[to] = std::cos(values[from]), q[to + 1] = std::sin(values[from]);
  }
  return q;
}

// Samples between the ends, which are known to be free, coarse to fine as OMPL does.
template <class CollidesAt>
bool any_sample_collides(int steps, CollidesAt collides_at) {
  int stride = 1;
  while (2 * stride < steps) stride *= 2;
  for (; stride > 0; stride /= 2)
    for (int i = stride; i < steps; i += 2 * stride)
      if (collides_at(double(i) / steps)) return true;
  return false;
}

// A column of coefficients for each power of the time. The columns of `ends` are the positions and their
// derivatives at time 0, and then those at time 1.
MatrixXd hermite(const MatrixXd& ends) {
  int terms = ends.cols(), orders = terms / 2;
  MatrixXd conditions = MatrixXd::Zero(terms, terms);
  for (int power = 0; power < terms; ++power)
    for (int order = 0, factor = 1; order < orders; factor *= power - order++) {
      conditions(power, order) = power == order ? factor : 0;
      conditions(power, orders + order) = factor;
    }
  return ends * conditions.inverse();
}

const VectorXd& evaluate(const MatrixXd& terms, double time, VectorXd& q) {
  q = terms.col(terms.cols() - 1);
  for (int power = terms.cols() - 2; power >= 0; --power) q = q * time + terms.col(power);
  return q;
}

// How many even steps of time keep each joint's move within `step`.
int steps_for(const MatrixXd& terms, double step) {
  const int probes = 256;
  VectorXd from, to;
  double longest = 0;
  for (int i = 0; i < probes; ++i) {
    VectorXd move = evaluate(terms, (i + 1.0) / probes, to) - evaluate(terms, double(i) / probes, from);
    longest = std::max(longest, move.cwiseAbs().maxCoeff());
  }
  return std::ceil(longest * probes / step);
}

int main(int count, char** arguments) {
  Request request(count, arguments);
  pin::Model model;
  pin::urdf::buildModel(text(request, "urdf"), model, false, true);
  pin::GeometryModel geometry;
  pin::urdf::buildGeom(model, text(request, "urdf"), pin::COLLISION, geometry, text(request, "packages"));
  geometry.addAllCollisionPairs();
  pin::srdf::removeCollisionPairs(model, geometry, text(request, "srdf"));
  add_boxes(request, geometry);
  for (auto& object : geometry.geometryObjects) object.geometry->computeLocalAABB();

  pin::Data data(model);
  pin::GeometryData placed(geometry);
  for (auto& settings : placed.collisionRequests) {
    settings.enable_contact = false;
    settings.distance_upper_bound = settings.break_distance = 0;
  }
  pin::BroadPhaseManagerTpl<coal::DynamicAABBTreeCollisionManager> manager(&model, &geometry, &placed);
  pin::CollisionCallBackDefault callback(geometry, placed, true);
  VectorXd converted(model.nq);
  auto collides = [&, by_pairs = request.variant == "pairs"](const VectorXd& values) {
    pin::updateGeometryPlacements(model, data, geometry, placed, coordinates(model, values, converted));
    if (by_pairs) return pin::computeCollisions(geometry, placed, true);
    manager.update(false);
    manager.collide(&callback);
    return callback.collision;
  };

  const double* step = request.find("step");
  VectorXd q(model.nv);
  // A spline's coefficients and its number of samples are found before the clock starts.
  if (const double* derivatives = request.find("derivatives")) {
    int columns = 2 * (1 + int(*derivatives));
    auto splines = request.rows("configurations", model.nv * columns, [&](const double* row) {
      MatrixXd terms = hermite(Eigen::Map<const MatrixXd>(row, model.nv, columns));
      return std::pair(terms, steps_for(terms, *step));
    });
    protocol::serve_queries(splines, [&](const MatrixXd& terms, int steps) {
      return any_sample_collides(steps, [&](double time) { return collides(evaluate(terms, time, q)); });
    });
    return 0;
  }

  // A motion is two configurations.
  auto inputs = request.rows("configurations", model.nv * (step ? 2 : 1), [&](const double* row) {
    auto read = [&](const double* values) { return VectorXd(Eigen::Map<const VectorXd>(values, model.nv)); };
    return std::pair(read(row), read(step ? row + model.nv : row));
  });
  protocol::serve_queries(inputs, [&](const VectorXd& from, const VectorXd& to) {
    if (!step) return collides(from);
    int steps = std::ceil((to - from).cwiseAbs().maxCoeff() / *step);
    return any_sample_collides(steps, [&](double time) { return collides(q = from + (to - from) * time); });
  });
}
