package gridwalk;

import com.google.protobuf.ByteString;
import gridwalk.v1.AgentState;
import gridwalk.v1.Agents;
import gridwalk.v1.EventType;
import gridwalk.v1.FoundAgents;
import gridwalk.v1.Paths;
import gridwalk.v1.Points;
import gridwalk.v1.Status;
import gridwalk.v1.TickResult;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;

/** Reads the columns that the generated getters leave as bytes or end to end. */
public final class Columns {
    private static final int FIRST_ERROR = 32;

    private Columns() {}

    /** An item of any {@code statuses} column. */
    public static Status status(ByteString statuses, int item) {
        Status status = Status.forNumber(Byte.toUnsignedInt(statuses.byteAt(item)));
        return status != null ? status : Status.UNRECOGNIZED;
    }

    /** Whether an item was at fault. Other statuses are answers: a blocked line is no error. */
    public static boolean isError(Status status) {
        return status == Status.UNRECOGNIZED || status.getNumber() >= FIRST_ERROR;
    }

    public static EventType eventType(TickResult tick, int event) {
        EventType type = EventType.forNumber(tick.getEventTypes().byteAt(event));
        return type != null ? type : EventType.UNRECOGNIZED;
    }

    public static Status eventReason(TickResult tick, int event) {
        return status(tick.getEventReasons(), event);
    }

    public static AgentState agentState(Agents agents, int index) {
        AgentState state = AgentState.forNumber(agents.getStates().byteAt(index));
        return state != null ? state : AgentState.UNRECOGNIZED;
    }

    /** The agents around each centre, nearest first. */
    public static int[][] ids(FoundAgents found) {
        return splitIntegers(found.getCountsList(), found::getIds);
    }

    /** The links that each path takes. It has no rows if no path takes one. */
    public static int[][] linkIds(Paths paths) {
        return splitIntegers(paths.getLinkCountsList(), paths::getLinkIds);
    }

    /** For each of {@link #linkIds}, the index of its entry among the points of its path. */
    public static int[][] linkIndexes(Paths paths) {
        return splitIntegers(paths.getLinkCountsList(), paths::getLinkIndexes);
    }

    /** The x0, y0, x1, y1, ... of each agent's route, if the listing asked for routes. */
    public static float[][] routes(Agents agents) {
        return split(agents.getRouteCountsCount(), agents::getRouteCounts, agents::getRoutePoints);
    }

    /** The x0, y0, x1, y1, ... of each path. */
    public static float[][] points(Paths paths) {
        return split(paths.getCountsCount(), paths::getCounts, paths::getPoints);
    }

    /** The x0, y0, x1, y1, ... picked round each centre. */
    public static float[][] points(Points points) {
        return split(points.getCountsCount(), points::getCounts, points::getPoints);
    }

    /** The x0, y0, x1, y1, ... for each of {@code route_ids}. */
    public static float[][] routes(TickResult tick) {
        return split(tick.getRouteCountsCount(), tick::getRouteCounts, tick::getRoutePoints);
    }

    private static int[][] splitIntegers(List<Integer> counts, IntUnaryOperator column) {
        int[][] rows = new int[counts.size()][];
        int offset = 0;
        for (int item = 0; item < rows.length; item++) {
            rows[item] = new int[counts.get(item)];
            for (int i = 0; i < rows[item].length; i++) {
                rows[item][i] = column.applyAsInt(offset++);
            }
        }
        return rows;
    }

    private static float[][] split(int items, IntUnaryOperator counts, IntToDoubleFunction column) {
        float[][] lists = new float[items][];
        int next = 0;
        for (int item = 0; item < items; item++) {
            lists[item] = new float[2 * counts.applyAsInt(item)];
            for (int i = 0; i < lists[item].length; i++) {
                lists[item][i] = (float) column.applyAsDouble(next++);
            }
        }
        return lists;
    }
}
