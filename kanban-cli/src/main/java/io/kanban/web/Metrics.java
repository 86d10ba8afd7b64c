package io.kanban.web;

import io.kanban.Board;
import io.kanban.DispatcherInfo;
import io.kanban.Lane;
import io.kanban.Resource;
import io.kanban.Stats;
import io.kanban.WorkerInfo;
import io.kanban.format.Version;
import java.time.Duration;
import java.util.List;

/** The board in Prometheus's text format. Its cost does not grow with the number of tasks. */
final class Metrics {
    static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final StringBuilder text = new StringBuilder();
    private String family = "";

    private Metrics() {}

    static String of(Board board, Activity activity) {
        Stats stats = board.stats();
        Metrics metrics = new Metrics();
        metrics.queue(stats);
        metrics.limits(stats.lanes(), board.lanes().resources());
        metrics.dispatchers(stats.dispatchers());
        metrics.workers(stats.workers());
        metrics.family("runs_total", "Runs that ended on the board since this server started.");
        activity.outcomesSinceStart().forEach((outcome, runs) -> metrics.sample(runs, "outcome", outcome));
        metrics.family("build_info", "The version of the server.").sample(1, "version", Version.number());
        return metrics.text.toString();
    }

    private void queue(Stats stats) {
        family("tasks", "Tasks that are not archived.");
        for (Lane lane : stats.lanes()) {
            lane.counts().forEach((status, tasks) -> sample(tasks, "lane", lane.name(), "status", status.toString()));
        }
        family("oldest_ready_age_seconds", "How long the oldest ready task has been ready; 0 if none is.");
        sample(stats.oldestReadyAge().orElse(Duration.ZERO).toMillis() / 1000.0);
    }

    private void limits(List<Lane> lanes, List<Resource> resources) {
        family("lane_paused", "1 if nothing may be claimed from the lane.");
        lanes.forEach(lane -> sample(lane.paused() ? 1 : 0, "lane", lane.name()));
        family("lane_limit", "The most tasks that may run at once in a lane that has a limit.");
        lanes.forEach(lane -> lane.limit().ifPresent(limit -> sample(limit, "lane", lane.name())));
        family("resource_limit", "The slots of a resource.");
        resources.forEach(resource -> sample(resource.limit(), "resource", resource.name()));
        family("resource_in_use", "The slots of a resource that are taken.");
        resources.forEach(resource -> sample(resource.inUse(), "resource", resource.name()));
    }

    private void dispatchers(List<DispatcherInfo> all) {
        long healthy = all.stream().filter(each -> each.problem().isEmpty()).count();
        family("dispatchers", "Dispatchers that are not known to be gone.");
        sample(healthy, "state", "healthy");
        sample(all.size() - healthy, "state", "problem");
        family("dispatcher_workers", "The workers that those dispatchers may run at once.");
        sample(all.stream().mapToLong(DispatcherInfo::workers).sum());
    }

    private void workers(List<WorkerInfo> all) {
        long healthy = all.stream().filter(each -> each.problem().isEmpty()).count();
        family("library_workers", "Library workers that are not known to be gone.");
        sample(healthy, "state", "healthy");
        sample(all.size() - healthy, "state", "problem");
    }

    private Metrics family(String name, String help) {
        family = "kanban_" + name;
        String type = name.endsWith("_total") ? "counter" : "gauge";
        text.append("# HELP " + family + " " + help + "\n# TYPE " + family + " " + type + "\n");
        return this;
    }

    /** @param labels each name, then its value */
    private void sample(Number value, String... labels) {
        text.append(family);
        for (int i = 0; i < labels.length; i += 2) {
            String escaped =
                    labels[i + 1].replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
            text.append(i == 0 ? '{' : ',').append(labels[i] + "=\"" + escaped + '"');
        }
        text.append(labels.length == 0 ? " " : "} ").append(value).append('\n');
    }
}
