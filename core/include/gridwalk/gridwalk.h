/// Gridwalk's navigation library: barriers, paths and moving agents on a byte grid.
///
/// It does no I/O, reads no clock and has no global state. The same writes and the same query
/// give the same answer on any CPU and compiler. In every `def` and `options` struct, a field
/// left at zero means its default.
#pragma once

#include <gridwalk/base.h>
#include <gridwalk/map.h>
#include <gridwalk/query.h>
#include <gridwalk/scene.h>
#include <gridwalk/search.h>
#include <gridwalk/snapshot.h>
#include <gridwalk/status.h>
#include <gridwalk/tick.h>
