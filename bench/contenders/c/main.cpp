// The calls of contenders/styk/src/calls.rs, through the C functions.
#include <atomic>
#include <styk.hpp>
#include <thread>

#include "protocol.hpp"

using Poses = std::vector<std::pair<styk::Pose, styk::Pose>>;

// With `has_rival`, a second thread makes the same calls throughout each pass.
template <class Query>
void serve(const Poses& poses, bool has_rival, Query query) {
  protocol::serve([&](size_t count) {
    std::atomic<int> stage{has_rival ? 0 : 1};
    std::thread rival([&] {
      for (stage |= 1; has_rival && stage == 1;) {
        for (const auto& [p, q] : poses) query(p, q);
      }
    });
    if (!has_rival) rival.join();
    while (stage == 0) std::this_thread::yield();
    std::vector<double> answers(count, NAN);
    double time = protocol::seconds([&] {
      for (size_t i = 0; i < count; ++i) answers[i] = query(poses[i].first, poses[i].second);
    });
    stage = 2;
    if (has_rival) rival.join();
    return protocol::Arrays{{"seconds", {time}}, {"answers", answers}};
  });
}

int main(int count, char** arguments) {
  protocol::Request request(count, arguments);
  const auto& task = request.task;
  auto poses = request.poses([](const double* row) {
    return styk::Pose::from_quaternion_xyzw({row[0], row[1], row[2]}, {row[3], row[4], row[5], row[6]});
  });
  auto box = styk::Shape::cuboid(request.job.at("a.box")), ball = styk::Shape::ball(*request.find("b.ball"));
  using Triple = std::array<double, 3>;
  auto triples = [&](const char* name) { return request.rows(name, 3, [](auto row) { return Triple{row[0], row[1], row[2]}; }); };
  styk::Field field(styk::Shape::mesh(triples("vertices"), triples("triangles")), *request.find("tolerance"));
  styk::Scene scene;
  styk_body_id id = scene.insert(box);

  auto run = [&](const char* name, auto query) {
    if (task == name) serve(poses, *request.find("threads") > 1, query);
  };
  using Pose = const styk::Pose&;
  auto towards = [](Pose p, Pose q) {
    return Triple{p.position[0] - q.position[0], p.position[1] - q.position[1], p.position[2] - q.position[2]};
  };
  run("call-yes-no", [&](Pose p, Pose q) { return styk::intersects(box.at(p), ball.at(q)); });
  run("call-distance", [&](Pose p, Pose q) { return styk::distance(box.at(p), ball.at(q)).distance; });
  run("call-contacts", [&](Pose p, Pose q) {
    styk_body a = box.at(p), b = ball.at(q);
    styk_contact contacts[4];
    size_t found;
    styk::check(styk_contacts(&a, &b, nullptr, contacts, 4, &found));
    return found ? contacts[0].distance : 1;
  });
  run("call-ray", [&](Pose p, Pose q) { return styk::raycast(box.at(p), q.position, towards(p, q)).time; });
  run("call-project", [&](Pose p, Pose q) { return styk::project(box.at(p), q.position).distance; });
  run("call-cast", [&](Pose p, Pose q) { return styk::cast(ball.at(q), p, box.at(p)).time; });
  run("call-field", [&](Pose p, Pose q) { return field.lookup(towards(p, q)).value; });
  run("call-scene-nearest", [&](Pose, Pose q) { return scene.nearest(ball.at(q)).distance; });
  run("call-scene-move", [&](Pose p, Pose) { return scene.set_pose(id, p), 0; });
}
