package io.kanban.internal.engine.overview;

import io.kanban.Batch;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.batches.BatchReader;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.spi.Batches;
import io.kanban.internal.spi.Overviews;
import io.kanban.internal.store.overview.OutlineQueries;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads each timeline or graph in one transaction. */
public final class OverviewFacet implements Overviews {
    /** A smaller batch is read again faster than a person notices. */
    private static final int LEAST_REMEMBERED_TASKS = 2_000;

    private record Reading(String stamp, Batch batch, BatchTimeline.Result timeline, List<Holder> causes) {}

    private final Engine engine;
    private final Map<String, SoftReference<Reading>> remembered = new ConcurrentHashMap<>();

    public OverviewFacet(Engine engine) {
        this.engine = engine;
    }

    @Override
    public Stream<Batch> batchesOf(String pipeline, long below) {
        return BatchReader.names(engine, below)
                .filter(name -> Batches.pipelineOf(name).equals(pipeline))
                .map(name -> engine.read(context -> BatchReader.read(context, name)))
                .flatMap(Optional::stream);
    }

    @Override
    public Timeline timeline(String batch, int offset, int most) {
        Reading reading = engine.read(context -> read(context, batch));
        List<Row> rows = reading.timeline().rows();
        return new Timeline(
                reading.batch(),
                rows.stream().skip(offset).limit(most).toList(),
                rows.size(),
                reading.timeline().criticalPath(),
                reading.causes());
    }

    private Reading read(ReadContext context, String name) {
        OutlineQueries queries = queries(context);
        String stamp = queries.stamp(name);
        SoftReference<Reading> kept = remembered.get(name);
        Reading known = kept == null ? null : kept.get();
        if (known != null && known.stamp().equals(stamp)) {
            return known;
        }
        remembered.remove(name);
        Batch batch = BatchReader.read(context, name).orElseThrow(() -> Batches.missing(name));
        Reading fresh = new Reading(
                stamp, batch, BatchTimeline.read(queries, name, context.now), new HolderFinder(context).causes(batch));
        if (batch.endedAt().isPresent() && fresh.timeline().tasks() >= LEAST_REMEMBERED_TASKS) {
            remembered.values().removeIf(each -> each.refersTo(null));
            remembered.put(name, new SoftReference<>(fresh));
        }
        return fresh;
    }

    @Override
    public Graph graph(TaskQuery matches, @Nullable Long around) {
        return engine.read(context -> new GraphReader(context, matches).read(around));
    }

    @Override
    public List<Holder> holders(long taskId) {
        return engine.read(context -> {
            context.requireTask(taskId);
            return new HolderFinder(context).of(taskId);
        });
    }

    @Override
    public List<Outline> members(String fold, Set<TaskStatus> statuses, long after, int most) {
        return engine.read(context -> {
            OutlineQueries queries = queries(context);
            return queries.page(FoldKind.members(context, queries, fold), statuses, after, most).stream()
                    .map(HolderFinder::outline)
                    .toList();
        });
    }

    private static OutlineQueries queries(ReadContext context) {
        return new OutlineQueries(context.transaction, context.now);
    }
}
