// Pinocchio's kinematics with Coal's tests, behind its dynamic-tree manager. The variant `pairs` goes through
// the list of pairs instead.
#include "cell.hpp"
#include "distances.hpp"
#include "edits.hpp"

using Eigen::MatrixXd;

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
  Cell cell(request);
  if (serve_edits(request, cell)) return 0;
  if (request.task == "robot-distances") return serve_distances(request, cell), 0;
  if (request.find("points")) set_scan(cell, points_of(request, "points"), *request.find("size"));
  const pin::Model& model = cell.model;
  auto collides = [&](const VectorXd& values) { return cell.collides(values); };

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

  // A motion is two configurations. `steps`, if given, overrules `step`.
  const double* fixed_steps = request.find("steps");
  auto inputs = request.rows("configurations", model.nv * (step ? 2 : 1), [&](const double* row) {
    auto read = [&](const double* values) { return VectorXd(Eigen::Map<const VectorXd>(values, model.nv)); };
    return std::pair(read(row), read(step ? row + model.nv : row));
  });
  protocol::serve_queries(inputs, [&](const VectorXd& from, const VectorXd& to) {
    if (!step) return collides(from);
    int steps = fixed_steps ? *fixed_steps : std::ceil((to - from).cwiseAbs().maxCoeff() / *step);
    return any_sample_collides(steps, [&](double time) { return collides(q = from + (to - from) * time); });
  });
}
