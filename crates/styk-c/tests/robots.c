// A rod that turns about z, and a ball in its way.
#include "check.h"

static const char ROD[] =
    "<robot name='rod'><link name='base'/><link name='rod'><collision><origin xyz='0.5 0 0'/>"
    "<geometry><box size='1 0.02 0.02'/></geometry></collision></link>"
    "<joint name='turn' type='continuous'><parent link='base'/><child link='rod'/><axis xyz='0 0 1'/></joint></robot>";

#define Q(...) ((const double[]){__VA_ARGS__})

static styk_robot robot;
static styk_checker checker;
static styk_body ball = {{0}, STYK_AT(0, 0.8, 0)};
static styk_outcome outcome;
static styk_pair_distance pairs[4];
static size_t count;

// The gap at an angle, and the angle at which there is none.
static double gap_at(double angle) { return 0.8 * cos(angle) - 0.11; }
#define TOUCH acos(0.11 / 0.8)

static bool collides(styk_checker it, double angle) {
    bool yes;
    OK(styk_checker_collides(it, &angle, 1, &yes));
    return yes;
}

// With a configuration that would be free, but for the fault that `text` names.
static void refused_everywhere(styk_checker it, const double* at, size_t width, const char* text) {
#define REFUSED(call) CHECK((call) != STYK_OK && strstr(styk_last_error(), text))
#define UNDECIDED(call) outcome.is_free = true; REFUSED(call); CHECK(!outcome.is_free && outcome.is_undecided)
#define OVERLAPPING(call) pairs[0].distance = 1; REFUSED(call); CHECK(pairs[0].distance < 0 && count == 1)
#define NO_GRADIENTS(length) for (size_t i = 0; i < LENGTH(gradients); gradients[i++] = 0) CHECK(!isnan(gradients[i]) == (i >= length))
    double gradients[48] = {0};
    bool hit[] = {false, false}, is_free[] = {true, true};
    styk_name_pair names;
    REFUSED(styk_checker_collides(it, at, width, &hit[0]));
    REFUSED(styk_checker_collides_batch(it, at, 1, width, &hit[1]));
    REFUSED(styk_checker_is_motion_free(it, at, at, width, &is_free[0]));
    REFUSED(styk_checker_is_motion_free_batch(it, at, at, 1, width, &is_free[1]));
    REFUSED(styk_checker_colliding_pairs(it, at, width, &names, 1, &count));
    CHECK(hit[0] && hit[1] && !is_free[0] && !is_free[1] && count == 1 && !*names.between[1]);
    OVERLAPPING(styk_checker_clearance(it, at, width, gradients, pairs));
    NO_GRADIENTS(width);
    OVERLAPPING(styk_checker_distances(it, at, width, 0, gradients, pairs, 4, &count));
    NO_GRADIENTS(4 * width);
    OVERLAPPING(styk_checker_motion_distances(it, at, at, width, 0, 1e-4, gradients, pairs, 4, &count));
    NO_GRADIENTS(8 * width);
    OVERLAPPING(styk_checker_clearance(it, at, width, NULL, pairs));
    UNDECIDED(styk_checker_first_contact(it, at, at, width, &outcome));
    UNDECIDED(styk_checker_check_path(it, at, 1, width, &outcome));
    UNDECIDED(styk_checker_check_trajectory(it, Q(0), at, NULL, NULL, 1, width, &outcome));
}

static void configurations(void) {
    styk_variable turn;
    styk_name_pair names;
    styk_pose pose;
    bool hits[3];
    double gradients[8];
    OK(styk_checker_variables(checker, &turn, 1, &count));
    CHECK(count == 1 && !strcmp(turn.name, "turn") && turn.is_angle && turn.limits[1] == INFINITY && turn.range[1] == acos(-1));
    OK(styk_checker_collides_batch(checker, Q(TOUCH - 1e-4, TOUCH + 1e-4, 3), 3, 1, hits));
    CHECK(!hits[0] && hits[1] && !hits[2] && collides(checker, 1.5));
    OK(styk_checker_colliding_pairs(checker, Q(1.5), 1, &names, 1, &count));
    CHECK(count == 1 && !strcmp(names.between[0], "rod") && !strcmp(names.between[1], "ball"));
    OK(styk_checker_clearance(checker, Q(1), 1, gradients, pairs));
    NEAR(pairs[0].distance, gap_at(1), 1e-6);
    NEAR(gradients[0], -0.8 * sin(1), 1e-5);
    OK(styk_checker_distances(checker, Q(0.5), 1, 1, gradients, pairs, 4, &count));
    CHECK(count == 1 && pairs[0].lower <= gap_at(0.5) && gap_at(0.5) <= pairs[0].upper);
    NEAR(gradients[0], -0.8 * sin(0.5), 1e-5);
    OK(styk_checker_motion_distances(checker, Q(0), Q(1), 1, 1, 1e-4, gradients, pairs, 4, &count));
    CHECK(count == 1 && pairs[0].time == 1 && gradients[0] == 0);
    NEAR(gradients[1], -0.8 * sin(1), 1e-5);
    OK(styk_checker_link_pose(checker, Q(1), 1, "rod", &pose));
    NEAR(pose.axes[0][1], sin(1), 1e-12);
}

static void motions(void) {
    bool is_free[2];
    OK(styk_checker_is_motion_free_batch(checker, Q(0, 0), Q(1, 3), 2, 1, is_free));
    CHECK(is_free[0] && !is_free[1]);
    OK(styk_checker_first_contact(checker, Q(0), Q(3), 1, &outcome));
    CHECK(!outcome.is_free && !outcome.is_undecided && 3 * outcome.time <= TOUCH && !strcmp(outcome.between[1], "ball"));
    NEAR(3 * outcome.time, TOUCH, 1e-5);
    OK(styk_checker_check_path(checker, Q(-1, 0, 1), 3, 1, &outcome));
    CHECK(outcome.is_free && outcome.segment == 1 && outcome.time == 1);
    OK(styk_checker_check_path(checker, Q(-1, 0, 2), 3, 1, &outcome));
    CHECK(!outcome.is_free && outcome.segment == 1);
    // The cubic 8 t (1 - t) swings out to the ball, and the straight motion stands still.
    OK(styk_checker_check_trajectory(checker, Q(0, 1), Q(0, 0), NULL, NULL, 2, 1, &outcome));
    CHECK(outcome.is_free);
    OK(styk_checker_check_trajectory(checker, Q(0, 1), Q(0, 0), Q(8, -8), NULL, 2, 1, &outcome));
    NEAR(8 * outcome.time * (1 - outcome.time), TOUCH, 1e-5);

    styk_checker copy;
    OK(styk_checker_clone(checker, &copy));
    OK(styk_checker_first_contact(copy, Q(1), Q(-4), 1, &outcome));
    CHECK(!outcome.is_free && outcome.short_way);
    OK(styk_checker_set_wrap(copy, STYK_WRAP_NEVER));
    OK(styk_checker_is_motion_free(copy, Q(1), Q(-4), 1, is_free));
    CHECK(is_free[0]);
    OK(styk_checker_set_max_steps(copy, 1));
    OK(styk_checker_first_contact(copy, Q(0), Q(3), 1, &outcome));
    CHECK(!outcome.is_free && outcome.is_undecided && outcome.distance < 0 && 3 * outcome.time <= TOUCH);
    OK(styk_checker_free(copy));
    refused_everywhere(copy, Q(0), 1, "freed");
}

// A handler may use the checker whose edit warns.
static void on_warning(const char* message, void* warnings) { *(int*)warnings += strstr(message, "sheet") && !collides(checker, 0); }

static void edits(void) {
    OK(styk_checker_require_clearance(checker, gap_at(0.9)));
    CHECK(collides(checker, 1));
    OK(styk_checker_require_pair_clearance(checker, "rod", "ball", 0));
    CHECK(!collides(checker, 1));
    OK(styk_checker_require_clearance(checker, 0));
    OK(styk_checker_set_points(checker, "camera", Q(NAN, 0, 0, 0, -0.5, 1), 2, 0.1, &(styk_pose)STYK_AT(0, 0, -1)));
    OK(styk_checker_allow(checker, "rod", "ball"));
    CHECK(!collides(checker, 1.5) && collides(checker, -1.5));
    OK(styk_checker_forbid(checker, "rod", "ball"));
    CHECK(collides(checker, 1.5));
    OK(styk_checker_allow_resting(checker, "rod", "ball", Q(0, 0, -0.2)));
    CHECK(!collides(checker, 1.5));
    OK(styk_checker_attach(checker, "load", "rod", &ball));
    OK(styk_checker_clearance(checker, Q(0), 1, NULL, pairs));
    OK(styk_checker_set_pose(checker, "load", &(styk_pose)STYK_AT(0, 0, 5)));
    CHECK(pairs[0].distance < 0 && !collides(checker, 0));
    OK(styk_checker_remove(checker, pairs[0].between[0]));
    SAME(pairs[0].between[0], "load");
    FAILS(styk_checker_remove(checker, "load"), ARGUMENT, "load");
    FAILS(styk_checker_remove(checker, "\xff"), ARGUMENT, "UTF-8");
    FAILS(styk_checker_set_tolerance(checker, NAN), ARGUMENT, "tolerance");

    int warnings = 0;
    styk_body sheet = {{0}, STYK_AT(0, 0, 3)};
    OK(styk_shape_mesh(Q(0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1), 4, (uint32_t[]){0, 2, 1, 0, 1, 3, 0, 3, 2}, 3, STYK_MESH_SURFACE, &sheet.shape));
    styk_set_warning_handler(on_warning, &warnings);
    OK(styk_checker_add_obstacle(checker, "sheet", &sheet));
    styk_set_warning_handler(NULL, NULL);
    CHECK(warnings == 1);
    OK(styk_shape_free(sheet.shape));

    styk_variable variables[2];
    OK(styk_checker_add_robot(checker, "other/", robot, &(styk_pose)STYK_AT(9, 0, 0)));
    OK(styk_checker_set_base(checker, 1, &(styk_pose)STYK_AT(0.5, -0.2, 0)));
    OK(styk_checker_variables(checker, variables, 2, &count));
    SAME(variables[1].name, "other/turn");
    OK(styk_checker_first_contact(checker, Q(0, 0), Q(0, 1), 2, &outcome));
    SAME(outcome.between[1], "other/rod");
}

static void files(void) {
    styk_robot arm;
    styk_checker it;
    styk_variable variables[6];
    bool hit;
    styk_robot_options options = {.srdf = "examples/arm/arm.srdf", .locked_joints = (const char*[]){"grip"}, .locked_values = Q(0.03), .locked_count = 1};
    OK(styk_robot_load("examples/arm/arm.urdf", &options, &arm));
    OK(styk_checker_new(arm, &it));
    OK(styk_robot_free(arm));
    OK(styk_checker_variables(it, variables, 6, &count));
    CHECK(count == 5 && variables[1].limits[1] == 1.8);
    OK(styk_checker_require_self_clearance(it, 1));
    OK(styk_checker_collides(it, Q(0, 0, 0, 0, 0), 5, &hit));
    CHECK(hit);
    OK(styk_checker_set_self_collision(it, false));
    refused_everywhere(it, Q(0, 0, 0, 0, 0), 5, "no pair");
    OK(styk_checker_free(it));
    FAILS(styk_robot_load("missing.urdf", NULL, &arm), FILE, "missing.urdf");
    FAILS(styk_robot_load("arm.urdf", &(styk_robot_options){.gltf_up = "x"}, &arm), ARGUMENT, "gltf_up");
    FAILS(styk_robot_load("arm.urdf", &(styk_robot_options){.xacro_args = (const char*[]){"a"}, .xacro_arg_count = 1}, &arm), ARGUMENT, ":=");
}

int main(void) {
    OK(styk_robot_load(ROD, &(styk_robot_options){.is_text = true}, &robot));
    OK(styk_checker_new(robot, &checker));
    OK(styk_shape_ball(0.1, &ball.shape));
    OK(styk_checker_add_obstacle(checker, "ball", &ball));
    refused_everywhere(checker, Q(NAN), 1, "NaN");
    refused_everywhere(checker, Q(0, 0), 2, "turn");
    refused_everywhere(checker, NULL, 1, "null");
    configurations();
    motions();
    edits();
    files();
    OK(styk_checker_free(checker));
    OK(styk_robot_free(robot));
    OK(styk_shape_free(ball.shape));
}
