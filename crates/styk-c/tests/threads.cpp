// Threads that free and edit what others are using get a right answer or an error.
#include <atomic>
#include <styk.hpp>
#include <thread>

#include "check.h"

using styk::Pose;
using styk::Shape;

// Runs `main_work` while three threads repeat `work`.
template <class Work, class Main>
static void race(Work work, Main main_work) {
    std::atomic<bool> is_over{false};
    std::vector<std::thread> threads;
    for (int i = 0; i < 3; ++i) {
        threads.emplace_back([&] {
            for (int turn = 1; !is_over; ++turn) {
                work();
                if (turn % 64 == 0) std::this_thread::yield();
            }
        });
    }
    main_work();
    is_over = true;
    for (auto& thread : threads) thread.join();
}

static void shapes_are_freed_while_in_use() {
    std::atomic<uint64_t> shared{0};
    std::atomic<int> answers{0}, made{0}, freed{0};
    const std::vector<std::array<double, 3>> points(50, {0, 0, 1});
    auto ball = Shape::ball(1);
    race(
        [&] {
            styk_body a = {{shared}, STYK_IDENTITY}, b = ball.at(Pose::at({0, 0, 5}));
            styk_gap gap;
            styk_status status = answers % 3 ? styk_distance(&a, &b, nullptr, &gap) : styk_distance_batch(&a, &b, 1, nullptr, &gap);
            CHECK(status == STYK_OK ? fabs(gap.distance - 2) < 1e-9 : status == STYK_ERROR_HANDLE && gap.distance < 0);
            if (status == STYK_OK && ++answers % 4 == 0) freed += styk_shape_free(a.shape) == STYK_OK;
        },
        [&] {
            for (; answers < 400; ++made) {
                styk_shape cloud;
                OK(styk_shape_point_cloud(points[0].data(), points.size(), 1, &cloud));
                freed += styk_shape_free({shared.exchange(cloud.id)}) == STYK_OK;
                if (made % 8 == 0) std::this_thread::yield();
            }
        });
    freed += styk_shape_free({shared}) == STYK_OK;
    CHECK(made == freed);
}

// Each edit moves two touching balls together, so a query that saw half of one would find no pair.
static void edits_are_whole() {
    styk::Scene scene;
    auto ball = Shape::ball(1);
    std::vector<styk_body_id> ids{scene.insert(ball)};
    for (int i = 1; i < 40; ++i) ids.push_back(scene.insert(ball.at(Pose::at({0, 3.0 * i, 0}))));
    ids.push_back(scene.insert(ball));
    std::atomic<int> turns{0};
    auto work = [&] {
        int turn = turns++;
        if (turn % 3) return CHECK(scene.pairs_within().size() == 1);
        std::vector<Pose> poses;
        for (int i = 0; i <= 40; ++i) poses.push_back(Pose::at({5.0 * turn, 3.0 * (i % 40), 0}));
        scene.set_poses(ids, poses);
    };
    race(work, [&] {
        while (turns < 3000) work();
    });
}

struct Late {
    Shape ball = Shape::ball(1);
    ~Late() {
        CHECK(styk::contacts(ball, ball).size() == 1);
        FAILS(styk_shape_free({0}), HANDLE, "null");
    }
};

// Destructors that run after the library's own, in a thread and in the program, can still call it.
static void calls_work_to_the_end() {
    static Late in_program;
    FAILS(styk_shape_ball(-1, nullptr), ARGUMENT, "null");
    for (int i = 0; i < 3; ++i) {
        std::thread([] {
            thread_local Late in_thread;
            SAME(styk_last_error(), "");
            CHECK(styk::contacts(in_thread.ball, in_program.ball).size() == 1);
            FAILS(styk_scene_free({0}), HANDLE, "scene");
        }).join();
    }
    CHECK(strstr(styk_last_error(), "output"));
}

int main() {
    shapes_are_freed_while_in_use();
    edits_are_whole();
    calls_work_to_the_end();
}
