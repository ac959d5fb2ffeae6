package gridwalk;

/** What a client finds out by itself. Called on the client's executor. */
public interface Listener {
    /** A new process has replaced the server at {@code address}. */
    default void serverRestarted(String address) {}

    /** From now on the scene's calls fail with {@link SceneLostException}, and its name is free. */
    default void sceneLost(Scene scene) {}

    /** The scene has carried on at {@link Scene#server}. There is nothing to rebuild. */
    default void sceneMoved(Scene scene) {}

    /** The scene is still on a draining server. The client will try again. */
    default void moveFailed(Scene scene, Throwable cause) {}
}
