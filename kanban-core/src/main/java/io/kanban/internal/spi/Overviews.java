package io.kanban.internal.spi;

import io.kanban.Batch;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Timelines and graphs that stay small on any board. */
public interface Overviews {
    /** A task without its large texts. The title and the error are cut short. */
    record Outline(
            long id,
            String title,
            TaskStatus status,
            @Nullable String error) {}

    /**
     * One task, or a fold: the subtasks of one task, or the cells of one matrix.
     *
     * @param name the task's id, or the name that {@link #members} takes
     * @param task null for a fold
     */
    record Node(String name, String title, @Nullable Outline task, Map<TaskStatus, Long> counts) {}

    /**
     * A task that keeps others waiting, or made them be skipped, and that waits for no other task itself.
     *
     * @param holds how many they are, up to {@link #MOST_COUNTED}
     */
    record Holder(Outline task, long holds) {}

    /**
     * An arrow between two nodes.
     *
     * @param kind {@code after}, {@code after_any}, {@code spawn}, or {@code subtask} from a subtask to its spawner's child
     */
    record Link(String parent, String child, String kind) {}

    /**
     * The part of the dependency graph that is drawn.
     *
     * @param outside the nodes that do not match the filter
     * @param drawnAs for each holder, and the task that the graph is around, the node that stands for it
     */
    record Graph(
            List<Node> nodes,
            List<Link> links,
            Set<String> outside,
            List<Holder> holders,
            Map<Long, String> drawnAs,
            boolean complete) {}

    /** A run, or for a fold a time in which some member ran. One that goes on has no end. */
    record Span(
            Instant start, @Nullable Instant end, @Nullable String outcome) {}

    /**
     * A line of a timeline.
     *
     * @param place what the same work is called in each batch of the pipeline
     * @param depth how many spawners it has above it
     * @param took the time of a task's runs, or the time in which any member of a fold ran
     */
    record Row(Node node, String place, int depth, boolean critical, Duration took, List<Span> spans) {}

    record PathTask(Outline task, Duration took) {}

    /** A critical path, with the first of its {@code length} tasks. */
    record Path(List<PathTask> tasks, int length, Duration took) {}

    /** A page of a batch's rows. Its causes are the first failures, and then whatever else needs a person. */
    record Timeline(Batch batch, List<Row> rows, int rowCount, Path criticalPath, List<Holder> causes) {}

    int MOST_COUNTED = 1_000;

    /** See {@link BoardInternals#forViews}. */
    int MOST_RELATIVES = 50;

    /** The batches of a pipeline whose first task is below an id, newest first. See {@link Batches#pipelineOf}. */
    Stream<Batch> batchesOf(String pipeline, long below);

    Timeline timeline(String batch, int offset, int most);

    /**
     * The unfinished work among the matches, with what it depends on and what depends on it.
     *
     * @param around a task whose ancestors and descendants are drawn instead, if it matches
     */
    Graph graph(TaskQuery matches, @Nullable Long around);

    /** What a task waits for in the end, or was skipped because of. Those that need a person come first. */
    List<Holder> holders(long taskId);

    /** A fold's tasks whose ids are above {@code after}, in order. With no statuses, they may have any. */
    List<Outline> members(String fold, Set<TaskStatus> statuses, long after, int most);

    long countParents(long taskId);

    long countChildren(long taskId);
}
