/// The work costs of query/, and of the queries of agents.
#pragma once

constexpr int GW_WORK_BARRIER_LINE = 10;
constexpr int GW_WORK_MOVE_STEP = 30;
constexpr int GW_WORK_EXPAND_CORNER = 100;
constexpr int GW_WORK_CORNER_RUN = 25;
constexpr int GW_WORK_DISC_WORD = 12;
constexpr int GW_WORK_PICK_POINT = 60;
constexpr int GW_WORK_CAST_RAY = 30;
constexpr int GW_WORK_RAY_CELL = 5;
constexpr int GW_WORK_FOV_WORD = 2;
constexpr int GW_WORK_FOV_RUN = 10;
constexpr int GW_WORK_SNAP_CELL = 100;
constexpr int GW_WORK_FIND_AGENTS = 60;
constexpr int GW_WORK_INDEX_AGENT = 12;
constexpr int GW_WORK_INDEX_ROW = 8;
constexpr int GW_WORK_TEST_AGENT = 1;
constexpr int GW_WORK_PUSH_AGENT = 8;
constexpr int GW_WORK_POP_AGENT = 25;
constexpr int GW_WORK_RAY_BODY = 20;
constexpr int GW_WORK_UPDATE_VIEW = 50;
constexpr int GW_WORK_WATCH_AGENT = 5;
constexpr int GW_WORK_VIEW_EVENT = 45;
/// In one tick. The remaining watchers wait for the next.
constexpr int GW_MAX_WATCHER_WORK = 10 * 1000 * 1000;
