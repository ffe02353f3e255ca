// Clash checks of bodies and of files.
#include "check.h"

static styk_summary summary;
static styk_finding findings[64];
static size_t count;

static void read_report(styk_report report) {
    OK(styk_report_summary(report, &summary));
    OK(styk_report_findings(report, findings, LENGTH(findings), &count));
    size_t failures = 0;
    for (size_t i = 0; i < count; ++i) failures += findings[i].fails;
    CHECK(count == summary.finding_count && failures == summary.failures);
}

static void count_warning(const char* message, void* warnings) { *(int*)warnings += strstr(message, "nut") != NULL; }

static void bodies(const char* file) {
    styk_shape cube;
    styk_report report;
    const char *json, *names[] = {"M8*20", "M8*120", "plate", "lid"}, *mm = "mm";
    OK(styk_shape_cuboid(1, 1, 1, &cube));
    styk_body parts[] = {{cube, STYK_AT(-1.75, 0, 0)}, {cube, STYK_AT(1.5, 0, 0)}, {cube, STYK_IDENTITY}, {cube, STYK_AT(0, 0, 9)}};
#define FAILURES(expected, ...) \
    OK(styk_clash_bodies(names, parts, 4, &(styk_clash_options){__VA_ARGS__}, &report)); \
    read_report(report); \
    CHECK(summary.failures == expected); \
    OK(styk_report_free(report))
    FAILURES(1, .touch = 0.3);
    FAILURES(3, .clearance = 0.2, .length_unit = "cm", .units = &mm, .unit_count = 1);
    FAILURES(0, .against_count = 1);
    // A part's name is no pattern.
    FAILURES(1, .ignore = (const char*[]){"M8*20", "plate"}, .ignore_count = 1);
    FAILURES(0, .ignore = (const char*[]){"M8*", "plate"}, .ignore_count = 1);
    FAILURES(1, .only = (const char*[]){"plate", "M8*120"}, .only_count = 1);
    int warnings = 0;
    styk_set_warning_handler(count_warning, &warnings);
    FAILURES(2, .ignore = (const char*[]){"nut", "plate"}, .ignore_count = 1);
    CHECK(warnings == 1);
    styk_set_warning_handler(NULL, NULL);

    OK(styk_clash_bodies(names, parts, 4, NULL, &report));
    read_report(report);
    CHECK(count == 2 && summary.part_count == 4 && findings[0].kind == STYK_FINDING_CLASH);
    SAME(findings[0].parts[0], "M8*120");
    NEAR(findings[0].depth, 0.5, 0.03);
    NEAR(findings[0].volume, 2, 0.02);
    OK(styk_report_json(report, &json));
    FILE* baseline = fopen(file, "w");
    CHECK(baseline && fputs(json, baseline) >= 0 && fclose(baseline) == 0);
    OK(styk_report_free(report));
    FAILURES(0, .baseline = file);
    CHECK(remove(file) == 0);

    // By default, rounding explains so small an overlap.
    parts[3].pose = (styk_pose)STYK_AT(0, 0, 2 - 1e-8);
    FAILURES(0, .only = (const char*[]){"plate", "lid"}, .only_count = 1);
    FAILURES(1, .only = (const char*[]){"plate", "lid"}, .only_count = 1, .has_touch = true);

    FAILS(styk_clash_bodies(names, parts, 4, &(styk_clash_options){.clearance = NAN}, &report), ARGUMENT, "clearance");
    FAILS(styk_clash_bodies(names, parts, 4, &(styk_clash_options){.against_count = 5}, &report), ARGUMENT, "against");
    CHECK(styk_clash_bodies(names, parts, 4, &(styk_clash_options){.against_count = 4}, &report) != STYK_OK);
    CHECK(styk_clash_bodies((const char*[]){"twin", "twin"}, parts, 2, NULL, &report) != STYK_OK);
    FAILS(styk_clash_bodies((const char*[]){"a", NULL}, parts, 2, NULL, &report), ARGUMENT, "item 1");
    OK(styk_shape_free(cube));
}

static void scene_clearance(const char* file) {
    FILE* scene = fopen(file, "w");
    const char* text =
        "{\"version\": 1, \"clearance\": 2, \"parts\": [{\"name\": \"a\", \"type\": \"sphere\", \"radius\": 1},"
        "{\"name\": \"b\", \"type\": \"sphere\", \"radius\": 1, \"position\": [3, 0, 0]}]}";
    CHECK(scene && fputs(text, scene) >= 0 && fclose(scene) == 0);
    for (int is_given = 0; is_given < 2; ++is_given) {
        styk_report report;
        OK(styk_clash_files(&file, 1, &(styk_clash_options){.has_clearance = is_given}, &report));
        read_report(report);
        CHECK(summary.failures == (is_given ? 0 : 1));
        OK(styk_report_free(report));
    }
    CHECK(remove(file) == 0);
}

static void files(void) {
    styk_report report;
    OK(styk_clash_files((const char*[]){"examples/key-clashing.step"}, 1, NULL, &report));
    read_report(report);
    CHECK(summary.failures > 0 && findings[0].kind == STYK_FINDING_CLASH);
    SAME(summary.unit, "mm");
    OK(styk_report_free(report));

    // A check that could not be made has not passed.
    CHECK(styk_clash_files(NULL, 0, NULL, &report) != STYK_OK);
    FAILS(styk_clash_files((const char*[]){"missing.obj"}, 1, NULL, &report), FILE, "missing.obj");
    FAILS(styk_report_summary(report, &summary), HANDLE, "null");
    FAILS(styk_report_findings(report, findings, 1, &count), HANDLE, "null");
    CHECK(summary.failures == 1 && count == 1 && findings[0].fails && findings[0].kind == STYK_FINDING_UNCHECKED);
}

int main(int argument_count, char** arguments) {
    char file[4096];
    CHECK(argument_count > 0 && snprintf(file, sizeof file, "%s.json", arguments[0]) < (int)sizeof file);
    bodies(file);
    scene_clearance(file);
    files();
}
