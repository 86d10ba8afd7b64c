package io.kanban.internal.model;

import io.kanban.internal.files.Sha256;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;

/**
 * Ready tasks that a claim has taken out of their queue, because they could not start. They have the same lane and
 * {@linkplain Takers taker}, and all name these resources, so that one check decides for all of them.
 *
 * @param resources in order of name: those that have held the tasks back so far, which may be none
 */
public record TaskGroup(long id, String lane, String taker, List<String> resources) {
    /** The id is a digest, because the names together can be too long for an index on PostgreSQL. */
    public static TaskGroup of(String lane, String taker, Collection<String> resources) {
        List<String> sorted = List.copyOf(new TreeSet<>(resources));
        byte[] names = (lane + "\n" + taker + "\n" + String.join("\n", sorted)).getBytes(StandardCharsets.UTF_8);
        return new TaskGroup(ByteBuffer.wrap(Sha256.newDigest().digest(names)).getLong(), lane, taker, sorted);
    }
}
