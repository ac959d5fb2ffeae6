#include "name_selector.h"

#include <string.h>
#include <strings.h>

static int get_match_score(const char *requested_name, const char *name, const char *path)
{
    if (!requested_name || strcmp(requested_name, path) == 0)
        return 3;
    if (strcmp(requested_name, name) == 0)
        return 2;
    return strcasecmp(requested_name, path) == 0 || strcasecmp(requested_name, name) == 0;
}

void selector_add_candidate(name_selector *selector, const void *item, const char *name,
                            const char *path)
{
    string_append_choice(&selector->candidates, path);
    int score = get_match_score(selector->requested_name, name, path);
    if (score && score >= selector->best_score) {
        selector->is_tied = score == selector->best_score;
        selector->best = item;
        selector->best_score = score;
    }
}

const void *selector_get_match(parse_context *context, const name_selector *selector,
                               const char *kind)
{
    if (selector->best && !selector->is_tied)
        return selector->best;
    const char *candidates = string_get_choices(&selector->candidates);
    if (selector->requested_name)
        context_fail(context, nullptr, "%s %s is named \"%.100s\"; there are: %s",
                     selector->is_tied ? "more than one" : "no", kind, selector->requested_name,
                     candidates);
    if (selector->is_tied)
        context_fail(context, nullptr, "add %s= to say which %s to read: %s", selector->setting,
                     kind, candidates);
    context_fail(context, nullptr, "there is no %s", kind);
}
