// Embree's tree of medium quality, or its refitted one, in f32, over arrays that it shares and so need not copy.
// Rays get a tree of high quality, and go singly or, in the variant `packets`, sixteen at a time.
#include <embree4/rtcore.h>

#include <algorithm>
#include <atomic>
#include <memory>

#include "protocol.hpp"

std::atomic<ssize_t> allocated;

bool count_bytes(void*, ssize_t bytes, bool) {
  allocated += bytes;
  return true;
}

void fail(void*, RTCError, const char* message) {
  std::cerr << "Embree: " << message << '\n';
  std::exit(1);
}

// Times the update of the tree alone, once each frame is in the shared buffer.
void serve_refits(RTCScene scene, const std::vector<float>& frames, std::vector<float>& vertices) {
  size_t frame_size = vertices.size() - 1;
  protocol::serve([&](size_t count) {
    double time = 0;
    for (size_t frame = 0; frame < count; ++frame) {
      std::copy_n(&frames[frame * frame_size], frame_size, vertices.begin());
      time += protocol::seconds([&] {
        RTCGeometry mesh = rtcGetGeometry(scene, 0);
        rtcUpdateGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0);
        rtcCommitGeometry(mesh);
        rtcCommitScene(scene);
      });
    }
    return protocol::Arrays{{"seconds", {time}}, {"answers", std::vector<double>(count)}};
  });
}

void serve_rays(RTCScene scene, const protocol::Request& request) {
  auto rays = request.rows("rays", 6, [](const double* row) {
    RTCRayHit it{{float(row[0]), float(row[1]), float(row[2]), 0, float(row[3]), float(row[4]), float(row[5]), 0, INFINITY, ~0u, 0, 0}, {}};
    it.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    return std::pair(it, 0);
  });
  auto answer = [](float time) { return time < INFINITY ? time : -1; };
  if (request.variant != "packets") {
    return protocol::serve_queries(rays, [&](RTCRayHit ray, int) { return rtcIntersect1(scene, &ray), answer(ray.ray.tfar); });
  }
  RTCIntersectArguments options;
  rtcInitIntersectArguments(&options);
  options.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  protocol::serve([&](size_t count) {
    std::vector<double> answers(count);
    double time = protocol::seconds([&] {
      for (size_t first = 0; first < count; first += 16) {
        RTCRayHit16 packet{};
        alignas(64) int valid[16] = {};
        size_t lanes = std::min<size_t>(16, count - first);
        for (size_t i = 0; i < lanes; ++i) {
          const RTCRay& from = rays[first + i].first.ray;
          RTCRay16& to = packet.ray;
          to.org_x[i] = from.org_x, to.org_y[i] = from.org_y, to.org_z[i] = from.org_z;
          to.dir_x[i] = from.dir_x, to.dir_y[i] = from.dir_y, to.dir_z[i] = from.dir_z;
          to.tfar[i] = INFINITY, to.mask[i] = packet.hit.geomID[i] = ~0u, valid[i] = -1;
        }
        rtcIntersect16(valid, scene, &packet, &options);
        for (size_t i = 0; i < lanes; ++i) answers[first + i] = answer(packet.ray.tfar[i]);
      }
    });
    return protocol::Arrays{{"seconds", {time}}, {"answers", answers}};
  });
}

int main(int count, char** arguments) {
  protocol::Request request(count, arguments);
  bool casts = request.find("rays");
  auto vertices = request.rows(casts ? "a.vertices" : "vertices", 1, [](const double* x) { return float(*x); });
  auto corners = request.rows("triangles", 1, [](const double* index) { return uint32_t(*index); });
  size_t vertex_count = vertices.size() / 3;
  vertices.push_back(0);  // Embree loads the last vertex as four floats.

  RTCDevice device = rtcNewDevice("threads=1");
  rtcSetDeviceErrorFunction(device, fail, nullptr);
  rtcSetDeviceMemoryMonitorFunction(device, count_bytes, nullptr);
  bool refits = request.task == "refit";
  auto build = [&] {
    std::shared_ptr<RTCSceneTy> scene(rtcNewScene(device), rtcReleaseScene);
    rtcSetSceneBuildQuality(scene.get(), refits ? RTC_BUILD_QUALITY_LOW : casts ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM);
    if (refits) rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_DYNAMIC);
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, vertices.data(), 0, 12, vertex_count);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, corners.data(), 0, 12, corners.size() / 3);
    if (refits) rtcSetGeometryBuildQuality(mesh, RTC_BUILD_QUALITY_REFIT);
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene.get(), mesh);
    rtcReleaseGeometry(mesh);
    rtcCommitScene(scene.get());
    return scene;
  };
  if (casts) {
    serve_rays(build().get(), request);
    return 0;
  }
  if (refits) {
    serve_refits(build().get(), request.rows("frames", 1, [](const double* x) { return float(*x); }), vertices);
    return 0;
  }
  protocol::serve_builds(build, [&](const RTCSceneTy&) { return allocated + 4 * (vertices.size() + corners.size()); });
}
