/// The server's work estimates and time slices. A unit of work is about a nanosecond, as in the
/// core's `gw_budget`.
#pragma once

#include "base/clock.h"

#include <stddef.h>

// Event loops

/// A loop starts no turn this long after it last polled its sockets.
constexpr uint64_t POLL_INTERVAL_NS = 200 * NS_PER_US;
/// Added to that for each queued connection, since each poll reports them all again.
constexpr uint64_t POLL_INTERVAL_NS_PER_CONNECTION = 500;
/// A connection starts no request this long after its turn began.
constexpr uint64_t MAX_TURN_NS = 400 * NS_PER_US;
/// A request on a loop compares the clock with its time limit after each such amount of work.
constexpr int64_t LOOP_CHECK_INTERVAL_WORK = 10 * NS_PER_US;
/// The time limit of a request on a congested loop is at least this.
constexpr uint64_t MIN_TIME_LIMIT_NS = 8 * NS_PER_US;
/// The maximum by which queued connections together may exceed twice their average turns.
constexpr int64_t MAX_BURST_CREDIT_NS = 400 * NS_PER_US;
/// The initial average turn of a TLS connection. A handshake cannot be interrupted, so a burst of
/// them must not queue among light connections.
constexpr uint64_t TLS_HANDSHAKE_TURN_NS = 400 * NS_PER_US;
/// The maximum that a turn reads, and the maximum that it writes.
constexpr size_t MAX_TURN_IO_BYTES = 256 << 10;

// Thread pools

/// A request in a pool checks for cancellation after each such amount of work.
constexpr int64_t POOL_SLICE_WORK = 2 * NS_PER_MS;
/// After this many slices in the short pool, a request moves to the long pool if another waits.
constexpr unsigned SHORT_POOL_SLICE_COUNT = 4;
/// The maximum uninterruptible work that a request may do in the short pool.
constexpr uint64_t MAX_SHORT_POOL_WORK = 20 * NS_PER_MS;
/// Unmapping a larger block would delay a loop.
constexpr size_t MIN_DEFERRED_FREE_BYTES = 4 << 20;

/// Maps and scenes are trimmed at most this often.
constexpr uint64_t MIN_RECLAIM_INTERVAL_NS = NS_PER_SECOND;

// Work that the core does not count

constexpr uint64_t WORK_PER_DECODED_BYTE = 4;
constexpr uint64_t WORK_PER_REPLY_BYTE = 2;
constexpr uint64_t WORK_PER_COMPRESSED_BYTE = 4;
constexpr uint64_t WORK_PER_LOOKUP = 300;
constexpr uint64_t WORK_PER_LISTED_ENTRY = 2000;
constexpr uint64_t WORK_PER_LISTED_AGENT = 150;
/// To list the edits of a scene, or to save or restore it, by the bytes of its memory or snapshot.
constexpr uint64_t WORK_PER_SCENE_BYTE = 4;
/// The minimum for an item, so that a batch that is clearly too long leaves the loop at once.
constexpr uint64_t WORK_PER_BARRIER = 10;
constexpr uint64_t WORK_PER_QUERY = 100;
/// To decode an order, and to encode an agent that moved.
constexpr uint64_t WORK_PER_ORDER = 50;
constexpr uint64_t WORK_PER_TICKED_AGENT = 8;
constexpr uint64_t WORK_PER_EDIT = 1000;
constexpr uint64_t WORK_PER_BLOCK_CELL = 10;
constexpr uint64_t WORK_PER_LISTED_CELL = 200;
constexpr uint64_t FREED_BYTES_PER_WORK = 8;
/// An estimate of the memory of a map and its derived data.
constexpr uint64_t MAP_BYTES_PER_CELL = 16;
