// styk for C++17: styk.h with RAII and exceptions. It takes Eigen's types, and does not need Eigen.
// Each method is the C function of the same name, and the answers are the C structs.
#ifndef STYK_HPP
#define STYK_HPP

#include <array>
#include <initializer_list>
#include <iterator>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "styk.h"

namespace styk {

class Error : public std::runtime_error {
public:
    Error(styk_status status, const std::string& message) : std::runtime_error(message), status(status) {}
    styk_status status;
};

// Throws the error of a C call, if it had one.
inline void check(styk_status status) {
    if (status != STYK_OK) throw Error(status, styk_last_error());
}

inline constexpr double infinity = std::numeric_limits<double>::infinity();

namespace detail {

inline void require(bool holds, const char* message) {
    if (!holds) throw Error(STYK_ERROR_ARGUMENT, message);
}

template <class T>
using IfVector = decltype(void(std::size(std::declval<const T&>())), void(std::declval<const T&>()[0]));
template <class T, class = void>
inline constexpr bool is_matrix = false;
template <class T>
inline constexpr bool is_matrix<T, decltype(void(std::declval<const T&>().cols()))> = true;
// Eigen's transforms have `cols` too.
template <class T, class = void>
inline constexpr bool is_transform = false;
template <class T>
inline constexpr bool is_transform<T, decltype(void(std::declval<const T&>().linear()))> = true;

// Calls a C function whose last argument is its answer.
template <class Answer, class Function, class... Arguments>
Answer ask(Function function, Arguments... arguments) {
    Answer answer;
    check(function(arguments..., &answer));
    return answer;
}

// Calls `fill(items, capacity, &count)` until the list fits. It uses the vector's memory again.
template <class T, class Fill>
void fill_list(std::vector<T>& items, Fill fill) {
    for (size_t capacity = items.size() < 16 ? 16 : items.size(), count;; capacity = styk_needed_capacity()) {
        items.resize(capacity);
        styk_status status = fill(items.data(), capacity, &count);
        items.resize(count);
        if (status != STYK_ERROR_CAPACITY) return check(status);
    }
}

template <class T, class Function, class... Arguments>
std::vector<T> ask_list(Function function, Arguments... arguments) {
    std::vector<T> items;
    fill_list(items, [&](T* first, size_t room, size_t* count) { return function(arguments..., first, room, count); });
    return items;
}

template <class T, class Function, class... Arguments>
std::vector<T> ask_batch(size_t count, Function function, Arguments... arguments) {
    if constexpr (std::is_same_v<T, bool>) {
        auto answers = std::make_unique<bool[]>(count);
        check(function(arguments..., answers.get()));
        return std::vector<bool>(answers.get(), answers.get() + count);
    } else {
        std::vector<T> answers(count);
        check(function(arguments..., answers.data()));
        return answers;
    }
}

inline std::vector<const char*> pointers(const std::vector<std::string>& texts) {
    std::vector<const char*> pointers;
    for (const auto& text : texts) pointers.push_back(text.c_str());
    return pointers;
}

// Owns a handle. It can be moved, and not copied.
template <class Handle, styk_status (*release)(Handle)>
class Owner {
public:
    explicit Owner(Handle handle) noexcept : handle_(handle) {}
    Owner(Owner&& other) noexcept : handle_(std::exchange(other.handle_, Handle{})) {}
    Owner& operator=(Owner&& other) noexcept {
        Owner old(std::exchange(handle_, std::exchange(other.handle_, Handle{})));
        return *this;
    }
    ~Owner() {
        if (handle_.id) release(handle_);
    }
    // For the C functions. It stays this object's to free.
    Handle handle() const noexcept { return handle_; }

protected:
    Handle handle_;
};

}  // namespace detail

// An argument of three numbers: {x, y, z}, an array, or an Eigen vector.
struct Vec3 {
    Vec3(double x, double y, double z) : data{x, y, z} {}
    template <class T, class = detail::IfVector<T>>
    Vec3(const T& vector) {
        detail::require(std::size(vector) == 3, "a vector needs three numbers");
        for (int i = 0; i < 3; ++i) data[i] = vector[i];
    }
    double data[3];
};

// An argument that is a configuration: {a, b, ...}, a container, or an Eigen vector of any stride.
class Values {
public:
    Values(std::initializer_list<double> values) { copy(values.begin(), values.size()); }
    template <class T, class = detail::IfVector<T>>
    Values(const T& values) {
        copy(values, std::size(values));
    }
    const double* data() const { return many_.empty() ? few_ : many_.data(); }
    size_t size() const { return size_; }

private:
    template <class T>
    void copy(const T& values, size_t size) {
        size_ = size;
        if (size > std::size(few_)) many_.resize(size);
        double* first = many_.empty() ? few_ : many_.data();
        for (size_t i = 0; i < size; ++i) first[i] = values[i];
    }
    double few_[16];
    std::vector<double> many_;
    size_t size_;
};

// An argument with a row for each point, triangle or configuration: {{...}, ...}, a container of vectors, or an
// Eigen matrix.
template <class Number = double>
class Rows {
public:
    Rows() = default;
    Rows(std::initializer_list<std::initializer_list<Number>> rows) {
        for (const auto& row : rows) add_row(row.size(), [&](size_t j) { return row.begin()[j]; });
    }
    template <class T, class = decltype(std::size(std::declval<const T&>()))>
    Rows(const T& rows) {
        if constexpr (detail::is_matrix<T>) {
            static_assert(T::RowsAtCompileTime != 3 || T::ColsAtCompileTime >= 0, "give a row for each point: transpose it");
            const auto& matrix = rows.eval();
            for (size_t i = 0; i < size_t(matrix.rows()); ++i) add_row(matrix.cols(), [&](size_t j) { return matrix(i, j); });
        } else {
            for (const auto& row : rows) add_row(std::size(row), [&](size_t j) { return row[j]; });
        }
    }
    // Null if there are no rows.
    const Number* data() const { return count_ ? numbers_.data() : nullptr; }
    const Number* triples() const {
        detail::require(count_ == 0 || width_ == 3, "each row needs three numbers");
        return data();
    }
    size_t count() const { return count_; }
    size_t width() const { return width_; }
    bool is_like(const Rows& other) const { return count_ == other.count_ && width_ == other.width_; }

private:
    template <class Get>
    void add_row(size_t width, Get get) {
        detail::require(count_++ == 0 || width == width_, "the rows are not equally long");
        width_ = width;
        for (size_t j = 0; j < width; ++j) {
            if constexpr (std::is_integral_v<Number>) {
                using Limits = std::numeric_limits<Number>;
                double value = double(get(j));
                bool fits = value >= Limits::min() && value <= Limits::max() && value == Number(value);
                detail::require(fits, "an index is not a whole number within range");
            }
            numbers_.push_back(Number(get(j)));
        }
    }
    std::vector<Number> numbers_;
    size_t count_ = 0, width_ = 0;
};

struct Pose : styk_pose {
    Pose() : styk_pose STYK_IDENTITY {}
    Pose(const styk_pose& pose) : styk_pose(pose) {}
    // From an Eigen transform or a 4 x 4 matrix, which must be rigid.
    template <class T, class = std::enable_if_t<detail::is_matrix<T> || detail::is_transform<T>>>
    Pose(const T& transform) {
        if constexpr (!detail::is_transform<T>) {
            static_assert(T::RowsAtCompileTime == 4 || T::RowsAtCompileTime < 0, "for a position, use Pose::at");
        }
        const auto& m = transform.matrix().eval();
        // A compact transform has no last row.
        bool is_whole = m.rows() == 4 && m.cols() == 4 && m(3, 0) == 0 && m(3, 1) == 0 && m(3, 2) == 0 && m(3, 3) == 1;
        detail::require(is_whole || (m.rows() == 3 && m.cols() == 4), "a pose is a 4 x 4 matrix that ends in 0 0 0 1");
        double rows[9], at[3];
        for (int i = 0; i < 9; ++i) rows[i] = m(i / 3, i % 3);
        for (int i = 0; i < 3; ++i) at[i] = m(i, 3);
        check(styk_pose_from_rotation(at, rows, this));
    }

    static Pose at(const Vec3& position) { return styk_pose STYK_AT(position.data[0], position.data[1], position.data[2]); }
    static Pose from_rpy(const Vec3& position, const Vec3& rpy) {
        return detail::ask<styk_pose>(styk_pose_from_rpy, position.data, rpy.data);
    }
    static Pose from_quaternion_xyzw(const Vec3& position, const std::array<double, 4>& xyzw) {
        return detail::ask<styk_pose>(styk_pose_from_quaternion, position.data, xyzw.data());
    }
    // From an Eigen quaternion.
    template <class T, class = decltype(std::declval<const T&>().vec())>
    static Pose from_quaternion(const Vec3& position, const T& turn) {
        return from_quaternion_xyzw(position, {turn.x(), turn.y(), turn.z(), turn.w()});
    }
};

// A body only borrows its shape: once that is destroyed, a query on the body throws.
using Body = styk_body;

class Shape : public detail::Owner<styk_shape, styk_shape_free> {
    template <class Function, class... Arguments>
    static Shape make(Function function, Arguments... arguments) {
        return Shape(detail::ask<styk_shape>(function, arguments...));
    }

public:
    using Owner::Owner;

    static Shape ball(double radius) { return make(styk_shape_ball, radius); }
    static Shape cuboid(const Vec3& half) { return make(styk_shape_cuboid, half.data[0], half.data[1], half.data[2]); }
    static Shape capsule(double radius, double half_height) { return make(styk_shape_capsule, radius, half_height); }
    static Shape cylinder(double radius, double half_height) { return make(styk_shape_cylinder, radius, half_height); }
    static Shape cone(double radius, double half_height) { return make(styk_shape_cone, radius, half_height); }
    static Shape ellipsoid(const Vec3& radii) {
        return make(styk_shape_ellipsoid, radii.data[0], radii.data[1], radii.data[2]);
    }
    static Shape half_space(const Vec3& normal) { return make(styk_shape_half_space, normal.data); }
    static Shape hull(const Rows<>& points) { return make(styk_shape_hull, points.triples(), points.count()); }
    static Shape mesh(const Rows<>& vertices, const Rows<uint32_t>& triangles, styk_mesh_kind kind = STYK_MESH_SURFACE) {
        return make(styk_shape_mesh, vertices.triples(), vertices.count(), triangles.triples(), triangles.count(), kind);
    }
    static Shape load(const std::string& path, styk_mesh_kind kind = STYK_MESH_SURFACE) {
        return make(styk_shape_load, path.c_str(), kind);
    }
    static Shape compound(const std::vector<Body>& bodies) { return make(styk_shape_compound, bodies.data(), bodies.size()); }
    static Shape point_cloud(const Rows<>& points, double radius) {
        return make(styk_shape_point_cloud, points.triples(), points.count(), radius);
    }
    static Shape height_field(const Rows<>& heights, double spacing_x, double spacing_y) {
        return make(styk_shape_height_field, heights.data(), heights.count(), heights.width(), spacing_x, spacing_y);
    }
    static Shape voxels(const Rows<int32_t>& cells, double size) {
        return make(styk_shape_voxels, cells.triples(), cells.count(), size);
    }
    Shape with_margin(double margin) const { return make(styk_shape_with_margin, handle_, margin); }
    Shape scaled(const Vec3& factors) const {
        return make(styk_shape_scaled, handle_, factors.data[0], factors.data[1], factors.data[2]);
    }

    Body at(const Pose& pose) const { return {handle_, pose}; }
    // A plain shape stands at the origin.
    operator Body() const { return at(Pose()); }
};

class Field : public Shape {
public:
    using Shape::Shape;
    Field(const Shape& mesh, double tolerance, const styk_field_options& options = {})
        : Shape(detail::ask<styk_shape>(styk_field_new, mesh.handle(), tolerance, &options)) {}
    static Field load(const std::string& path) { return Field(detail::ask<styk_shape>(styk_field_load, path.c_str())); }
    void save(const std::string& path) const { check(styk_field_save(handle_, path.c_str())); }
    styk_lookup lookup(const Vec3& point) const { return detail::ask<styk_lookup>(styk_field_lookup, handle_, point.data); }
    std::vector<styk_lookup> lookup_batch(const Rows<>& points) const {
        size_t count = points.count();
        return detail::ask_batch<styk_lookup>(count, styk_field_lookup_batch, handle_, points.triples(), count);
    }
};

inline bool intersects(const Body& a, const Body& b) { return detail::ask<bool>(styk_intersects, &a, &b); }
inline bool within(const Body& a, const Body& b, double distance) { return detail::ask<bool>(styk_within, &a, &b, distance); }
inline styk_gap distance(const Body& a, const Body& b, const styk_query_options& options = {}) {
    return detail::ask<styk_gap>(styk_distance, &a, &b, &options);
}
inline std::vector<styk_contact> contacts(const Body& a, const Body& b, const styk_query_options& options = {}) {
    return detail::ask_list<styk_contact>(styk_contacts, &a, &b, &options);
}
inline styk_ray_hit raycast(const Body& body, const Vec3& origin, const Vec3& direction, double max_time = infinity) {
    return detail::ask<styk_ray_hit>(styk_raycast, &body, origin.data, direction.data, max_time);
}
inline styk_projection project(const Body& body, const Vec3& point) {
    return detail::ask<styk_projection>(styk_project, &body, point.data);
}
inline styk_impact sweep(const Body& a, const Pose& a_end, const Body& b, const Pose& b_end,
                         const styk_sweep_options& options = {}) {
    return detail::ask<styk_impact>(styk_sweep, &a, &a_end, &b, &b_end, &options);
}
// As `sweep`, where b stands still.
inline styk_impact cast(const Body& a, const Pose& a_end, const Body& b, const styk_sweep_options& options = {}) {
    return detail::ask<styk_impact>(styk_sweep, &a, &a_end, &b, &b.pose, &options);
}

inline std::vector<bool> intersects_batch(const std::vector<Body>& a, const std::vector<Body>& b) {
    detail::require(a.size() == b.size(), "a and b need equally many bodies");
    return detail::ask_batch<bool>(a.size(), styk_intersects_batch, a.data(), b.data(), a.size());
}
inline std::vector<styk_gap> distance_batch(const std::vector<Body>& a, const std::vector<Body>& b,
                                            const styk_query_options& options = {}) {
    detail::require(a.size() == b.size(), "a and b need equally many bodies");
    return detail::ask_batch<styk_gap>(a.size(), styk_distance_batch, a.data(), b.data(), a.size(), &options);
}
inline std::vector<styk_ray_hit> raycast_batch(const Body& body, const Rows<>& origins, const Rows<>& directions,
                                               double max_time = infinity) {
    detail::require(origins.is_like(directions), "each origin needs a direction");
    return detail::ask_batch<styk_ray_hit>(origins.count(), styk_raycast_batch, &body, origins.triples(),
                                           directions.triples(), origins.count(), max_time);
}
inline std::vector<styk_projection> project_batch(const Body& body, const Rows<>& points) {
    return detail::ask_batch<styk_projection>(points.count(), styk_project_batch, &body, points.triples(), points.count());
}

class Scene : public detail::Owner<styk_scene, styk_scene_free> {
public:
    using Owner::Owner;
    Scene() : Owner(detail::ask<styk_scene>(styk_scene_new)) {}

    styk_body_id insert(const Body& body) { return detail::ask<styk_body_id>(styk_scene_insert, handle_, &body); }
    void remove(styk_body_id id) { check(styk_scene_remove(handle_, id)); }
    void set_pose(styk_body_id id, const Pose& pose) { check(styk_scene_set_pose(handle_, id, &pose)); }
    void set_poses(const std::vector<styk_body_id>& ids, const std::vector<Pose>& poses) {
        detail::require(ids.size() == poses.size(), "each body needs a pose");
        std::vector<styk_pose> plain(poses.begin(), poses.end());
        check(styk_scene_set_poses(handle_, ids.data(), plain.data(), ids.size()));
    }
    void set_groups(styk_body_id id, uint32_t member_of, uint32_t mask) {
        check(styk_scene_set_groups(handle_, id, member_of, mask));
    }
    void set_ignored(styk_body_id a, styk_body_id b, bool is_ignored) {
        check(styk_scene_set_ignored(handle_, a, b, is_ignored));
    }

    // It gives `pairs` back, filled anew: pass the last frame's to spare a second search for a long list.
    std::vector<styk_body_pair> pairs_within(double distance = 0, std::vector<styk_body_pair> pairs = {}) const {
        detail::fill_list(pairs, [&](auto... list) { return styk_scene_pairs_within(handle_, distance, list...); });
        return pairs;
    }
    std::vector<styk_body_id> bodies_within(const Body& body, double distance = 0, uint32_t mask = STYK_ALL_GROUPS) const {
        return detail::ask_list<styk_body_id>(styk_scene_bodies_within, handle_, &body, distance, mask);
    }
    styk_gap nearest(const Body& body, uint32_t mask = STYK_ALL_GROUPS) const {
        return detail::ask<styk_gap>(styk_scene_nearest, handle_, &body, mask);
    }
    styk_ray_hit raycast(const Vec3& origin, const Vec3& direction, double max_time = infinity,
                         uint32_t mask = STYK_ALL_GROUPS) const {
        return detail::ask<styk_ray_hit>(styk_scene_raycast, handle_, origin.data, direction.data, max_time, mask);
    }
    styk_impact sweep(const Body& body, const Pose& end, uint32_t mask = STYK_ALL_GROUPS,
                      const styk_sweep_options& options = {}) const {
        return detail::ask<styk_impact>(styk_scene_sweep, handle_, &body, &end, mask, &options);
    }
};

// The texts in its answers last as long as it does, so a temporary report gives none.
class Report : public detail::Owner<styk_report, styk_report_free> {
public:
    using Owner::Owner;
    size_t failures() const { return summary().failures; }
    styk_summary summary() const& { return detail::ask<styk_summary>(styk_report_summary, handle_); }
    std::vector<styk_finding> findings() const& { return detail::ask_list<styk_finding>(styk_report_findings, handle_); }
    void summary() const&& = delete;
    void findings() const&& = delete;
    std::string json() const { return detail::ask<const char*>(styk_report_json, handle_); }
};

inline Report clash_files(const std::vector<std::string>& paths, const styk_clash_options& options = {}) {
    return Report(detail::ask<styk_report>(styk_clash_files, detail::pointers(paths).data(), paths.size(), &options));
}
inline Report clash_bodies(const std::vector<std::pair<std::string, Body>>& parts, const styk_clash_options& options = {}) {
    std::vector<const char*> names;
    std::vector<Body> bodies;
    for (const auto& [name, body] : parts) {
        names.push_back(name.c_str());
        bodies.push_back(body);
    }
    return Report(detail::ask<styk_report>(styk_clash_bodies, names.data(), bodies.data(), parts.size(), &options));
}

class Robot : public detail::Owner<styk_robot, styk_robot_free> {
public:
    using Owner::Owner;
    static Robot load(const std::string& urdf, const std::string& srdf = "", styk_robot_options options = {}) {
        if (!srdf.empty()) options.srdf = srdf.c_str();
        return Robot(detail::ask<styk_robot>(styk_robot_load, urdf.c_str(), &options));
    }
};

// The names in its answers last as long as it does, so a temporary checker gives none.
class Checker : public detail::Owner<styk_checker, styk_checker_free> {
    using Name = const std::string&;

public:
    using Owner::Owner;
    explicit Checker(const Robot& robot) : Owner(detail::ask<styk_checker>(styk_checker_new, robot.handle())) {}
    Checker clone() const { return Checker(detail::ask<styk_checker>(styk_checker_clone, handle_)); }
    std::vector<styk_variable> variables() const& { return detail::ask_list<styk_variable>(styk_checker_variables, handle_); }

    void add_robot(Name prefix, const Robot& robot, const Pose& base) {
        check(styk_checker_add_robot(handle_, prefix.c_str(), robot.handle(), &base));
    }
    void set_base(size_t robot, const Pose& base) { check(styk_checker_set_base(handle_, robot, &base)); }
    void add_obstacle(Name name, const Body& body) { check(styk_checker_add_obstacle(handle_, name.c_str(), &body)); }
    void attach(Name name, Name link, const Body& body) {
        check(styk_checker_attach(handle_, name.c_str(), link.c_str(), &body));
    }
    void set_points(Name name, const Rows<>& points, double radius, const Pose& sensor = {}) {
        check(styk_checker_set_points(handle_, name.c_str(), points.triples(), points.count(), radius, &sensor));
    }
    void set_pose(Name name, const Pose& pose) { check(styk_checker_set_pose(handle_, name.c_str(), &pose)); }
    void remove(Name name) { check(styk_checker_remove(handle_, name.c_str())); }

    void allow(Name a, Name b) { check(styk_checker_allow(handle_, a.c_str(), b.c_str())); }
    void forbid(Name a, Name b) { check(styk_checker_forbid(handle_, a.c_str(), b.c_str())); }
    void allow_resting(Name a, Name b, const Vec3& sink) {
        check(styk_checker_allow_resting(handle_, a.c_str(), b.c_str(), sink.data));
    }
    void require_clearance(double clearance) { check(styk_checker_require_clearance(handle_, clearance)); }
    void require_self_clearance(double clearance) { check(styk_checker_require_self_clearance(handle_, clearance)); }
    void require_pair_clearance(Name a, Name b, double clearance) {
        check(styk_checker_require_pair_clearance(handle_, a.c_str(), b.c_str(), clearance));
    }
    void set_self_collision(bool is_tested) { check(styk_checker_set_self_collision(handle_, is_tested)); }
    void set_tolerance(double tolerance) { check(styk_checker_set_tolerance(handle_, tolerance)); }
    void set_max_steps(uint64_t steps) { check(styk_checker_set_max_steps(handle_, steps)); }
    void set_wrap(styk_wrap wrap) { check(styk_checker_set_wrap(handle_, wrap)); }
    styk_wrap wrap() const { return detail::ask<styk_wrap>(styk_checker_wrap, handle_); }

    bool collides(const Values& at) const { return detail::ask<bool>(styk_checker_collides, handle_, at.data(), at.size()); }
    std::vector<bool> collides_batch(const Rows<>& all) const {
        return detail::ask_batch<bool>(all.count(), styk_checker_collides_batch, handle_, all.data(), all.count(), all.width());
    }
    std::vector<styk_name_pair> colliding_pairs(const Values& at) const& {
        return detail::ask_list<styk_name_pair>(styk_checker_colliding_pairs, handle_, at.data(), at.size());
    }
    Pose link_pose(const Values& at, Name name) const {
        return detail::ask<styk_pose>(styk_checker_link_pose, handle_, at.data(), at.size(), name.c_str());
    }

    // `gradients`, if given, gets a row for each pair.
    styk_pair_distance clearance(const Values& at, std::vector<double>* gradients = nullptr) const& {
        double* row = resized(gradients, at.size());
        return detail::ask<styk_pair_distance>(styk_checker_clearance, handle_, at.data(), at.size(), row);
    }
    std::vector<styk_pair_distance> distances(const Values& at, double margin, std::vector<double>* gradients = nullptr) const& {
        return list_distances(gradients, at.size(), styk_checker_distances, at.data(), at.size(), margin);
    }
    std::vector<styk_pair_distance> motion_distances(const Values& from, const Values& to, double margin, double accuracy,
                                                     std::vector<double>* gradients = nullptr) const& {
        size_t width = width_of(from, to);
        return list_distances(gradients, 2 * width, styk_checker_motion_distances, from.data(), to.data(), width, margin,
                              accuracy);
    }

    bool is_motion_free(const Values& from, const Values& to) const {
        return detail::ask<bool>(styk_checker_is_motion_free, handle_, from.data(), to.data(), width_of(from, to));
    }
    std::vector<bool> is_motion_free_batch(const Rows<>& from, const Rows<>& to) const {
        detail::require(from.is_like(to), "from and to differ in size");
        return detail::ask_batch<bool>(from.count(), styk_checker_is_motion_free_batch, handle_, from.data(), to.data(),
                                       from.count(), from.width());
    }
    styk_outcome first_contact(const Values& from, const Values& to) const& {
        return detail::ask<styk_outcome>(styk_checker_first_contact, handle_, from.data(), to.data(), width_of(from, to));
    }
    styk_outcome check_path(const Rows<>& path) const& {
        return detail::ask<styk_outcome>(styk_checker_check_path, handle_, path.data(), path.count(), path.width());
    }
    styk_outcome check_trajectory(const Values& times, const Rows<>& positions, const Rows<>& velocities = {},
                                  const Rows<>& accelerations = {}) const& {
        auto fits = [&](const Rows<>& rows) { return rows.count() == 0 || rows.is_like(positions); };
        detail::require(times.size() == positions.count() && fits(velocities) && fits(accelerations),
                        "times, positions, velocities and accelerations differ in size");
        return detail::ask<styk_outcome>(styk_checker_check_trajectory, handle_, times.data(), positions.data(),
                                         velocities.data(), accelerations.data(), times.size(), positions.width());
    }

    void variables() const&& = delete;
    void colliding_pairs(const Values&) const&& = delete;
    void clearance(const Values&, std::vector<double>* = nullptr) const&& = delete;
    void distances(const Values&, double, std::vector<double>* = nullptr) const&& = delete;
    void motion_distances(const Values&, const Values&, double, double, std::vector<double>* = nullptr) const&& = delete;
    void first_contact(const Values&, const Values&) const&& = delete;
    void check_path(const Rows<>&) const&& = delete;
    void check_trajectory(const Values&, const Rows<>&, const Rows<>& = {}, const Rows<>& = {}) const&& = delete;

private:
    static size_t width_of(const Values& from, const Values& to) {
        detail::require(from.size() == to.size(), "from and to differ in size");
        return from.size();
    }
    static double* resized(std::vector<double>* numbers, size_t size) {
        if (numbers) numbers->resize(size);
        return numbers ? numbers->data() : nullptr;
    }
    template <class Function, class... Arguments>
    std::vector<styk_pair_distance> list_distances(std::vector<double>* gradients, size_t width, Function function,
                                                   Arguments... arguments) const {
        std::vector<styk_pair_distance> pairs(64);
        detail::fill_list(pairs, [&](styk_pair_distance* first, size_t room, size_t* count) {
            return function(handle_, arguments..., resized(gradients, room * width), first, room, count);
        });
        resized(gradients, pairs.size() * width);
        return pairs;
    }
};

}  // namespace styk

#endif
