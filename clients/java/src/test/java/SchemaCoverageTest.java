import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.protobuf.Descriptors.FieldDescriptor;
import gridwalk.Client;
import gridwalk.Orders;
import gridwalk.Scene;
import gridwalk.v1.Area;
import gridwalk.v1.Mover;
import gridwalk.v1.OrderGroup;
import gridwalk.v1.OrderType;
import gridwalk.v1.PathOptions;
import gridwalk.v1.Request;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Fails when the schema gains something that the client cannot express. */
final class SchemaCoverageTest {
    /** These concern one server, and are sent with {@link Client#call} or by the client itself. */
    private static final Set<String> SERVER_REQUESTS =
        Set.of("hello", "list_maps", "list_scenes", "keep_alive", "get_health", "get_stats");
    private static final Map<String, String> SHORT_METHOD_NAMES =
        Map.of("editScene", "edit", "dropScene", "drop", "readScene", "read");

    /** Calls every public builder of {@link Orders}, with arguments that are not defaults. */
    private static List<OrderGroup> buildEveryOrder() throws ReflectiveOperationException {
        Map<Class<?>, Object> samples = Map.of(
            int.class, 2, float.class, 1.5f, boolean.class, true, float[].class, new float[] {1, 2},
            Duration.class, Duration.ofSeconds(1), Area.class, Orders.block(1, 1, 1, 1),
            Mover.class, Mover.getDefaultInstance(),
            PathOptions.class, PathOptions.getDefaultInstance());
        Orders orders = new Orders();
        for (Method method : Orders.class.getMethods()) {
            if (method.getReturnType() == Orders.class) {
                method.invoke(orders.place(1, 1, 1),
                              Stream.of(method.getParameterTypes()).map(samples::get).toArray());
            }
        }
        return orders.groups();
    }

    @Test
    void ordersReachEveryFieldAndType() throws ReflectiveOperationException {
        Set<FieldDescriptor> unreachedFields =
            new HashSet<>(OrderGroup.getDescriptor().getFields());
        Set<OrderType> unreachedTypes = new HashSet<>(List.of(OrderType.values()));
        for (OrderGroup group : buildEveryOrder()) {
            unreachedFields.removeAll(group.getAllFields().keySet());
            unreachedTypes.remove(group.getType());
        }
        // Client.restoreScene sends the snapshot.
        assertEquals(List.of("snapshot"),
                     unreachedFields.stream().map(FieldDescriptor::getName).toList());
        assertEquals(Set.of(OrderType.ORDER_TYPE_UNSPECIFIED, OrderType.UNRECOGNIZED,
                            OrderType.ORDER_TYPE_RESTORE), unreachedTypes);
    }

    @Test
    void everyRequestHasAMethodThatTakesItsWholeMessage() {
        List<Method> methods = Stream.of(Client.class, Scene.class)
            .flatMap(type -> Stream.of(type.getMethods())).toList();
        for (FieldDescriptor body : Request.getDescriptor().getRealOneofs().get(0).getFields()) {
            String name = SHORT_METHOD_NAMES.getOrDefault(body.getJsonName(), body.getJsonName());
            String typeName = body.getMessageType().getName();
            boolean needsParameter = !Set.of("Empty", "CreateScene").contains(typeName);
            assertTrue(SERVER_REQUESTS.contains(body.getName()) || methods.stream().anyMatch(
                method -> method.getName().equals(name) && (!needsParameter
                    || Stream.of(method.getParameterTypes())
                        .anyMatch(type -> type.getSimpleName().equals(typeName)))), name);
        }
    }

    @Test
    void ordersShareAGroupOnlyIfTheyHaveTheSameFields() {
        List<OrderGroup> groups = new Orders().place(1, 1, 2).withRadius(9).withRadius(3)
            .place(2, 4, 5).withRadius(6).place(3, 7, 8).groups();
        assertEquals(2, groups.size());
        assertEquals(List.of(1f, 2f, 4f, 5f), groups.get(0).getPointsList());
        assertEquals(List.of(3f, 6f), groups.get(0).getRadiiList());
        assertEquals(List.of(), groups.get(1).getRadiiList());
        assertThrows(IllegalStateException.class, () -> new Orders().withRadius(1));
    }
}
