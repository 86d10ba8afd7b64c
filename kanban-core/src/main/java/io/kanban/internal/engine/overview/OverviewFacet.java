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
import io.kanban.internal.store.overview.RelativeQueries;
import io.kanban.internal.store.overview.SetCopy;
import io.kanban.internal.store.overview.TaskSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads each timeline or graph in one transaction. */
public final class OverviewFacet implements Overviews {
    private final Engine engine;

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
    public Timeline timeline(String name, int offset, int most) {
        return engine.read(context -> {
            OutlineQueries queries = queries(context);
            TaskSet set = TaskSet.batch(name);
            SetCopy tasks = context.copyOf(set).orElseGet(() -> SetCopy.read(queries, set));
            Batch batch = BatchReader.of(context, name, tasks.byStatus()).orElseThrow(() -> Batches.missing(name));
            tasks.readWork(queries, name);
            BatchTimeline.Result page = new BatchTimeline(tasks, context.now).page(offset, most);
            return new Timeline(
                    batch,
                    page.rows(),
                    page.rowCount(),
                    page.criticalPath(),
                    new HolderFinder(context).causes(batch, tasks));
        });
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
        return engine.read(
                context -> FoldKind.members(context, queries(context), fold).page(statuses, after, most).stream()
                        .map(HolderFinder::outline)
                        .toList());
    }

    @Override
    public long countParents(long taskId) {
        return engine.read(context -> new RelativeQueries(context.transaction).countParents(taskId));
    }

    @Override
    public long countChildren(long taskId) {
        return engine.read(context -> new RelativeQueries(context.transaction).countChildren(taskId));
    }

    private static OutlineQueries queries(ReadContext context) {
        return new OutlineQueries(context.transaction, context.now);
    }
}
