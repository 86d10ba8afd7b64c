package io.kanban.benchmark;

import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jobrunr.jobs.Job;
import org.jobrunr.jobs.lambdas.JobRequest;
import org.jobrunr.jobs.lambdas.JobRequestHandler;
import org.jobrunr.jobs.mappers.JobMapper;
import org.jobrunr.jobs.states.StateName;
import org.jobrunr.scheduling.JobRequestScheduler;
import org.jobrunr.server.BackgroundJobServer;
import org.jobrunr.server.BackgroundJobServerConfiguration;
import org.jobrunr.storage.StorageProvider;
import org.jobrunr.storage.navigation.AmountRequest;
import org.jobrunr.storage.sql.sqlite.SqLiteStorageProvider;
import org.jobrunr.utils.mapper.JsonMapper;
import org.jobrunr.utils.mapper.gson.GsonJsonMapper;

/** Public because JobRunr creates the nested classes by reflection. */
public final class JobRunrQueue implements TaskQueue {
    private static final AmountRequest OLDEST = new AmountRequest("updatedAt:ASC", 1);
    private static final AtomicReference<Runnable> HANDLER = new AtomicReference<>();

    private final StorageProvider storage;
    private final JobRequestScheduler scheduler;
    private final BackgroundJobServer server;

    JobRunrQueue(String file) {
        JsonMapper json = new GsonJsonMapper();
        storage = new SqLiteStorageProvider(Databases.sqlitePool(file));
        storage.setJobMapper(new JobMapper(json));
        scheduler = new JobRequestScheduler(storage);
        // It fetches as many jobs as it has idle workers, so many workers are its bulk mode.
        server = new BackgroundJobServer(
                storage,
                json,
                null,
                BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration()
                        .andWorkerCount(100)
                        .andPollIntervalInSeconds(5));
    }

    @Override
    public void cycle() {
        scheduler.enqueue(new Request());
        Job job = claim();
        job.succeeded();
        storage.save(job);
    }

    /** One thread at a time, as in its server, so that no claim is lost to another thread. */
    private synchronized Job claim() {
        return storage.getJobsToProcess(server, OLDEST).get(0);
    }

    @Override
    public void fill(int count) {
        scheduler.enqueue(Stream.generate(Request::new).limit(count));
    }

    @Override
    public AutoCloseable startWorkers(Runnable handler) {
        HANDLER.set(handler);
        server.start();
        return server::stop;
    }

    @Override
    public boolean isDrained() {
        return storage.getJobList(StateName.ENQUEUED, OLDEST).isEmpty()
                && storage.getJobList(StateName.PROCESSING, OLDEST).isEmpty();
    }

    public static final class Request implements JobRequest {
        private static final long serialVersionUID = 1;

        @Override
        public Class<Handler> getJobRequestHandler() {
            return Handler.class;
        }
    }

    public static final class Handler implements JobRequestHandler<Request> {
        @Override
        public void run(Request request) {
            HANDLER.get().run();
        }
    }
}
