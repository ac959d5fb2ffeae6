// cpp_client ADDRESS prints the status of a path in the bundled town, through the installed client.
#include <gridwalk/client.h>
#include <gridwalk/status.h>

#include <cstdio>
#include <iterator>
#include <memory>

int main(int argc, char **argv)
{
    gw_client_def def{};
    def.address = argv[argc - 1];
    const std::unique_ptr<gw_client, decltype(&gw_client_destroy)> client{gw_client_create(&def),
                                                                          gw_client_destroy};
    if (!client || !gw_client_connect(client.get()))
        return 1;

    char map_name[] = "town";
    float segment[] = {5, 60, 63, 5};
    Gridwalk__V1__FindPaths query;
    gridwalk__v1__find_paths__init(&query);
    query.segments = segment;
    query.n_segments = std::size(segment);
    Gridwalk__V1__Request request;
    gridwalk__v1__request__init(&request);
    request.name = map_name;
    request.body_case = GRIDWALK__V1__REQUEST__BODY_FIND_PATHS;
    request.find_paths = &query;

    const Gridwalk__V1__Response *response = gw_client_call(client.get(), &request);
    if (!response || response->body_case != GRIDWALK__V1__RESPONSE__BODY_PATHS)
        return 1;
    std::puts(response->paths->statuses.data[0] == GW_FOUND ? "FOUND" : "not found");
}
