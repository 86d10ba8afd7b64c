package io.kanban.internal.engine.hooks;

import io.kanban.Hook;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.maintenance.doctor.HookHealth;
import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.store.hooks.DeliveryDao;
import io.kanban.internal.store.hooks.HookRow;
import io.kanban.internal.webhook.WebhookUrl;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A hook as callers see it. It does not keep the row, so the whole URL cannot leak through it. */
record HookView(
        String name,
        List<String> kinds,
        Optional<String> lane,
        Optional<String> label,
        Optional<Duration> gather,
        Optional<String> url,
        Optional<Path> secretFile,
        Optional<String> toLane,
        List<String> command,
        Path cwd,
        boolean paused,
        long pending,
        long failed,
        Optional<String> problem)
        implements Hook {

    static Hook of(ReadContext context, HookRow hook) {
        DeliveryDao deliveries = context.transaction.dao(DeliveryDao.class);
        String prefix = DeliveryNames.keyPrefix(hook.name());
        return new HookView(
                hook.name(),
                hook.kindList(),
                Optional.ofNullable(hook.lane()),
                Optional.ofNullable(hook.label()),
                Optional.ofNullable(hook.gatherMs()).map(Duration::ofMillis),
                Optional.ofNullable(hook.url()).map(url -> WebhookUrl.parse(url).toString()),
                Optional.ofNullable(hook.secretFile()).map(Path::of),
                Optional.ofNullable(hook.toLane()),
                hook.runsCommand() ? context.lane(hook.deliveryLane()).command : List.of(),
                Path.of(hook.directory()),
                hook.paused(),
                deliveries.countUnfinished(prefix, hook.deliveryLane()),
                deliveries.countFailed(prefix),
                HookHealth.of(context.transaction, context.boardLocation().stateDirectory())
                        .problem(hook)
                        .map(HookHealth.Problem::message));
    }
}
