#include <gridwalk/status.h>

const char *gw_status_name(gw_status status)
{
    switch (status) {
#define NAME(name, number, message)                                                                \
    case GW_##name:                                                                                \
        return #name;
        GW_STATUS_LIST(NAME)
    }
    return "UNKNOWN";
}

const char *gw_status_message(gw_status status)
{
    switch (status) {
#define MESSAGE(name, number, message)                                                             \
    case GW_##name:                                                                                \
        return message;
        GW_STATUS_LIST(MESSAGE)
    }
    return "the status is unknown";
}
