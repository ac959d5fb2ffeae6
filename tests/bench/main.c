#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: gridwalk-bench JOB MAP SCEN [NAME=VALUE]...\n"
    "       gridwalk-bench crowd circle|cross|door|wander [NAME=VALUE]...\n"
    "Times the library on one thread, on a map and a Moving AI scenario for it.\n"
    "\n"
    "  path      each query's path, checked against its listed length\n"
    "  barrier   the queries as one batch of barrier checks\n"
    "  tick      agents on the queries' paths, for 100 ticks of 50 ms\n"
    "  scenes    the cost of scenes, of doors, and of goals that cannot be reached\n"
    "  crowd     bodies that walk to their goals on a built-in map, in ticks of 50 ms\n"
    "\n"
    "  size=N flies=1 stop_range=R need_sight=1   as for any path\n"
    "  diagonals=N   0 (strict), 1 (none), 2 (one_side) or 3 (always)\n"
    "  avoid=N       avoid N cells near each goal\n"
    "  obstacles=N   put N walls of 4 x 4 on random floor\n"
    "  swamp=F       give the fraction F of the floor a cost of 3, and time a plain A* too\n"
    "  peer=PROGRAM  also run `PROGRAM path MAP SCEN`, which must print ns=NUMBER\n"
    "  agents=N      for tick (default 100000), and crowd wander (default 10000)\n"
    "  ticks=N       for crowd wander (default 600)\n"
    "  vectors=N     at most 1 (portable), 2 (AVX2) or 3 (AVX-512)\n"
    "Any other name is a map setting, such as index=off.\n";

static const struct {
    const char *name;
    bool (*run)(bench *self);
} jobs[] = {{"path", time_paths},
            {"barrier", time_barriers},
            {"tick", time_ticks},
            {"scenes", time_scenes}};

/// The value of `argument` if it is `name=VALUE`, or else null.
static const char *get_option_value(const char *argument, const char *name)
{
    size_t length = strlen(name);
    return !strncmp(argument, name, length) && argument[length] == '=' ? argument + length + 1
                                                                       : nullptr;
}

static bool parse_number(const char *argument, const char *name, float *number)
{
    const char *value = get_option_value(argument, name);
    if (!value)
        return false;
    char *end;
    *number = strtof(value, &end);
    if (end == value || *end || !(*number >= 0 && *number <= 1e7F))
        exit_with_error("%s must be a number from 0 to 10000000, got \"%s\"", name, value);
    return true;
}

/// Returns false if `argument` is not an option of the benchmark.
static bool parse_option(bench *self, gw_search_def *search, const char *argument)
{
    float number;
    if (get_option_value(argument, "peer"))
        self->peer = get_option_value(argument, "peer");
    else if (parse_number(argument, "size", &number))
        self->options.mover.size = (uint32_t)number;
    else if (parse_number(argument, "flies", &number))
        self->options.mover.flies = number > 0;
    else if (parse_number(argument, "diagonals", &number))
        self->options.mover.diagonals = (gw_diagonals)number;
    else if (parse_number(argument, "need_sight", &number))
        self->options.need_sight = number > 0;
    else if (parse_number(argument, "avoid", &number))
        self->avoid = (uint32_t)number;
    else if (parse_number(argument, "obstacles", &number))
        self->obstacles = (uint32_t)number;
    else if (parse_number(argument, "agents", &number))
        self->agents = (uint32_t)number;
    else if (parse_number(argument, "ticks", &number))
        self->ticks = (uint32_t)number;
    else if (parse_number(argument, "vectors", &number))
        search->vectors = (gw_vectors)number;
    else
        return parse_number(argument, "stop_range", &self->options.stop_range) ||
               parse_number(argument, "swamp", &self->swamp);
    return true;
}

static void init_bench(bench *self, int count, char **arguments)
{
    *self = (bench){.map_file = arguments[0], .scenario_file = arguments[1], .agents = 100000};
    gw_search_def search = {};
    const char **settings = allocate_zeroed((size_t)count, sizeof *settings);
    maps_options options = {.settings = settings};
    for (int i = 2; i < count; i++)
        if (!parse_option(self, &search, arguments[i]))
            settings[options.setting_count++] = arguments[i];
    maps_error error;
    if (!maps_read_file(self->map_file, &options, &self->grid, &error))
        exit_with_error("%s", error.text);
    free(settings);
    if (!self->grid.report.walkable)
        exit_with_error("%s has no floor", self->map_file);
    read_queries(self);
    require_success(gw_search_create(&search, &self->search));
}

static int run_crowd(int count, char **arguments)
{
    bench self = {.scene_name = arguments[0], .agents = 10000, .ticks = 600};
    gw_search_def search = {};
    for (int i = 1; i < count; i++)
        if (!parse_option(&self, &search, arguments[i]))
            exit_with_error("crowd has no option \"%s\"", arguments[i]);
    require_success(gw_search_create(&search, &self.search));
    bool is_correct = time_crowd(&self);
    gw_search_destroy(self.search);
    return is_correct ? 0 : 1;
}

int main(int argc, char **argv)
{
    if (argc >= 3 && !strcmp(argv[1], "crowd"))
        return run_crowd(argc - 2, argv + 2);
    for (size_t i = 0; argc >= 4 && i < sizeof jobs / sizeof *jobs; i++) {
        if (strcmp(argv[1], jobs[i].name) != 0)
            continue;
        bench self;
        init_bench(&self, argc - 2, argv + 2);
        bool is_correct = jobs[i].run(&self);
        gw_search_destroy(self.search);
        maps_grid_free(&self.grid);
        free(self.queries);
        return is_correct ? 0 : 1;
    }
    bool is_help = argc == 2 && !strcmp(argv[1], "--help");
    fputs(usage, is_help ? stdout : stderr);
    return is_help ? 0 : 2;
}
