package gridwalk;

import gridwalk.v1.Area;
import gridwalk.v1.Mover;
import gridwalk.v1.OrderGroup;
import gridwalk.v1.OrderType;
import gridwalk.v1.PathOptions;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The orders of one tick, for one thread at a time. A tick's statuses are in the order of addition.
 *
 * <p>A {@code with} method sets an optional field of the last order, as in {@code place(1, x,
 * y).withRadius(0.4f)}. Consecutive orders with the same type, fields and options share columns.
 */
public final class Orders {
    /** Terrain bytes. */
    public static final int WALL = 0;
    public static final int FLOOR = 1;
    public static final int LOW = 2;

    private static final Duration MAX_DURATION = Duration.ofMinutes(1);

    private final List<OrderGroup> builtGroups = new ArrayList<>();
    private final ColumnGroup openGroup = new ColumnGroup();
    private final ColumnGroup lastOrder = new ColumnGroup();
    private int tag;

    /** Sets the tag of the orders that follow, which their events echo. */
    public Orders tag(int value) {
        tag = value;
        return this;
    }

    /** Adds an agent, or teleports one and ends its order. It keeps what is not given. */
    public Orders place(int id, float x, float y) {
        return addOrder(OrderType.ORDER_TYPE_PLACE, id).setPoint(x, y);
    }

    public Orders place(int id, float x, float y, float speed) {
        return place(id, x, y).setFloat(OrderGroup.SPEEDS_FIELD_NUMBER, speed);
    }

    public Orders place(int id, float x, float y, float speed, Mover mover) {
        return place(id, x, y, speed).withMover(mover);
    }

    /** For {@code place}, as are the methods down to {@link #withViewSight}. */
    public Orders withMover(Mover mover) {
        return setOptions(PathOptions.newBuilder().setMover(mover).build());
    }

    public Orders withHeading(float radians) {
        return setFloat(OrderGroup.HEADINGS_FIELD_NUMBER, radians);
    }

    /** Gives the agent a body: a disc that other bodies avoid. */
    public Orders withRadius(float radius) {
        return setFloat(OrderGroup.RADII_FIELD_NUMBER, radius);
    }

    public Orders withMass(float mass) {
        return setFloat(OrderGroup.MASSES_FIELD_NUMBER, mass);
    }

    /** Other bodies never displace a fixed one. */
    public Orders withFixed(boolean isFixed) {
        return setFlag(OrderGroup.FIXED_FIELD_NUMBER, isFixed);
    }

    public Orders withGroups(int groupMask) {
        return setInteger(OrderGroup.GROUPS_FIELD_NUMBER, groupMask);
    }

    public Orders withCollides(int groupMask) {
        return setInteger(OrderGroup.COLLIDES_FIELD_NUMBER, groupMask);
    }

    /** Makes the agent a watcher, which reports the agents that enter or leave this distance. */
    public Orders withView(float distance) {
        return setFloat(OrderGroup.VIEWS_FIELD_NUMBER, distance);
    }

    public Orders withViewGroups(int groupMask) {
        return setInteger(OrderGroup.VIEW_GROUPS_FIELD_NUMBER, groupMask);
    }

    public Orders withViewSight(boolean needsSight) {
        return setFlag(OrderGroup.VIEW_SIGHTS_FIELD_NUMBER, needsSight);
    }

    public Orders move(int id, float x, float y) {
        return move(id, x, y, PathOptions.getDefaultInstance());
    }

    public Orders move(int id, float x, float y, PathOptions options) {
        return addOrder(OrderType.ORDER_TYPE_MOVE, id).setPoint(x, y).setOptions(options);
    }

    public Orders follow(int id, int target, PathOptions options) {
        return follow(id, target, 0, 0, options);
    }

    public Orders follow(int id, int target, float offsetX, float offsetY, PathOptions options) {
        return addOrder(OrderType.ORDER_TYPE_FOLLOW, id).setPoint(offsetX, offsetY)
            .setInteger(OrderGroup.TARGETS_FIELD_NUMBER, target).setOptions(options);
    }

    /** For {@code follow}: the target can be in range without a clear flying line. */
    public Orders withThroughWalls(boolean isThroughWalls) {
        return setFlag(OrderGroup.THROUGH_WALLS_FIELD_NUMBER, isThroughWalls);
    }

    /** For {@code follow}: backs away from a target that is nearer than {@code distance}. */
    public Orders withMinRange(float distance) {
        return setFloat(OrderGroup.MIN_RANGES_FIELD_NUMBER, distance);
    }

    /** For {@code follow}: ends at {@code distance} from where the order began. */
    public Orders withLeash(float distance) {
        return setFloat(OrderGroup.LEASHES_FIELD_NUMBER, distance);
    }

    /** Walks until it is at least {@code distance} from {@code target}. */
    public Orders flee(int id, int target, float distance) {
        return addOrder(OrderType.ORDER_TYPE_FLEE, id)
            .setInteger(OrderGroup.TARGETS_FIELD_NUMBER, target)
            .setFloat(OrderGroup.DISTANCES_FIELD_NUMBER, distance);
    }

    /** Walks through x0, y0, x1, y1, ... */
    public Orders walk(int id, float... points) {
        if (points.length % 2 != 0) {
            throw new IllegalArgumentException(
                "points must have an even length, got " + points.length);
        }
        return addOrder(OrderType.ORDER_TYPE_WALK, id)
            .setInteger(OrderGroup.COUNTS_FIELD_NUMBER, points.length / 2)
            .setFloats(OrderGroup.POINTS_FIELD_NUMBER, points);
    }

    /** For {@code walk}: repeats the points until the next order. */
    public Orders withLoop(boolean isLoop) {
        return setFlag(OrderGroup.LOOPS_FIELD_NUMBER, isLoop);
    }

    /** Moves at a velocity until the next order, and slides along walls. */
    public Orders steer(int id, float velocityX, float velocityY) {
        return addOrder(OrderType.ORDER_TYPE_STEER, id).setPoint(velocityX, velocityY);
    }

    /** Displaces the agent by a vector, as a dash or a knockback. */
    public Orders push(int id, float byX, float byY, Duration duration) {
        int durationUs = toMicroseconds(duration);
        return addOrder(OrderType.ORDER_TYPE_PUSH, id).setPoint(byX, byY)
            .setInteger(OrderGroup.DURATIONS_US_FIELD_NUMBER, durationUs);
    }

    public Orders speed(int id, float speed) {
        return addOrder(OrderType.ORDER_TYPE_SPEED, id)
            .setFloat(OrderGroup.SPEEDS_FIELD_NUMBER, speed);
    }

    public Orders stop(int id) {
        return addOrder(OrderType.ORDER_TYPE_STOP, id);
    }

    public Orders remove(int id) {
        return addOrder(OrderType.ORDER_TYPE_REMOVE, id);
    }

    /** {@code cover} is {@link #WALL} or {@link #LOW}. */
    public Orders putObstacle(int id, Area area, int cover) {
        return addOrder(OrderType.ORDER_TYPE_PUT_OBSTACLE, id).setArea(area, cover);
    }

    public Orders removeObstacle(int id) {
        return addOrder(OrderType.ORDER_TYPE_REMOVE_OBSTACLE, id);
    }

    public Orders setCells(Area area, int terrain) {
        return startOrder(OrderType.ORDER_TYPE_SET_CELLS).setArea(area, terrain);
    }

    /** Joins two positions, as a portal, stairs or a jump. */
    public Orders putLink(int id, float fromX, float fromY, float toX, float toY, float cost) {
        return addOrder(OrderType.ORDER_TYPE_PUT_LINK, id).setPoint(fromX, fromY)
            .setFloats(OrderGroup.EXITS_FIELD_NUMBER, toX, toY)
            .setFloat(OrderGroup.COSTS_FIELD_NUMBER, cost);
    }

    /** For {@code putLink}. */
    public Orders withOneWay(boolean isOneWay) {
        return setFlag(OrderGroup.ONE_WAYS_FIELD_NUMBER, isOneWay);
    }

    public Orders removeLink(int id) {
        return addOrder(OrderType.ORDER_TYPE_REMOVE_LINK, id);
    }

    /** Returns the value of {@code Tick.orders}. The orders so far can no longer be changed. */
    public List<OrderGroup> groups() {
        commitLastOrder();
        closeGroup();
        return List.copyOf(builtGroups);
    }

    public void clear() {
        builtGroups.clear();
        openGroup.clear();
        lastOrder.clear();
        tag = 0;
    }

    /** Returns a rectangle of cells. */
    public static Area block(int x, int y, int width, int height) {
        return Area.newBuilder().setX(x).setY(y).setWidth(width).setHeight(height).build();
    }

    static int toMicroseconds(Duration duration) {
        if (duration.isNegative() || duration.compareTo(MAX_DURATION) > 0) {
            throw new IllegalArgumentException(
                "duration must be between zero and one minute, got " + duration);
        }
        return (int) ((duration.toNanos() + 500) / 1000);
    }

    private Orders addOrder(OrderType type, int id) {
        return startOrder(type).setInteger(OrderGroup.IDS_FIELD_NUMBER, id)
            .setInteger(OrderGroup.TAGS_FIELD_NUMBER, tag);
    }

    private Orders startOrder(OrderType type) {
        commitLastOrder();
        lastOrder.type = type;
        return this;
    }

    private void commitLastOrder() {
        if (lastOrder.type != null) {
            if (!openGroup.canAppend(lastOrder)) {
                closeGroup();
            }
            openGroup.append(lastOrder);
            lastOrder.clear();
        }
    }

    private void closeGroup() {
        if (openGroup.type != null) {
            builtGroups.add(openGroup.build());
            openGroup.clear();
        }
    }

    private ColumnGroup getLastOrder() {
        if (lastOrder.type == null) {
            throw new IllegalStateException("a with method must follow the order that it changes");
        }
        return lastOrder;
    }

    private Orders setOptions(PathOptions options) {
        getLastOrder().options = options;
        return this;
    }

    private Orders setArea(Area area, int terrain) {
        lastOrder.areas.add(Objects.requireNonNull(area));
        lastOrder.terrain = terrain;
        return this;
    }

    private Orders setPoint(float x, float y) {
        return setFloats(OrderGroup.POINTS_FIELD_NUMBER, x, y);
    }

    private Orders setFloats(int fieldNumber, float... values) {
        ByteBuffer column = getLastOrder().resetColumn(fieldNumber, Float.BYTES * values.length);
        for (float value : values) {
            column.putFloat(value);
        }
        return this;
    }

    private Orders setFloat(int fieldNumber, float value) {
        return setInteger(fieldNumber, Float.floatToRawIntBits(value));
    }

    private Orders setInteger(int fieldNumber, int value) {
        getLastOrder().resetColumn(fieldNumber, Integer.BYTES).putInt(value);
        return this;
    }

    private Orders setFlag(int fieldNumber, boolean value) {
        getLastOrder().resetColumn(fieldNumber, 1).put((byte) (value ? 1 : 0));
        return this;
    }
}
