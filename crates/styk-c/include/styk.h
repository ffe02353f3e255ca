// styk: collision detection in 3D, for C99 and later. The manual is docs/c.md.
//
// - A function that can fail returns a status, and styk_last_error() then gives the cause.
// - After an error, no output reads as free or clear, and no list is empty.
// - Only `options`, and what is called optional, may be null. Options that are zero have their defaults.
// - Inputs are copied. Outputs are the caller's memory, and must not overlap an input array.
// - Free each handle once. Any thread may use any handle at any time; a stale one is an error.
//
// Generated from crates/styk-c/src by `STYK_UPDATE=1 cargo test -p styk-c --test header`.

#ifndef STYK_H
#define STYK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Initialisers of a styk_pose that does not turn.
#define STYK_AT(x, y, z) {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, 0, {x, y, z}}
#define STYK_IDENTITY STYK_AT(0, 0, 0)

#if !defined(STYK_MUST_USE) && defined(__GNUC__)
#define STYK_MUST_USE __attribute__((warn_unused_result))
#elif !defined(STYK_MUST_USE)
#define STYK_MUST_USE
#endif

// The part of a shape that has none. Other parts are a mesh's triangles or a compound's members, from 0.
#define STYK_NO_PART 4294967295

// The mask that leaves no group out.
#define STYK_ALL_GROUPS 4294967295

// How a call went. Later releases may add errors.
typedef enum styk_status {
    STYK_OK = 0,
    // A null pointer, a NaN, an unknown name, or another value that cannot be used.
    STYK_ERROR_ARGUMENT = 1,
    // A handle is null, freed, or of another kind.
    STYK_ERROR_HANDLE = 2,
    // A file cannot be read or written, or a clash check refuses its input.
    STYK_ERROR_FILE = 3,
    // A list does not fit: see styk_needed_capacity.
    STYK_ERROR_CAPACITY = 4,
    // A fault in styk.
    STYK_ERROR_INTERNAL = 5,
} styk_status;

// How two parts stand to each other. Later releases may add kinds, so let `fails` decide.
typedef enum styk_finding_kind {
    // Something could not be checked, and `parts[0]` says what. An error leaves this too.
    STYK_FINDING_UNCHECKED = 0,
    // The first lies wholly in the second.
    STYK_FINDING_CONTAINED = 1,
    STYK_FINDING_CLASH = 2,
    // An overlap that the facets of a free-form surface can explain.
    STYK_FINDING_TESSELLATION = 3,
    STYK_FINDING_TOUCH = 4,
    // They are apart by less than the clearance.
    STYK_FINDING_NEAR = 5,
} styk_finding_kind;

// Takes a warning on the thread whose call caused it. It may call styk, and must return normally.
typedef void (*styk_warning_handler)(const char *message, void *context);

// A rotation and then a translation. Start from STYK_AT, STYK_IDENTITY or a styk_pose_from_ function.
//
// Any field may be written. Axes that were written by hand are checked in each call, as by
// styk_pose_from_rotation, which takes longer.
typedef struct styk_pose {
    // Where the local x, y and z axes point: the columns of the rotation matrix.
    double axes[3][3];
    // Tells styk that it has checked these very axes.
    uint64_t seal;
    double position[3];
} styk_pose;

// The handle of a shape, which never changes. Compounds, scenes and checkers keep their own reference, so it
// may be freed once it is added.
typedef struct styk_shape {
    uint64_t id;
} styk_shape;

// What counts of a mesh: STYK_MESH_SURFACE, STYK_MESH_SOLID or STYK_MESH_HOLLOW.
typedef uint32_t styk_mesh_kind;

// A shape at a pose: what queries take.
typedef struct styk_body {
    struct styk_shape shape;
    struct styk_pose pose;
} styk_body;

// The options of styk_distance and styk_contacts.
typedef struct styk_query_options {
    // The error of a distance that you accept, in return for speed.
    double accuracy;
    // Nothing farther is wanted. With 0, a distance has no limit, and contacts are those that touch.
    double max_distance;
    // Makes the distance negative wherever bodies overlap, and not only convex ones.
    bool is_signed;
    uint64_t reserved[4];
} styk_query_options;

// The number of a body in a scene. It is never 0, and no two bodies of any scenes have the same.
typedef uint64_t styk_body_id;

// How far apart two bodies are. After an error, the three lengths are minus infinity.
typedef struct styk_gap {
    // Minus the depth where convex bodies overlap. Others then give 0, unless `is_signed` is set. Beyond
    // `max_distance` it is infinity, and only `lower` says more.
    double distance;
    // The true distance is at least this, all rounding included.
    double lower;
    // The true distance is at most this.
    double upper;
    // The point of a that is nearest to b, or deepest in it, in the world.
    double point_a[3];
    double point_b[3];
    // The unit direction from a to b.
    double normal[3];
    uint32_t part_a;
    uint32_t part_b;
    // In a scene, which body b is. Otherwise 0.
    styk_body_id body;
    uint64_t reserved[3];
} styk_gap;

// One contact point. After an error, its distance is minus infinity.
typedef struct styk_contact {
    // The gap along the normal. Where the bodies overlap it is minus the depth.
    double distance;
    double point_a[3];
    double point_b[3];
    // The unit direction from a to b.
    double normal[3];
    uint32_t part_a;
    uint32_t part_b;
    // Counted from 0. A manifold's points, from one to four, follow each other and share the normal.
    size_t manifold;
    uint64_t reserved[2];
} styk_contact;

// Where a ray first meets a body. After an error, it is a hit at time 0.
typedef struct styk_ray_hit {
    bool is_hit;
    uint32_t part;
    // The hit is at origin + time * direction. It is 0 from inside, and infinity for a miss.
    double time;
    double point[3];
    // The unit normal, on the ray's side.
    double normal[3];
    // In a scene, which body it is. Otherwise 0.
    styk_body_id body;
    uint64_t reserved[3];
} styk_ray_hit;

// The nearest point of a body's boundary. After an error, it is inside, at minus infinity.
typedef struct styk_projection {
    // Whether the given point is in or on the body.
    bool is_inside;
    uint32_t part;
    // Negative inside, except in a compound.
    double distance;
    double point[3];
    // The outward unit normal.
    double normal[3];
    uint64_t reserved[4];
} styk_projection;

// The options of a sweep.
typedef struct styk_sweep_options {
    // Bodies this near count as touching.
    double clearance;
    // The most that the gap at a hit exceeds that by. The default is 1e-6 of the smaller body's size.
    double tolerance;
    // The work after which the motion is undecided. The default is ten million.
    uint64_t max_steps;
    // Ignores a contact at the start that is parting or sliding.
    bool ignore_parting;
    uint64_t reserved[4];
} styk_sweep_options;

// How a sweep ends. After an error, it is undecided at time 0.
typedef struct styk_impact {
    // Whether the whole motion is proven free.
    bool is_free;
    // Whether the work ran out before a proof or a contact was found. It is then not free.
    bool is_undecided;
    // The motion is proven free before this time, which is 1 if all of it is.
    double time;
    // The gap at the contact. It is infinity if the motion is free, and minus infinity if that is undecided.
    double distance;
    // At the contact, in the world.
    double point_a[3];
    double point_b[3];
    // The unit direction from a to b.
    double normal[3];
    uint32_t part_a;
    uint32_t part_b;
    // In a scene, which body b is. Otherwise 0.
    styk_body_id body;
    uint64_t reserved[3];
} styk_impact;

// The options of a field's build.
typedef struct styk_field_options {
    // The bytes that the cells may take. The default is 1 GiB.
    size_t memory_limit;
    uint64_t reserved[4];
} styk_field_options;

// What a field knows of a point. After an error, the three lengths are minus infinity.
typedef struct styk_lookup {
    // The signed distance, to within the field's tolerance. It is negative inside.
    double value;
    // The true distance is at least this, all rounding included.
    double lower;
    // The true distance is at most this.
    double upper;
    // The unit direction in which the value rises.
    double gradient[3];
    uint64_t reserved[2];
} styk_lookup;

// The handle of a scene: many bodies, with a tree over them.
typedef struct styk_scene {
    uint64_t id;
} styk_scene;

// Two bodies of a scene. After an error, both are 0.
typedef struct styk_body_pair {
    styk_body_id a;
    styk_body_id b;
} styk_body_pair;

// The options of a clash check, as `styk clash` has them. Each pointer is optional.
typedef struct styk_clash_options {
    // Parts that are apart by less than this are a fault. The default is what a JSON scene asks for, or none.
    // To ask for 0, set `has_clearance`.
    double clearance;
    // An overlap or a gap of at most this is a touch. The default is what a JSON scene asks for, or what
    // rounding can explain. To ask for 0, set `has_touch`.
    double touch;
    // The unit of those two, such as "mm". The default is that of the parts.
    const char *length_unit;
    // For files that state no unit or a wrong one: "mm", or "vendor*.stl=in". Bodies take one plain unit.
    const char *const *units;
    size_t unit_count;
    // The last so many files or bodies are checked against the others, and neither set within itself.
    size_t against_count;
    // Only these pairs are checked. Each is two names or patterns, so the array has 2 * only_count.
    const char *const *only;
    size_t only_count;
    // Likewise, pairs that are not checked.
    const char *const *ignore;
    size_t ignore_count;
    // The path of a file of rules.
    const char *rules;
    // The path of an earlier JSON report. Only findings that are new or worse then fail.
    const char *baseline;
    // Parts that touch keep the clearance.
    bool allow_touch;
    // Takes the facets as the design, and not the round surfaces that they stand for.
    bool facets;
    // Makes each body of a part a part of its own.
    bool split;
    // Whether a `clearance` of 0 is meant, and not the default. Any other value needs no flag.
    bool has_clearance;
    // Likewise for `touch`.
    bool has_touch;
    uint64_t reserved[8];
} styk_clash_options;

// The handle of a clash check's report, which never changes. Its texts last until it is freed.
typedef struct styk_report {
    uint64_t id;
} styk_report;

// The verdict of a clash check. After an error, it has one failure.
typedef struct styk_summary {
    // How many findings fail. The check has passed if this is 0.
    size_t failures;
    size_t finding_count;
    size_t part_count;
    // The unit of the report's lengths, such as "mm", or "" if it is not known.
    const char *unit;
    uint64_t reserved[4];
} styk_summary;

// Two parts that overlap, touch or come near. A number that does not apply is 0; the JSON report has more.
typedef struct styk_finding {
    enum styk_finding_kind kind;
    // Whether it is a fault that no baseline has.
    bool fails;
    // Whether the depth could not be settled, so that they may overlap by more.
    bool is_unsettled;
    const char *parts[2];
    double depth;
    // For parts that are near.
    double distance;
    // The volume that is in both.
    double volume;
    double location[3];
    uint64_t reserved[4];
} styk_finding;

// How to read a robot. Each pointer is optional.
typedef struct styk_robot_options {
    // The pairs of links that may touch. Without it, they are the neighbours of each joint.
    const char *srdf;
    // Folders that are, or hold, the packages of package:// addresses. ROS's own variables come after them.
    const char *const *package_paths;
    size_t package_path_count;
    // Each is "name:=value".
    const char *const *xacro_args;
    size_t xacro_arg_count;
    // Joints that are held at `locked_values`, and so are no part of a configuration.
    const char *const *locked_joints;
    const double *locked_values;
    size_t locked_count;
    // "apply" or "ignore", for a COLLADA mesh whose unit can be read both ways.
    const char *collada_unit;
    // "y" or "z", for a glTF mesh.
    const char *gltf_up;
    // Whether `urdf` and `srdf` are the files' texts, as in ROS's robot_description, and not their paths.
    bool is_text;
    uint64_t reserved[8];
} styk_robot_options;

// The handle of a robot, which never changes. A checker keeps its own reference.
typedef struct styk_robot {
    uint64_t id;
} styk_robot;

// The handle of a checker: robots, what they carry, and their obstacles, each with a unique name. The names in
// its answers last until it is freed.
typedef struct styk_checker {
    uint64_t id;
} styk_checker;

// One value of a configuration.
typedef struct styk_variable {
    const char *name;
    // The least and the greatest value, which are infinite if it has none.
    double limits[2];
    // Where a planner draws it from: the limits, or one turn for an angle that has none.
    double range[2];
    // Whether it is an angle in radians, or a length.
    bool is_angle;
    uint64_t reserved[4];
} styk_variable;

// How an angle with no limits takes a step of more than half a turn.
typedef uint32_t styk_wrap;

// Two links, attached objects or obstacles. An obstacle comes second. After an error, both names are "".
typedef struct styk_name_pair {
    const char *between[2];
} styk_name_pair;

// How far apart a tested pair is. After an error, the three lengths are minus infinity.
typedef struct styk_pair_distance {
    // An obstacle comes second.
    const char *between[2];
    // Where they overlap, it is minus the depth.
    double distance;
    // They are no nearer than this, all rounding included. On a motion, that holds throughout.
    double lower;
    // They are no farther apart than this at `time`.
    double upper;
    // On a motion, when they are nearest, from 0 to 1.
    double time;
    // The point of each that is nearest to the other, or deepest in it, in the world.
    double points[2][3];
    // The unit direction from the first to the second.
    double normal[3];
    uint64_t reserved[4];
} styk_pair_distance;

// How a robot's motion, path or trajectory ends. After an error, it is undecided at its start.
typedef struct styk_outcome {
    // Whether all of it is proven free.
    bool is_free;
    // Whether the work ran out before a proof or a contact was found. It is then not free.
    bool is_undecided;
    // Whether this is about the short way round, and not about the motion as it is written: see styk_wrap.
    bool short_way;
    // It is proven free before `time`, from 0 to 1, along the motion from waypoint `segment` to the next.
    size_t segment;
    double time;
    // The pair in contact, or "" twice. An obstacle comes second.
    const char *between[2];
    // Their gap then. It is infinity if all is free, and minus infinity if that is undecided.
    double distance;
    double points[2][3];
    // The unit direction from the first to the second.
    double normal[3];
    uint64_t reserved[4];
} styk_outcome;

// Its triangles. To a checker or a clash check, a closed mesh is solid all the same.
#define STYK_MESH_SURFACE 0

// Its triangles, and what they enclose.
#define STYK_MESH_SOLID 1

// Its triangles, also to a checker: for a room round a robot.
#define STYK_MESH_HOLLOW 2

// The motion is free only if it is so both ways round. A checker starts with this.
#define STYK_WRAP_BOTH 0

// As it is written.
#define STYK_WRAP_NEVER 1

// The short way round, as MoveIt means it.
#define STYK_WRAP_SHORT 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the library, such as "0.1.0".
const char *styk_version(void);

// The cause of this thread's last error, or "". It lasts until the thread has another error or ends.
const char *styk_last_error(void);

// The length of the list that did not fit, if this thread's last error was STYK_ERROR_CAPACITY. Otherwise 0.
size_t styk_needed_capacity(void);

// Sends the warnings of all threads to `handler`, with `context`. With null they go to stderr, as at the start.
void styk_set_warning_handler(styk_warning_handler handler,
                              void *context);

// A pose from `position[3]` and the quaternion `xyzw[4]`, which may have any length but zero.
enum styk_status styk_pose_from_quaternion(const double *position,
                                           const double *xyzw,
                                           struct styk_pose *pose);

// A pose from `position[3]` and `rpy[3]`: roll about x, pitch about y and yaw about z, all fixed, as in URDF.
enum styk_status styk_pose_from_rpy(const double *position, const double *rpy, struct styk_pose *pose);

// A pose from `position[3]` and `rows[9]`. A matrix within 1e-5 of a rotation is corrected; any other is refused.
enum styk_status styk_pose_from_rotation(const double *position,
                                         const double *rows,
                                         struct styk_pose *pose);

// A solid sphere. With a radius of 0 it is a point.
enum styk_status styk_shape_ball(double radius, struct styk_shape *shape);

// A solid box that reaches so far each way along x, y and z.
enum styk_status styk_shape_cuboid(double half_x, double half_y, double half_z, struct styk_shape *shape);

// All points within `radius` of a segment that reaches `half_height` each way along z.
enum styk_status styk_shape_capsule(double radius, double half_height, struct styk_shape *shape);

// A solid cylinder that reaches `half_height` each way along z.
enum styk_status styk_shape_cylinder(double radius, double half_height, struct styk_shape *shape);

// A solid cone with its base at z = -half_height and its apex at z = half_height.
enum styk_status styk_shape_cone(double radius, double half_height, struct styk_shape *shape);

// A solid ellipsoid with these radii.
enum styk_status styk_shape_ellipsoid(double x, double y, double z, struct styk_shape *shape);

// The points on or behind the plane through the origin that has `normal[3]`.
enum styk_status styk_shape_half_space(const double *normal, struct styk_shape *shape);

// The convex hull of `points[3 * count]`, which may be flat or on a line.
enum styk_status styk_shape_hull(const double *points, size_t count, struct styk_shape *shape);

// A mesh of `vertices[3 * vertex_count]` and `triangles[3 * triangle_count]`. It need not be closed.
enum styk_status styk_shape_mesh(const double *vertices,
                                 size_t vertex_count,
                                 const uint32_t *triangles,
                                 size_t triangle_count,
                                 styk_mesh_kind kind,
                                 struct styk_shape *shape);

// The union of `bodies[count]`. Answers number them as parts, from 0.
enum styk_status styk_shape_compound(const struct styk_body *bodies, size_t count, struct styk_shape *shape);

// A ball on each of `points[3 * count]`.
enum styk_status styk_shape_point_cloud(const double *points,
                                        size_t count,
                                        double radius,
                                        struct styk_shape *shape);

// Solid ground under `heights[rows * columns]`. The grid is centred on the z axis, and a row runs along x.
enum styk_status styk_shape_height_field(const double *heights,
                                         size_t rows,
                                         size_t columns,
                                         double spacing_x,
                                         double spacing_y,
                                         struct styk_shape *shape);

// Solid cubes in `cells[3 * count]`. Along each axis, cell i reaches from i * size to (i + 1) * size.
enum styk_status styk_shape_voxels(const int32_t *cells, size_t count, double size, struct styk_shape *shape);

// A convex shape or a half-space, grown by a ball of radius `margin`.
enum styk_status styk_shape_with_margin(struct styk_shape source, double margin, struct styk_shape *shape);

// A shape that is stretched along its axes. A negative factor mirrors it.
enum styk_status styk_shape_scaled(struct styk_shape source,
                                   double x,
                                   double y,
                                   double z,
                                   struct styk_shape *shape);

// Frees a shape, once the calls that are using it have ended.
enum styk_status styk_shape_free(struct styk_shape shape);

// Whether two bodies have a point in common. False is proven; an error gives true.
enum styk_status styk_intersects(const struct styk_body *a, const struct styk_body *b, bool *intersects);

// Whether two bodies are at most `distance` apart. False is proven; an error gives true.
enum styk_status styk_within(const struct styk_body *a,
                             const struct styk_body *b,
                             double distance,
                             bool *is_within);

// The distance or the depth of two bodies, with bounds that hold.
enum styk_status styk_distance(const struct styk_body *a,
                               const struct styk_body *b,
                               const struct styk_query_options *options,
                               struct styk_gap *gap);

// Lists the points where two bodies touch or overlap, or are within `max_distance`, as a solver needs them.
enum styk_status styk_contacts(const struct styk_body *a,
                               const struct styk_body *b,
                               const struct styk_query_options *options,
                               struct styk_contact *contacts,
                               size_t capacity,
                               size_t *count);

// Where the ray from `origin[3]` along `direction[3]` first meets a body, up to `max_time`, which may be INFINITY.
enum styk_status styk_raycast(const struct styk_body *body,
                              const double *origin,
                              const double *direction,
                              double max_time,
                              struct styk_ray_hit *hit);

// The point of a body's boundary that is nearest to `point[3]`.
enum styk_status styk_project(const struct styk_body *body,
                              const double *point,
                              struct styk_projection *projection);

// A shape cast: the first contact of two bodies that move to their end poses while time goes from 0 to 1. None
// is missed, however thin they are. An origin goes straight, and a body turns the short way round. For one that
// stands still, point to its own pose.
enum styk_status styk_sweep(const struct styk_body *a,
                            const struct styk_pose *a_end,
                            const struct styk_body *b,
                            const struct styk_pose *b_end,
                            const struct styk_sweep_options *options,
                            struct styk_impact *impact);

// styk_intersects for each `a[i]` and `b[i]`, on all cores.
enum styk_status styk_intersects_batch(const struct styk_body *a,
                                       const struct styk_body *b,
                                       size_t count,
                                       bool *intersects);

// styk_distance for each `a[i]` and `b[i]`, on all cores.
enum styk_status styk_distance_batch(const struct styk_body *a,
                                     const struct styk_body *b,
                                     size_t count,
                                     const struct styk_query_options *options,
                                     struct styk_gap *gaps);

// styk_raycast for `origins[3 * count]` and `directions[3 * count]`, on all cores.
enum styk_status styk_raycast_batch(const struct styk_body *body,
                                    const double *origins,
                                    const double *directions,
                                    size_t count,
                                    double max_time,
                                    struct styk_ray_hit *hits);

// styk_project for `points[3 * count]`, on all cores.
enum styk_status styk_project_batch(const struct styk_body *body,
                                    const double *points,
                                    size_t count,
                                    struct styk_projection *projections);

// The signed distance field of what a mesh encloses, built on all cores. It is a shape: free it as one.
// It warns if the mesh has holes.
enum styk_status styk_field_new(struct styk_shape mesh,
                                double tolerance,
                                const struct styk_field_options *options,
                                struct styk_shape *field);

// The signed distance at `point[3]`, in the frame of the field's mesh.
enum styk_status styk_field_lookup(struct styk_shape field, const double *point, struct styk_lookup *lookup);

// styk_field_lookup for `points[3 * count]`, on all cores.
enum styk_status styk_field_lookup_batch(struct styk_shape field,
                                         const double *points,
                                         size_t count,
                                         struct styk_lookup *lookups);

// An empty scene.
enum styk_status styk_scene_new(struct styk_scene *scene);

// Frees a scene, once the calls that are using it have ended.
enum styk_status styk_scene_free(struct styk_scene scene);

// Adds a body, which is in every group and meets every group.
STYK_MUST_USE
enum styk_status styk_scene_insert(struct styk_scene scene,
                                   const struct styk_body *body,
                                   styk_body_id *id);

// Takes a body out.
STYK_MUST_USE enum styk_status styk_scene_remove(struct styk_scene scene, styk_body_id id);

// Moves a body.
STYK_MUST_USE
enum styk_status styk_scene_set_pose(struct styk_scene scene,
                                     styk_body_id id,
                                     const struct styk_pose *pose);

// Moves `ids[count]` to `poses[count]` in one edit. After an error, none has moved.
STYK_MUST_USE
enum styk_status styk_scene_set_poses(struct styk_scene scene,
                                      const styk_body_id *ids,
                                      const struct styk_pose *poses,
                                      size_t count);

// Sets a body's groups, a bit for each. Two bodies form a pair only if each is in a group of the other's mask.
STYK_MUST_USE
enum styk_status styk_scene_set_groups(struct styk_scene scene,
                                       styk_body_id id,
                                       uint32_t member_of,
                                       uint32_t mask);

// Leaves a pair out of the lists of pairs, or lets it in again.
STYK_MUST_USE
enum styk_status styk_scene_set_ignored(struct styk_scene scene,
                                        styk_body_id a,
                                        styk_body_id b,
                                        bool is_ignored);

// Lists the pairs that are at most `distance` apart, sorted. With 0 they are those that intersect.
enum styk_status styk_scene_pairs_within(struct styk_scene scene,
                                         double distance,
                                         struct styk_body_pair *pairs,
                                         size_t capacity,
                                         size_t *count);

// Lists the bodies in a group of `mask` that are at most `distance` from this one, sorted.
enum styk_status styk_scene_bodies_within(struct styk_scene scene,
                                          const struct styk_body *body,
                                          double distance,
                                          uint32_t mask,
                                          styk_body_id *ids,
                                          size_t capacity,
                                          size_t *count);

// The nearest body in a group of `mask`, which is side b. With none, the distance is infinity.
enum styk_status styk_scene_nearest(struct styk_scene scene,
                                    const struct styk_body *body,
                                    uint32_t mask,
                                    struct styk_gap *gap);

// As styk_raycast, for the first body in a group of `mask`.
enum styk_status styk_scene_raycast(struct styk_scene scene,
                                    const double *origin,
                                    const double *direction,
                                    double max_time,
                                    uint32_t mask,
                                    struct styk_ray_hit *hit);

// As styk_sweep, for the first body in a group of `mask`, which is side b. The scene stands still.
enum styk_status styk_scene_sweep(struct styk_scene scene,
                                  const struct styk_body *body,
                                  const struct styk_pose *end,
                                  uint32_t mask,
                                  const struct styk_sweep_options *options,
                                  struct styk_impact *impact);

// A mesh from an OBJ, STL, PLY, OFF, glTF, COLLADA, 3MF, STEP or IFC file, with all its parts in place.
enum styk_status styk_shape_load(const char *path, styk_mesh_kind kind, struct styk_shape *shape);

// Reads a field that any of styk's interfaces saved.
enum styk_status styk_field_load(const char *path, struct styk_shape *field);

// Saves a field with its mesh. If that fails, a file already at `path` stays whole.
STYK_MUST_USE enum styk_status styk_field_save(struct styk_shape field, const char *path);

// Checks the parts in the mesh files, JSON scenes and folders of `paths[count]`, on all cores. It may warn.
enum styk_status styk_clash_files(const char *const *paths,
                                  size_t count,
                                  const struct styk_clash_options *options,
                                  struct styk_report *report);

// Likewise for `bodies[count]`, with the unique `names[count]`. Every mesh counts as solid.
enum styk_status styk_clash_bodies(const char *const *names,
                                   const struct styk_body *bodies,
                                   size_t count,
                                   const struct styk_clash_options *options,
                                   struct styk_report *report);

// The verdict.
enum styk_status styk_report_summary(struct styk_report report, struct styk_summary *summary);

// Lists what could not be checked, and then the findings, worst first.
enum styk_status styk_report_findings(struct styk_report report,
                                      struct styk_finding *findings,
                                      size_t capacity,
                                      size_t *count);

// The whole report as `styk clash --json` writes it, which can be a later check's baseline. An error gives "".
enum styk_status styk_report_json(struct styk_report report,
                                  const char **json);

// Frees a report, once the calls that are using it have ended.
enum styk_status styk_report_free(struct styk_report report);

// Reads a robot from URDF, xacro or MJCF, with its collision meshes. It may warn.
enum styk_status styk_robot_load(const char *urdf,
                                 const struct styk_robot_options *options,
                                 struct styk_robot *robot);

// Frees a robot, once the calls that are using it have ended.
enum styk_status styk_robot_free(struct styk_robot robot);

// A checker of one robot, with its root link at the origin.
enum styk_status styk_checker_new(struct styk_robot robot, struct styk_checker *checker);

// A copy that is edited apart. It shares the geometry.
enum styk_status styk_checker_clone(struct styk_checker source, struct styk_checker *checker);

// Frees a checker, once the calls that are using it have ended.
enum styk_status styk_checker_free(struct styk_checker checker);

// Lists what each value of a configuration stands for: the joints in file order, less fixed, mimic and locked ones.
enum styk_status styk_checker_variables(struct styk_checker checker,
                                        struct styk_variable *variables,
                                        size_t capacity,
                                        size_t *count);

// Adds another robot, whose names get the `prefix`. Its values follow the others in a configuration.
STYK_MUST_USE
enum styk_status styk_checker_add_robot(struct styk_checker checker,
                                        const char *prefix,
                                        struct styk_robot robot,
                                        const struct styk_pose *base);

// Moves the root link of a robot. They are numbered from 0, as they were added.
STYK_MUST_USE
enum styk_status styk_checker_set_base(struct styk_checker checker,
                                       size_t robot,
                                       const struct styk_pose *base);

// Adds a body that stands still. It warns of a mesh with holes that is neither solid nor hollow.
STYK_MUST_USE
enum styk_status styk_checker_add_obstacle(struct styk_checker checker,
                                           const char *name,
                                           const struct styk_body *body);

// Fixes a body to a link, in the link's frame. It warns as styk_checker_add_obstacle does.
STYK_MUST_USE
enum styk_status styk_checker_attach(struct styk_checker checker,
                                     const char *name,
                                     const char *link,
                                     const struct styk_body *body);

// Makes or replaces an obstacle of a ball on each of a sensor's `points[3 * count]`. There may be none. A point
// with a NaN or an infinity is a pixel with no return, and is passed over.
STYK_MUST_USE
enum styk_status styk_checker_set_points(struct styk_checker checker,
                                         const char *name,
                                         const double *points,
                                         size_t count,
                                         double radius,
                                         const struct styk_pose *sensor);

// Moves an obstacle in the world, or an attached object in its link's frame.
STYK_MUST_USE
enum styk_status styk_checker_set_pose(struct styk_checker checker,
                                       const char *name,
                                       const struct styk_pose *pose);

// Takes an obstacle or an attached object away, with the rules for its pairs.
STYK_MUST_USE enum styk_status styk_checker_remove(struct styk_checker checker, const char *name);

// Lets two links, attached objects or obstacles touch: they are no longer tested.
STYK_MUST_USE enum styk_status styk_checker_allow(struct styk_checker checker, const char *a, const char *b);

// Has a pair tested, whatever the SRDF or an earlier rule says.
STYK_MUST_USE enum styk_status styk_checker_forbid(struct styk_checker checker, const char *a, const char *b);

// Lets a load rest on an obstacle, but not pass through it. For this pair, the obstacle is moved by `sink[3]`.
STYK_MUST_USE
enum styk_status styk_checker_allow_resting(struct styk_checker checker,
                                            const char *a,
                                            const char *b,
                                            const double *sink);

// Makes a tested pair that is this near count as colliding. It starts as 0.
STYK_MUST_USE enum styk_status styk_checker_require_clearance(struct styk_checker checker, double clearance);

// Takes the place of that within one robot and what it carries.
STYK_MUST_USE
enum styk_status styk_checker_require_self_clearance(struct styk_checker checker,
                                                     double clearance);

// Has a pair tested, with a clearance of its own.
STYK_MUST_USE
enum styk_status styk_checker_require_pair_clearance(struct styk_checker checker,
                                                     const char *a,
                                                     const char *b,
                                                     double clearance);

// Whether each robot is tested against itself. It starts as true.
STYK_MUST_USE enum styk_status styk_checker_set_self_collision(struct styk_checker checker, bool is_tested);

// The most that the gap at a reported contact exceeds the required clearance by. It starts as 1e-6.
STYK_MUST_USE enum styk_status styk_checker_set_tolerance(struct styk_checker checker, double tolerance);

// The work for one motion, after which it is undecided. It starts as a million.
STYK_MUST_USE enum styk_status styk_checker_set_max_steps(struct styk_checker checker, uint64_t steps);

// Settles which way round angles go, as STYK_WRAP_NEVER or STYK_WRAP_SHORT.
STYK_MUST_USE enum styk_status styk_checker_set_wrap(struct styk_checker checker, styk_wrap wrap);

// Which way round angles go.
enum styk_status styk_checker_wrap(struct styk_checker checker, styk_wrap *wrap);

// Whether any tested pair touches in `configuration[width]`, or is within its clearance. False is proven; an
// error gives true. If no pair is tested, this and every query below is an error.
enum styk_status styk_checker_collides(struct styk_checker checker,
                                       const double *configuration,
                                       size_t width,
                                       bool *collides);

// styk_checker_collides for `configurations[count * width]`, on all cores.
enum styk_status styk_checker_collides_batch(struct styk_checker checker,
                                             const double *configurations,
                                             size_t count,
                                             size_t width,
                                             bool *collides);

// Lists the pairs that make styk_checker_collides true, sorted.
enum styk_status styk_checker_colliding_pairs(struct styk_checker checker,
                                              const double *configuration,
                                              size_t width,
                                              struct styk_name_pair *pairs,
                                              size_t capacity,
                                              size_t *count);

// The nearest tested pair. The optional `gradient[width]` gets the derivative of its distance by each value, or
// NaN after an error.
enum styk_status styk_checker_clearance(struct styk_checker checker,
                                        const double *configuration,
                                        size_t width,
                                        double *gradient,
                                        struct styk_pair_distance *nearest);

// Lists every tested pair of shapes whose signed distance is at most `margin`. The optional
// `gradients[capacity * width]` gets a row for each. An error fills it with NaN.
enum styk_status styk_checker_distances(struct styk_checker checker,
                                        const double *configuration,
                                        size_t width,
                                        double margin,
                                        double *gradients,
                                        struct styk_pair_distance *pairs,
                                        size_t capacity,
                                        size_t *count);

// Likewise for the least distance of each pair on a motion, to within `accuracy`. A row of the optional
// `gradients[capacity * 2 * width]` is by the values of `from` and then by those of `to`.
enum styk_status styk_checker_motion_distances(struct styk_checker checker,
                                               const double *from,
                                               const double *to,
                                               size_t width,
                                               double margin,
                                               double accuracy,
                                               double *gradients,
                                               struct styk_pair_distance *pairs,
                                               size_t capacity,
                                               size_t *count);

// Whether the straight motion between two configurations is proven free, its ends included. A contact, running
// out of work and an error all give false.
enum styk_status styk_checker_is_motion_free(struct styk_checker checker,
                                             const double *from,
                                             const double *to,
                                             size_t width,
                                             bool *is_free);

// styk_checker_is_motion_free for `from[count * width]` and `to[count * width]`, on all cores.
enum styk_status styk_checker_is_motion_free_batch(struct styk_checker checker,
                                                   const double *from,
                                                   const double *to,
                                                   size_t count,
                                                   size_t width,
                                                   bool *is_free);

// The first contact on the straight motion between two configurations.
enum styk_status styk_checker_first_contact(struct styk_checker checker,
                                            const double *from,
                                            const double *to,
                                            size_t width,
                                            struct styk_outcome *outcome);

// The first contact on the straight motions through `waypoints[count * width]`.
enum styk_status styk_checker_check_path(struct styk_checker checker,
                                         const double *waypoints,
                                         size_t count,
                                         size_t width,
                                         struct styk_outcome *outcome);

// The first contact on the curve of ROS's joint_trajectory_controller, through `positions[count * width]` at
// `times[count]`. It is cubic with the optional `velocities`, and quintic with `accelerations` too. It warns
// where the curve goes beyond a joint's limits.
enum styk_status styk_checker_check_trajectory(struct styk_checker checker,
                                               const double *times,
                                               const double *positions,
                                               const double *velocities,
                                               const double *accelerations,
                                               size_t count,
                                               size_t width,
                                               struct styk_outcome *outcome);

// The pose in the world of a link or an attached object. It needs no tested pair.
enum styk_status styk_checker_link_pose(struct styk_checker checker,
                                        const double *configuration,
                                        size_t width,
                                        const char *name,
                                        struct styk_pose *pose);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* STYK_H */
