/// The work costs of agents/.
#pragma once

constexpr int GW_WORK_CHECK_SEGMENT = 30;
constexpr int GW_WORK_SCAN_SLOT = 1;
constexpr int GW_WORK_VALIDATE_AGENT = 60;
constexpr int GW_WORK_VALIDATE_POINT = 4;
constexpr int GW_WORK_ADVANCE_SEGMENT = 1;
constexpr int GW_WORK_FINISH_SEGMENT = 20;
constexpr int GW_WORK_APPLY_ORDER = 60;
constexpr int GW_WORK_EDIT_TILE = 300;
constexpr int GW_WORK_EDIT_CELL = 4;
constexpr int GW_WORK_REPLAN_AGENT = 300;
constexpr int GW_WORK_CHECK_TARGET = 10;
constexpr int GW_WORK_OUTPUT_PATH = 20;
constexpr int GW_WORK_PURSUE_TARGET = 120;
constexpr int GW_WORK_CHECK_RANGE = 30;
constexpr int GW_WORK_EXPAND_ESCAPE = 120;
constexpr int GW_WORK_MEASURE_CELL = 8;

constexpr int GW_WORK_STEP_BODY = 60;
constexpr int GW_WORK_TEST_PAIR_GROUP = 6;
constexpr int GW_WORK_PROCESS_PAIR = 8;
constexpr int GW_WORK_SCAN_CONTACT = 1;
constexpr int GW_WORK_PROJECT_CONTACT = 4;
constexpr int GW_WORK_SCAN_SLEEPER = 2;
